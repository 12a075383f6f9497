// The dendrogram panel.

import { axisRoom, scale, uprightAxis } from "./axes.js";
import { NEUTRAL, assign, badge, fitted, groupName, specimenMark, svg, widest } from "./dom.js";
import { commonNode, groupNodes, groupingOf, parentsOf, rowsOf } from "./hierarchy.js";
import { settle } from "./motion.js";
import { phenonLine } from "./phenon.js";

const BAND = 20; // pixels under the leaves for the groups' colours and numbers
const KNOWN_ROW = 12;

/** @param {Surface} surface @param {Dendrogram} tree @param {Shared} shared @returns {Drawn} */
export function drawDendrogram(surface, tree, shared) {
  const { names, known } = shared.plate;
  const { children, order, shown } = tree;
  const n = order.length;
  const knownRoom = known ? Math.min(90, widest(known.labels, 11)) + 8 : 0;
  const left = Math.max(axisRoom(tree.axis, surface.height / 2), knownRoom);
  const right = surface.width - (tree.line === null ? 6 : 56); // room for the line's grip
  const slot = (right - left) / n;
  const [fontSize, slanted] = [Math.min(12, slot), slot >= 17 && widest(names) / 2 < left + slot / 2];
  const nameRoom = slot < 8 ? 0 : Math.min(widest(names, fontSize), Math.max(95, surface.height / 3.2));
  const banded = tree.colours.some((colour) => colour !== NEUTRAL);
  const underLeaves = (banded ? BAND : 2) + (known?.labels.length ?? 0) * KNOWN_ROW;
  const floor = surface.height - underLeaves - (nameRoom * (slanted ? 0.87 : 1) || 8) - 12;
  const y = scale(tree.axis, floor, 10);
  /** @param {number} leaf */
  const x = (leaf) => left + (leaf + 0.5) * slot;
  uprightAxis(surface.svg, tree.axis, y, left);

  const glow = svg(surface.svg, "path", { class: "cl-glow" });
  const branches = svg(surface.svg, "g", { class: "cl-branches" });
  const bands = svg(surface.svg, "g");
  branches.style.strokeWidth = `${Math.min(2, Math.max(0.6, slot / 3))}`;
  const labels = (nameRoom ? names : []).map((name) => {
    const style = { "text-anchor": "end", style: `font-size:${fontSize}px`, dy: "0.35em" };
    return svg(surface.svg, "text", style, fitted(name, nameRoom, fontSize));
  });
  if (!nameRoom) {
    const place = { x: (left + right) / 2, y: surface.height - 4, "text-anchor": "middle" };
    const text = `${n.toLocaleString("en")} specimens: point at a leaf for its name`;
    svg(surface.svg, "text", { class: "cl-tick", ...place }, text);
  }
  known?.labels.forEach((label, code) => {
    const top = floor + underLeaves - (known.labels.length - code) * KNOWN_ROW + 2;
    const leaves = [...order.keys()].filter((leaf) => known.codes[order[leaf]] === code);
    const d = leaves.map((leaf) => `M${x(leaf)},${top}v${KNOWN_ROW - 3}`).join("");
    svg(surface.svg, "path", { class: "cl-known", d, "stroke-width": Math.max(1, slot - 2) });
    const place = { x: left - 4, y: top + 8, "text-anchor": "end" };
    svg(surface.svg, "text", { class: "cl-tick", ...place }, fitted(label, left - 6, 11));
  });

  let [xs, heights] = [tree.x, tree.x];
  /** @param {number} merge */
  const fork = (merge) => {
    const [a, b] = [children[2 * merge], children[2 * merge + 1]];
    return `M${x(xs[a])},${y(heights[a])}V${y(heights[n + merge])}H${x(xs[b])}V${y(heights[b])}`;
  };
  const joined = () => (tree.line !== null && shared.line ? n - shared.line.k : tree.joined);

  function drawBranches() {
    const made = joined();
    const group = groupNodes(tree, made);
    /** @type {Map<string, string>} one path a colour, however many merges there are */
    const paths = new Map();
    branches.replaceChildren();
    for (let merge = shown[0]; merge < shown[1]; merge++) {
      const colour = shared.colour(merge < made ? tree.colours[group[n + merge]] : NEUTRAL);
      paths.set(colour, (paths.get(colour) ?? "") + fork(merge));
      if (!tree.flags[merge]) continue;
      const place = { x: x(xs[n + merge]) + 3, y: y(heights[n + merge]) - 3 };
      svg(branches, "text", { class: "cl-tick cl-halo", ...place }, tree.flags[merge]);
    }
    for (const [stroke, d] of paths) svg(branches, "path", { stroke, d });
  }

  function drawBands() {
    const group = groupNodes(tree, joined());
    const { numbers } = groupingOf(tree, joined());
    const k = n - joined();
    /** @type {Map<string, string>} */
    const paths = new Map();
    bands.replaceChildren();
    const [strips, badges] = [svg(bands, "g", { "stroke-width": 8 }), svg(bands, "g")];
    let taken = -Infinity;
    for (let leaf = 0; leaf < n; leaf += tree.sizes[group[order[leaf]]]) {
      const node = group[order[leaf]];
      if (tree.colours[node] === NEUTRAL) continue;
      const [colour, width] = [shared.colour(tree.colours[node]), tree.sizes[node] * slot];
      const [middle, length] = [left + leaf * slot + width / 2, Math.max(width - 3, width / 2, 1)];
      paths.set(colour, `${paths.get(colour) ?? ""}M${middle - length / 2},${floor + 11}h${length}`);
      if (shown[1] < n - 1 || (width < 16 && (k > 20 || middle < taken + 16))) continue;
      badge(badges, middle, floor + 11, numbers[order[leaf]], colour);
      taken = middle;
    }
    for (const [stroke, d] of paths) svg(strips, "path", { stroke, d });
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
      d += `M${x(xs[row])},${floor}h0`;
      for (let node = row; node !== end && parents[node] >= 0; node = parents[node]) {
        if (traced.has(node)) break;
        traced.add(node);
        const up = parents[node];
        d += `M${x(xs[node])},${y(heights[node])}V${y(heights[up])}H${x(xs[up])}`;
        if (rows.length === 1) break;
      }
    }
    assign(glow, { d, "stroke-width": Math.min(9, Math.max(4, slot / 2)) });
    labels.forEach((label, row) => label.classList.toggle("cl-lit", chosen.has(row)));
  }

  settle(surface, tree, (nowX, nowHeights) => {
    [xs, heights] = [nowX, nowHeights];
    drawBranches();
    light(lit);
    labels.forEach((label, row) => {
      const at = `translate(${x(xs[row])},${floor + underLeaves + 5})`;
      assign(label, { transform: `${at} rotate(${slanted ? -60 : -90})` });
    });
  });
  drawBands();
  const placeLine = tree.line === null ? null : phenonLine(surface, tree, shared, y, left);
  placeLine?.();

  return {
    // The leaves from left to right, then the merges.
    marks: n + shown[1] - shown[0],
    mark(index) {
      if (index < n) return specimenMark(shared, order[index]);
      const merge = index - n + shown[0];
      const [a, b] = [0, 1].map((side) => rowsOf(tree, children[2 * merge + side]));
      const height = tree.heights[merge].toFixed(tree.decimals);
      const flag = tree.flags[merge] ? ` (${tree.flags[merge]})` : "";
      const text = `${groupName(names, a)} meets ${groupName(names, b)} at ${height}${flag}`;
      return { focus: [a, b], text };
    },
    markAt(px, py) {
      const lean = slanted ? Math.max(0, py - floor - underLeaves - 5) * Math.tan(Math.PI / 6) : 0;
      const leaf = Math.floor((px + lean - left) / slot);
      if (py > floor + 1) return leaf >= 0 && leaf < n ? leaf : -1;
      let [found, nearest] = [-1, 8];
      for (let merge = shown[0]; merge < shown[1]; merge++) {
        const [a, b] = [x(xs[children[2 * merge]]), x(xs[children[2 * merge + 1]])];
        const aside = Math.max(0, Math.min(a, b) - px, px - Math.max(a, b));
        const distance = Math.hypot(aside, py - y(heights[n + merge]));
        if (distance < nearest) [found, nearest] = [n + merge - shown[0], distance];
      }
      return found;
    },
    light,
    follow(regrouped) {
      placeLine?.();
      if (!placeLine || !regrouped) return;
      drawBranches();
      drawBands();
    },
  };
}
