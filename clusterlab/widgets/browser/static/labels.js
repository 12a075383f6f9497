// Finding room for the words on a scatter.

import { fitted, svg, textWidth } from "./dom.js";

const CROSS_REACH = 6; // pixels from its middle

/** Where each entry of a legend starts, wrapping as text does.
 * @param {string[]} labels @param {number} width */
export function legendPlaces(labels, width) {
  let [x, y] = [10, 15];
  return labels.map((label) => {
    const room = Math.min(110, textWidth(label)) + 24;
    if (x + room > width + 10) [x, y] = [10, y + 14];
    x += room;
    return [x - room, y];
  });
}

/** Put each name where it covers no point, no cross, no badge and no other name. Returns the box of each that has one.
 * @param {Surface} surface @param {string[]} names @param {Numbers} xs @param {Numbers} ys
 * @param {number} left @param {number} bottom @param {boolean} badged @param {number[][]} crosses their places */
export function nameThePoints(surface, names, xs, ys, left, bottom, badged, crosses) {
  if (!names.length) return []; // an empty canvas
  const texts = names.map((name) => fitted(name, 100));
  const choices = texts.map((text, i) => {
    const [x, y, width] = [xs[i], ys[i], textWidth(text)];
    const centred = Math.min(Math.max(x - width / 2, left + 3), surface.width - width);
    const [above, below] = [y - 20, y + 7];
    return [
      [centred, above], [centred, below], [x + 2, above], [x + 2, below], [x + 8, y - 7],
      [x - 8 - width, y - 7], [centred, above - 14], [centred, below + 14], [centred, above - 28],
    ]
      .map(([px, py]) => [px, py, px + width, py + 13])
      .filter(([x0, y0, x1, y1]) => x0 > left && y0 >= 0 && y1 <= bottom && x1 <= surface.width + 1);
  });

  /** Who chooses first matters, so each gets a turn at it. @param {number} first */
  const attempt = (first) => {
    const taken = [...xs].map((x, i) => [x - 5, ys[i] - 5, x + 5, ys[i] + (badged ? 23 : 5)]);
    taken.push(...crosses.map(([x, y]) => [x - CROSS_REACH, y - CROSS_REACH, x + CROSS_REACH, y + CROSS_REACH]));
    /** @type {(number[] | undefined)[]} */
    const boxes = [];
    let cost = 0;
    for (let turn = 0; turn < xs.length; turn++) {
      const i = (first + turn) % xs.length;
      const rank = choices[i].findIndex((a) =>
        taken.every((b) => a[0] > b[2] || b[0] > a[2] || a[1] > b[3] || b[1] > a[3]));
      cost += rank < 0 ? 1000 : rank ** 2;
      if (rank >= 0) taken.push((boxes[i] = choices[i][rank]));
    }
    return { cost, boxes };
  };
  const [best] = texts.map((_, i) => attempt(i)).sort((a, b) => a.cost - b.cost);
  best.boxes.forEach((box, i) => {
    if (!box) return;
    const edge = Math.min(Math.max(ys[i], box[1]), box[3]);
    const leader = { class: "cl-axis", d: `M${xs[i]},${ys[i]}V${edge}` };
    if (Math.abs(edge - ys[i]) > 10) surface.svg.prepend(svg(surface.svg, "path", leader));
    svg(surface.svg, "text", { class: "cl-halo", x: box[0], y: box[3] - 2 }, texts[i]);
  });
  return best.boxes;
}
