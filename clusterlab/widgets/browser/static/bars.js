// The bar chart panel.

import { levelAxis, scale } from "./axes.js";
import { assign, fitted, svg, widest } from "./dom.js";

/** @param {Surface} surface @param {Bars} bars @param {Shared} shared @returns {Drawn} */
export function drawBars(surface, bars, shared) {
  const { values, labels, texts } = bars;
  const [top, bottom] = [4, surface.height - 35];
  const tall = Math.min((bottom - top - 2) / values.length, 30);
  const roomy = tall >= 9;
  const size = Math.min(12, tall + 1);
  const left = roomy ? Math.min(widest(labels, size), surface.width / (bars.choices.length > 8 ? 1.7 : 2.4)) + 8 : 14;
  const x = scale(bars.axis, left, surface.width - (roomy ? widest(texts, size) + 6 : 12));
  levelAxis(surface.svg, bars.axis, x, bottom);

  const glow = svg(surface.svg, "path", { class: "cl-glow", "stroke-width": Math.max(tall, 3) });
  /** @type {Map<string, string>} */
  const paths = new Map();
  values.forEach((value, i) => {
    const [colour, y, end] = [shared.colour(bars.colours[i]), top + (i + 0.5) * tall, x(value || 0)];
    paths.set(colour, `${paths.get(colour) ?? ""}M${x(0)},${y}H${end}`);
    if (!roomy) return;
    const look = { y, dy: "0.35em", style: `font-size:${size}px` };
    const label = fitted(labels[i], left - 8, size);
    svg(surface.svg, "text", { ...look, x: left - 5, "text-anchor": "end" }, label);
    svg(surface.svg, "text", { ...look, x: Math.max(end, x(0)) + 4 }, texts[i]);
  });
  const thickness = roomy ? 0.75 * tall : Math.max(tall, 0.5);
  for (const [stroke, d] of paths) svg(surface.svg, "path", { stroke, d, "stroke-width": thickness });

  return {
    marks: values.length,
    mark: (i) => ({ focus: [bars.rows.slice(i, i + 1), []], text: `${labels[i]}: ${texts[i]}`, choice: bars.choices[i] }),
    markAt: (_, y) => (y >= top && y < top + tall * values.length ? Math.floor((y - top) / tall) : -1),
    light(focus) {
      const chosen = new Set(focus.flat());
      const lit = bars.rows.map((row, i) => (chosen.has(row) ? `M0,${top + (i + 0.5) * tall}H${surface.width}` : ""));
      assign(glow, { d: lit.join("") });
    },
  };
}
