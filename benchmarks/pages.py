"""The course as a site: its size, and how fast it builds, opens and answers: python -m benchmarks.pages"""

import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import clusterlab as cl
from benchmarks.widgets import BASELINE, DATA, GESTURES, STOPWATCH, latency, race
from clusterlab.commands import html
from tests.browser.lab import Lab, chromium, serve

USABLE = """() => new MutationObserver(() => {
    if (document.querySelector(".cl-line")) window.usable ??= performance.now();
}).observe(document, { subtree: true, childList: true })"""


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        site, start = Path(home, "site"), time.perf_counter()
        html.main([str(site)])
        sizes = [page.stat().st_size / 1e6 for page in site.iterdir()]
        print(
            f"Built in {time.perf_counter() - start:.0f} s: {sum(sizes):.1f} MB, and {max(sizes):.1f} at most in a page"
        )
        with serve(Path(home)) as server, chromium() as browser:
            page, waits = browser.new_page(), []
            page.add_init_script(f"({USABLE})()")
            for _ in range(5):
                page.goto((site / "00_start_here.html").as_uri())
                waits.append(page.wait_for_function("window.usable").json_value())
            print(f"Lesson 00's line can be dragged after {median(waits):.0f} ms")

            baseline = Lab(server, browser, 1400, 1000)
            baseline.open(baseline.write(DATA.format(n=20) + BASELINE))
            baseline.run_all()
            baseline.page.locator(".widget-output img").scroll_into_view_if_needed()
            made: dict[str, Any] = {"np": np}
            exec(DATA.format(n=20), made)
            cl.explore(made["X"], k=4).to_html(saved := Path(home, "page.html"))
            page.goto(saved.as_uri())
            menus = (
                page.get_by_label("Linkage", exact=True),
                baseline.page.locator(".widget-interact select"),
            )
            for menu in menus:
                menu.page.evaluate(STOPWATCH)
            print(
                "A switch of linkage:",
                race(*(partial(latency, m, GESTURES["switching linkage"]) for m in menus)),
            )


if __name__ == "__main__":
    main()
