// anywidget gives a widget's script 2 seconds to load. After that it still draws the widget, but
// for ever drops every message from Python. On a slow computer we must take the messages ourselves.

/** The Jupyter model, of which anywidget hands us only a few methods. A change event names it.
 * @param {HostedModel} model @returns {JupyterModel | undefined} */
function jupyterModelBehind(model) {
  let found;
  /** @param {JupyterModel} changed */
  const note = (changed) => (found = changed);
  model.on("change:_loaded", note);
  model.set("_loaded", true); // never saved, so Python does not hear of it
  model.off("change:_loaded", note);
  return found;
}

/** Jupyter ignores a message of no known kind, so only anywidget can refuse this one.
 * @param {JupyterModel} model */
async function dropsMessages(model) {
  try {
    await model._handle_comm_msg({ content: { data: {} } });
    return false;
  } catch {
    return true;
  }
}

/** Changes nothing if the script was loaded in time. @param {HostedModel} hosted */
export async function listenEvenIfLate(hosted) {
  const model = jupyterModelBehind(hosted);
  if (!model?.comm || !(await dropsMessages(model))) return;

  const anywidgetClass = Object.getPrototypeOf(model);
  const jupyterClass = Object.getPrototypeOf(anywidgetClass);
  model.comm.on_msg(jupyterClass._handle_comm_msg.bind(model));
  // Whatever Python changed while the script was loading has been lost.
  model.comm.send({ method: "request_state" }, {});
}
