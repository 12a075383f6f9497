"""A real JupyterLab, started by the `clusterlab` command, and a Chromium that drives it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell stays in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
LATE = """import time
from clusterlab.widgets.base.widget import Widget
def late(*arguments, operate=Widget.operate, **options):
    time.sleep(0.5)
    operate(*arguments, **options)
Widget.operate = late
"""
# A widget's script then takes longer to load than the 2 s that anywidget allows.
STALL = """{
    const create = URL.createObjectURL;
    const pause = "await new Promise((resume) => setTimeout(resume, 2500));";
    URL.createObjectURL = (blob) =>
        create(blob.type === "text/javascript" ? new Blob([pause, blob], { type: blob.type }) : blob);
}"""
OPEN_AND_RUN = """const [path, done] = arguments;
jupyterapp.restored.then(async () => {
    const panel = await jupyterapp.commands.execute("docmanager:open", { path });
    await panel.sessionContext.ready;
    await panel.sessionContext.session.kernel.info;
    await jupyterapp.commands.execute("notebook:run-all-cells");
    done();
});"""
expect.set_options(timeout=20_000)


def write_notebook(path, *cells):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(home: Path, command=(sys.executable, "-m", "clusterlab")):
    """Serve the lessons from home/lessons, with private settings. Yields the server's details."""
    env = dict(os.environ)
    for name in ("CONFIG", "DATA", "RUNTIME"):
        env[f"JUPYTER_{name}_DIR"] = str(home / name.lower())
    env["IPYTHONDIR"] = str(home / "ipython")
    for plugin, values in SETTINGS.items():
        file = home / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    options = ["--no-browser", "--allow-root", "--port", str(free_port())]
    options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    with (home / "log").open("wb") as log:
        process = subprocess.Popen(
            [*command, "lessons", *options], cwd=home, env=env, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 90
        while "is running at" not in (home / "log").read_text("utf-8"):
            assert process.poll() is None, (home / "log").read_text("utf-8")
            assert time.monotonic() < deadline, (home / "log").read_text("utf-8")
            time.sleep(0.1)
        yield json.loads(next(home.glob("runtime/jpserver-*.json")).read_text("utf-8"))
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser
        browser.close()


class Lab:
    """One browser tab. `outside` lists requests to other hosts; `errors`, those of scripts."""

    def __init__(self, server, browser, width=1366, height=768, **options):
        self.server, self.outside, self.errors, self.written = server, [], [], 0
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on(
            "console",
            lambda said: (
                said.type == "error" and self.errors.append(f"{said.text} {said.location}")
            ),
        )
        self.page.on("request", lambda request: self._note(request.url))
        self.page.on("websocket", lambda socket: self._note(socket.url))
        self.widgets = self.page.locator(".cl-widget:visible")

    def _note(self, url):
        if urlsplit(url).hostname not in (None, "localhost", "127.0.0.1"):
            self.outside.append(url)

    def open(self, name, alone=True):
        if self.page.url == "about:blank":
            self.page.goto(f"{self.server['url']}lab?token={self.server['token']}&reset")
            self.page.wait_for_function("window.jupyterapp")
            self.page.evaluate("jupyterapp.restored.then(() => {})")
        if alone:
            self.close_notebooks()
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(
            """name => {
                const panel = jupyterapp.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return panel?.context?.path === name && kernel?.status === "idle"
                    && kernel.connectionStatus === "connected";
            }""",
            arg=name,
        )

    def close_notebooks(self):
        self.page.evaluate("""async () => {
            for (const panel of [...jupyterapp.shell.widgets("main")]) {
                await panel.sessionContext?.shutdown();
                panel.dispose();
            }
        }""")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def restart_kernel(self):
        self.page.evaluate(
            "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }"
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        failures = self.page.locator("[data-mime-type$='stderr'], [data-mime-type$='.error']")
        assert failures.filter(has_text=re.compile("Traceback|Warning")).all_inner_texts() == []

    def write(self, *cells):
        self.written += 1
        name = f"scratch_{id(self)}_{self.written}.ipynb"
        write_notebook(Path(self.server["root_dir"], name), *cells)
        return name

    def show(self, *cells):
        """Run cells that each show one widget. Returns the first widget."""
        self.open(self.write("import clusterlab as cl, numpy as np, pandas as pd", *cells))
        self.run_all()
        expect(self.widgets).to_have_count(len(cells))
        self.widgets.first.scroll_into_view_if_needed()
        self.widgets.first.locator("svg text").first.wait_for()
        return self.widgets.first

    def slow(self, *cells):
        """As `show`, with a kernel that takes half a second over every gesture, as on a busy Binder."""
        return self.show(LATE + cells[0], *cells[1:])

    def click(self, element, x=0.5, y=0.5, **options):
        """With the mouse itself, so that nothing waits for the page to settle."""
        box = element.bounding_box()
        self.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"], **options)

    def choose(self, menu, text):
        """Open a menu with the mouse and type the choice, which leaves it hovered and focused."""
        menu.click()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def python(self, expression):
        """The repr of an expression in the notebook's kernel, once it has caught up."""
        self.page.wait_for_timeout(300)
        return self.page.evaluate(
            """async value => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = { code: "", silent: true, user_expressions: { value } };
                const reply = (await kernel.requestExecute(request).done).content;
                const result = reply.user_expressions.value;
                return result.data?.["text/plain"] ?? result.evalue;
            }""",
            expression,
        )

    @contextmanager
    def kernel_asleep(self, control):
        """With a hand on this control long enough for Python to have looked ahead."""
        control.focus()
        self.python("None")
        self.page.evaluate("""() => new Promise((started) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const code = "import time; print(flush=True); time.sleep(600)";
            kernel.requestExecute({ code }).onIOPub = ({ header }) => header.msg_type === "stream" && started();
        })""")
        try:
            yield
        finally:
            self.command("notebook:interrupt-kernel")

    def drag(self, element, right=0, down=0):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=6)
        self.page.mouse.up()

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {name}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
