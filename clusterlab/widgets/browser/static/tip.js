// The words for what is pointed at, shown beside the pointer while the widget's foot is out of view.

import { assign, html } from "./dom.js";

const CLEARANCE = 16; // pixels between the pointer and the words

export class Tip {
  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
    // The foot reads the same words out, so a screen reader skips these.
    this.element = html(surface.box, "div", { class: "cl-tip", "aria-hidden": "true", "data-words": "" });
  }

  /** At the foot of the panel, where the words hide no cell. @param {string} words */
  showBelow(words) {
    assign(this.element, { "data-words": words });
    this.element.style.transform = `translateY(calc(${this.surface.height}px - 100%))`;
  }

  /** With no pointer, as from the keyboard, the words go to the panel's corner.
   * @param {string} words @param {[number, number]} pointer */
  show(words, [x, y] = [0, 0]) {
    assign(this.element, { "data-words": words });
    if (!words) return;
    const { width, height } = this.surface;
    // Sliding back by the share of the way across keeps it inside the panel.
    const across = (100 * x) / width;
    const above = y > height / 4;
    const top = above ? y - CLEARANCE : y + CLEARANCE;
    this.element.style.transform = `translate(calc(${x}px - ${across}%), calc(${top}px - ${above ? 100 : 0}%))`;
  }
}
