// Scales, ticks and axis titles.

import { fitted, svg, textWidth, widest } from "./dom.js";

const SMALLEST_TITLE = 9; // pixels

/** @typedef {{(value: number): number, invert(pixel: number): number}} Scale */

/** @param {Axis} axis @param {number} from @param {number} to @returns {Scale} */
export function scale({ low, high }, from, to) {
  const slope = (to - from) / (high - low);
  return Object.assign((/** @type {number} */ value) => Math.round(10 * (from + (value - low) * slope)) / 10, {
    invert: (/** @type {number} */ pixel) => low + (pixel - from) / slope,
  });
}

/** Round values about `spacing` pixels apart.
 * @param {Axis} axis @param {number} pixels @param {number} spacing */
function ticks({ low, high, whole }, pixels, spacing) {
  const rough = Math.max(((high - low) * spacing) / Math.max(pixels, spacing), whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const count = Math.min(Math.floor(high / step) - first + 1, 50);
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** @param {number} value */
function tickText(value) {
  const long = (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-3) && value.toExponential().length < `${value}`.length;
  return (long ? value.toExponential() : `${value}`).replace(/^-/, "−");
}

/** The width that an upright axis needs. @param {Axis} axis @param {number} pixels */
export function axisRoom(axis, pixels) {
  return 28 + Math.max(16, widest(ticks(axis, pixels, 22).map(tickText), 11));
}

/** @param {Element} parent @param {Axis} axis @param {Scale} y @param {number} left */
export function uprightAxis(parent, axis, y, left) {
  const [bottom, top] = [y(axis.low), y(axis.high)];
  let d = `M${left},${bottom}V${top}`;
  for (const value of ticks(axis, Math.abs(bottom - top), 22)) {
    d += `M${left},${y(value)}h-4`;
    const place = { x: left - 6, y: y(value) + 4, "text-anchor": "end" };
    svg(parent, "text", { class: "cl-tick", ...place }, tickText(value));
  }
  svg(parent, "path", { class: "cl-axis", d });
  const x = Math.max(11, left - axisRoom(axis, Math.abs(bottom - top)) + 13);
  const transform = `translate(${x},${Math.max((top + bottom) / 2, Math.min(textWidth(axis.title), Math.abs(bottom - top) + 44) / 2)}) rotate(-90)`;
  axisTitle(parent, { transform, "text-anchor": "middle" }, axis.title, Math.abs(bottom - top) + 44);
}

/** @param {Element} parent @param {Axis} axis @param {Scale} x @param {number} bottom */
export function levelAxis(parent, axis, x, bottom) {
  const [from, to] = [x(axis.low), x(axis.high)];
  let d = `M${from},${bottom}H${to}`;
  const spacing = 12 + widest(ticks(axis, Math.abs(to - from), 40).map(tickText), 11);
  for (const value of ticks(axis, Math.abs(to - from), Math.max(spacing, axis.whole ? 20 : 36))) {
    d += `M${x(value)},${bottom}v4`;
    const place = { x: x(value), y: bottom + 15, "text-anchor": "middle" };
    svg(parent, "text", { class: "cl-tick", ...place }, tickText(value));
  }
  svg(parent, "path", { class: "cl-axis", d });
  const place = { x: (from + to) / 2, y: bottom + 30, "text-anchor": "middle" };
  axisTitle(parent, place, axis.title, Math.abs(to - from) + 24);
}

/** In smaller letters if it must be, and only then shortened.
 * @param {Element} parent @param {Record<string, string | number>} place @param {string} title @param {number} room */
function axisTitle(parent, place, title, room) {
  const size = Math.min(12, Math.max(SMALLEST_TITLE, (12 * room) / (textWidth(title) || 1)));
  svg(parent, "text", size < 12 ? { ...place, style: `font-size:${size}px` } : place, fitted(title, room, size));
}
