"""The whole course left open, and one cell run 50 times.

On Linux: bash binder/start python -m benchmarks.memory
"""

import tempfile
from pathlib import Path

import psutil

from clusterlab.course.lessons import originals
from tests.browser.lab import Lab, chromium, serve

RESIDENT = "__import__('psutil').Process().memory_info().rss >> 20"
PEAK = "__import__('resource').getrusage(0).ru_maxrss >> 10"


def main() -> None:
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab, peaks = Lab(server, browser), []
        lab.show("cl.explore(np.random.default_rng(0).normal(size=(500, 4)))")
        sizes = []
        for runs in (10, 40):
            for _ in range(runs):
                lab.run_all()
            sizes.append(lab.python(RESIDENT))
        print(f"Kernel after 10 runs of a cell, and after 50: {sizes[0]} MB and {sizes[1]} MB")
        lab.close_notebooks()
        for lesson in originals():
            lab.open(lesson.name, alone=False)
            lab.run_all()
            peaks.append(int(lab.python(PEAK)))
        # Proportional set size counts a shared library once, as a container's limit does.
        top = psutil.Process(server["pid"])
        total = sum(
            process.memory_full_info().pss for process in [top, *top.children(recursive=True)]
        )
        print(
            f"Largest kernel: {max(peaks)} MB. Server and {len(peaks)} kernels together: {total >> 20} MB"
        )


if __name__ == "__main__":
    main()
