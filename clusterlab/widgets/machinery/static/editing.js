// Changing a scatter by hand: dragging its markers, and adding or moving its points.

import { assign, html, say, svg } from "./dom.js";

const NUDGE = 10; // pixels for each press of an arrow key
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {import("./axes.js").Scale} Scale */
/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** @param {Area} area @param {number} px @param {number} py @returns {[number, number]} */
function inside({ x, y, width, height }, px, py) {
  return [Math.min(Math.max(px, x), x + width), Math.min(Math.max(py, y), y + height)];
}

/** @param {Surface} surface @param {MouseEvent} event @returns {[number, number]} */
function pointer({ box }, event) {
  const { left, top } = box.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Draggable markers are buttons that outlive the drawing, and so keep the focus and the pointer.
 * @param {Surface} surface @param {Scatter} scatter @param {Shared} shared
 * @param {Scale} x @param {Scale} y @param {Area} area */
export function drawMarkers(surface, scatter, shared, x, y, area) {
  const handles = (surface.memory.handles ??= []);
  const draggable = scatter.markers.filter((marker) => marker.draggable);
  for (const handle of handles.splice(draggable.length)) handle.remove();
  for (const marker of scatter.markers.filter((marker) => !marker.draggable)) {
    const d = `M${x(marker.x) - 6},${y(marker.y) - 6}l12,12m0,-12l-12,12`;
    svg(surface.svg, "path", { class: "cl-ring", d, "stroke-width": 6, "stroke-linecap": "round" });
    svg(surface.svg, "path", { d, stroke: shared.colour(marker.colour), "stroke-width": 3 });
  }
  draggable.forEach((marker, i) => {
    const handle = (handles[i] ??= html(surface.box, "div", { class: "cl-handle", role: "button", tabindex: 0 }));
    assign(handle, { "aria-label": `${marker.label}. Arrow keys move it.` });
    say(handle, `${i + 1}`);
    handle.style.borderColor = shared.colour(marker.colour);
    /** @param {number} px @param {number} py */
    const place = (px, py) => Object.assign(handle.style, { left: `${px}px`, top: `${py}px` });
    /** @param {number} px @param {number} py */
    const move = (px, py) => {
      [px, py] = inside(area, px, py);
      place(px, py);
      shared.stream("move_marker", i, x.invert(px), y.invert(py));
    };
    if (!shared.streaming) place(x(marker.x), y(marker.y));
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && move(...pointer(surface, event));
    handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key];
      move(parseFloat(handle.style.left) + right * NUDGE, parseFloat(handle.style.top) + down * NUDGE);
    };
  });
}

/** The gestures of the "add" and "move" tools.
 * @param {Surface} surface @param {Scatter} scatter @param {Shared} shared
 * @param {Scale} x @param {Scale} y @param {Area} area @returns {Tool | undefined} */
export function toolFor(surface, scatter, shared, x, y, area) {
  const { memory } = surface;
  /** @param {number} px @param {number} py */
  const values = (px, py) => {
    [px, py] = inside(area, px, py);
    return [x.invert(px), y.invert(py)];
  };
  if (scatter.tool === "add") {
    const cross = svg(surface.svg, "path", { class: "cl-ring cl-cross" });
    /** @param {number} px @param {number} py */
    const aim = (px, py) => {
      [px, py] = memory.cross = inside(area, px, py);
      assign(cross, { d: `M${px - 9},${py}h18m-9,-9v18` });
    };
    aim(...(memory.cross ?? [area.x + area.width / 2, area.y + area.height / 2]));
    return {
      click: (event) => shared.send("add_point", ...values(...pointer(surface, event))),
      press({ key }) {
        const [px, py] = memory.cross ?? [0, 0];
        if (ARROWS[key]) aim(px + ARROWS[key][0] * NUDGE, py + ARROWS[key][1] * NUDGE);
        else if (key === "Enter") shared.send("add_point", ...values(px, py));
        return key in ARROWS || key === "Enter";
      },
    };
  }
  if (scatter.tool !== "move") return undefined;
  return {
    drag: (index, event) => shared.stream("move_point", index, ...values(...pointer(surface, event))),
    press({ key, shiftKey }, index) {
      if (!shiftKey || !ARROWS[key] || index < 0) return false;
      const [px, py] = [x(scatter.points[2 * index]), y(scatter.points[2 * index + 1])];
      shared.stream("move_point", index, ...values(px + ARROWS[key][0] * NUDGE, py + ARROWS[key][1] * NUDGE));
      return true;
    },
  };
}
