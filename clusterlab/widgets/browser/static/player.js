// Stands in for Python on a page: it answers gestures from a recording made by pages/recording.py.

import { Catalogue, standInWords } from "./nearest.js";

const NOT_FROM_HERE = "This page has no recording of that from here. Press Start again, and try it from there.";
const UNRECORDED = "That was not recorded in this page. It needs Python: open the notebook in JupyterLab.";

/** @param {string} base64 */
export async function unpack(base64) {
  const text = atob(base64);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Player(await new Response(stream).arrayBuffer());
}

/** @implements {Model} */
export class Player {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    const end = buffer.byteLength - 4;
    const length = new DataView(buffer).getUint32(end, true);
    /** @type {{sizes: number[], gestures: string[], nodes: Recorded[]}} */
    const { sizes, gestures, nodes } = JSON.parse(new TextDecoder().decode(new DataView(buffer, end - length, length)));
    let offset = 0;
    this.parts = sizes.map((size) => new Uint8Array(buffer, (offset += size) - size, size));
    // Python and JavaScript spell numbers and letters differently in JSON.
    const parsed = gestures.map((gesture) => JSON.parse(gesture));
    this.gestures = new Map(parsed.map((gesture, i) => [JSON.stringify(gesture), i]));
    this.nodes = nodes;
    this.catalogue = new Catalogue(nodes, parsed);
    this.node = nodes[0];
    this.scene = this.packedOf(this.node);
    /** @type {{id: number | null, problem: string}} */
    this.answer = { id: null, problem: "" };
    this.heard = () => {};
    /** @type {number | undefined} the number of groups that was wanted, which a density tree may lack */
    this.asked = undefined;
    /** @type {{json: string, scene: any}} */
    this.parsed = { json: "", scene: null };
  }

  /** @param {string} name */
  get(name) {
    return name === "_scene" ? this.scene : this.answer;
  }

  /** @param {string} event @param {() => void} listener */
  on(event, listener) {
    if (event === "change:_answer") this.heard = listener;
  }

  /** @param {any} message */
  send({ ask, id, name, values }) {
    if (ask) return;
    queueMicrotask(() => {
      this.answer = { id, problem: this.play(name, values) };
      this.heard();
    });
  }

  /** Why a gesture cannot be played from here, if it cannot. @param {unknown[]} gesture */
  lacks(...gesture) {
    const { line, dense } = gesture[0] === "k" ? this.recorded() : {};
    const drawable = line && !dense && (!line.reshapes || gesture[1] === line.k); // with no edge
    return drawable || this.edge(gesture) !== undefined || this.catalogue.has(gesture) ? "" : this.excuse(gesture);
  }

  /** @param {unknown[]} gesture */
  excuse(gesture) {
    return this.edge(gesture, this.nodes[0]) === undefined ? UNRECORDED : NOT_FROM_HERE;
  }

  restart() {
    this.scene = this.packedOf((this.node = this.nodes[0]));
    this.answer = { id: null, problem: "" };
    this.asked = undefined;
    this.heard();
  }

  /** @param {unknown[]} gesture */
  edge(gesture, node = this.node) {
    const number = this.gestures.get(JSON.stringify(gesture)) ?? -1;
    return node.edges[number] ?? this.nodes[node.kin].edges[number];
  }

  /** @param {Recorded} node @returns {Packed} */
  packedOf({ parts }) {
    const [json, ...pieces] = parts.map((part) => this.parts[part]);
    const arrays = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let start = 0;
    for (const piece of pieces) {
      arrays.set(piece, start);
      start += piece.length;
    }
    return { json: new TextDecoder().decode(json), arrays: new DataView(arrays.buffer) };
  }

  /** The line, the tree and the selection as they were recorded. */
  recorded() {
    if (this.parsed.json !== this.scene.json) this.parsed = { json: this.scene.json, scene: JSON.parse(this.scene.json) };
    const { line, plate, selected } = this.parsed.scene;
    return { line, selected, dense: Boolean(plate.panels.tree?.cores) };
  }

  /** As they are on screen. @returns {Control[]} */
  controls() {
    const { line } = this.recorded();
    const k = (this.scene.line ?? line)?.k;
    return this.parsed.scene.controls.map((/** @type {Control} */ each) => (each.name === "k" && k ? { ...each, value: k } : each));
  }

  /** Returns the refusal, or the words on a stand-in, if there are any. @param {string} name @param {any[]} values */
  play(name, values) {
    if (name === "select") return this.select(values[0], values[1], values[2]);
    const { line } = this.recorded();
    if (["move_line", "k", "snap"].includes(name)) this.asked = undefined;
    if (name === "move_line") return this.moveLine(values[0], values[1]);
    if (name === "k" && line) return this.moveLine(values[0], NaN);
    return this.change([name, ...values]);
  }

  /** By a menu, a tick or a button. @param {[string, ...unknown[]]} gesture */
  change(gesture) {
    const [name] = gesture;
    const from = this.node;
    const before = this.controls();
    const k = this.asked ?? (this.scene.line ?? this.recorded().line)?.k;
    const selected = this.scene.selected ?? this.recorded().selected;

    const standIn = this.edge(gesture) === undefined && this.catalogue.has(gesture) ? this.catalogue.nearest(from, gesture) : null;
    if (standIn) this.scene = this.packedOf((this.node = standIn));
    const problem = standIn && name in standIn.settings ? "" : this.follow(gesture);
    if (problem) return problem;

    if (k && this.recorded().line) {
      if (name !== "snap") this.moveLine((this.asked = k), NaN); // on another tree k holds and the height gives way, as in Python
      this.scene = { ...this.scene, selected };
    }
    const pairLost = this.isAboutAPair() && !this.showsPair(selected) && Boolean(this.pair(selected, selected[0], selected[1]));
    const undone = pairLost || Boolean(standIn && standIn.unseen !== from.unseen);
    const asked = name === "snap" ? "k" : name;
    return standIn || undone ? standInWords(asked, before, this.controls(), undone) : "";
  }

  /** Whether Python wrote the scene's words for one pair. */
  isAboutAPair() {
    return this.recorded().selected[1].length > 0;
  }

  /** @param {Focus} pair */
  showsPair(pair) {
    return `${inOrder(...pair)}` === `${inOrder(...this.recorded().selected)}`;
  }

  /** @param {unknown[]} gesture */
  follow(gesture) {
    const edge = this.edge(gesture) ?? this.excuse(gesture);
    if (typeof edge === "string") return edge;
    this.scene = typeof edge === "number" ? this.packedOf((this.node = this.nodes[edge])) : { ...this.scene, line: edge };
    return "";
  }

  /** @param {number} k @param {number} height NaN for wherever gives k groups */
  moveLine(k, height) {
    const { line, dense } = this.recorded();
    const free = !line.reshapes && !(dense && Number.isNaN(height)); // the browser can draw any such line
    const asRecorded = !free && k === line.k;
    if (asRecorded) this.scene = { ...this.scene, line };
    const problem = asRecorded ? "" : this.follow(["k", k]);
    if (problem && !free) return problem;
    const found = problem ? { ...line, k, height: NaN, note: "" } : (this.scene.line ?? this.recorded().line);
    const exact = Number.isNaN(height) || (dense && line.reshapes);
    this.scene = { ...this.scene, line: exact ? found : { ...found, k, height, note: dense ? "" : found.note } };
    return "";
  }

  /** @param {string} panel @param {number[]} first @param {number[]} second */
  select(panel, first, second) {
    if (this.isAboutAPair()) return this.pair(this.scene.selected ?? this.recorded().selected, first, second);
    const [a, b] = inOrder(first, second);
    const spellings = [[panel, a, b], [panel, a.slice(0, 1), b.slice(0, 1)], [panel, [], []]];
    const clicks = this.node.picks ? spellings.map((spelling) => ["select", ...spelling]) : [];
    const click = clicks.find((each) => !this.lacks(...each));
    if (click) return this.follow(click);
    const known = clicks.find((each) => this.gestures.has(JSON.stringify(each)));
    if (known || (clicks.length && second.length && panel === "matrix")) return this.excuse(known ?? clicks[0]);
    const again = JSON.stringify([first, second]) === JSON.stringify(this.scene.selected);
    /** @type {Focus} */
    const chosen = again ? [[], []] : [first, second];
    this.scene = { ...this.scene, selected: chosen };
    return "";
  }

  /** In a widget that is about a pair. As in Python, one specimen is paired with the one chosen last.
   * @param {Focus} old @param {number[]} first @param {number[]} second */
  pair(old, first, second) {
    /** @type {Focus} */
    const pair = second.length ? [first.slice(0, 1), second.slice(0, 1)] : [old[1], first];
    if (pair[1].length !== 1 || pair[0][0] === pair[1][0]) return "";
    const problem = this.follow(["select", "*", ...inOrder(...pair)]);
    if (!problem) this.scene = { ...this.scene, selected: pair };
    return problem;
  }
}

/** A click's two sides, as a recording spells them. @param {number[][]} sides @returns {Focus} */
function inOrder(...sides) {
  const [a, b] = sides.map((rows) => rows.toSorted((x, y) => x - y));
  return b[0] < a[0] ? [b, a] : [a, b];
}
