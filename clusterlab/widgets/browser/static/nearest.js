// A page cannot hold every combination of settings. For one that it lacks, this finds the nearest.

const STAND_IN = "This page has no recording of exactly that, so it shows the nearest that it has.";
const UNDONE = "Your earlier clicks or steps are not kept.";
// These go on from the scene on screen, so they would mean something else from any other.
const FROM_HERE_ONLY = ["forward", "back", "finish", "step", "guess", "select", "k"];
const UNSEEN_CHANGE = 0.5; // a change that no control shows counts for less than one that a control does

/** For each gesture, the scenes that could stand in. */
export class Catalogue {
  /** @param {Recorded[]} nodes @param {unknown[][]} gestures as their edges number them */
  constructor(nodes, gestures) {
    /** @type {Map<string, Recorded[]>} those that have a setting, or in which a button was pressed */
    this.entries = new Map();
    this.turn = 0;
    for (const node of nodes) {
      for (const setting of Object.entries(node.settings)) this.enter(setting, node);
      for (const [number, edge] of Object.entries(node.edges)) {
        const name = `${gestures[+number][0]}`;
        const isButton = !(name in node.settings || FROM_HERE_ONLY.includes(name));
        if (isButton && typeof edge !== "string") this.enter(gestures[+number], node);
      }
    }
  }

  /** @param {unknown[]} gesture @param {Recorded} node */
  enter(gesture, node) {
    const key = JSON.stringify(gesture);
    if (!this.entries.has(key)) this.entries.set(key, []);
    this.entries.get(key)?.push(node);
  }

  /** @param {unknown[]} gesture */
  has(gesture) {
    return this.entries.has(JSON.stringify(gesture));
  }

  /** The one with the fewest other changes. @param {Recorded} from @param {unknown[]} gesture */
  nearest(from, gesture) {
    const others = Object.keys(from.settings).filter((name) => name !== gesture[0]);
    /** @param {Recorded} node */
    const distance = (node) => {
      const changed = others.filter((name) => node.settings[name] !== from.settings[name]);
      return changed.length + (node.unseen === from.unseen ? 0 : UNSEEN_CHANGE);
    };
    const candidates = this.entries.get(JSON.stringify(gesture)) ?? [];
    const least = Math.min(...candidates.map(distance));
    const ties = candidates.filter((each) => distance(each) === least);
    // They take turns for a button, so that one which deals afresh does not deal the same each time.
    return ties[`${gesture[0]}` in from.settings ? 0 : this.turn++ % ties.length];
  }
}

/** What the learner must be told, if anything: all that changed besides what they asked for.
 * @param {string} asked @param {Control[]} before @param {Control[]} after @param {boolean} undone */
export function standInWords(asked, before, after, undone) {
  const moved = after.filter(({ kind, name, value }) => {
    const old = before.find((each) => each.name === name);
    return old && name !== asked && ["menu", "toggle", "number"].includes(kind) && old.value !== value;
  });
  const changes = moved.map(({ kind, label, value, options }) => {
    const shown = kind === "toggle" ? ["off", "on"][+value] : (options.find(([key]) => key === value)?.[1] ?? value);
    return `${label} is now ${shown}.`;
  });
  if (undone) changes.push(UNDONE);
  return changes.length ? [STAND_IN, ...changes].join(" ") : "";
}
