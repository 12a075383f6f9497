// Making elements. Text only ever goes in as text, so a name with markup in it stays a name.

export const NEUTRAL = -1;
export const INK = -2;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 */
export function assign(element, attributes) {
  for (const name in attributes) {
    const value = `${attributes[name]}`;
    if (element.getAttribute(name) !== value) element.setAttribute(name, value); // setting it repaints
  }
  return element;
}

/** Setting a control to what it has already would lay the page out again.
 * @template {Element} E @template {keyof E} K @param {E} element @param {K} property @param {E[K]} value */
export function put(element, property, value) {
  if (element[property] !== value) element[property] = value;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {Element | null} parent @param {T} tag
 * @param {Record<string, string | number>} attributes
 */
export function html(parent, tag, attributes = {}, text = "") {
  const element = assign(document.createElement(tag), attributes);
  element.textContent = text;
  parent?.append(element);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {Element} parent @param {T} tag @param {Record<string, string | number>} attributes
 */
export function svg(parent, tag, attributes = {}, text = "") {
  const element = assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.textContent = text;
  parent.append(element);
  return element;
}

/** Not `reset`, which Safari lacks before version 17.3. @param {CanvasRenderingContext2D} canvas */
export function wipe(canvas) {
  canvas.resetTransform();
  canvas.globalAlpha = 1;
  canvas.clearRect(0, 0, canvas.canvas.width, canvas.canvas.height);
}

/** Make a group hold these parts. Its old elements, which must be of the same kinds, are reused.
 * @param {Element} group @param {Part[]} parts */
export function refill(group, parts) {
  const old = [...group.children];
  parts.forEach(([tag, attributes, text = ""], i) => {
    if (old[i]) say(assign(old[i], attributes), text);
    else svg(group, tag, attributes, text);
  });
  for (const spare of old.slice(parts.length)) spare.remove();
}

/** Rewriting the same text would make a screen reader repeat it.
 * @param {Element} element @param {string} text */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const ruler = /** @type {CanvasRenderingContext2D} */ (html(null, "canvas").getContext("2d"));
ruler.font = "12px system-ui, sans-serif";

/** @param {string} text */
export function textWidth(text, size = 12) {
  return (ruler.measureText(text).width * size) / 12; // changing the ruler's font is slow
}

/** @param {string[]} texts */
export function widest(texts, size = 12) {
  return Math.max(0, ...texts.map((text) => textWidth(text, size)));
}

/** Shorten in the middle: names often differ only at their ends.
 * @param {string} text @param {number} room */
export function fitted(text, room, size = 12) {
  const letters = [...text];
  let short = text;
  for (let keep = Math.min(letters.length - 1, 60); keep > 2; keep--) {
    if (textWidth(short, size) <= room + 0.5) break;
    const tail = Math.floor(keep / 3);
    short = `${letters.slice(0, keep - tail).join("")}…${letters.slice(-tail).join("")}`;
  }
  return short;
}

/** A group's number on a tag edged in its colour. It has corners, since a ring marks a specimen.
 * @param {number} x @param {number} y @param {number} number @param {string} colour
 * @returns {Part[]} */
export function badge(x, y, number, colour) {
  const width = 9 + 7 * `${number}`.length;
  const tag = { x: x - width / 2, y: y - 8, width, height: 16, rx: 3 };
  return [
    ["rect", { class: "cl-badge", stroke: colour, ...tag }],
    ["text", { class: "cl-number", x, y: y + 4 }, `${number}`],
  ];
}

/** @param {string[]} names @param {number[]} rows */
export function groupName(names, rows) {
  if (rows.length > 3) return `${names[rows[0]]} + ${rows.length - 1} more`;
  return rows.map((row) => names[row]).join(" + ");
}

/** @param {Shared} shared @param {number} row @returns {Mark} */
export function specimenMark({ plate, grouping }, row) {
  const number = grouping?.numbers[row];
  const known = plate.known?.labels[plate.known.codes[row]];
  const k = (grouping?.memberships?.length ?? 0) / plate.names.length;
  const shares = [...(grouping?.memberships?.subarray(row * k, row * k + k) ?? [])];
  const blend = shares.map((share, colour) => `${Math.round(100 * share)}% cluster ${grouping?.letters?.[colour]}`);
  const cluster = grouping?.letters?.[grouping.colours[row]] ?? number;
  const parts = [plate.names[row], blend.join(", ") || (number ? `cluster ${cluster}` : ""), grouping?.names?.[(number ?? 0) - 1], known];
  return { focus: [[row], []], text: parts.filter(Boolean).join(" · ") };
}

/** Where the pointer is in a panel, in the panel's own pixels, which large type enlarges.
 * @param {HTMLElement} box @param {MouseEvent} event @returns {[number, number]} */
export function pointerIn(box, event) {
  const { left, top, width } = box.getBoundingClientRect();
  const zoom = Number(getComputedStyle(box.closest(".cl-widget") ?? box).zoom) || 1;
  // Chromium and Firefox give the box in the window's pixels, and Safari in the panel's own.
  const inWindowPixels = width > (box.offsetWidth * (1 + zoom)) / 2;
  const boxZoom = inWindowPixels ? zoom : 1;
  return [event.clientX / zoom - left / boxZoom, event.clientY / zoom - top / boxZoom];
}
