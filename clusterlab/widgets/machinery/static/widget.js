// The frame of every widget: it lays out a Scene from Python, and links the panels.

import { Controls } from "./controls.js";
import { html, say } from "./dom.js";
import { download, showLines, showProgress, showTable } from "./extras.js";
import { Footer } from "./footer.js";
import { groupingOf } from "./hierarchy.js";
import { alike, decode } from "./packing.js";
import { lineText } from "./phenon.js";
import { Previews } from "./previews.js";
import { Stage } from "./stage.js";

const REPORT_DELAY = 60; // ms of stillness after which Python hears where the line is

/** What Python last said. @param {Model} model @returns {Showing} */
function showingOf(model) {
  return { packed: model.get("_scene"), line: model.get("_line") ?? null, selected: model.get("_selected") };
}

/** @implements {Shared} */
class View {
  /** @param {Model} model @param {HTMLElement} parent */
  constructor(model, parent) {
    this.model = model;
    /** @type {Scene} */
    this.scene = decode(model.get("_scene"));
    /** @type {Packed | null} on screen, and not yet confirmed by Python */
    this.previewed = null;
    /** @type {Line | null} */
    this.line = null;
    /** @type {Grouping | null} */
    this.grouping = null;
    /** @type {Focus} */
    this.selected = [[], []];
    this.selectedText = "";
    /** @type {Mark | null} */
    this.hovered = null;
    /** @type {Map<string, Stage>} */
    this.stages = new Map();
    /** @type {Map<number, string>} */
    this.palette = new Map();
    this.resizing = new ResizeObserver((entries) => this.resize(entries));
    this.unreported = 0;
    this.streaming = false;
    /** @type {[string, ...unknown[]] | null} */
    this.queued = null;

    const root = (this.root = html(parent, "div", { class: "cl-widget" }));
    this.question = html(root, "div", { class: "cl-problem", "aria-live": "assertive" });
    this.controls = new Controls(root, {
      send: (name, ...values) => this.send(name, ...values),
      refuse: (message) => say(this.problem, message),
    });
    this.previews = new Previews(this.controls.strip, (ticket) => {
      if (!model.get("_foresees")) return;
      this.reportLine();
      model.send({ name: "foresee", values: [ticket] });
    });
    this.problem = html(root, "div", { class: "cl-problem", role: "alert" });
    this.progress = html(root, "label", { hidden: "" });
    this.grid = html(root, "div", { class: "cl-plate" });
    this.status = html(root, "div", { class: "cl-status", role: "status" });
    this.table = html(root, "div", { class: "cl-table" });
    const words = html(root, "div", { "aria-live": "polite" });
    this.feedback = html(words, "div", { class: "cl-feedback" });
    this.explanation = html(words, "div");
    this.working = html(words, "div", { class: "cl-working" });
    this.prompt = html(words, "div");
    this.footer = new Footer(root, this.stages, (kind) => this.send("download_figure", kind));
    // The next click or key may go to another widget or cell, which must find Python up to date.
    for (const type of ["pointerup", "focusout"]) root.addEventListener(type, () => this.reportLine());
    // JupyterLab would take plain keys as commands: "d d" typed at a menu deletes the cell.
    root.onkeydown = (event) => {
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
    this.reportLine();
    say(this.problem, "");
    const buffers = values.filter((value) => value instanceof ArrayBuffer);
    const preview = this.previews.find([name, ...values]);
    this.previews.forget();
    this.model.send({ name, values: values.slice(0, values.length - buffers.length) }, undefined, buffers);
    if (!preview) return;
    this.show(preview);
    this.previewed = preview.packed;
  }

  /** @param {string} name @param {unknown[]} values */
  stream(name, ...values) {
    if (this.streaming) this.queued = [name, ...values];
    else this.send(name, ...values);
    this.streaming = true;
  }

  answered() {
    const { queued } = this;
    [this.streaming, this.queued] = [false, null];
    if (queued) this.stream(...queued);
  }

  /** Show Python's answer, unless its preview is on screen already. */
  hear() {
    const [showing, { previewed }] = [showingOf(this.model), this];
    this.previewed = null;
    this.previews.forget();
    this.answered();
    if (!(previewed && alike(previewed, showing.packed))) this.show(showing);
    say(this.problem, this.model.get("problem"));
  }

  /** @param {Showing} showing */
  show({ packed, line, selected }) {
    this.scene = decode(packed);
    const { controls, plate, explanation, working, feedback, prompt } = this.scene;
    this.controls.show(controls);
    const { style } = this.grid;
    style.setProperty("--areas", plate.grid.map((row) => `"${row.join(" ")}"`).join(" "));
    style.setProperty("--widths", plate.widths.map((width) => `minmax(0, ${width}fr)`).join(" "));
    style.setProperty("--heights", plate.heights.map((height) => `${height}px`).join(" "));
    for (const [name, stage] of this.stages) {
      if (!(name in plate.panels) && this.stages.delete(name)) stage.element.remove();
    }
    for (const name of Object.keys(plate.panels)) {
      const stage = this.stages.get(name) ?? new Stage(this.grid, name, this);
      if (!this.stages.has(name)) this.resizing.observe(stage.surface.box);
      this.stages.set(name, stage);
      const height = plate.heights.reduce((sum, each, row) => sum + (plate.grid[row].includes(name) ? each : 0), 0);
      stage.element.style.setProperty("--height", `${height}px`);
      say(stage.title, plate.panels[name].title);
    }
    say(this.feedback, feedback);
    say(this.prompt, prompt);
    say(this.question, this.scene.question);
    showTable(this.table, this.scene.table);
    this.root.classList.toggle("cl-bare", !plate.grid.length);
    this.root.classList.toggle("cl-stacks", plate.stacks);
    showLines(this.explanation, explanation);
    showLines(this.working, working);
    [this.grouping, this.hovered, this.selectedText] = [plate.grouping, null, ""];
    this.selected = selected;
    this.takeLine(this.outdates(line) ? this.line : line, true);
    this.draw([...this.stages.values()]);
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
    this.footer.describe();
    this.light();
  }

  /** @param {Line | null} line @param {boolean} regrouped */
  takeLine(line, regrouped) {
    const { status, code, plate } = this.scene;
    const { tree } = plate.panels;
    this.line = line;
    if (!line || tree?.type !== "Dendrogram") {
      say(this.status, status);
      return say(this.footer.code, code);
    }
    say(this.status, `${lineText(line, tree)} · ${status}`);
    say(this.feedback, line.note);
    if (!regrouped) return;
    this.grouping = groupingOf(tree, tree.order.length - line.k);
    this.controls.set("k", line.k);
    say(this.footer.code, `${code}.cut(k=${line.k})`);
  }

  /** @param {number} k @param {number} height */
  moveLine(k, height) {
    clearTimeout(this.unreported);
    this.unreported = setTimeout(() => this.reportLine(), REPORT_DELAY);
    this.followLine({ k, height, note: "", moves: (this.line?.moves ?? 0) + 1 });
  }

  /** Whether the line here has moved since Python placed this one. @param {Line | null} line */
  outdates(line) {
    return (this.line?.moves ?? 0) > (line?.moves ?? 0);
  }

  hearLine() {
    const line = this.model.get("_line");
    if (!this.outdates(line) && JSON.stringify(line) !== JSON.stringify(this.line)) this.followLine(line);
  }

  /** @param {Line} line */
  followLine(line) {
    const regrouped = line.k !== this.line?.k;
    this.previews.forget();
    this.takeLine(line, regrouped);
    for (const stage of this.stages.values()) stage.follow(regrouped);
    if (regrouped) this.footer.describe();
  }

  reportLine() {
    if (!this.unreported || !this.line) return;
    clearTimeout(this.unreported);
    this.unreported = 0;
    // Not as a trait: ipywidgets holds those back while the kernel is busy, and gestures overtake them.
    this.model.send({ name: "move_line", values: [this.line.k, this.line.height, this.line.moves] });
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
    this.send("selected", panel, ...this.selected);
    this.light();
  }

  light() {
    const focus = this.hovered?.focus[0].length ? this.hovered.focus : this.selected;
    for (const stage of this.stages.values()) stage.drawn?.light(focus);
    say(this.footer.detail, this.hovered?.text || this.selectedText || this.scene.hint);
  }
}

/** @param {{model: Model, el: HTMLElement, signal: AbortSignal}} context */
function render({ model, el, signal }) {
  const view = new View(model, el);
  let shown = model.get("_scene");
  /** A scene and its line change together, and either may be announced first. */
  const update = () => {
    if (shown === model.get("_scene")) return false;
    shown = model.get("_scene");
    view.hear();
    return true;
  };
  model.on("change:_scene", update);
  model.on("change:_line", () => update() || view.hearLine());
  model.on("change:_selected", () => {
    view.selected = model.get("_selected");
    if (!update()) view.light();
  });
  model.on("change:problem", () => say(view.problem, model.get("problem")));
  model.on("msg:custom", (message, buffers) => {
    if (message.kind === "refused") view.hear();
    else if (message.kind === "previews") view.previews.receive(message, buffers);
    else if (message.kind === "progress") showProgress(view.progress, message.task, message.share);
    else download(message.name, buffers[0]);
  });

  const theming = new MutationObserver(() => {
    view.palette.clear();
    view.draw([...view.stages.values()]);
  });
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-jp-theme-name"] });
  signal.addEventListener("abort", () => {
    view.resizing.disconnect();
    theming.disconnect();
    view.controls.stop();
  });
  view.hear();
}

export default { render };
