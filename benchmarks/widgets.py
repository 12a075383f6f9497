"""Input to painted frame, against `interact` + SciPy + matplotlib: python -m benchmarks.widgets"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from tests.browser.lab import Lab, chromium, serve

EVENTS = 10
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
    let waiting = false;
    const changed = () => waiting || (waiting = requestAnimationFrame(() => {
        waiting = false;
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => watch.frames.push(performance.now());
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


def latency(lab: Any, act: Callable[[int], object], rest: int) -> float:
    times = []
    for i in range(EVENTS + 2):
        lab.page.evaluate("watch.inputs.length = watch.frames.length = 0")
        act(i)
        lab.page.wait_for_timeout(120)  # asking sooner would compete with what is being timed
        lab.page.wait_for_function("watch.frames.length", polling=100)
        times.append(lab.page.evaluate("watch.frames[0] - watch.inputs[0]"))
        lab.page.wait_for_timeout(rest)
    return float(median(times[2:]))


def gestures(lab: Any, line: Any, menu: Any, toggle: Any, rest: int) -> list[float]:
    methods = ["complete", "single", "ward", "average"]
    line.focus()
    return [
        latency(
            lab, lambda i: lab.page.keyboard.press("ArrowLeft" if i % 4 < 2 else "ArrowRight"), 150
        ),
        latency(lab, lambda i: menu.select_option(methods[i % 4]), rest),
        latency(lab, lambda i: toggle.click(), rest),
    ]


def measure(lab: Any, n: int) -> dict[str, str]:
    page, data = lab.page, DATA.format(n=n)
    lab.open(lab.write(data + BASELINE))
    lab.run_all()
    page.locator(".widget-output img").scroll_into_view_if_needed()
    slider, menu, toggle = (
        page.locator(f".widget-interact {part}") for part in (".noUi-handle", "select", "input")
    )
    theirs = gestures(lab, slider, menu, toggle, 150)
    widget = lab.show(data + "cl.explore(X, k=4)")
    line = widget.get_by_role("slider")
    ours = gestures(
        lab,
        line,
        widget.get_by_label("Linkage", exact=True),
        widget.get_by_label("Standardize"),
        450,
    )
    names = ["moving the phenon line", "switching linkage", "toggling standardization"]
    results = {name: _ratio(a, b) for name, a, b in zip(names, ours, theirs, strict=True)}
    results["frames for 60 events in a second"] = str(line.evaluate(BURST))
    for name, code in {
        "merge": "cl.step_through(X, step=2)",
        "k-means": "cl.step_kmeans(X, 4)",
    }.items():
        results[f"a {name} step"] = _ratio(step(lab, data + code), theirs[0]) if n <= 150 else ""
    return results


def step(lab: Any, code: str) -> float:
    widget = lab.show(code)
    return latency(
        lab,
        lambda i: widget.get_by_role("button", name="Back" if i % 2 else "Forward").press("Enter"),
        450,
    )


def _ratio(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f}× ({ours:.0f} ms against {theirs:.0f})"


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
        lab.page.evaluate(STOPWATCH)
        columns = [measure(lab, n) for n in (20, 150, 1000)]
    print("| times faster | 20 specimens | 150 | 1,000 |\n|---|---|---|---|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
