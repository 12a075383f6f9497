// Changing a scatter by hand: dragging its markers, and adding or moving its points.

import { assign, html, svg, pointerIn } from "./dom.js";

const NUDGE = 10; // pixels for each press of an arrow key
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {import("./axes.js").Scale} Scale */
/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** @param {Area} area @param {number} px @param {number} py @returns {[number, number]} */
function inside({ x, y, width, height }, px, py) {
  return [Math.min(Math.max(px, x), x + width), Math.min(Math.max(py, y), y + height)];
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
    assign(handle, { "aria-label": `Initial centroid ${marker.number}. Arrow keys move it.`, "data-number": marker.number });
    handle.inert = shared.recorded;
    handle.style.borderColor = shared.colour(marker.colour);
    /** @param {number} px @param {number} py */
    const place = (px, py) => Object.assign(handle.style, { left: `${px}px`, top: `${py}px` });
    /** @param {number} px @param {number} py */
    const move = (px, py) => {
      [px, py] = inside(area, px, py);
      place(px, py);
      shared.stream("move_marker", i, x.invert(px), y.invert(py));
    };
    if (!shared.awaits("move_marker")) place(x(marker.x), y(marker.y));
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointerenter = (event) => surface.svg.dispatchEvent(new PointerEvent("pointermove", event)); // name what is under it
    handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && move(...pointerIn(surface.box, event));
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
 * @param {Scale} x @param {Scale} y @param {Area} area @returns {Record<string, Tool>} */
export function toolsFor(surface, scatter, shared, x, y, area) {
  const { memory } = surface;
  /** @param {number} px @param {number} py */
  const values = (px, py) => {
    [px, py] = inside(area, px, py);
    return [x.invert(px), y.invert(py)];
  };
  const cross = svg(surface.svg, "path", { class: "cl-ring cl-cross" });
  /** @param {number} px @param {number} py */
  const aim = (px, py) => {
    [px, py] = memory.cross = inside(area, px, py);
    assign(cross, { d: `M${px - 9},${py}h18m-9,-9v18` });
  };
  const aimed = () => memory.cross ?? [area.x + area.width / 2, area.y + area.height / 2];
  if (scatter.tool === "add") aim(...aimed());
  surface.box.dataset.tool = scatter.tool;
  return {
    add: {
      click: (event) => shared.send("add_point", ...values(...pointerIn(surface.box, event))),
      press({ key }) {
        const [px, py] = aimed();
        if (ARROWS[key]) aim(px + ARROWS[key][0] * NUDGE, py + ARROWS[key][1] * NUDGE);
        else if (key === "Enter") shared.send("add_point", ...values(px, py));
        return key in ARROWS || key === "Enter";
      },
    },
    move: {
      drag: (key, event) => shared.stream("move_point", key, ...values(...pointerIn(surface.box, event))),
      press({ key, shiftKey }, row) {
        if (!shiftKey || !ARROWS[key] || row < 0) return false;
        // By so much, not to a place: the point on screen may be several presses behind.
        const [right, down] = ARROWS[key].map((way) => way * NUDGE);
        shared.send("move_point", shared.keyOf(row), x.invert(right) - x.invert(0), y.invert(down) - y.invert(0), true);
        return true;
      },
    },
  };
}
