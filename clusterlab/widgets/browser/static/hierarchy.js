// Questions about a dendrogram's nodes. As in Python, merge m makes node n + m.

import { NEUTRAL } from "./dom.js";

/** The node that stands for each node's group, once so many merges are made.
 * @param {Dendrogram} tree @param {number} joined */
export function groupNodes({ order, children }, joined) {
  const n = order.length;
  const group = new Int32Array(2 * n - 1).map((_, node) => node);
  for (let merge = joined - 1; merge >= 0; merge--) {
    group[children[2 * merge]] = group[children[2 * merge + 1]] = group[n + merge];
  }
  return group;
}

/** Whether a specimen is in no group with the line at this height.
 * @param {Dendrogram} tree @param {number} row @param {number} height */
export function isLoose({ cores }, row, height) {
  return cores !== null && cores[row] > height * (1 + 1e-10);
}

/** How many merges a line keeps. Loose specimens are branches too, though not groups.
 * @param {Dendrogram} tree @param {{k: number, height: number}} line */
export function mergesKept(tree, { k, height }) {
  return tree.order.length - k - (tree.cores?.filter((_, row) => isLoose(tree, row, height)).length ?? 0);
}

/** Groups numbered by first appearance, as Tree.cut numbers them.
 * @param {Dendrogram} tree @param {number} joined @param {number} height @returns {Grouping} */
export function groupingOf(tree, joined, height) {
  const nodes = groupNodes(tree, joined).subarray(0, tree.order.length);
  const numberOf = new Int32Array(2 * nodes.length);
  let seen = 0;
  const numbers = new Float64Array(nodes).map((node, row) => (isLoose(tree, row, height) ? 0 : (numberOf[node] ||= ++seen)));
  return { numbers, colours: numbers.map((number, row) => (number ? tree.colours[nodes[row]] : NEUTRAL)) };
}

/** Each node's parent among the merges shown, or -1. @param {Dendrogram} tree */
export function parentsOf({ order, children, shown }) {
  const parents = new Int32Array(2 * order.length - 1).fill(-1);
  for (let i = 2 * shown[0]; i < 2 * shown[1]; i++) parents[children[i]] = order.length + (i >> 1);
  return parents;
}

/** The lowest node shown that holds all these rows, or -1.
 * @param {Dendrogram} tree @param {Int32Array} parents @param {number[]} rows */
export function commonNode({ starts, sizes }, parents, rows) {
  const places = rows.map((row) => starts[row]);
  const [first, last] = [Math.min(...places), Math.max(...places)];
  let node = rows[0];
  while (node >= 0 && (starts[node] > first || starts[node] + sizes[node] <= last)) {
    node = parents[node];
  }
  return node;
}

/** @param {Dendrogram} tree @param {number} node */
export function rowsOf({ order, starts, sizes }, node) {
  return [...order.subarray(starts[node], starts[node] + sizes[node])].sort((a, b) => a - b);
}
