// A dendrogram's frame: where its leaves and heights fall, whichever way up it is, and its labels.

import { axisRoom, levelAxis, scale, uprightAxis } from "./axes.js";
import { NEUTRAL, assign, fitted, svg, widest } from "./dom.js";

const BAND = 20; // pixels beyond the leaves for the groups' colours and numbers
const KNOWN_ROW = 12;
const SLANT = Math.PI / 3;

/** @typedef {ReturnType<typeof frameFor>} Frame */

/**
 * Places are (u, v): u pixels along the leaves, and v along the height axis.
 * @param {Surface} surface @param {Dendrogram} tree @param {Plate} plate
 */
export function frameFor({ svg: picture, width, height }, tree, { names, known }) {
  const [n, upright] = [tree.order.length, tree.root === "top"];
  const outward = tree.root === "right" ? -1 : 1;
  const knownRoom = known ? Math.min(90, widest(known.labels, 11)) + 8 : 0;
  const grip = tree.line === null ? 6 : upright ? 56 : 22;
  const first = upright ? Math.max(tree.margin, axisRoom(tree.axis, height), axisRoom(tree.axis, height / 2), knownRoom) : tree.diagram ? 80 : grip;
  const last = upright ? width - grip : height - 35;
  const slot = (last - first) / n;
  const size = Math.min(12, slot);
  const level = upright && slot >= 12 && widest(names) + 6 <= slot;
  const slanted = upright && !level && !tree.margin && slot >= 17 && widest(names.slice(0, 60)) / 2 < first + slot / 2;
  const most = Math.max(95, (upright ? height : width) / 3.2);
  const nameRoom = slot < 8 || tree.anonymous || tree.diagram ? 0 : Math.min(widest(names, size), most);
  const banded = tree.colours.some((colour) => colour !== NEUTRAL);
  const beyond = (banded ? BAND : 2) + (known?.labels.length ?? 0) * KNOWN_ROW;
  const margin = tree.diagram ? Math.min(0.8 * width, width - 110) : beyond + (level && nameRoom ? size : nameRoom * (slanted ? Math.sin(SLANT) : 1) || (tree.anonymous ? 0 : 8)) + 12;
  const far = upright ? height : width;
  const floor = outward > 0 ? far - margin : margin;
  const v = scale(tree.axis, floor, outward > 0 ? 10 : far - 10);
  /** @param {number} leaf */
  const u = (leaf) => Math.round(10 * (first + (leaf + 0.5) * slot)) / 10;
  /** @param {number} along @param {number} up @returns {[number, number]} */
  const xy = (along, up) => (upright ? [along, up] : [up, along]);
  if (upright) uprightAxis(picture, tree.axis, v, first);
  else levelAxis(picture, tree.axis, v, last);

  const labels = (nameRoom ? names : []).map((name) => {
    const look = { "text-anchor": level ? "middle" : tree.root === "left" ? "start" : "end", style: `font-size:${size}px` };
    return svg(picture, "text", { ...look, dy: "0.35em" }, fitted(name, nameRoom, size));
  });
  if (!nameRoom && upright && !tree.anonymous) {
    const place = { x: (first + last) / 2, y: height - 4, "text-anchor": "middle" };
    svg(picture, "text", { class: "cl-tick", ...place }, `${n.toLocaleString("en")} observations: point for names`);
  }
  known?.labels.forEach((label, code) => {
    const from = floor + outward * (beyond - (known.labels.length - code) * KNOWN_ROW + 2);
    const leaves = [...tree.order.keys()].filter((leaf) => known.codes[tree.order[leaf]] === code);
    const d = leaves.map((leaf) => `M${xy(u(leaf), from)}L${xy(u(leaf), from + outward * 9)}`).join("");
    svg(picture, "path", { class: "cl-known", d, "stroke-width": Math.max(1, slot - 2) });
    const transform = upright ? `translate(${first - 4},${from + 8})` : `translate(${from},${last + 3}) rotate(-90)`;
    const text = fitted(label, upright ? first - 6 : 32, 11);
    svg(picture, "text", { class: "cl-tick", transform, "text-anchor": "end" }, text);
  });

  return {
    upright, first, last, slot, floor, labels, u, v, xy,
    band: floor + outward * 11,
    /** @param {Numbers} leaves each specimen's place */
    placeLabels(leaves) {
      const turn = slanted ? (-SLANT * 180) / Math.PI : upright && !level ? -90 : 0;
      labels.forEach((label, row) => {
        const at = xy(u(leaves[row]), floor + outward * (beyond + (level ? 10 : 5)));
        assign(label, { transform: `translate(${at}) rotate(${turn})` });
      });
    },
    /** The leaf whose name or band is at this place, or null among the branches.
     * @param {number} along @param {number} up */
    leafAt(along, up) {
      const past = outward * (up - floor);
      const lean = slanted ? Math.max(0, past - beyond - 5) / Math.tan(SLANT) : 0;
      if (past <= 1) return null;
      if (!tree.diagram) return Math.floor((along + lean - first) / slot);
      const apart = tree.x.slice(0, n).map((place) => Math.abs(u(place) - along));
      return apart.indexOf(Math.min(...apart));
    },
  };
}
