// The names of clusters: a box in which one is typed, and the legend under the pictures.

import { html, put } from "./dom.js";

/** Returns the function that brings the element up to date.
 * @param {HTMLElement} strip @param {() => Control} control @param {Outlet} outlet */
export function buildNameBox(strip, control, outlet) {
  const { name, label, limits } = control();
  const wrapper = html(strip, "label", { class: "cl-name" }, label);
  const input = html(wrapper, "input", { type: "text", maxlength: limits[1], "aria-label": label });
  let typing = false;
  input.oninput = () => {
    typing = true;
  };
  input.onchange = () => {
    typing = false;
    outlet.send(name, input.value);
  };
  input.onblur = () => {
    typing = false;
  };
  return () => {
    if (!typing) put(input, "value", control().value);
  };
}

/** @param {HTMLElement} legend @param {Shared} shared */
export function showLegend(legend, shared) {
  const { numbers, colours, names = [] } = shared.grouping ?? {};
  const entries = [];
  for (const [index, name] of names.entries()) {
    if (!name || !numbers || !colours) continue;
    const entry = html(null, "span", {}, `${index + 1}: ${name}`);
    entry.style.borderColor = shared.colour(colours[numbers.indexOf(index + 1)]);
    entries.push(entry);
  }
  if (entries.length || legend.firstChild) legend.replaceChildren(...entries);
}
