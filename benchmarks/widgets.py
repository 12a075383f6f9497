"""Input to painted frame, against `interact` + SciPy + matplotlib: python -m benchmarks.widgets"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from tests.browser.lab import Lab, chromium, serve

EVENTS = 12
HOLD = 50  # ms that a finger stays on a key, or on the mouse button
REST = 200  # ms before and after each input
DATA = """import numpy as np
rng = np.random.default_rng(0)
X = rng.normal(size=({n}, 4)) + 3 * rng.normal(size=(4, 4))[np.arange({n}) % 4]
"""
BASELINE = """import ipywidgets, matplotlib.pyplot as plt
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
@ipywidgets.interact(cut=(0, 1, 0.005), method=["average", "complete", "single", "ward"], standardize=False)
def draw(cut=0.2, method="average", standardize=False):
    d = pdist(X / X.std(axis=0) if standardize else X)
    tree = hierarchy.linkage(d, method)
    r, implied = hierarchy.cophenet(tree, d)
    _, (left, right) = plt.subplots(1, 2, figsize=(10, 4), dpi=100)
    hierarchy.dendrogram(tree, color_threshold=cut * tree[-1, 2], no_labels=len(X) > 50, ax=left)
    left.axhline(cut * tree[-1, 2], color="black", linestyle="--")
    right.plot(d, implied, ".", markersize=2, alpha=0.3)
    right.set_title(f"r = {r:.3f}")
    plt.show()
"""
# The change is on screen when the baseline's image has decoded, or our status line has changed.
# A message posted from an animation frame arrives after that frame is painted.
STOPWATCH = """() => {
    window.watch = { inputs: [], frames: [] };
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => watch.frames.push(performance.now());
    let waiting = false;
    const changed = () => waiting || (waiting = requestAnimationFrame(() => {
        waiting = false;
        port2.postMessage(0);
    }));
    for (const type of ["keydown", "change"]) addEventListener(type, (e) => watch.inputs.push(e.timeStamp), true);
    document.addEventListener("load", ({ target }) => target.matches?.("img") && target.decode().then(changed), true);
    new MutationObserver((records) => records.some(({ target }) => target.matches?.(".cl-status")) && changed())
        .observe(document.body, { subtree: true, childList: true });
}"""
BURST = """async (line) => {
    watch.frames.length = 0;
    const start = performance.now();
    for (let i = 0; i < 60; i++) {
        await new Promise((done) => setTimeout(done, start + (i * 1000) / 60 - performance.now()));
        line.dispatchEvent(new KeyboardEvent("keydown", { key: i % 20 < 10 ? "ArrowDown" : "ArrowUp" }));
    }
    await new Promise((done) => setTimeout(done, 50));
    return watch.frames.length;
}"""


METHODS = ["complete", "single", "ward", "average"]
KEYS = ["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"]
GESTURES: dict[str, Callable[[Any, int], object]] = {
    "moving the phenon line": lambda line, i: line.page.keyboard.press(KEYS[i % 4], delay=HOLD),
    "switching linkage": lambda menu, i: menu.select_option(METHODS[i % 4]),
    "toggling standardization": lambda toggle, i: toggle.click(delay=HOLD),
}
STEPPERS = {"a merge step": "cl.step_through(X, step=2)", "a k-means step": "cl.step_kmeans(X, 4)"}


def latency(control: Any, gesture: Callable[[Any, int], object], i: int) -> float:
    page = control.page
    control.focus()
    page.wait_for_timeout(REST)
    page.evaluate("watch.inputs.length = watch.frames.length = 0")
    gesture(control, i)
    page.wait_for_timeout(120)  # asking sooner would compete with what is being timed
    page.wait_for_function("watch.frames.length", polling=100)
    page.wait_for_timeout(REST)
    return float(page.evaluate("watch.frames[0] - watch.inputs[0]"))


def race(ours: Callable[[int], float], theirs: Callable[[int], float]) -> str:
    """Turn about, so that a slow spell of the machine falls on both."""
    turns = [(ours(i), theirs(i)) for i in range(EVENTS + 2)][2:]
    fast, slow = map(median, zip(*turns, strict=True))
    return f"{slow / fast:.1f}× ({fast:.0f} ms against {slow:.0f})"


def step(widget: Any, i: int) -> float:
    button = widget.get_by_role("button", name="Back" if i % 2 else "Forward")
    return latency(button, lambda button, i: button.page.keyboard.press("Enter", delay=HOLD), i)


def measure(lab: Any, baseline: Any, n: int) -> dict[str, str]:
    data = DATA.format(n=n)
    baseline.open(baseline.write(data + BASELINE))
    baseline.run_all()
    baseline.page.locator(".widget-output img").scroll_into_view_if_needed()
    parts = (".noUi-handle", "select", "input")
    theirs = [baseline.page.locator(f".widget-interact {part}") for part in parts]
    widget = lab.show(data + "cl.explore(X, k=4)")
    ours = [
        widget.get_by_label(name, exact=True) for name in ("Phenon line", "Linkage", "Standardize")
    ]
    results = {
        name: race(partial(latency, a, gesture), partial(latency, b, gesture))
        for (name, gesture), a, b in zip(GESTURES.items(), ours, theirs, strict=True)
    }
    ours[0].focus()
    results["frames for 60 events in a second"] = str(
        median(ours[0].evaluate(BURST) for _ in range(3))
    )
    redraw = partial(latency, theirs[0], GESTURES["moving the phenon line"])
    for name, code in STEPPERS.items():
        results[name] = race(partial(step, lab.show(data + code)), redraw) if n <= 150 else ""
    return results


def first_picture(lab: Any, name: str, picture: str) -> float:
    """From Run All, in a new kernel."""
    lab.open(name)
    start = time.perf_counter()
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")
    lab.page.wait_for_function("picture => document.querySelector(picture)", arg=picture)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(server, browser, 1400, 1000)
        baseline = lab.write(DATA.format(n=20) + BASELINE)
        cases = [("00_start_here.ipynb", ".cl-widget svg text"), (baseline, ".widget-output img")]
        ours, theirs = (median(first_picture(lab, *case) for _ in range(3)) for case in cases)
        print(
            f"Lesson 00's explorer appears in {ours / theirs:.2f} times the baseline's time\n",
            flush=True,
        )
        other = Lab(server, browser, 1400, 1000)
        other.open(other.write(""))
        for tab in (lab, other):
            tab.page.evaluate(STOPWATCH)
        columns = [measure(lab, other, n) for n in (20, 150, 1000)]
    print("| times faster | 20 observations | 150 | 1,000 |\n|---|---|---|---|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
