// Painting points on a canvas.

import { NEUTRAL } from "./dom.js";

/** Outlines of radius 1, for known groups. The second time round they are hollow. */
const SHAPES = [
  "M1,0A1,1 0 1 0 -1,0A1,1 0 1 0 1,0", "M0,-1.3L1.2,0.9H-1.2Z", "M-0.9,-0.9H0.9V0.9H-0.9Z",
  "M0,-1.3L1.3,0L0,1.3L-1.3,0Z", "M0,1.3L1.2,-0.9H-1.2Z",
  "M-0.4,-1.2H0.4V-0.4H1.2V0.4H0.4V1.2H-0.4V0.4H-1.2V-0.4H-0.4Z",
].map((d) => new Path2D(d));

/** @param {CanvasRenderingContext2D} canvas @param {number} x @param {number} y
 * @param {number} size @param {number} shape */
export function dot(canvas, x, y, size, shape) {
  const zoom = devicePixelRatio;
  canvas.setTransform(zoom * size, 0, 0, zoom * size, zoom * x, zoom * y);
  if (shape < SHAPES.length) canvas.fill(SHAPES[shape]);
  else canvas.stroke(SHAPES[shape - SHAPES.length]);
}

/** Thousands of points, written straight into pixels: drawing each would take a whole frame.
 * Returns the function that paints them, given an index of colour for each.
 * @param {CanvasRenderingContext2D} canvas @param {Numbers} xs @param {Numbers} ys @param {Shared} shared */
export function stipple(canvas, xs, ys, shared) {
  const { width, height } = canvas.canvas;
  const [image, zoom] = [new ImageData(width, height), devicePixelRatio];
  const [pixels, side] = [new Uint32Array(image.data.buffer), Math.round(2 * zoom)];
  const corners = new Int32Array(xs.length).map((_, i) => Math.round((ys[i] - 1) * zoom) * width + Math.round((xs[i] - 1) * zoom));
  const square = new Int32Array(side * side).map((_, p) => Math.floor(p / side) * width + (p % side));
  const inks = new Uint32Array(11).map((_, i) => {
    const bytes = [1, 3, 5].map((at) => parseInt(shared.colour(i + NEUTRAL).slice(at, at + 2), 16));
    return new Uint32Array(Uint8Array.of(...bytes, 230).buffer)[0];
  });
  return (/** @type {Int8Array} */ colours) => {
    for (const grey of [true, false]) { // so that grey never hides a colour
      for (let i = 0; i < corners.length; i++) {
        if ((colours[i] === NEUTRAL) !== grey) continue;
        for (let p = 0; p < square.length; p++) pixels[corners[i] + square[p]] = inks[colours[i] - NEUTRAL];
      }
    }
    canvas.putImageData(image, 0, 0);
  };
}

/** Each point as a pie of its memberships.
 * @param {CanvasRenderingContext2D} canvas @param {Numbers} xs @param {Numbers} ys
 * @param {number} radius @param {Numbers} memberships @param {Shared} shared */
export function pies(canvas, xs, ys, radius, memberships, shared) {
  const k = memberships.length / xs.length;
  canvas.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  xs.forEach((x, i) => {
    for (let group = 0, angle = 0; group < k; group++) {
      canvas.fillStyle = shared.colour(group);
      canvas.beginPath();
      canvas.moveTo(x, ys[i]);
      canvas.arc(x, ys[i], radius, angle, (angle += 2 * Math.PI * memberships[i * k + group]));
      canvas.fill();
    }
  });
}
