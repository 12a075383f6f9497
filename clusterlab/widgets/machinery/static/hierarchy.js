// Questions about a dendrogram's nodes. As in Python, merge m makes node n + m.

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

/** Groups numbered by first appearance, as Tree.cut numbers them.
 * @param {Dendrogram} tree @param {number} joined @returns {Grouping} */
export function groupingOf(tree, joined) {
  const nodes = groupNodes(tree, joined).subarray(0, tree.order.length);
  const numberOf = new Int32Array(2 * nodes.length);
  let seen = 0;
  return {
    numbers: new Float64Array(nodes).map((node) => (numberOf[node] ||= ++seen)),
    colours: new Float64Array(nodes).map((node) => tree.colours[node]),
  };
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
