// The phenon line: a slider laid over the dendrogram. It never waits for Python.

import { assign, html, say } from "./dom.js";

const THOUSANDS = new Intl.NumberFormat("en");

/** Where a line may lie on this tree, as in trees/cuts.py. @param {Dendrogram} tree */
export function gapsOf({ heights, axis, decimals }) {
  let highest = 0;
  const levels = heights.map((height) => (highest = Math.max(highest, height)));
  const bounds = [0, ...levels, axis.high];
  /** @param {number} height */
  const groupsAt = (height) => levels.filter((level) => level > height * (1 + 1e-10)).length + 1;
  return {
    groupsAt,
    /** @param {number} k */
    middleOfGap: (k) => (bounds[levels.length + 1 - k] + bounds[levels.length + 2 - k]) / 2,
    /** With enough places that cutting at the height as written gives the same groups. @param {number} height */
    written(height) {
      let places = Math.max(0, decimals - 1);
      while (places < decimals + 11 && groupsAt(+height.toFixed(places)) !== groupsAt(height)) places++;
      return height.toFixed(Math.min(places, 100));
    },
  };
}

/** @param {number} k @param {string} height */
export function lineText(k, height) {
  return `${THOUSANDS.format(k)} group${k === 1 ? "" : "s"} at height ${height}`;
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

  const { groupsAt, middleOfGap, written } = gapsOf(tree);

  /** @param {PointerEvent} event */
  const pointer = (event) => {
    const { left, top } = box.getBoundingClientRect();
    return xy(event.clientX - left, event.clientY - top)[1];
  };
  let grabbed = 0;
  slider.onpointerdown = (event) => {
    slider.setPointerCapture(event.pointerId);
    grabbed = pointer(event) - v(Math.min(shared.line?.height ?? 0, high));
  };
  slider.onpointermove = (event) => {
    if (!slider.hasPointerCapture(event.pointerId)) return;
    const at = v.invert(pointer(event) - grabbed);
    // Rounded as it is shown, so that cutting at the height on screen gives the groups on screen.
    const height = Number(Math.min(Math.max(at, 0), high).toFixed(Math.max(0, tree.decimals - 1)));
    shared.moveLine(groupsAt(height), height);
  };
  slider.onkeydown = (event) => {
    const [now, n] = [shared.line?.k ?? 1, tree.order.length];
    /** @type {Record<string, [number, number]>} the first k to try, and the way to search on */
    const moves = {
      ArrowUp: [now - 1, -1], ArrowRight: [now - 1, -1], End: [1, 1],
      ArrowDown: [now + 1, 1], ArrowLeft: [now + 1, 1], Home: [n, -1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    for (let [k, way] = moves[event.key]; k >= 1 && k <= n; k += way) {
      // Tied merges leave no gap to stop in.
      if (groupsAt(middleOfGap(k)) === k) return shared.moveLine(k, middleOfGap(k));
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
