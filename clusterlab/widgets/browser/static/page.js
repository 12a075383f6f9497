// Brings a page's recordings to life.

import { cueWhatScrolls } from "./cues.js";
import { html } from "./dom.js";
import { unpack } from "./player.js";
import { mount } from "./widget.js";

const night = matchMedia("(prefers-color-scheme: dark)");
function followTheme() {
  document.body.dataset.jpThemeLight = `${!(night.matches && "themed" in document.body.dataset)}`;
}
followTheme();
night.addEventListener("change", followTheme);

for (const el of document.querySelectorAll(".cl-recorded")) {
  if (!(el instanceof HTMLElement)) continue;
  const model = await unpack(el.dataset.recording ?? "");
  delete el.dataset.recording;
  mount({ model, el });
  const note = html(el.querySelector(".cl-widget"), "div", { class: "cl-recorded-note" });
  html(note, "span", {}, "This is a recording. The notebook has more controls, and can use your own data.");
  html(note, "button", { type: "button" }, "Start again").onclick = () => model.restart();
}
cueWhatScrolls();
