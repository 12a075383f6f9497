"""The longest path, and then the whole course, left open in Binder's environment, and one cell run 50 times.

On Linux: python -m benchmarks.memory
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psutil

from clusterlab.course.lessons import originals
from tests.browser.lab import Lab, chromium, serve

ROOT = Path(__file__).parents[1]
GENERAL_PATH = ("00", "01", "02", "03", "06", "07", "08", "09", "11", "13", "18", "19", "20", "21")
RESIDENT = "__import__('psutil').Process().memory_info().rss // 10**6"
PEAK = "__import__('resource').getrusage(0).ru_maxrss * 1024 // 10**6"


def reruns(lab: Any) -> None:
    lab.show("cl.explore(np.random.default_rng(0).normal(size=(500, 4)))")
    sizes = []
    for runs in (10, 40):
        for _ in range(runs):
            lab.run_all()
        sizes.append(lab.python(RESIDENT))
    print(f"Kernel after 10 runs of a cell, and after 50: {sizes[0]} MB and {sizes[1]} MB")
    lab.close_notebooks()


def whole_course(lab: Any) -> None:
    peaks = []
    lessons = sorted(originals(), key=lambda each: each.name[:2] not in GENERAL_PATH)
    for lesson in lessons:
        lab.open(lesson.name, alone=False)
        lab.run_all()
        if lesson.name.startswith("11"):  # the heaviest thing that a lesson asks for
            assert lab.python("bench.save('report.html')") == "None"
        peaks.append(int(lab.python(PEAK)))
        if len(peaks) in (len(GENERAL_PATH), len(lessons)):
            print(f"The server and {len(peaks)} kernels: {megabytes(lab)} MB")
    print(f"Largest kernel: {max(peaks)} MB, in {lessons[peaks.index(max(peaks))].name}")


def megabytes(lab: Any) -> int:
    """Proportional set size counts a shared library once, as a container's limit does."""
    server = psutil.Process(lab.server["pid"])
    processes = [server, *server.children(recursive=True)]
    return sum(each.memory_full_info().pss for each in processes) // 10**6


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(["bash", ROOT / ".ci/binder-install", f"{home}/env"], check=True)
        command = ["bash", ROOT / "binder/start", f"{home}/env/bin/clusterlab"]
        with serve(Path(home), command) as server, chromium() as browser:
            lab = Lab(server, browser)
            reruns(lab)
            whole_course(lab)


if __name__ == "__main__":
    main()
