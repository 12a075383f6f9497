// The scatter panel: specimens on a map, or pairs of specimens.

import { arrowHead, nameTheArrows } from "./arrows.js";
import { axisRoom, levelAxis, scale, uprightAxis } from "./axes.js";
import { INK, NEUTRAL, assign, badge, fitted, refill, specimenMark, svg, wipe } from "./dom.js";
import { dot, pies, stipple } from "./dots.js";
import { drawMarkers, toolsFor } from "./editing.js";
import { legendPlaces, nameThePoints } from "./labels.js";

/** Widen one axis until a unit is as long across as up.
 * @param {Axis} axis @param {number} span @returns {Axis} */
function widened(axis, span) {
  const middle = (axis.low + axis.high) / 2;
  return { ...axis, low: middle - span / 2, high: middle + span / 2 };
}

/** Each point's colour. A pair has one only while both its specimens are in one group.
 * @param {Scatter} scatter @param {Grouping | null} grouping */
function colourIndices({ points, first, second }, grouping) {
  const indices = new Int8Array(points.length / 2).fill(NEUTRAL);
  if (!grouping || !first) return indices;
  const { numbers, colours } = grouping;
  for (let i = 0; i < indices.length; i++) {
    if (!second || numbers[first[i]] === numbers[second[i]]) indices[i] = (colours[first[i]] | 0) % 10;
  }
  return indices;
}

/** @param {Surface} surface @param {Scatter} scatter @param {Shared} shared @returns {Drawn} */
export function drawScatter(surface, scatter, shared) {
  const { first, second, points } = scatter;
  const { names } = shared.plate;
  const known = first && !second ? shared.plate.known : null;
  const legend = legendPlaces(known?.labels ?? [], surface.width);
  const [right, bottom] = [surface.width - (scatter.x.title ? 10 : 0), surface.height - 35];
  const top = 6 + (legend.at(-1)?.[1] ?? 0);
  let [across, up, left] = [scatter.x, scatter.y, scatter.x.title ? axisRoom(scatter.y, bottom - top) : 0];
  if (scatter.equal) {
    const tall = bottom - top;
    const unit = () => Math.max((across.high - across.low) / (right - left), (up.high - up.low) / tall);
    left = axisRoom(widened(up, unit() * tall), tall) + 4; // a wider axis has longer ticks
    [across, up] = [widened(across, unit() * (right - left)), widened(up, unit() * tall)];
  }
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  if (across.title) levelAxis(surface.svg, across, x, bottom);
  if (up.title) uprightAxis(surface.svg, up, y, left);

  const count = points.length / 2;
  const xs = new Float64Array(count).map((_, i) => x(points[2 * i]));
  const ys = new Float64Array(count).map((_, i) => y(points[2 * i + 1]));
  const radius = count <= (first && !second ? 150 : 30) ? 4 : count <= 500 ? 2.5 : 1.5;
  const plot = { x: left, y: top, width: right - left, height: bottom - top };
  const clipped = svg(surface.svg, "svg", { ...plot, viewBox: Object.values(plot).join(" ") });
  const cornersOf = (/** @type {Path} */ path) => [...path.points].map((value, i) => (i % 2 ? y(value) : x(value)));
  for (const region of scatter.regions) {
    svg(clipped, "polygon", { points: `${cornersOf(region)}`, fill: shared.colour(region.colour), "fill-opacity": 0.13 });
  }
  const lines = scatter.paths.map((path) => {
    const corners = cornersOf(path);
    const look = { class: path.dashed ? "cl-path cl-dashed" : "cl-path" };
    const [px, py] = [0, 1].map((i) => 0.1 * corners[i] + 0.9 * corners[corners.length - 2 + i]);
    if (path.arrow) corners.push(...arrowHead(corners));
    else if (path.label_at) svg(surface.svg, "text", { class: "cl-number", x: x(path.label_at[0]), y: y(path.label_at[1]) - 4 }, path.label);
    else if (path.label) svg(surface.svg, "text", { class: "cl-tick cl-halo", x: px + 2, y: py + 13 }, path.label);
    return svg(clipped, "polyline", { ...look, points: `${corners}`, stroke: shared.colour(path.colour) });
  });
  const arrows = scatter.paths.filter(({ arrow }) => arrow);
  const arrowNames = nameTheArrows(surface, arrows.map(({ label, points: [x0, y0, x1, y1] }) => ({ label, from: [x(x0), y(y0)], to: [x(x1), y(y1)] })), plot);
  const level = svg(clipped, "path", { class: "cl-path cl-level" });
  const badges = svg(surface.svg, "g");
  const rings = svg(surface.svg, "path", { class: "cl-ring" });
  legend.forEach(([px, py], code) => {
    svg(surface.svg, "text", { x: px + 8, y: py - 4 }, fitted(known?.labels[code] ?? "", 110));
  });
  drawMarkers(surface, scatter, shared, x, y, plot);
  const circles = (/** @type {number[]} */ indices, /** @type {number} */ r) =>
    indices.map((i) => `M${xs[i] + r},${ys[i]}a${r},${r} 0 1 0 0,0.01`).join("");
  svg(surface.svg, "path", { class: "cl-current", d: circles(scatter.ringed, radius + 3) });
  const badged = Boolean(shared.grouping?.numbers.some(Boolean));
  const crosses = scatter.markers.filter(({ draggable }) => !draggable).map((marker) => [x(marker.x), y(marker.y)]);
  const nameBoxes = scatter.named ? nameThePoints(surface, names, xs, ys, left, bottom, badged, crosses) : [];

  const stippled = radius < 2 && !known ? stipple(surface.canvas, xs, ys, shared) : null;
  function paint() {
    const { canvas } = surface;
    const { grouping } = shared;
    refill(badges, grouping && first && !second && !scatter.markers.length ? numberTheGroups(grouping, first) : []);
    const colours = colourIndices(scatter, grouping);
    const memberships = first && grouping?.memberships;
    if (stippled && !memberships) return stippled(colours);
    wipe(canvas);
    canvas.lineWidth = 0.35;
    canvas.globalAlpha = count > 50 ? 0.8 : 1;
    if (memberships) pies(canvas, xs, ys, radius + 1.5, memberships, shared);
    for (const index of memberships ? [] : new Set([NEUTRAL, ...colours])) {
      canvas.fillStyle = canvas.strokeStyle = shared.colour(index);
      for (let i = 0; i < count; i++) {
        if (colours[i] === index) dot(canvas, xs[i], ys[i], radius, known && first ? known.codes[first[i]] : 0);
      }
    }
    canvas.fillStyle = canvas.strokeStyle = shared.colour(INK);
    legend.forEach(([px, py], code) => dot(canvas, px, py - 8, 4, code));
  }

  /** Put each number over its group's highest point. @param {Grouping} grouping @param {Numbers} rows */
  function numberTheGroups({ numbers, colours }, rows) {
    /** @type {Map<number, number>} */
    const peaks = new Map();
    rows.forEach((row, i) => {
      const peak = peaks.get(numbers[row]);
      if (numbers[row] && (peak === undefined || ys[i] < ys[peak])) peaks.set(numbers[row], i);
    });
    if (peaks.size > 12) return [];
    /** @type {number[][]} */
    const placed = [];
    return [...peaks].flatMap(([number, i]) => {
      const best = Math.max(top + 5, ys[i] + (scatter.named ? 15 : -14));
      const inLine = arrowNames.filter((name) => xs[i] > name.left - 9 && xs[i] < name.right + 9);
      const clear = (/** @type {number} */ level) => level >= top + 3 && inLine.every((name) => Math.abs(name.y - 4 - level) >= 14);
      const py = [best, best - 16, best + 32].find(clear);
      if (py === undefined || placed.some(([ox, oy]) => Math.abs(ox - xs[i]) < 18 && Math.abs(oy - py) < 16)) return [];
      placed.push([xs[i], py]);
      return badge(xs[i], py, number, shared.colour(colours[rows[i]]));
    });
  }

  /** @param {boolean} regrouped */
  function follow(regrouped) {
    if (second && shared.line) assign(level, { d: `M${left},${y(shared.line.height)}H${right}` });
    if (regrouped) paint();
  }
  follow(true);

  return {
    marks: count,
    tools: scatter.tool ? toolsFor(surface, scatter, shared, x, y, plot) : undefined,
    mark(i) {
      if (!first) return { focus: [[], []], text: scatter.texts[i], choice: scatter.choices[i] };
      if (!second) return specimenMark(shared, first[i]);
      const [observed, implied] = [0, 1].map((j) => points[2 * i + j].toFixed(scatter.decimals));
      const pair = `${names[first[i]]} to ${names[second[i]]}`;
      const text = `${pair}: observed ${observed}, in the tree ${implied}`;
      return { focus: [[first[i]], [second[i]]], text };
    },
    markAt(px, py) {
      const named = nameBoxes.findIndex((box) => box && px >= box[0] && px <= box[2] && py >= box[1] && py <= box[3]);
      if (named >= 0) return named;
      const curve = scatter.choices.length > 0; // anywhere above or below its point will do
      let [found, nearest] = [-1, curve ? 30 : 14];
      for (let i = 0; i < count; i++) {
        const distance = Math.hypot(xs[i] - px, curve ? 0 : ys[i] - py);
        if (distance < nearest) [found, nearest] = [i, distance];
      }
      return found;
    },
    light(focus) {
      const [a, b] = focus.map((rows) => new Set(rows));
      scatter.paths.forEach(({ row }, i) => lines[i].classList.toggle("cl-lit", a.has(row) || b.has(row)));
      /** @param {number} i @param {number} j */
      const links = (i, j) => a.has(i) && (!b.size || b.has(j));
      const lit = [...(a.size && first ? first.keys() : [])].filter((i) => {
        const row = first?.[i] ?? -1;
        return second ? links(row, second[i]) || links(second[i], row) : a.has(row) || b.has(row);
      });
      let d = circles(lit, radius + (lit.length > 2 ? 1.5 : 3));
      if (!second && b.size && lit.length === 2 && !scatter.paths.length) d += `M${lit.map((i) => [xs[i], ys[i]]).join("L")}`;
      assign(rings, { d, "stroke-width": lit.length > 2 ? 1 : 1.8 });
    },
    follow,
  };
}
