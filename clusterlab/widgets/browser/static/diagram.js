// A pollen diagram, in the room that a core's tree would give to its names.

import { axisRoom, scale, uprightAxis } from "./axes.js";
import { fitted, svg } from "./dom.js";

/** Returns where the diagram starts.
 * @param {Element} picture @param {Dendrogram} tree @param {Diagram} diagram
 * @param {import("./leaves.js").Frame} frame */
export function drawDiagram(picture, tree, { axis, taxa, percents, limits, runs }, { u, first, last, band }) {
  const n = tree.order.length;
  const rising = { ...axis, low: Math.min(axis.low, axis.high), high: Math.max(axis.low, axis.high) };
  const edge = axisRoom(rising, last - first);
  uprightAxis(picture, rising, scale(axis, u(0), u(n - 1)), edge);
  const unit = (band - 10 - edge) / limits.reduce((sum, limit) => sum + limit);
  let [left, named] = [edge, -Infinity];
  taxa.forEach((taxon, t) => {
    /** @param {number} level */
    const tip = (level) => `${left + unit * percents[t * n + level]},${u(tree.x[level])}`;
    let [outline, bars] = ["", `M${left},${first}V${last}`];
    for (const [start, stop] of runs) {
      outline += `M${left},${u(tree.x[start])}`;
      for (let level = start; level < stop; level++) {
        outline += `L${tip(level)}`;
        bars += `M${left},${u(tree.x[level])}L${tip(level)}`;
      }
      outline += `H${left}Z`;
    }
    for (let tick = 10; tick < limits[t]; tick += 10) bars += `M${left + unit * tick},${last}v4`;
    const lastTick = limits[t] - 5;
    svg(picture, "text", { class: "cl-tick", x: left + unit * lastTick, y: last + 15, "text-anchor": "end" }, `${lastTick}`);
    svg(picture, "path", { class: "cl-silhouette", d: outline });
    svg(picture, "path", { class: "cl-axis", d: bars });
    if (left > named + 11) svg(picture, "text", { transform: `translate(${(named = left) + 7},${first - 3}) rotate(-55)` }, fitted(taxon, 1.15 * first));
    left += unit * limits[t];
  });
  svg(picture, "text", { class: "cl-tick", x: edge, y: last + 30 }, "Percent, with a tick every 10");
  return edge;
}
