// The frame of every widget: it lays out a Scene from Python, and links the panels.

import { html, say } from "./dom.js";
import { Footer } from "./footer.js";
import { groupingOf, mergesKept } from "./hierarchy.js";
import { Mail } from "./mail.js";
import { aFrameLater } from "./motion.js";
import { showLegend } from "./naming.js";
import { alike, decode } from "./packing.js";
import { gapsOf, lineText } from "./phenon.js";
import { Section } from "./section.js";
import { Stage } from "./stage.js";

const STILLNESS = 60; // ms after which Python hears where the line is
const MAX_ENLARGED = 40; // rows of a matrix that a phone shows at full size, by scrolling
const LEGIBLE = 0.66; // of its height, which a picture keeps even if it then does not fit a projector
const ROOMY = 620; // pixels for panels that must stay side by side; a narrower screen scrolls
/** @type {Record<string, string>} */
const MOODS = {
  overdue: "Waiting for Python, which may be busy with a cell. If the kernel was restarted, run the cells down to this one.",
  gone: "Python has stopped or restarted. To use this again, run the cells down to this one, or choose Run → Run All Cells.",
};
const EXPORTED = "This is an exported copy, so its controls are off. In the notebook, Save page gives a copy that works.";

/** Give the keyboard back to the notebook. @param {HTMLElement} root */
function leave(root) {
  const outside = root.closest(".jp-Cell, .cell");
  if (outside instanceof HTMLElement) outside.focus({ preventScroll: true });
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** @implements {Shared} */
export class View {
  /** @param {Model} model @param {HTMLElement} parent */
  constructor(model, parent) {
    this.model = model;
    this.recorded = Boolean(model.lacks);
    /** @type {Packed} on screen: Python's last scene, or a preview of its next */
    this.packed = model.get("_scene");
    this.scene = decode(this.packed);
    this.line = this.scene.line;
    this.grouping = this.plate.grouping;
    this.selected = this.scene.selected;
    this.selectedText = "";
    this.unfinished = "";
    this.hurried = false; // whether the first panel is to reach the screen a frame before the others
    /** @type {Mark | null} */
    this.hovered = null;
    /** @type {Map<string, Stage>} */
    this.stages = new Map();
    /** @type {Map<number, string>} */
    this.palette = new Map();
    this.resizing = new ResizeObserver((entries) => this.resize(entries));
    this.mail = new Mail(model, () => this.showMood(), () => this.ask());

    const root = (this.root = html(parent, "div", { class: "cl-widget", "aria-busy": "false" }));
    /** @type {Outlet} */
    const outlet = {
      send: (name, ...values) => this.send(name, ...values),
      chosen: (name) => this.chosen(name),
      busy: () => this.mail.pending.size > 0,
      lacks: (...gesture) => model.lacks?.(...gesture) ?? "",
      refuse: (message, name) => (name ? this.complain(message, name) : say((this.above ?? this.main).problem, message)),
    };
    this.above = this.scene.above && new Section(html(root, "div", { class: "cl-above" }), outlet);
    this.main = new Section(root, outlet);
    this.mood = html(null, "div", { class: "cl-mood", "aria-live": "polite" });
    this.grid = html(null, "div", { class: "cl-plate" });
    this.legend = html(null, "div", { class: "cl-legend" });
    this.main.status.before(this.mood, this.grid, this.legend);
    this.grid.onpointerleave = () => this.main.problem.style.visibility && say(this.main.problem, "");
    this.footer = new Footer(root, this.stages, outlet, () => this.ask());
    for (const type of ["pointerenter", "focusin"]) this.main.controls.strip.addEventListener(type, () => this.ask());
    // The next click or key may go to another widget or cell, which must find Python up to date.
    for (const type of ["pointerup", "focusout"]) root.addEventListener(type, () => this.mail.flush());
    // JupyterLab would take plain keys as commands: "d d" typed at a menu deletes the cell.
    root.onkeydown = (event) => {
      if (event.key === "Escape") leave(root);
      const runs = event.key === "Enter" && event.shiftKey;
      if (!(runs || event.ctrlKey || event.metaKey || event.key === "Escape")) event.stopPropagation();
    };
  }

  get plate() {
    return this.scene.plate;
  }

  /** @param {number} index */
  colour(index) {
    const key = index < 0 ? index : index % 10;
    if (!this.palette.has(key)) {
      const name = ["neutral", "ink", "faint"][-key - 1] ?? key;
      const colour = getComputedStyle(this.root).getPropertyValue(`--cl-${name}`);
      if (colour) this.palette.set(key, colour); // there is none while the cell is off the page
    }
    return this.palette.get(key) ?? "";
  }

  /** @param {string} name @param {unknown[]} values */
  send(name, ...values) {
    if (this.mail.mood === "gone") return this.showMood();
    const preview = this.mail.previews.get(JSON.stringify([name, ...values]));
    this.mail.send({ name, values, subject: this.scene.subject }, Boolean(preview));
    this.complain("");
    this.hurried = true;
    if (preview) this.show(preview);
    this.hurried = false;
  }

  /** @param {string} name @param {unknown[]} values */
  stream(name, ...values) {
    if (this.mail.mood === "gone") return this.showMood();
    this.mail.hold({ name, values, subject: this.scene.subject, target: values[0] }, 0);
    this.complain("");
  }

  /** @param {string} name */
  awaits(name) {
    return Boolean(this.mail.awaited(name));
  }

  /** @param {string} name @returns {any} */
  chosen(name) {
    const value = this.mail.mood === "overdue" ? undefined : this.mail.awaited(name)?.values[0];
    return value === undefined && name === "k" ? this.line?.k : value;
  }

  /** @param {number} row */
  keyOf(row) {
    return this.scene.keys[row] ?? row;
  }

  ask() {
    if (!this.footer.code.hidden) this.mail.ask("python");
    if (this.main.controls.strip.matches(":hover, :focus-within")) this.mail.ask("preview");
  }

  /** Beside the control that was refused. It stays until the next gesture. @param {string} problem */
  complain(problem, name = "") {
    const upper = ["role", "row"].includes(name) || this.scene.above?.controls.some((control) => control.name === name);
    // Taking the words away would slide the pictures under the pointer, so they keep their room.
    const faded = !problem && this.grid.matches(":hover");
    this.main.problem.style.visibility = faded ? "hidden" : "";
    if (!faded) say(this.main.problem, upper ? "" : problem);
    if (this.above) say(this.above.problem, upper ? problem : "");
    this.footer.code.classList.add("cl-stale");
    this.sayIfBusy();
  }

  sayIfBusy() {
    this.root.setAttribute("aria-busy", `${Boolean(this.mail.pending.size || this.mail.held)}`);
  }

  showMood() {
    const { mood } = this.mail;
    say(this.mood, MOODS[mood] ?? "");
    this.root.dataset.mood = mood;
    if (mood === "gone") {
      this.main.controls.stop();
      this.show(this.model.get("_scene"));
      say(this.footer.code, "");
    }
    for (const section of [this.above, this.main]) section?.controls.update();
  }

  freeze() {
    this.mail.feel("gone");
    say(this.mood, EXPORTED);
    for (const strip of this.root.querySelectorAll(".cl-controls, .cl-sheet, .cl-line, .cl-footer button")) strip.toggleAttribute("inert", true);
    this.showMood = () => {};
  }

  hear() {
    const { id, problem } = this.model.get("_answer");
    const [packed, gesture] = [this.model.get("_scene"), this.mail.answered(id)];
    const line = gesture?.name === "move_line" ? (packed.line ?? decode(packed).line) : null;
    // The browser drew a moved line itself, and may have shown a preview of anything else.
    const drawn = gesture?.name === "move_line" && line?.height === gesture.values[1] && !line?.reshapes && !this.scene.line?.reshapes;
    if (drawn && !problem && !packed.line?.note) this.packed = packed;
    else if (problem || gesture?.name === "select" || !alike(this.packed, packed)) this.show(packed, gesture?.name === "select");
    if (!gesture) this.main.controls.stop(); // it was changed from outside, as by Start again
    if (problem || !gesture) this.complain(problem, gesture?.name);
    for (const section of [this.above, this.main]) section?.controls.update();
    this.above?.sheet.show(this.scene.above?.sheet ?? null);
    say(this.mood, ""); // any progress bar
    this.sayIfBusy();
  }

  /** @param {Packed} packed @param {boolean} selecting whether it only answers a click */
  show(packed, selecting = false) {
    const text = selecting ? this.selectedText : "";
    const moved = this.line;
    this.packed = packed;
    this.scene = packed.scene ?? decode(packed);
    const { above, plate, line } = this.scene;
    const selected = packed.selected ?? this.scene.selected;
    [this.grouping, this.line, this.hovered, this.selectedText] = [plate.grouping, line, null, ""];
    if (this.awaits("select") || this.selected.join("|") === selected.join("|")) this.selectedText = text;
    else this.selected = selected;
    if (above) this.above?.show(above);
    this.main.show(this.scene);
    this.footer.detail.dataset.hint = this.scene.hint;
    if (moved && line && this.awaits("move_line")) this.placeLine(moved.k, moved.height);
    else if (packed.line) this.placeLine(packed.line.k, packed.line.height, packed.line.note);
    const { style } = this.grid;
    for (const [prefix, { grid, widths, heights }] of Object.entries({ "--": plate, "--large-": plate.projected ?? plate })) {
      // A row has a track for its titles and one for its pictures, which so stay level when a title wraps.
      style.setProperty(`${prefix}areas`, grid.map((row) => `"${row.join(" ")}" `.repeat(2)).join(""));
      style.setProperty(`${prefix}widths`, widths.map((width) => `minmax(0, ${width}fr)`).join(" "));
      const tall = heights.reduce((sum, height) => sum + height, 0);
      const clamped = heights.map((height) => `clamp(${LEGIBLE * height}px, var(--room, ${tall}px) * ${height / tall}, ${height}px)`);
      style.setProperty(`${prefix}heights`, clamped.map((height) => `auto calc(${height} - 1.5em)`).join(" "));
    }
    const total = plate.widths.reduce((sum, width) => sum + width, 0);
    style.setProperty("--roomy", plate.widths.map((width) => `minmax(${(ROOMY * width) / total}px, ${width}fr)`).join(" "));
    for (const [name, stage] of this.stages) {
      if (!(name in plate.panels) && this.stages.delete(name)) stage.element.remove();
    }
    for (const name of Object.keys(plate.panels)) {
      const stage = this.stages.get(name) ?? new Stage(this.grid, name, this);
      if (!this.stages.has(name)) this.resizing.observe(stage.surface.box);
      this.stages.set(name, stage);
      const height = plate.heights.reduce((sum, each, row) => sum + (plate.grid[row].includes(name) ? each : 0), 0);
      stage.element.style.setProperty("--height", `${height}px`);
      const panel = plate.panels[name];
      stage.element.style.setProperty("--cells", `${panel.type === "Matrix" && !panel.shades && panel.rows.length <= MAX_ENLARGED ? panel.rows.length : 0}`);
      say(stage.title, panel.title);
    }
    this.root.classList.toggle("cl-bare", !plate.grid.length);
    this.root.classList.toggle("cl-stacks", plate.stacks);
    const stages = [...this.stages.values()];
    const later = (this.hurried || this.recorded) && line ? stages.splice(1) : [];
    this.draw(stages);
    for (const stage of later) stage.drawn = null;
    if (later.length) aFrameLater(() => this.draw(later.filter(({ name, drawn }) => !drawn && name in this.plate.panels)));
    this.askForTheRest();
  }

  /** Python sent this picture ahead of some slow work. Asked once only, so that it can be stopped. */
  askForTheRest() {
    const { pending } = this.scene;
    if (pending && this.packed.json !== this.unfinished) this.send("complete");
    this.unfinished = pending ? this.packed.json : "";
  }

  /** Sizes come from an observer: asking for them would force a layout of the whole notebook.
   * @param {ResizeObserverEntry[]} entries */
  resize(entries) {
    const sizes = new Map(entries.map(({ target, contentRect }) => [target, contentRect]));
    this.draw([...this.stages.values()].filter((stage) => stage.resize(sizes.get(stage.surface.box))));
  }

  /** @param {Stage[]} stages */
  draw(stages) {
    for (const stage of stages) stage.draw();
    showLegend(this.legend, this);
    this.footer.describe();
    this.light();
  }

  /** On a tree that has since been replaced, k holds and the height gives way, as in Python.
   * @param {number} k @param {number} height */
  placeLine(k, height, note = "") {
    const { tree } = this.plate.panels;
    if (tree.type !== "Dendrogram" || !this.line) return;
    const gaps = gapsOf(tree);
    k = Math.min(k, tree.order.length);
    if (tree.cores) k = gaps.groupsAt(height);
    else if (Number.isNaN(height) || gaps.groupsAt(height) !== k) height = gaps.middleOfGap((k ||= 1));
    if (!tree.strip && (k !== this.line.k || tree.cores)) this.grouping = groupingOf(tree, mergesKept(tree, { k, height }), height);
    // With a strip, the groups on show are not the line's.
    const text = tree.strip ? this.line.text : lineText(k, gaps.written(height), gaps.looseAt(height), this.line.noun);
    this.line = { ...this.line, k, height, text, note };
    this.main.headline(this.scene, this.line);
    aFrameLater(() => this.main.controls.update());
  }

  /** @param {number} k @param {number} height */
  moveLine(k, height) {
    const { tree } = this.plate.panels;
    const regrouped = k !== this.line?.k || (tree.type === "Dendrogram" && tree.cores !== null);
    if (this.mail.mood === "gone") return this.showMood();
    const beyond = k !== this.line?.k && this.line?.reshapes && this.model.lacks?.("k", k);
    if (beyond) return this.complain(beyond); // on a page, the line stops where the recording does
    this.mail.hold({ name: "move_line", values: [k, height], subject: this.scene.subject }, STILLNESS);
    this.complain("");
    this.placeLine(k, height);
    for (const stage of this.stages.values()) stage.follow(regrouped);
    if (!regrouped) return;
    showLegend(this.legend, this);
    this.footer.describe();
    this.selectedText = ""; // it may name a group
    say(this.footer.detail, this.scene.hint);
  }

  /** @param {Mark | null} mark */
  hover(mark) {
    if (JSON.stringify(mark) === JSON.stringify(this.hovered)) return;
    this.hovered = mark;
    this.light();
  }

  /** Selecting the same thing again, or nothing, lets go.
   * @param {string} panel @param {Mark | null} mark */
  select(panel, mark) {
    if (mark?.choice) return this.send(...mark.choice);
    const again = JSON.stringify(mark?.focus) === JSON.stringify(this.selected);
    [this.selected, this.selectedText] = mark && !again ? [mark.focus, mark.text] : [[[], []], ""];
    this.send("select", panel, ...(mark?.focus ?? [[], []]).map((rows) => rows.map((row) => this.keyOf(row))));
    this.light();
  }

  light() {
    const focus = this.hovered?.focus[0].length ? this.hovered.focus : this.selected;
    for (const stage of this.stages.values()) stage.drawn?.light(focus);
    const pointedAt = this.hovered?.text || this.selectedText;
    say(this.footer.detail, pointedAt || this.scene.hint);
    this.grid.classList.toggle("cl-tipped", Boolean(pointedAt) && !this.footer.inView);
  }
}
