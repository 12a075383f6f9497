// Puts a view in the page, and connects it to its model.

import { html, say } from "./dom.js";
import { download } from "./footer.js";
import { listenEvenIfLate } from "./late.js";
import { View } from "./view.js";

/** Returns what to do when the view is removed. @param {{model: Model, el: HTMLElement}} context */
export function mount({ model, el }) {
  const view = new View(model, el);
  const { mail } = view;
  model.on("change:_answer", () => view.hear());
  model.on("msg:custom", (message, buffers) => {
    if (message.kind === "download" && mail.pending.has(message.id)) download(message.name, buffers[0]);
    if (message.kind === "progress") {
      mail.wait();
      const bar = html(null, "progress", { value: message.share, "aria-label": message.task });
      view.mood.replaceChildren(`${message.task} (the ■ button above the notebook stops it) `, bar);
    }
    if (message.ask && mail.receive(message, buffers) && message.code) {
      say(view.footer.code, message.code);
      view.footer.code.classList.remove("cl-stale");
    }
  });
  model.on("comm_live_update", () => mail.feel("gone")); // Jupyter's word that the kernel has restarted

  const theming = new MutationObserver(() => {
    view.palette.clear();
    view.draw([...view.stages.values()]);
  });
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-jp-theme-name"] });
  view.show(view.packed);
  // nbconvert draws a widget from its saved state, with nobody to answer it.
  const exported = document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');
  if (!model.lacks && exported) view.freeze();
  if (!model.lacks && !exported) bringIntoView(view);

  return () => {
    view.resizing.disconnect();
    view.footer.sighting.disconnect();
    theming.disconnect();
    view.main.controls.stop();
    mail.close();
  };
}

/** A widget that appears partly out of the window would hide its status line or its controls. @param {View} view */
function bringIntoView(view) {
  const arrival = new IntersectionObserver(([{ boundingClientRect: box, isIntersecting }]) => {
    if (!box.height) return; // not in the page yet
    arrival.disconnect();
    if (!isIntersecting) return;
    if (box.height < innerHeight - 130) view.main.status.scrollIntoView({ block: "nearest" });
    // The cell below has the focus, so the widget may have grown upwards, out of the window.
    (view.above ?? view.main).controls.strip.scrollIntoView({ block: "nearest" });
  }, { threshold: [0, 0.01] });
  arrival.observe(view.root);
}

export default {
  /** It must not wait: anywidget decides whether we were late only once this returns. @param {{model: HostedModel}} context */
  initialize: ({ model }) => void listenEvenIfLate(model),
  render: mount,
};
