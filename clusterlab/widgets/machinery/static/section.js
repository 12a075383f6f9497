// A scene's controls, and its words. The workbench has one such section above its main one.

import { Controls } from "./controls.js";
import { html, say } from "./dom.js";

export class Section {
  /** @param {HTMLElement} parent @param {Outlet} outlet */
  constructor(parent, outlet) {
    this.question = html(parent, "div", { class: "cl-problem", "aria-live": "assertive" });
    this.controls = new Controls(parent, outlet);
    this.problem = html(parent, "div", { class: "cl-problem", role: "alert" });
    this.status = html(parent, "div", { class: "cl-status", role: "status" });
    this.table = html(parent, "div", { class: "cl-table" });
    const words = html(parent, "div", { "aria-live": "polite" });
    this.feedback = html(words, "div", { class: "cl-feedback" });
    this.explanation = html(words, "div");
    this.working = html(words, "div", { class: "cl-working" });
    this.prompt = html(words, "div");
    this.tabulated = "";
  }

  /** @param {Scene} scene */
  show(scene) {
    this.controls.show(scene.controls);
    say(this.question, scene.question);
    say(this.prompt, scene.prompt);
    showLines(this.explanation, scene.explanation);
    showLines(this.working, scene.working);
    if (this.tabulated !== (this.tabulated = JSON.stringify(scene.table))) showTable(this.table, scene.table);
    this.headline(scene, scene.line);
  }

  /** @param {Scene} scene @param {Line | null} line */
  headline({ status, feedback }, line) {
    say(this.status, line ? `${line.text} · ${status}` : status);
    say(this.feedback, line?.note || feedback);
  }
}

/** @param {HTMLElement} parent @param {string[]} lines */
function showLines(parent, lines) {
  if (parent.textContent === lines.join("")) return;
  parent.replaceChildren(...lines.map((line) => html(null, "div", {}, line)));
}

/** @param {HTMLElement} parent @param {string[][]} rows headings first */
function showTable(parent, rows) {
  parent.replaceChildren();
  if (!rows.length) return;
  const table = html(parent, "table", { "aria-label": "The first rows, as read", tabindex: 0 });
  rows.forEach((cells, i) => {
    const row = html(table, "tr");
    for (const cell of cells) html(row, i ? "td" : "th", {}, cell);
  });
}
