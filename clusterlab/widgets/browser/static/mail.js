// Talking to Python. Gestures go in order, each with an id, and each gets one answer.
// Questions (previews, the Python line) change nothing, and are asked only between gestures.

import { decode } from "./packing.js";

const SLOW = 200; // ms without an answer before the picture is marked as out of date
const OVERDUE = 3000; // and before the controls go back to what the picture shows
const PAINTING = 40; // ms in which the kernel would compete with a frame
const REST = 120; // ms without a gesture before asking: the kernel's work would delay a frame

/** @typedef {{name: string, values: unknown[], subject: string, target?: unknown}} Gesture */

export class Mail {
  /** @param {Model} model @param {() => void} changed called when `mood` changes
   * @param {() => void} idle called when there is time for questions */
  constructor(model, changed, idle) {
    this.model = model;
    this.changed = changed;
    this.idle = idle;
    /** @type {Map<number, Gesture>} */
    this.pending = new Map();
    /** @type {Gesture | null} the latest part of a drag, not yet sent */
    this.held = null;
    /** @type {"ready" | "slow" | "overdue" | "gone"} */
    this.mood = "ready";
    /** @type {Map<string, Packed>} */
    this.previews = new Map();
    /** @type {Map<string, number>} each open question's ticket. Any change makes them all void */
    this.tickets = new Map();
    this.timers = { hold: 0, mood: 0, rest: 0, paint: 0 };
    /** @type {(() => void) | null} */
    this.unposted = null;
  }

  /** Returns the gesture's id. With its result `onScreen` already, it waits for that frame to be painted.
   * @param {Gesture} gesture */
  send(gesture, onScreen = false) {
    this.flush();
    this.forget();
    const id = Math.random(); // views of one model share their mail
    const { name, values, subject } = gesture;
    const buffers = values.filter((value) => value instanceof ArrayBuffer);
    this.pending.set(id, gesture);
    if (this.pending.size === 1) this.wait();
    this.unposted = () => this.post({ id, name, subject, values: values.slice(0, values.length - buffers.length) }, buffers);
    if (onScreen) this.timers.paint = setTimeout(() => this.postAtOnce(), PAINTING);
    else this.postAtOnce();
    return id;
  }

  /** Of one drag, send only the latest part: after so many ms of stillness, or else once Python is free.
   * @param {Gesture} gesture @param {number} stillness */
  hold(gesture, stillness) {
    if (this.held?.name !== gesture.name || this.held.target !== gesture.target) this.flush();
    this.forget();
    this.held = gesture;
    clearTimeout(this.timers.hold);
    this.timers.hold = stillness && setTimeout(() => this.flush(), stillness);
    if (!stillness && !this.pending.size) this.flush();
  }

  postAtOnce() {
    const { unposted } = this;
    clearTimeout(this.timers.paint);
    this.unposted = null;
    unposted?.();
  }

  flush() {
    this.postAtOnce();
    const { held } = this;
    clearTimeout(this.timers.hold);
    [this.held, this.timers.hold] = [null, 0];
    if (held) this.send(held);
  }

  /** The latest gesture of this name that has no answer yet. @param {string} name */
  awaited(name) {
    return [...this.pending.values(), this.held].findLast((gesture) => gesture?.name === name);
  }

  /** Returns the gesture, if it came from this view. @param {number | null} id */
  answered(id) {
    const gesture = this.pending.get(id ?? -1);
    // Answers come in order, so any gesture before this one has had its own.
    for (const earlier of gesture ? [...this.pending.keys()] : []) {
      if (this.pending.delete(earlier) && earlier === id) break;
    }
    this.forget();
    this.wait();
    if (!this.pending.size && !this.timers.hold) this.flush();
    return gesture;
  }

  /** Start counting again: Python has just been heard from, or has just been asked. */
  wait() {
    clearTimeout(this.timers.mood);
    if (!this.pending.size || this.mood !== "slow") this.feel("ready");
    if (!this.pending.size) return;
    this.timers.mood = setTimeout(() => {
      this.feel("slow");
      this.timers.mood = setTimeout(() => this.feel("overdue"), OVERDUE);
    }, SLOW);
  }

  /** @param {Mail["mood"]} mood */
  feel(mood) {
    if (mood === this.mood) return;
    this.mood = mood;
    if (mood === "gone") this.close();
    this.changed();
  }

  /** @param {string} ask */
  ask(ask, index = 0) {
    if (this.mood === "gone" || this.pending.size || this.held || (!index && this.tickets.has(ask))) return;
    if (!index) this.tickets.set(ask, Math.random());
    this.post({ ask, index, ticket: this.tickets.get(ask) }, []);
  }

  /** Whether a reply is still true. A preview is kept, and the next is asked for.
   * @param {any} reply @param {DataView[]} buffers */
  receive({ ask, ticket, index, gesture, json }, buffers) {
    if (ticket !== this.tickets.get(ask)) return false;
    const packed = { json, arrays: buffers[0] };
    if (json) this.previews.set(JSON.stringify(gesture), { ...packed, scene: decode(packed) }); // while there is time
    if (gesture) this.ask(ask, index + 1);
    return true;
  }

  forget() {
    this.previews.clear();
    this.tickets.clear();
    clearTimeout(this.timers.rest);
    this.timers.rest = setTimeout(this.idle, REST);
  }

  /** @param {unknown} content @param {ArrayBuffer[]} buffers */
  post(content, buffers) {
    try {
      this.model.send(content, undefined, buffers);
    } catch {
      this.feel("gone"); // a kernel that was shut down says nothing else
    }
  }

  close() {
    Object.values(this.timers).forEach(clearTimeout);
    this.pending.clear();
    this.previews.clear();
    this.held = null;
  }
}
