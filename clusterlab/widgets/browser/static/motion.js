// Frames: moving branches from where they were to where they belong, and putting work off.

import { commonNode, parentsOf, rowsOf } from "./hierarchy.js";

const DURATION = 350;
const MOST_MOVING = 100; // leaves; beyond this the eye cannot follow anyway

/** In the frame after the one that is now being made, which so reaches the screen sooner.
 * @param {() => void} work */
export function aFrameLater(work) {
  requestAnimationFrame(() => requestAnimationFrame(work));
}

/**
 * Call `place` with the nodes' positions and heights, frame by frame.
 * @param {Surface} surface @param {Dendrogram} tree
 * @param {(x: Numbers, heights: Numbers) => void} place
 */
export function settle({ memory }, tree, place) {
  const [old, n] = [memory.tree, tree.order.length];
  const heights = Float64Array.from(tree.x, (_, node) => (node < n ? 0 : tree.heights[node - n]));
  memory.tree = tree;
  cancelAnimationFrame(memory.frame ?? 0);
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!old || old === tree || old.order.length !== n || n > MOST_MOVING || still) {
    return place(tree.x, heights);
  }

  // A merge sets out from the height at which the old tree joined the same specimens.
  const [fromX, fromHeights, parents] = [old.x.slice(), heights.slice(), parentsOf(old)];
  for (let node = n; node < 2 * n - 1; node++) {
    const [a, b] = tree.children.subarray(2 * (node - n));
    const was = commonNode(old, parents, rowsOf(tree, node));
    fromX[node] = (fromX[a] + fromX[b]) / 2;
    if (was >= n) fromHeights[node] = (old.heights[was - n] / old.axis.high) * tree.axis.high;
    else if (!tree.shown[0]) fromHeights[node] = Math.max(fromHeights[a], fromHeights[b]);
  }
  const start = performance.now() - 16; // so that the first frame has already moved
  const frame = () => {
    const left = Math.max(0, 1 - (performance.now() - start) / DURATION) ** 3;
    /** @param {Numbers} to @param {Numbers} from */
    const between = (to, from) => to.map((value, i) => value + left * (from[i] - value));
    place(between(tree.x, fromX), between(heights, fromHeights));
    if (left) memory.frame = requestAnimationFrame(frame);
  };
  frame();
}
