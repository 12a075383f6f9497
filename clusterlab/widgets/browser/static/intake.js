// Controls that bring a table in: a file, pasted cells or a path.

import { html } from "./dom.js";

/** Returns the function that brings the element up to date.
 * @param {HTMLElement} strip @param {() => Control} control @param {Outlet} outlet */
export function buildIntake(strip, control, outlet) {
  const { send, refuse } = outlet;
  const { kind, name, label, limits } = control();
  const wrapper = html(strip, "label", {}, label);

  /** Checked here, because Jupyter drops an oversized message and the connection with it.
   * @param {string} title @param {Blob} content */
  async function upload(title, content) {
    if (content.size <= limits[1]) return send(name, title, await content.arrayBuffer());
    refuse(
      `${title} is over the ${limits[1] / 2 ** 20} MB limit for uploads. Put the file ` +
        "beside the notebook, with the file browser, and type its name in the path box.",
    );
  }
  if (outlet.lacks(name)) wrapper.style.display = "none";
  if (kind === "upload") {
    const input = html(wrapper, "input", { type: "file" });
    input.onchange = async () => {
      const [file] = input.files ?? [];
      if (file) await upload(file.name, file);
      input.value = ""; // so that the same file, corrected, can be chosen again
    };
  } else if (kind === "paste") {
    const area = html(wrapper, "textarea", { rows: 1, placeholder: "Ctrl + V" });
    area.onpaste = (event) => {
      event.preventDefault();
      upload("pasted cells", new Blob([event.clipboardData?.getData("text/plain") ?? ""]));
    };
    area.onchange = () => area.value && upload("typed cells", new Blob([area.value]));
  } else {
    const input = html(wrapper, "input", { type: "text" });
    input.onkeydown = (event) => void (event.key === "Enter" && !event.shiftKey && send(name, input.value));
  }
  return () => {};
}
