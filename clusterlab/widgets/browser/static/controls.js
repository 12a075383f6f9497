// The strip of controls. They are updated in place, so that none loses the keyboard's focus.

import { assign, html, put, say } from "./dom.js";
import { buildIntake } from "./intake.js";
import { buildNameBox } from "./naming.js";

const PLAY_INTERVAL = 1100;

export class Controls {
  /** @param {HTMLElement} parent @param {Outlet} outlet */
  constructor(parent, outlet) {
    this.strip = html(parent, "div", { class: "cl-controls" });
    this.outlet = outlet;
    this.send = outlet.send;
    /** @type {Control[]} */
    this.controls = [];
    /** @type {(() => void)[]} */
    this.updates = [];
    /** @type {Element[][]} */
    this.elements = [];
    this.timer = 0;
  }

  /** @param {Control[]} controls */
  show(controls) {
    // Those before the first difference stay, so that an open menu is not closed by a late answer.
    /** @param {Control | undefined} control */
    const outline = (control) => control && `${control.kind} ${control.name} ${control.kind === "button" || control.label}`;
    const differs = this.controls.findIndex((control, i) => outline(control) !== outline(controls[i]));
    const kept = differs < 0 ? this.controls.length : differs;
    const focused = document.activeElement?.getAttribute("aria-label");
    const inside = this.strip.contains(document.activeElement);
    // First, since a box that loses the focus reads its old control.
    for (const element of this.elements.splice(kept).flat()) element.remove();
    this.controls = controls;
    this.updates.length = kept;
    for (let i = kept; i < controls.length; i++) {
      const before = this.strip.children.length;
      this.updates.push(this.build(() => this.current(i)));
      this.elements.push([...this.strip.children].slice(before));
    }
    if (inside && !this.strip.contains(document.activeElement)) {
      const inputs = [...this.strip.querySelectorAll("input, select, button")];
      const heir = inputs.find((input) => focused && input.getAttribute("aria-label") === focused) ?? inputs[0];
      if (heir instanceof HTMLElement) heir.focus();
    }
    this.update();
  }

  update() {
    for (const update of this.updates) update();
  }

  /** What a control should show: the learner's choice until Python has answered it.
   * @param {number} index @returns {Control} */
  current(index) {
    const control = this.controls[index];
    const value = control.kind === "button" ? undefined : this.outlet.chosen(control.name);
    return value === undefined ? control : { ...control, value };
  }

  stop() {
    clearInterval(this.timer);
    this.timer = 0;
  }

  /** Returns the function that brings the element up to date. @param {() => Control} control */
  build(control) {
    const { kind, name, label } = control();
    if (kind === "new_row" || kind === "heading") {
      html(this.strip, "div", { class: `cl-${kind}` }, label);
      return () => {};
    }
    if (kind === "button" || kind === "play") return this.button(control);
    if (["upload", "paste", "path"].includes(kind)) return buildIntake(this.strip, control, this.outlet);
    if (kind === "name") return buildNameBox(this.strip, control, this.outlet);
    const wrapper = html(this.strip, "label", { class: `cl-${kind}` });
    const caption = html(wrapper, "span", {}, label);
    if (kind === "menu") {
      const menu = html(wrapper, "select", { "aria-label": label });
      let tried = -1;
      menu.onchange = () => this.send(name, control().options[(tried = menu.selectedIndex)][0]);
      // A refused choice is put back, so the same arrow would only ever try it again.
      menu.onkeydown = ({ key }) => {
        const way = { ArrowDown: 1, ArrowUp: -1 }[key] ?? 0;
        if (tried >= 0 && way * (tried - menu.selectedIndex) > 0 && menu.options[tried + way]) menu.selectedIndex = tried;
      };
      menu.onblur = () => void (tried = -1);
      return () => {
        const { options, value } = control();
        if (`${[...menu.options].map(({ text }) => text)}` !== `${options.map(([, text]) => text)}`) {
          menu.replaceChildren(...options.map(([key, text]) => new Option(text, `${key}`)));
        }
        put(menu, "selectedIndex", options.findIndex(([key]) => key === value));
      };
    }
    const type = { toggle: "checkbox", slider: "range" }[kind] ?? kind;
    const input = html(wrapper, "input", { type, "aria-label": label });
    if (kind === "toggle") {
      wrapper.append(caption);
      input.onchange = () => this.send(name, input.checked);
      return () => put(input, "checked", control().value);
    }
    let typing = false;
    const update = () => {
      const { limits, value } = control();
      assign(input, { min: limits[0], max: limits[1] });
      if (!typing) put(input, "value", `${value}`);
      if (kind === "slider") say(caption, `${label} ${value} of ${limits[1]}`);
    };
    input.oninput = () => void (typing = true);
    input.onchange = input.onblur = () => {
      const [low, high] = control().limits;
      const allowed = Number.isInteger(+input.value) && +input.value >= low && +input.value <= high;
      if (typing && input.value !== "" && allowed) this.send(name, +input.value);
      else if (typing && input.value !== "") this.outlet.refuse(`${label} must be a whole number from ${low} to ${high}.`, name);
      typing = false;
      update();
    };
    return update;
  }

  /** @param {() => Control} control */
  button(control) {
    const button = html(this.strip, "button", { type: "button" });
    const update = () => {
      const { kind, label, enabled } = control();
      if (kind === "play" && !enabled) this.stop();
      say(button, kind === "play" && this.timer ? "Pause" : label);
      assign(button, { "aria-disabled": `${!enabled}` }); // a disabled button would drop the focus
    };
    button.onclick = () => {
      const { kind, name, value, enabled } = control();
      if (!enabled && !(kind === "button" && this.outlet.busy())) return; // an answer on its way may enable it
      if (kind === "button") return this.send(name, ...(value === null ? [] : [value]));
      if (this.timer) this.stop();
      else {
        this.send("forward");
        this.timer = setInterval(() => this.outlet.busy() || this.send("forward"), PLAY_INTERVAL);
      }
      update();
    };
    return update;
  }
}
