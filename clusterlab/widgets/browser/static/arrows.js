// Variables as arrows on a map.

import { fitted, svg, textWidth } from "./dom.js";

const BARB = 7; // pixels
const BARB_ANGLE = 0.4; // radians from the shaft
const ARROW_LETTERS = 11; // pixels high
const WIDEST_ARROW_NAME = 110;

/** More corners for a line, which give it a head. @param {number[]} line its two ends */
export function arrowHead([x0, y0, x1, y1]) {
  const backwards = Math.atan2(y0 - y1, x0 - x1);
  /** @param {number} turn */
  const barb = (turn) => [x1 + BARB * Math.cos(backwards + turn), y1 + BARB * Math.sin(backwards + turn)];
  return [...barb(BARB_ANGLE), x1, y1, ...barb(-BARB_ANGLE)];
}

/** Each name goes beyond its arrow's head, or on the nearest line of text that is free. Returns their places.
 * @param {Surface} surface @param {{label: string, from: number[], to: number[]}[]} arrows
 * @param {{x: number, y: number, width: number, height: number}} plot */
export function nameTheArrows(surface, arrows, plot) {
  /** @type {{left: number, right: number, y: number}[]} */
  const taken = [];
  for (const { label, from, to } of arrows) {
    const text = fitted(label, WIDEST_ARROW_NAME, ARROW_LETTERS);
    const width = textWidth(text, ARROW_LETTERS);
    const beyond = to[0] < from[0] ? to[0] - width - 3 : to[0] + 3;
    const left = Math.max(plot.x + 2, Math.min(beyond, plot.x + plot.width - width));
    const right = left + width;
    const lines = [0, -1, 1, -2, 2, -3, 3].map((line) => to[1] + 4 + line * (ARROW_LETTERS + 1));
    const y = lines.find((each) => {
      const inside = each > plot.y + ARROW_LETTERS && each < plot.y + plot.height;
      return inside && !taken.some((old) => left < old.right && right > old.left && Math.abs(each - old.y) < ARROW_LETTERS);
    });
    if (y === undefined) continue;
    taken.push({ left, right, y });
    svg(surface.svg, "text", { class: "cl-tick cl-halo", x: left, y }, text);
  }
  return taken;
}
