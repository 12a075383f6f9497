// What a widget shows besides its pictures and controls.

import { html } from "./dom.js";

/** @param {HTMLElement} parent @param {string[]} lines */
export function showLines(parent, lines) {
  if (parent.textContent === lines.join("")) return;
  parent.replaceChildren(...lines.map((line) => html(null, "div", {}, line)));
}

/** @param {string} name @param {DataView<ArrayBuffer>} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html(null, "a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLElement} parent @param {string[][]} rows headings first */
export function showTable(parent, rows) {
  parent.replaceChildren();
  if (!rows.length) return;
  const table = html(parent, "table", { "aria-label": "The first rows, as read", tabindex: 0 });
  rows.forEach((cells, i) => {
    const row = html(table, "tr");
    for (const cell of cells) html(row, i ? "td" : "th", {}, cell);
  });
}

/** With no task, it hides. @param {HTMLElement} label @param {string=} task @param {number=} share */
export function showProgress(label, task, share = 0) {
  label.hidden = !task;
  label.replaceChildren(`${task} (the ■ button above the notebook stops it) `, html(null, "progress", { value: share }));
}
