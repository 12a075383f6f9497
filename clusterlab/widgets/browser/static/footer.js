// The foot of a widget: what is pointed at, and the picture as Python, as text or as a file.

import { html } from "./dom.js";

const MOST_LISTED = 400;

/** @param {string} name @param {DataView<ArrayBuffer>} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  // VS Code saves the file itself, when it hears a click on a link that is in the page.
  const link = html(document.body, "a", { href, download: name, hidden: "" });
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Footer {
  /** @param {HTMLElement} parent @param {Map<string, {title: HTMLElement, drawn: Drawn | null}>} stages
   * @param {Outlet} outlet @param {() => void} opened */
  constructor(parent, stages, outlet, opened) {
    this.stages = stages;
    const row = html(parent, "div", { class: "cl-footer" });
    this.detail = html(row, "div", { class: "cl-detail", "aria-live": "polite" });
    this.inView = true;
    this.sighting = new IntersectionObserver((entries) => void (this.inView = entries[entries.length - 1].intersectionRatio > 0.5), { threshold: 0.5 });
    this.sighting.observe(this.detail);
    this.code = html(parent, "code", { hidden: "" });
    this.text = html(parent, "div", { class: "cl-text", hidden: "", tabindex: 0, role: "group", "aria-label": "The pictures, as text" });
    for (const [label, drawer] of Object.entries({ Python: this.code, "As text": this.text })) {
      const button = html(row, "button", { type: "button", "aria-expanded": "false" }, label);
      button.hidden = drawer === this.code && Boolean(outlet.lacks("python"));
      button.onclick = () => {
        button.ariaExpanded = `${!drawer.toggleAttribute("hidden")}`;
        this.describe();
        opened();
      };
    }
    // For a projector, so it holds for every widget on the page.
    html(row, "button", { type: "button" }, "Large type").onclick = () => document.body.classList.toggle("cl-large");
    const saves = { SVG: ["download_figure", "svg"], PNG: ["download_figure", "png"], PDF: ["download_figure", "pdf"], page: ["download_page"] };
    for (const [what, [name, ...values]] of Object.entries(saves)) {
      const button = html(row, "button", { type: "button" }, `Save ${what}`);
      button.hidden = Boolean(outlet.lacks(name));
      button.onclick = () => outlet.send(name, ...values);
    }
  }

  /** List everything that can be pointed at. */
  describe() {
    if (this.text.hidden) return;
    this.text.replaceChildren();
    for (const { title, drawn } of this.stages.values()) {
      const texts = Array.from({ length: drawn?.marks ?? 0 }, (_, i) => drawn?.mark(i)?.text).filter(Boolean);
      if (!texts.length) continue;
      html(this.text, "b", {}, title.textContent ?? "");
      const list = html(this.text, "ul");
      for (const text of texts.slice(0, MOST_LISTED)) html(list, "li", {}, text);
      if (texts.length > MOST_LISTED) html(list, "li", {}, `and ${texts.length - MOST_LISTED} more`);
    }
  }
}
