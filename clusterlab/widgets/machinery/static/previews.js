// Scenes that Python works out ahead (widgets/foresight.py), while a hand is near the controls.

const REST = 120; // ms without a gesture before asking: the kernel's work would delay a frame

export class Previews {
  /** @param {HTMLElement} strip @param {(ticket: number) => void} ask */
  constructor(strip, ask) {
    this.strip = strip;
    this.ask = ask;
    /** @type {Map<string, Showing>} */
    this.held = new Map();
    this.ticket = 0; // of the one request whose answer would still be true
    this.timer = 0;
    for (const type of ["pointerenter", "focusin"]) strip.addEventListener(type, () => this.request());
  }

  request() {
    if (!this.ticket) this.ask((this.ticket = 1 + Math.random())); // views of one model share their mail
  }

  /** @param {{ticket: number, previews: any[]}} message @param {DataView[]} buffers */
  receive({ ticket, previews }, buffers) {
    if (ticket !== this.ticket) return;
    previews.forEach(({ gesture, json, line, selected }, i) => {
      this.held.set(JSON.stringify(gesture), { packed: { json, arrays: buffers[i] }, line, selected });
    });
  }

  /** @param {unknown[]} gesture */
  find(gesture) {
    return this.held.get(JSON.stringify(gesture));
  }

  /** Whatever changes the widget makes every preview false. */
  forget() {
    this.held.clear();
    this.ticket = 0;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.strip.matches(":hover, :focus-within") && this.request(), REST);
  }
}
