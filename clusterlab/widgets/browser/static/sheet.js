// A file's cells, with a role above each column and a tick beside each row.

import { html, say } from "./dom.js";

export class SheetView {
  /** @param {HTMLElement} parent @param {Outlet} outlet */
  constructor(parent, outlet) {
    this.box = html(parent, "div", { class: "cl-sheet", role: "group", "aria-label": "The file, as read", tabindex: 0, hidden: "" });
    this.outlet = outlet;
    this.outline = "";
    /** @type {{menu: HTMLSelectElement, share: HTMLElement, cells: HTMLElement[]}[]} */
    this.columns = [];
    /** @type {Map<number, {tick: HTMLInputElement, row: HTMLElement, why: HTMLElement}>} */
    this.rows = new Map();
  }

  /** It is rebuilt only for other cells, so that a menu stays open and a row stays under the pointer.
   * @param {Sheet | null} sheet */
  show(sheet) {
    this.box.hidden = !sheet;
    if (!sheet) return;
    const byLine = sheet.rows.toSorted((a, b) => a.line - b.line).map(({ line, cells, fault, aside }) => [line, cells, fault, aside === null]);
    const outline = JSON.stringify([sheet.columns.map(({ heading, role }) => [heading, !role]), byLine]);
    if (outline !== this.outline) this.build(sheet);
    this.outline = outline;
    if (this.outlet.busy()) return; // the learner's later choices are still on their way
    sheet.columns.forEach(({ role, why, share }, j) => {
      const column = this.columns[j];
      column.menu.value = role;
      column.share.title = why;
      column.share.style.setProperty("--share", `${100 * (share ?? 0)}%`);
      say(column.share, share === null ? "" : `${(100 * share).toFixed(share < 0.01 ? 1 : 0)}% of distance`);
      for (const cell of column.cells) cell.classList.toggle("cl-unused", role === "ignored");
    });
    for (const { line, aside } of sheet.rows) {
      const { tick, row, why } = /** @type {any} */ (this.rows.get(line));
      tick.checked = !aside;
      row.classList.toggle("cl-unused", Boolean(aside));
      say(why, aside ? `set aside, as ${aside}` : "");
    }
  }

  /** @param {Sheet} sheet */
  build({ columns, rows, roles }) {
    const { send } = this.outlet;
    const table = html(null, "table");
    const [head, body] = [html(html(table, "thead"), "tr"), html(table, "tbody")];
    html(head, "th", {}, "Line");
    this.columns = columns.map(({ heading, role }, j) => {
      const cell = html(head, "th");
      const menu = html(role ? cell : null, "select", { "aria-label": `Role of ${heading}` });
      menu.append(...roles.map(([key, text]) => new Option(text, key)));
      menu.onchange = () => send("role", heading, menu.value);
      const share = html(cell, "div", { class: "cl-share" });
      html(cell, "div", {}, heading || `${j + 1}`);
      return { menu, share, cells: [] };
    });
    this.rows.clear();
    for (const { line, cells, aside, fault } of rows) {
      const row = html(body, "tr");
      const label = html(html(row, "th"), "label");
      const tick = html(aside === null ? null : label, "input", { type: "checkbox", "aria-label": `Use line ${line}` });
      tick.onchange = () => send("row", line, tick.checked);
      label.append(`${line} `);
      this.rows.set(line, { tick, row, why: html(label, "small") });
      cells.forEach((text, j) => this.columns[j].cells.push(html(row, "td", j === fault ? { class: "cl-fault" } : {}, text)));
    }
    this.box.replaceChildren(table);
    const fault = this.box.querySelector(".cl-fault");
    if (fault instanceof HTMLElement) this.box.scrollTo(Math.max(0, fault.offsetLeft - 300), 0);
  }
}
