// One panel's place on the page: its title, its surface, and pointing by mouse or keyboard.

import { drawBars } from "./bars.js";
import { drawDendrogram } from "./dendrogram.js";
import { assign, html, svg, wipe, pointerIn } from "./dom.js";
import { drawMatrix } from "./matrix.js";
import { aFrameLater } from "./motion.js";
import { drawScatter } from "./scatter.js";
import { Tip } from "./tip.js";

const MAX_NUMBERED_ROWS = 10; // of a matrix whose cells show numbers, which a learner must be able to compare

export class Stage {
  /** @param {HTMLElement} parent @param {string} name @param {Shared} shared */
  constructor(parent, name, shared) {
    this.name = name;
    this.shared = shared;
    this.element = html(parent, "div", { class: "cl-panel", "data-panel": name });
    this.element.style.setProperty("--area", name);
    this.title = html(this.element, "div", { class: "cl-title" });
    const box = html(this.element, "div", { class: "cl-box", tabindex: 0, role: "group" });
    const canvas = html(box, "canvas", { "aria-hidden": "true" }).getContext("2d");
    if (!canvas) throw new Error("This browser cannot draw on a canvas.");
    /** @type {Surface} */
    this.surface = { box, canvas, svg: svg(box, "svg", { role: "img" }), width: 0, height: 0, memory: {} };
    this.tip = new Tip(this.surface);
    /** @type {Drawn | null} */
    this.drawn = null;
    this.current = -1;
    /** @type {{regrouped: boolean} | null} a move of the line that is not yet drawn */
    this.owed = null;

    const picture = this.surface.svg;
    let dragged = 0;
    picture.onpointerdown = (event) => {
      if (!this.tool?.drag || !this.pointWith(event)) return;
      dragged = shared.keyOf(this.current);
      picture.setPointerCapture(event.pointerId);
    };
    picture.onpointermove = (event) => {
      if (picture.hasPointerCapture(event.pointerId)) this.tool?.drag?.(dragged, event);
      else this.pointWith(event);
    };
    picture.onpointerleave = box.onblur = () => this.point(-1);
    picture.onclick = (event) => {
      if (event.detail > 1) return; // the first click of a double may have changed what is under it
      if (this.tool) this.tool.click?.(event);
      else shared.select(name, this.pointWith(event));
    };
    box.addEventListener("keydown", (event) => event.target === box && this.press(event));
  }

  /** A tool works from the moment it is chosen, before Python has answered. */
  get tool() {
    const panel = this.shared.plate.panels[this.name];
    return panel.type === "Scatter" ? this.drawn?.tools?.[this.shared.chosen("tool") ?? panel.tool] : undefined;
  }

  /** Says whether to redraw. @param {DOMRectReadOnly=} size */
  resize(size) {
    if (!size?.width) return false; // unchanged, or hidden: the last size still holds
    Object.assign(this.surface, { width: size.width, height: size.height });
    this.surface.canvas.canvas.width = size.width * devicePixelRatio;
    this.surface.canvas.canvas.height = size.height * devicePixelRatio;
    return true;
  }

  draw() {
    const { surface, shared } = this;
    const panel = shared.plate.panels[this.name];
    assign(surface.svg, { "aria-label": panel.title || "Lines between the panels" });
    assign(surface.box, { "aria-label": `${panel.title}. Arrow keys point, Enter selects.` });
    surface.box.tabIndex = panel.title && (panel.type !== "Bars" || panel.values.length) ? 0 : -1;
    this.drawn = null;
    if (!surface.width) return; // not on screen yet
    surface.svg.replaceChildren();
    wipe(surface.canvas);
    if (panel.type === "Dendrogram") this.drawn = drawDendrogram(surface, panel, shared);
    else if (panel.type === "Scatter") this.drawn = drawScatter(surface, panel, shared);
    else if (panel.type === "Matrix") this.drawn = drawMatrix(surface, panel);
    else this.drawn = drawBars(surface, panel, shared);
    surface.svg.style.touchAction = this.tool?.drag ? "none" : "";
    if (this.current >= 0 && surface.box.matches(":focus-visible")) this.seek(Math.min(this.current, this.drawn.marks - 1), -1);
  }

  /** Point at the first mark from here on, in strides of `move`. @param {number} index @param {number} move */
  seek(index, move) {
    const marks = this.drawn?.marks ?? 0;
    for (let tries = 0; tries < marks; tries++, index += move) {
      if (this.point((index = (index + marks) % marks))) break;
    }
  }

  /** The panel under the hand follows the phenon line first, and the others in the next frame.
   * @param {boolean} regrouped */
  follow(regrouped) {
    if (this.surface.memory.slider) return this.drawn?.follow?.(regrouped);
    if (this.owed) return void (this.owed.regrouped ||= regrouped);
    const owed = (this.owed = { regrouped });
    aFrameLater(() => {
      this.owed = null;
      this.drawn?.follow?.(owed.regrouped);
    });
  }

  /** @param {MouseEvent} event */
  pointWith(event) {
    const pointer = pointerIn(this.surface.box, event);
    return this.point(this.drawn?.markAt(...pointer) ?? -1, pointer);
  }

  /** @param {number} index @param {[number, number]=} pointer */
  point(index, pointer) {
    const { drawn } = this;
    const mark = drawn && index >= 0 && (index < drawn.marks || drawn.across) ? drawn.mark(index) : null;
    this.current = mark ? index : -1;
    this.surface.svg.style.cursor = mark ? "pointer" : "";
    const panel = this.shared.plate.panels[this.name];
    if (panel?.type === "Matrix" && panel.rows.length <= MAX_NUMBERED_ROWS) this.tip.showBelow(mark?.text ?? "");
    else this.tip.show(mark?.text ?? "", pointer);
    this.shared.hover(mark);
    return mark;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { drawn } = this;
    if (this.tool?.press(event, this.current)) return event.preventDefault();
    if (!drawn || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const row = drawn.across ?? 1;
    const move = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: row, ArrowUp: -row }[event.key];
    if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.shared.select(this.name, this.point(this.current));
    } else if (move) {
      this.seek(this.current < 0 || this.current >= drawn.marks ? 0 : this.current + move, move);
    } else return;
    event.preventDefault();
  }
}
