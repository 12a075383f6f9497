// On a narrow screen, say which parts of a page have more to one side.

import { html } from "./dom.js";

const SCROLLERS = "pre, table[tabindex], .formula, .picture, .cl-plate, .cl-panel";

/** Now, and whenever a size changes or something is unfolded. */
export function cueWhatScrolls() {
  /** @type {WeakMap<Element, HTMLElement>} */
  const cues = new WeakMap();
  const sizes = new ResizeObserver((entries) => requestAnimationFrame(() => {
    for (const { target } of entries) {
      const cutOff = target.scrollWidth > target.clientWidth + 2 && getComputedStyle(target).overflowX === "auto";
      if (cutOff && !cues.has(target)) {
        const cue = html(null, "div", { class: "cl-cue", "aria-hidden": "true" }, "Scroll sideways for the rest →");
        target.before(cue);
        cues.set(target, cue);
      }
      cues.get(target)?.toggleAttribute("hidden", !cutOff);
    }
  }));
  for (const element of document.querySelectorAll(SCROLLERS)) sizes.observe(element);
}
