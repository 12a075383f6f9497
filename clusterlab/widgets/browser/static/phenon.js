// The phenon line: a slider laid over the dendrogram. It never waits for Python.

import { assign, html, say, pointerIn } from "./dom.js";
import { isLoose } from "./hierarchy.js";

const THOUSANDS = new Intl.NumberFormat("en");

/** Where a line may lie on this tree, as in trees/cuts.py. @param {Dendrogram} tree */
export function gapsOf(tree) {
  const { heights, axis, decimals } = tree;
  let highest = 0;
  const levels = heights.map((height) => (highest = Math.max(highest, height)));
  const bounds = [0, ...levels, axis.high];
  /** @param {number} height */
  const branchesAt = (height) => levels.filter((level) => level > height * (1 + 1e-10)).length + 1;
  /** @param {number} height */
  const looseAt = (height) => tree.cores?.filter((_, row) => isLoose(tree, row, height)).length ?? 0;
  /** @param {number} height */
  const groupsAt = (height) => branchesAt(height) - looseAt(height);
  return {
    branchesAt, looseAt, groupsAt,
    /** @param {number} k */
    middleOfGap: (k) => (bounds[levels.length + 1 - k] + bounds[levels.length + 2 - k]) / 2,
    /** With enough places that cutting at the height as written gives the same groups. @param {number} height */
    written(height) {
      let places = Math.max(0, decimals - 1);
      while (places < decimals + 11 && [branchesAt, looseAt].some((at) => at(+height.toFixed(places)) !== at(height))) places++;
      return height.toFixed(Math.min(places, 100));
    },
  };
}

/** @param {number} k @param {string} height @param {number} loose @param {string} noun */
export function lineText(k, height, loose, noun) {
  const strays = loose ? ` (noise: ${THOUSANDS.format(loose)})` : "";
  return `${THOUSANDS.format(k)} ${noun}${k === 1 ? "" : "s"} at height ${height}${strays}`;
}

/**
 * Returns the function that puts the slider where the line is.
 * @param {Surface} surface @param {Dendrogram} tree @param {Shared} shared
 * @param {import("./leaves.js").Frame} frame
 */
export function phenonLine({ box, memory }, tree, shared, { upright, first, v, xy }) {
  // One element for the life of the panel, so that it keeps the focus through redrawing.
  const slider = (memory.slider ??= html(box, "div", {
    class: "cl-line",
    role: "slider",
    tabindex: 0,
    "aria-label": "Phenon line",
  }));
  const grip = slider.firstElementChild ?? html(slider, "span");
  const { high } = tree.axis;
  assign(slider, { "aria-valuemin": 0, "aria-valuemax": high });
  slider.ariaOrientation = upright ? "vertical" : "horizontal";
  slider.style.left = upright ? `${first}px` : "";

  const { branchesAt, groupsAt, middleOfGap, written } = gapsOf(tree);

  /** @param {PointerEvent} event */
  const pointer = (event) => {
    return xy(...pointerIn(box, event))[1];
  };
  const places = Math.min(100, Math.max(0, tree.decimals - 1, Math.ceil(2 - Math.log10(high))));
  let grabbed = 0;
  slider.onpointerdown = (event) => {
    slider.setPointerCapture(event.pointerId);
    grabbed = pointer(event) - v(Math.min(shared.line?.height ?? 0, high));
  };
  slider.onpointermove = (event) => {
    if (!slider.hasPointerCapture(event.pointerId)) return;
    const at = v.invert(pointer(event) - grabbed);
    const height = Number(Math.min(Math.max(at, 0), high).toFixed(places));
    shared.moveLine(groupsAt(height), height);
  };
  slider.onkeydown = (event) => {
    const [now, n] = [tree.cores ? branchesAt(shared.line?.height ?? 0) : (shared.line?.k ?? 1), tree.order.length];
    /** @type {Record<string, [number, number]>} the first k to try, and the way to search on */
    const moves = {
      ArrowUp: [now - 1, -1], ArrowRight: [now - 1, -1], End: [1, 1],
      ArrowDown: [now + 1, 1], ArrowLeft: [now + 1, 1], Home: [n, -1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    for (let [k, way] = moves[event.key]; k >= 1 && k <= n; k += way) {
      // Tied merges leave no gap to stop in.
      if (branchesAt(middleOfGap(k)) === k) return shared.moveLine(groupsAt(middleOfGap(k)), middleOfGap(k));
    }
  };

  return () => {
    if (!shared.line) return;
    const height = Math.min(shared.line.height, high);
    slider.style.transform = `translate${upright ? "Y" : "X"}(${v(height)}px)`;
    assign(slider, { "aria-valuenow": height, "aria-valuetext": shared.line.text });
    const shown = written(shared.line.height);
    say(grip, `${upright ? "↕" : "↔"} ${shown.length > 6 ? "cut" : shown}`);
  };
}
