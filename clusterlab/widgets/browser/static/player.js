// Stands in for Python on a page: it answers gestures from a recording made by pages/recording.py.

const UNRECORDED = "That needs Python, so this page cannot show it. Use the notebook in JupyterLab.";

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
    /** @type {{sizes: number[], nodes: Recorded[], tables: [unknown[], Edge][][]}} */
    const { sizes, nodes, tables } = JSON.parse(new TextDecoder().decode(new DataView(buffer, end - length, length)));
    let offset = 0;
    this.parts = sizes.map((size) => new Uint8Array(buffer, (offset += size) - size, size));
    this.nodes = nodes;
    this.tables = tables;
    this.node = nodes[0];
    this.scene = this.packedOf(this.node);
    /** @type {{id: number | null, problem: string}} */
    this.answer = { id: null, problem: "" };
    this.heard = () => {};
    /** @type {number | undefined} the number of clusters that was wanted, which a density tree may lack */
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

  /** Why a gesture cannot be played, if it cannot. @param {string} name @param {unknown[]} values */
  lacks(name, ...values) {
    return this.edge(name, values) === undefined ? UNRECORDED : "";
  }

  restart() {
    this.node = this.nodes[0];
    this.scene = this.packedOf(this.node);
    this.answer = { id: null, problem: "" };
    this.asked = undefined;
    this.heard();
  }

  /** @param {string} name */
  table(name) {
    return this.tables[this.node.tables[name]] ?? [];
  }

  /** @param {string} name @param {unknown[]} values */
  edge(name, values) {
    const wanted = JSON.stringify(values);
    return this.table(name).find(([each]) => JSON.stringify(each) === wanted)?.[1];
  }

  /** Returns the refusal, if there is one. @param {string} name @param {unknown[]} values */
  follow(name, ...values) {
    const edge = this.edge(name, values) ?? UNRECORDED;
    if (typeof edge === "string") return edge;
    const [node, line] = edge;
    const { selected } = this.scene;
    this.node = this.nodes[node];
    this.scene = this.packedOf(this.node);
    if (line) this.scene.line = line;
    if (selected && this.recorded().line) this.scene.selected = selected; // a highlight outlasts a change of tree
    return "";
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

  /** The line, the kind of tree and the selection, as they were recorded. */
  recorded() {
    if (this.parsed.json !== this.scene.json) this.parsed = { json: this.scene.json, scene: JSON.parse(this.scene.json) };
    const { line, plate, selected } = this.parsed.scene;
    return { line, selected, dense: Boolean(plate.panels.tree?.cores) };
  }

  /** As it is on screen. @returns {Line} */
  get line() {
    return this.scene.line ?? this.recorded().line;
  }

  /** Returns the refusal, if there is one. @param {string} name @param {any[]} values */
  play(name, values) {
    if (name === "select") return this.select(values[0], values[1], values[2]);
    if (!this.line) return this.follow(name, ...values);
    if (!["move_line", "k", "snap"].includes(name)) return this.changeTree(name, values);
    const problem = name === "snap" ? this.follow(name, ...values) : this.moveLine(values[0], values[1] ?? NaN);
    if (!problem) this.asked = undefined;
    return problem;
  }

  /** As in Python, the number of clusters holds and the line moves to give it.
   * @param {string} name @param {unknown[]} values */
  changeTree(name, values) {
    const k = this.asked ?? this.line.k;
    const problem = this.follow(name, ...values);
    if (problem || !this.line || this.line.reshapes) return problem;
    this.asked = k;
    const possible = this.table("k").flatMap(([[each], edge]) => (typeof edge === "string" ? [] : [Number(each)]));
    const nearestFirst = possible.toSorted((a, b) => Math.abs(a - k) - Math.abs(b - k));
    if (this.moveLine(k, NaN)) this.moveLine(nearestFirst[0], NaN);
    return "";
  }

  /** @param {number} k @param {number} height NaN for wherever gives k clusters */
  moveLine(k, height) {
    const { dense } = this.recorded();
    const isTyped = Number.isNaN(height);
    const isFree = !this.line.reshapes && !(dense && isTyped); // the browser can draw any such line
    const problem = this.line.reshapes && k === this.line.k ? "" : this.follow("k", k);
    if (problem && !isFree) return problem;

    const found = problem ? { ...this.line, note: "" } : this.line;
    const isAsRecorded = (isTyped && !isFree) || (dense && found.reshapes);
    const line = isAsRecorded ? found : { ...found, k, height, note: dense ? "" : found.note };
    this.scene = { ...this.scene, line };
    return "";
  }

  /** @param {string} panel @param {number[]} first @param {number[]} second */
  select(panel, first, second) {
    const isAboutAPair = this.recorded().selected[1].length > 0;
    if (isAboutAPair) return this.choosePair(first, second);

    const [a, b] = inOrder(first, second);
    const spellings = [[panel, a, b], [panel, a.slice(0, 1), b.slice(0, 1)], [panel, [], []]];
    const click = spellings.find((each) => !this.lacks("select", ...each));
    if (click) return this.follow("select", ...click);

    const again = JSON.stringify([first, second]) === JSON.stringify(this.scene.selected);
    /** @type {Focus} */
    const selected = again ? [[], []] : [first, second];
    this.scene = { ...this.scene, selected };
    return "";
  }

  /** As in Python, one observation is paired with the one that was chosen last.
   * @param {number[]} first @param {number[]} second */
  choosePair(first, second) {
    const last = (this.scene.selected ?? this.recorded().selected)[1];
    /** @type {Focus} */
    const pair = second.length ? [first.slice(0, 1), second.slice(0, 1)] : [last, first];
    if (pair[1].length !== 1 || pair[0][0] === pair[1][0]) return "";
    const problem = this.follow("select", "*", ...inOrder(...pair));
    if (!problem) this.scene.selected = pair;
    return problem;
  }
}

/** A click's two sides, as a recording spells them. @param {number[][]} sides @returns {Focus} */
function inOrder(...sides) {
  const [a, b] = sides.map((rows) => rows.toSorted((x, y) => x - y));
  return b[0] < a[0] ? [b, a] : [a, b];
}
