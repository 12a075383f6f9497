// A page cannot hold every combination of settings. For one that it lacks, this finds the nearest.

const STAND_IN = "This page has no recording of exactly that, so it shows the nearest that it has.";

/** The scenes that have each value of each setting. */
export class Catalogue {
  /** @param {Recorded[]} nodes */
  constructor(nodes) {
    /** @type {Map<string, Recorded[]>} */
    this.showing = new Map();
    for (const node of nodes) {
      for (const setting of Object.entries(node.settings)) {
        const key = JSON.stringify(setting);
        if (!this.showing.has(key)) this.showing.set(key, []);
        this.showing.get(key)?.push(node);
      }
    }
  }

  /** @param {unknown[]} setting its name and value */
  has(setting) {
    return this.showing.has(JSON.stringify(setting));
  }

  /** With this setting, and as few other changes as can be.
   * @param {Recorded} from @param {any[]} setting */
  nearest(from, [name, value]) {
    /** @type {Recorded["settings"]} */
    const wanted = { ...from.settings, [name]: value };
    /** A change that no control shows counts for less than one that a control does. @param {Recorded} node */
    const distance = (node) => {
      const changed = Object.keys(wanted).filter((each) => node.settings[each] !== wanted[each]);
      return changed.length + (node.unseen === from.unseen ? 0 : 0.5);
    };
    const candidates = this.showing.get(JSON.stringify([name, value])) ?? [];
    const node = candidates.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return { node, exact: distance(node) === 0 };
  }
}

/** What the learner must be told: every control that moved with the one that they set.
 * @param {string} asked @param {Control[]} before @param {Control[]} after */
export function standInWords(asked, before, after) {
  const moved = after.filter(({ kind, name, value }) => {
    const old = before.find((each) => each.name === name);
    return old && name !== asked && ["menu", "toggle", "number"].includes(kind) && old.value !== value;
  });
  const changes = moved.map(({ kind, label, value, options }) => {
    const shown = kind === "toggle" ? ["off", "on"][+value] : (options.find(([key]) => key === value)?.[1] ?? value);
    return `${label} is now ${shown}.`;
  });
  return [STAND_IN, ...changes].join(" ");
}
