// The dendrogram panel.

import { drawDiagram } from "./diagram.js";
import { NEUTRAL, assign, badge, groupName, refill, specimenMark, svg, textWidth } from "./dom.js";
import { commonNode, groupNodes, groupingOf, mergesKept, parentsOf, rowsOf } from "./hierarchy.js";
import { frameFor } from "./leaves.js";
import { settle } from "./motion.js";
import { phenonLine } from "./phenon.js";

/** One path a colour, however many lines there are.
 * @param {[colour: string, d: string][]} lines @returns {Part[]} */
function pathsByColour(lines) {
  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const [colour, d] of lines) paths.set(colour, (paths.get(colour) ?? "") + d);
  return [...paths].map(([stroke, d]) => ["path", { stroke, d }]);
}

/** @param {Surface} surface @param {Dendrogram} tree @param {Shared} shared @returns {Drawn} */
export function drawDendrogram(surface, tree, shared) {
  const { names } = shared.plate;
  const { children, order, shown } = tree;
  const n = order.length;
  const frame = frameFor(surface, tree, shared.plate);
  const { slot, u, v, xy } = frame;
  const diagramEdge = tree.diagram ? drawDiagram(surface.svg, tree, tree.diagram, frame) : 0;
  const borders = svg(surface.svg, "path", { class: "cl-level cl-dashed" });
  const glow = svg(surface.svg, "path", { class: "cl-glow" });
  const branches = svg(surface.svg, "g", { class: "cl-branches" });
  const dots = svg(surface.svg, "path", { class: "cl-dots", "stroke-width": Math.min(9, slot + 2) });
  const bands = svg(surface.svg, "g", { "stroke-width": 8 });
  const [flags, badges] = [svg(surface.svg, "g"), svg(surface.svg, "g")];
  branches.style.strokeWidth = `${Math.min(2, Math.max(0.9, slot / 3))}`;

  let [xs, heights] = [tree.x, tree.x];
  /** Level with one node, and in line with another. @param {number} along @param {number} up */
  const at = (along, up = along) => xy(u(xs[along]), v(heights[up]));
  /** @param {number} merge */
  const fork = (merge) => {
    const [a, b] = [children[2 * merge], children[2 * merge + 1]];
    return `M${at(a)}L${at(a, n + merge)}L${at(b, n + merge)}L${at(b)}`;
  };
  const joined = () => (tree.line !== null && shared.line ? mergesKept(tree, shared.line) : tree.joined);

  /** @type {string[]} */
  let forks = [];
  function placeBranches() {
    const merges = Array.from({ length: shown[1] - shown[0] }, (_, i) => shown[0] + i);
    forks = merges.map(fork);
    /** @type {number[][]} */
    const taken = [];
    refill(flags, merges.filter((merge) => tree.flags[merge]).reverse().flatMap((merge) => {
      const [[x, y], width] = [at(n + merge), textWidth(tree.flags[merge], 11)];
      if (taken.some(([left, right, level]) => x < right + 2 && x + width > left - 2 && Math.abs(y - level) < 11)) return [];
      taken.push([x, x + width, y]); // where flags would overlap, the highest is kept
      return [["text", { class: "cl-tick cl-halo", x: x + 3, y: y - 3 }, tree.flags[merge]]];
    }));
    assign(dots, { d: tree.marked.map((merge) => `M${at(n + merge)}h0`).join("") });
  }

  function colourBranches() {
    const made = joined();
    const group = groupNodes(tree, made);
    refill(branches, pathsByColour(forks.map((d, i) => {
      const merge = shown[0] + i;
      const ofGroup = merge < made ? tree.colours[group[n + merge]] : NEUTRAL;
      return [shared.colour(tree.strip ? tree.colours[n + merge] : ofGroup), d];
    })));
  }

  function drawBands() {
    const k = shared.line?.k ?? n - joined();
    const { numbers, colours } = tree.strip ?? groupingOf(tree, joined(), shared.line?.height ?? Infinity);
    /** @type {[[string, string][], Part[]]} */
    const [lines, pills] = [[], []];
    let [taken, across] = [-Infinity, ""];
    /** Halfway to the leaf before. @param {number} leaf */
    const before = (leaf) => u(leaf % n ? (tree.x[order[leaf - 1]] + tree.x[order[leaf]]) / 2 : leaf - 0.5);
    for (let leaf = 0, end = 0; leaf < n; leaf = end) {
      const row = order[leaf];
      while (end < n && numbers[order[end]] === numbers[row]) end++;
      if (colours[row] === NEUTRAL) continue;
      const [colour, width] = [shared.colour(colours[row]), before(end) - before(leaf)];
      if (tree.diagram && leaf) across += `M${diagramEdge},${before(leaf)}H${frame.band}`;
      const [middle, length] = [before(leaf) + width / 2, Math.max(width - 3, width / 2, 1)];
      const [from, to] = [-0.5, 0.5].map((half) => xy(middle + half * length, frame.band));
      lines.push([colour, `M${from}L${to}`]);
      if (shown[1] < n - 1 || (width < 16 && (k > 20 || tree.strip || middle < taken + 16))) continue;
      pills.push(...badge(...xy(middle, frame.band), numbers[row], colour));
      taken = middle;
    }
    assign(borders, { d: across });
    refill(bands, pathsByColour(lines));
    refill(badges, pills);
  }

  /** @type {Focus} */
  let lit = [[], []];
  const parents = parentsOf(tree);
  /** Trace the way from the specimens up to the merge that joins them. @param {Focus} focus */
  function light(focus) {
    lit = focus;
    const rows = focus.flat();
    const [chosen, traced] = [new Set(rows), new Set()];
    const end = rows.length > 1 ? commonNode(tree, parents, rows) : -1;
    let d = "";
    for (const row of rows) {
      d += `M${at(row)}h0`;
      for (let node = row; node !== end && parents[node] >= 0; node = parents[node]) {
        if (traced.has(node)) break;
        traced.add(node);
        d += `M${at(node)}L${at(node, parents[node])}L${at(parents[node])}`;
        if (rows.length === 1) break;
      }
    }
    assign(glow, { d, "stroke-width": Math.min(9, Math.max(4, slot / 2)) });
    frame.labels.forEach((label, row) => label.classList.toggle("cl-lit", chosen.has(row)));
  }

  settle(surface, tree, (nowX, nowHeights) => {
    [xs, heights] = [nowX, nowHeights];
    placeBranches();
    colourBranches();
    light(lit);
    frame.placeLabels(xs);
  });
  drawBands();
  const placeLine = tree.line === null ? null : phenonLine(surface, tree, shared, frame);
  placeLine?.();

  return {
    // The leaves from left to right, then the merges.
    marks: n + shown[1] - shown[0],
    mark(index) {
      if (tree.anonymous) {
        // Names would give a line-up away. The last few heights say what the picture says.
        const text = `Merge ${index - n + 1} at ${tree.heights[index - n]?.toFixed(tree.decimals)}`;
        return index >= Math.max(n, 2 * n - 7) ? { focus: [[], []], text } : null;
      }
      if (index < n && tree.diagram) {
        const { taxa, percents } = tree.diagram;
        const mark = specimenMark(shared, order[index]);
        const present = taxa.flatMap((taxon, t) => (percents[t * n + index] >= 0.5 ? [`${taxon} ${Math.round(percents[t * n + index])}%`] : []));
        return { ...mark, text: `${mark.text} · ${present.join(", ")}` };
      }
      if (index < n) return specimenMark(shared, order[index]);
      const merge = index - n + shown[0];
      const [a, b] = [0, 1].map((side) => rowsOf(tree, children[2 * merge + side]));
      const height = tree.heights[merge].toFixed(tree.decimals);
      const flag = tree.flags[merge] ? ` (${tree.flags[merge]})` : "";
      const text = `${groupName(names, a)} meets ${groupName(names, b)} at ${height}${flag}`;
      return { focus: [a, b], text };
    },
    markAt(px, py) {
      const [along, up] = xy(px, py);
      const leaf = frame.leafAt(along, up);
      if (leaf !== null) return leaf >= 0 && leaf < n ? leaf : -1;
      let [found, nearest] = [-1, 8];
      for (let merge = shown[0]; merge < shown[1]; merge++) {
        const [a, b] = [u(xs[children[2 * merge]]), u(xs[children[2 * merge + 1]])];
        const aside = Math.max(0, Math.min(a, b) - along, along - Math.max(a, b));
        const distance = Math.hypot(aside, up - v(heights[n + merge]));
        if (distance < nearest) [found, nearest] = [n + merge - shown[0], distance];
      }
      /** Whether the pointer is on the stem from this leaf up to its merge. @param {number} row */
      const onStem = (row) => parents[row] >= 0 && Math.abs(u(xs[row]) - along) < Math.min(5, slot / 2) && v.invert(up) < heights[parents[row]];
      return found >= 0 ? found : order.findIndex(onStem);
    },
    light,
    follow(regrouped) {
      placeLine?.();
      if (!placeLine || !regrouped) return;
      colourBranches();
      drawBands();
    },
  };
}
