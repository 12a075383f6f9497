// The scatter panel: specimens on a map, or pairs of specimens.

import { axisRoom, levelAxis, scale, uprightAxis } from "./axes.js";
import { INK, NEUTRAL, assign, badge, fitted, specimenMark, svg } from "./dom.js";
import { drawMarkers, toolFor } from "./editing.js";
import { legendPlaces, nameThePoints } from "./labels.js";

/** Outlines of radius 1, for known groups. The second time round they are hollow. */
const SHAPES = [
  "M1,0A1,1 0 1 0 -1,0A1,1 0 1 0 1,0", "M0,-1.3L1.2,0.9H-1.2Z", "M-0.9,-0.9H0.9V0.9H-0.9Z",
  "M0,-1.3L1.3,0L0,1.3L-1.3,0Z", "M0,1.3L1.2,-0.9H-1.2Z",
  "M-0.4,-1.2H0.4V-0.4H1.2V0.4H0.4V1.2H-0.4V0.4H-1.2V-0.4H-0.4Z",
].map((d) => new Path2D(d));

/** Widen one axis until a unit is as long across as up.
 * @param {Axis} axis @param {number} span @returns {Axis} */
function widened(axis, span) {
  const middle = (axis.low + axis.high) / 2;
  return { ...axis, low: middle - span / 2, high: middle + span / 2 };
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
    left += 8;
    const [wide, tall] = [right - left, bottom - top];
    const unit = Math.max((across.high - across.low) / wide, (up.high - up.low) / tall);
    [across, up] = [widened(across, unit * wide), widened(up, unit * tall)];
  }
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  if (across.title) levelAxis(surface.svg, across, x, bottom);
  if (up.title) uprightAxis(surface.svg, up, y, left);

  const count = points.length / 2;
  const xs = Float64Array.from({ length: count }, (_, i) => x(points[2 * i]));
  const ys = Float64Array.from({ length: count }, (_, i) => y(points[2 * i + 1]));
  const radius = count <= (first && !second ? 150 : 30) ? 4 : count <= 500 ? 2.5 : 1.5;
  const plot = { x: left, y: top, width: right - left, height: bottom - top };
  const clipped = svg(surface.svg, "svg", { ...plot, viewBox: Object.values(plot).join(" ") });
  const lines = scatter.paths.map((path) => {
    const corners = [...path.points].map((value, i) => (i % 2 ? y(value) : x(value)));
    const look = { class: path.dashed ? "cl-path cl-dashed" : "cl-path" };
    const [px, py] = [0, 1].map((i) => 0.1 * corners[i] + 0.9 * corners[corners.length - 2 + i]);
    if (path.label) svg(surface.svg, "text", { class: "cl-tick", x: px + 2, y: py + 13 }, path.label);
    return svg(clipped, "polyline", { ...look, points: `${corners}`, stroke: shared.colour(path.colour) });
  });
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
  if (scatter.named) nameThePoints(surface, names, xs, ys, left, bottom, badged);

  /** @param {number} px @param {number} py @param {number} size @param {number} shape */
  function dot(px, py, size, shape) {
    const { canvas } = surface;
    const zoom = devicePixelRatio;
    canvas.setTransform(zoom * size, 0, 0, zoom * size, zoom * px, zoom * py);
    if (size < 2 && !known) canvas.fillRect(-0.8, -0.8, 1.6, 1.6); // far quicker than a circle
    else if (shape < SHAPES.length) canvas.fill(SHAPES[shape]);
    else canvas.stroke(SHAPES[shape - SHAPES.length]);
  }

  function paint() {
    const { canvas } = surface;
    const { grouping } = shared;
    canvas.reset();
    canvas.lineWidth = 0.35;
    canvas.globalAlpha = count > 50 ? 0.8 : 1;
    /** @type {Map<string, number[]>} */
    const byColour = new Map([[shared.colour(NEUTRAL), []]]);
    for (let i = 0; i < count; i++) {
      // A pair has a colour only while both its specimens are in one group.
      const apart = first && second && grouping?.numbers[first[i]] !== grouping?.numbers[second[i]];
      const colour = shared.colour(grouping && first && !apart ? grouping.colours[first[i]] : NEUTRAL);
      byColour.get(colour)?.push(i) ?? byColour.set(colour, [i]);
    }
    for (const [colour, members] of byColour) {
      canvas.fillStyle = canvas.strokeStyle = colour;
      for (const i of members) dot(xs[i], ys[i], radius, known && first ? known.codes[first[i]] : 0);
    }
    if (grouping?.memberships && first) slice(grouping.memberships);
    canvas.fillStyle = canvas.strokeStyle = shared.colour(INK);
    legend.forEach(([px, py], code) => dot(px, py - 8, 4, code));
    badges.replaceChildren();
    if (grouping && first && !second && !scatter.markers.length) numberTheGroups(grouping, first);
  }

  /** Each point as a pie of its memberships. @param {Numbers} memberships */
  function slice(memberships) {
    const [{ canvas }, k] = [surface, memberships.length / count];
    canvas.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    canvas.globalAlpha = 1;
    for (let i = 0; i < count; i++) {
      for (let group = 0, angle = 0; group < k; group++) {
        canvas.fillStyle = shared.colour(group);
        canvas.beginPath();
        canvas.moveTo(xs[i], ys[i]);
        canvas.arc(xs[i], ys[i], radius + 1.5, angle, (angle += 2 * Math.PI * memberships[i * k + group]));
        canvas.fill();
      }
    }
  }

  /** Put each number over its group's highest point. @param {Grouping} grouping @param {Numbers} rows */
  function numberTheGroups({ numbers, colours }, rows) {
    /** @type {Map<number, number>} */
    const peaks = new Map();
    rows.forEach((row, i) => {
      const peak = peaks.get(numbers[row]);
      if (numbers[row] && (peak === undefined || ys[i] < ys[peak])) peaks.set(numbers[row], i);
    });
    if (peaks.size > 12) return;
    /** @type {number[][]} */
    const placed = [];
    for (const [number, i] of peaks) {
      const py = Math.max(top + 5, ys[i] + (scatter.named ? 15 : -14));
      if (placed.some(([ox, oy]) => Math.abs(ox - xs[i]) < 18 && Math.abs(oy - py) < 16)) continue;
      placed.push([xs[i], py]);
      badge(badges, xs[i], py, number, shared.colour(colours[rows[i]]));
    }
  }

  /** @param {boolean} regrouped */
  function follow(regrouped) {
    if (second && shared.line) assign(level, { d: `M${left},${y(shared.line.height)}H${right}` });
    if (regrouped) paint();
  }
  follow(true);

  return {
    marks: count,
    tool: toolFor(surface, scatter, shared, x, y, plot),
    mark(i) {
      if (!first) return { focus: [[], []], text: scatter.texts[i], choice: scatter.choices[i] };
      if (!second) return specimenMark(shared, first[i]);
      const [observed, implied] = [0, 1].map((j) => points[2 * i + j].toFixed(scatter.decimals));
      const pair = `${names[first[i]]} to ${names[second[i]]}`;
      const text = `${pair}: observed ${observed}, in the tree ${implied}`;
      return { focus: [[first[i]], [second[i]]], text };
    },
    markAt(px, py) {
      let [found, nearest] = [-1, 14];
      for (let i = 0; i < count; i++) {
        const distance = Math.hypot(xs[i] - px, ys[i] - py);
        if (distance < nearest) [found, nearest] = [i, distance];
      }
      return found;
    },
    light(focus) {
      const [a, b] = focus.map((rows) => new Set(rows));
      scatter.paths.forEach(({ row }, i) => lines[i].classList.toggle("cl-lit", a.has(row) || b.has(row)));
      /** @param {number} i @param {number} j */
      const links = (i, j) => a.has(i) && (!b.size || b.has(j));
      const lit = [...(first?.keys() ?? [])].filter((i) => {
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

