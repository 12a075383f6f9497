"""Python's time to answer each gesture of each widget: python -m benchmarks.gestures [name ...]

`benchmarks.widgets` times the commonest gestures in a browser. This finds the slowest of them all.
"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.everything import CASES, Sample
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.scene import Gesture, Scene
from tests.widgets.test_gestures import WIDGETS, gestures

SIZES = (20, 150, 1000)  # rows, unless a widget is timed on fewer in `everything`
DRAWS = 40  # of random gestures, so that nearly every entry of a menu comes up
PUBLIC_WIDGETS = {name.split()[0] for name in WIDGETS}


def different_gestures(scene: Scene) -> dict[str, Gesture]:
    """One for each control, and for each entry of a menu."""
    found: dict[str, Gesture] = {}
    for seed in range(DRAWS):
        for name, *values in gestures(scene, np.random.default_rng(seed)):
            words = [value for value in values[:1] if isinstance(value, str)]
            found.setdefault(" ".join([name, *words]), (name, *values))
    return {label: each for label, each in found.items() if not label.startswith("download")}


def milliseconds(widget: Widget[State]) -> dict[str, float]:
    """From the opening scene until the first answer. A refusal does not count."""
    opening, times = widget.completed_state, {}
    for label, gesture in different_gestures(widget.scene).items():
        widget.change(lambda _: opening)
        gc.collect(0)
        start = time.process_time()
        widget.operate(*gesture)
        if not widget.problem:
            times[label] = 1000 * (time.process_time() - start)
    return times


def summary(times: dict[str, float]) -> str:
    slowest = max(times, key=times.__getitem__)
    return f"{median(times.values()):.0f}; {times[slowest]:,.0f} ({slowest})"


def main(names: list[str], folder: Path) -> None:
    print("| median; slowest (ms) |", " | ".join(f"{rows:,} rows" for rows in SIZES), "|")
    print("|---" * (1 + len(SIZES)) + "|")
    for case in CASES:
        if case.name in (names or PUBLIC_WIDGETS):
            samples = [Sample(min(rows, case.large), folder) for rows in SIZES]
            cells = [summary(milliseconds(case.ours(sample))) for sample in samples]
            print(f"| `{case.name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    gc.disable()  # or one gesture would pay for a full collection after all the others
    with threadpool_limits(1), tempfile.TemporaryDirectory() as home:
        os.environ["JPY_SESSION_NAME"] = str(Path(home, "notebook.ipynb"))  # a workbench saves here
        main(sys.argv[1:], Path(home))
