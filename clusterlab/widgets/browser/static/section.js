// A scene's controls, and its words. The workbench has one such section above its main one.

import { Controls } from "./controls.js";
import { html, say } from "./dom.js";
import { SheetView } from "./sheet.js";

export class Section {
  /** @param {HTMLElement} parent @param {Outlet} outlet */
  constructor(parent, outlet) {
    this.question = html(parent, "div", { class: "cl-problem", "aria-live": "assertive" });
    this.controls = new Controls(parent, outlet);
    this.problem = html(parent, "div", { class: "cl-problem", role: "alert" });
    this.status = html(parent, "div", { class: "cl-status", role: "status" });
    this.sheet = new SheetView(parent, outlet);
    const words = html(parent, "div", { "aria-live": "polite" });
    this.feedback = html(words, "div", { class: "cl-feedback" });
    this.explanation = html(words, "div");
    this.working = html(words, "div", { class: "cl-working" });
    this.prompt = html(words, "div");
    this.footnote = html(words, "div", { class: "cl-footnote" });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.controls.show(scene.controls);
    say(this.question, scene.question);
    say(this.prompt, scene.prompt);
    say(this.footnote, scene.footnote);
    showLines(this.explanation, scene.explanation);
    showLines(this.working, scene.working);
    this.sheet.show(scene.sheet);
    this.headline(scene, scene.line);
  }

  /** @param {Scene} scene @param {Line | null} line */
  headline({ status, feedback }, line) {
    say(this.status, line ? `${line.text} · ${status}` : status);
    say(this.feedback, line?.note || feedback);
    this.feedback.dataset.mark = (line?.note || feedback).slice(0, 1);
  }
}

/** @param {HTMLElement} parent @param {string[]} lines */
function showLines(parent, lines) {
  if (parent.textContent === lines.join("")) return;
  parent.replaceChildren(...lines.map((line) => html(null, "div", {}, line)));
}
