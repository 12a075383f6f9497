// The matrix panel. Cells are always shaded, and show their numbers when there is room.

import { assign, fitted, html, svg, textWidth, widest } from "./dom.js";

const [WARM, COOL] = [[222, 70, 35], [30, 130, 200]]; // a heat map's high and low. Distances are all cool
const MIN_PITCH = 12; // pixels from one of a heat map's names to the next, so that they never touch
const LINE_HEIGHT = 1.2; // of the font's size

/** The colour bar. @param {Element} picture @param {Matrix["key"]} key @param {(value: number) => number[]} shadeOf
 * @param {number} x @param {number} top @param {number} bottom */
function drawKey(picture, key, shadeOf, x, top, bottom) {
  const [low, high, steps] = [key[0][0], key[key.length - 1][0], 20];
  for (let step = 0; step < steps; step++) {
    const [red, green, blue, alpha] = shadeOf(high - ((step + 0.5) / steps) * (high - low));
    const height = (bottom - top) / steps;
    svg(picture, "rect", { x, y: top + step * height, width: 7, height, fill: `rgb(${red} ${green} ${blue} / ${alpha / 255})` });
  }
  for (const [shade, meaning] of key) {
    const y = top + 8 + ((high - shade) / (high - low)) * (bottom - top - 8);
    svg(picture, "text", { class: "cl-tick", x: x + 9, y, style: "font-size:10px" }, meaning);
  }
}

/** @param {Surface} surface @param {Matrix} matrix @returns {Drawn} */
export function drawMatrix(surface, matrix) {
  const { values, rows, columns, shades, margins } = matrix;
  /** @param {number} value */
  const show = (value) => (shades ? `${Number(value.toPrecision(3))}` : value.toFixed(matrix.decimals));
  const left = margins?.[0] ?? (rows.length > surface.height / 11 ? 4 : Math.min(widest(rows), surface.width / (shades ? 2.2 : 3)) + 8);
  const wide = Math.min((surface.width - left - (margins?.[1] ?? (matrix.key.length ? 52 : 2))) / columns.length, margins ? Infinity : 110);
  const wrapped = columns.map((column) => (textWidth(column) + 4 > wide ? column.split(/ (?=\+ )/, 2) : [column]));
  const levelSize = Math.min(12, (12 * (wide - 5)) / widest(wrapped.flat()));
  const level = wide >= 85 || levelSize >= 9.5;
  const lines = Math.max(...wrapped.map((parts) => parts.length));
  const mostRoom = Math.max(surface.height / 3.2, 60); // even a short panel spells out "Group 10"
  const stride = shades ? Math.ceil(MIN_PITCH / Math.max(wide, 0.01)) : 1; // every so many columns are named
  const headRoom = margins ? 0 : level ? 13 * lines - 8 : wide * stride < 9 ? 0 : Math.min(widest(columns), mostRoom);
  const slanted = !level && wide >= 22;
  const tall = Math.min((surface.height - headRoom * (slanted ? 0.72 : 1) - 18) / rows.length, 46);
  const [top, bottom] = [4, 4 + tall * rows.length];
  /** @param {number} i @param {number} j */
  const outline = (i, j, inset = 1) =>
    `M${left + j * wide + inset},${top + i * tall + inset}` +
    `h${wide - 2 * inset}v${tall - 2 * inset}h${2 * inset - wide}Z`;

  /** Pale enough to read numbers on, where there is room for them. @param {number} value */
  const shadeOf = (value) => [...(shades && value >= 0 ? WARM : COOL), 12 + (wide > 30 ? 120 : 240) * Math.min(1, Math.abs(value) / (matrix.top || 1))];

  if (values.length) {
    const image = new ImageData(columns.length, rows.length);
    (shades ?? values).forEach((value, cell) => {
      if (Number.isNaN(value)) return;
      image.data.set(shadeOf(value), 4 * cell);
    });
    const pixels = html(null, "canvas", { width: columns.length, height: rows.length });
    pixels.getContext("2d")?.putImageData(image, 0, 0);
    surface.canvas.scale(devicePixelRatio, devicePixelRatio);
    surface.canvas.imageSmoothingEnabled = false;
    surface.canvas.drawImage(pixels, left, top, wide * columns.length, tall * rows.length);
  }

  if (matrix.key.length) drawKey(surface.svg, matrix.key, shadeOf, left + wide * columns.length + 5, top, Math.min(bottom, top + 140));

  const glow = svg(surface.svg, "path", { class: "cl-cell-glow" });
  const longest = shades && wide > 20 ? ["0.000", ...Array.from(values, show)] : [shades ? "0.000" : show(matrix.top)];
  const size = Math.min(13, (12 * (wide - 5)) / widest(longest), shades ? tall / LINE_HEIGHT : Infinity);
  const numbered = size >= 9 && tall >= 12;
  (numbered ? values : []).forEach((value, cell) => {
    if (Number.isNaN(value)) return;
    const [i, j] = [Math.floor(cell / columns.length), cell % columns.length];
    const place = { x: left + (j + 0.5) * wide, y: top + (i + 0.5) * tall + 4 };
    const look = { "text-anchor": "middle", style: `font-size:${size}px` };
    svg(surface.svg, "text", { ...place, ...look }, show(value));
  });
  const worked = matrix.worked.map(([i, j]) => outline(i, j, wide < 55 ? 0.5 : 3.5)).join("");
  svg(surface.svg, "path", { class: "cl-worked", d: worked });
  const ringed = matrix.ringed.map(([i, j]) => outline(i, j, wide < 12 ? -2 : 1)).join("");
  svg(surface.svg, "path", { class: "cl-ring", "stroke-width": 2, d: ringed });

  const rowSize = Math.min(12, shades ? tall / LINE_HEIGHT : tall);
  const rowLabels = (left > 4 && rowSize >= 7 ? rows : []).map((row, i) => {
    const place = { x: left - 5, y: top + (i + 0.5) * tall + 4, "text-anchor": "end" };
    const text = fitted(row, left - 8, rowSize);
    return svg(surface.svg, "text", { ...place, style: `font-size:${rowSize}px` }, text);
  });
  const columnSize = level ? Math.max(levelSize, 9.5) : Math.min(12, shades ? (wide * stride) / LINE_HEIGHT : wide - 1);
  const columnLabels = (headRoom ? columns : []).map((column, j) => {
    const turn = level ? 0 : slanted ? -45 : -90;
    const transform = `translate(${left + (j + 0.5) * wide},${bottom + (level ? 11 : 7)}) rotate(${turn})`;
    const look = { "text-anchor": level ? "middle" : "end", style: `font-size:${columnSize}px` };
    const label = svg(surface.svg, "text", { transform, ...look });
    if (j % stride) return label;
    if (stride > 1) svg(surface.svg, "path", { class: "cl-axis", d: `M${left + (j + 0.5) * wide},${bottom}v4` });
    const [first] = wrapped[j];
    (level ? [first, column.slice(first.length + 1)] : [column]).forEach((part, line) => {
      svg(label, "tspan", { x: 0, y: 4 + 13 * line }, fitted(part, level ? wide - 4 : headRoom, columnSize));
    });
    return label;
  });

  return {
    marks: values.length,
    across: columns.length,
    mark(cell) {
      if (cell >= values.length) { // a name at the edge, which stands for its specimens
        const edge = cell - values.length;
        const members = [...matrix.row_members, ...matrix.column_members][edge];
        return members?.length ? { focus: [members, []], text: [...rows, ...columns][edge] } : null;
      }
      if (Number.isNaN(values[cell])) return null;
      const [i, j] = [Math.floor(cell / columns.length), cell % columns.length];
      const value = show(values[cell]);
      const meaning = matrix.meanings[j > i ? 1 : 0].replace("{}", value);
      const text = shades ? `${columns[j]}, ${rows[i]}: ${value}` : `${columns[j]} to ${rows[i]}: ${meaning}`;
      return { focus: [matrix.column_members[j], matrix.row_members[i]], text };
    },
    markAt(x, y) {
      const [i, j] = [Math.floor((y - top) / tall), Math.floor((x - left) / wide)];
      const column = slanted && y > bottom + 7 ? Math.floor((x + y - bottom - 7 - left) / wide) : j;
      if (i >= rows.length) return headRoom && column >= 0 && column < columns.length ? values.length + rows.length + column : -1;
      if (i < 0 || j >= columns.length) return -1;
      return j < 0 ? values.length + i : i * columns.length + j;
    },
    light(focus) {
      const sides = focus.map((side) => new Set(side));
      /** @param {number[][]} lines */
      const touched = (lines) => sides.map((side) => lines.map((line) => line.some((row) => side.has(row))));
      const [[rowA, rowB], [columnA, columnB]] = [matrix.row_members, matrix.column_members].map(touched);
      let d = "";
      for (let i = 0; focus[0].length && i < rows.length; i++) {
        for (let j = 0; j < columns.length; j++) {
          const pair = (rowA[i] && columnB[j]) || (rowB[i] && columnA[j]);
          const lit = shades ? columnA[j] || columnB[j] : focus[1].length ? pair : rowA[i] || columnA[j];
          if (lit && !Number.isNaN(values[i * columns.length + j])) d += outline(i, j, wide < 8 ? 0 : 1.5);
        }
      }
      assign(glow, { d, class: shades ? "cl-ring" : "cl-cell-glow" });
      rowLabels.forEach((label, i) => label.classList.toggle("cl-lit", rowA[i] || rowB[i]));
      columnLabels.forEach((label, j) => label.classList.toggle("cl-lit", columnA[j] || columnB[j]));
    },
  };
}
