"""Record the README's animation in JupyterLab: python -m scripts.record_explorer

It needs the test extra and Chromium, as the browser tests do.
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator, expect

from tests.browser.lab import Lab, chromium, serve

ANIMATION = Path(__file__).parent.parent / "docs/explorer.gif"
CELL = "cl.explore(cl.datasets.trilobites(), k=2)"
WINDOW = (1300, 900)  # pixels. The widget is then about as wide as GitHub shows a README
STEP, PAUSE = 70, 1100  # milliseconds for a frame of movement, and for one that is to be read
SETTLE = 400  # milliseconds for the widget to finish drawing
ARROW = np.array([(0, 0), (0, 22), (5, 17), (9, 26), (13, 24), (9, 16), (16, 16)])
GRIP = (0, 7)  # pixels from a control's middle, so that the pointer does not hide its text
# Each drag: how many pixels down, and the number of clusters that it gives.
DRAGS = [(90, 3), (32, 4)]


class Recording:
    """Screenshots of a widget. They do not include the pointer, so it is drawn on each."""

    def __init__(self, widget: Locator, pointer: np.ndarray) -> None:
        self.widget, self.page = widget, widget.page
        self.pointer = pointer
        self.frames: list[Image.Image] = []

    def shoot(self, milliseconds: int) -> None:
        self.page.wait_for_timeout(SETTLE)
        box = self.widget.bounding_box()
        assert box
        frame = Image.open(BytesIO(self.page.screenshot(clip=box))).convert("RGB")
        outline = ARROW + self.pointer - (box["x"], box["y"])
        ImageDraw.Draw(frame).polygon(outline.ravel().tolist(), "white", "black", width=2)
        frame.info["duration"] = milliseconds
        self.frames.append(frame)

    def move(self, target: np.ndarray, steps: int) -> None:
        for position in np.linspace(self.pointer, target, steps + 1)[1:]:
            self.pointer = position
            self.page.mouse.move(*position)
            self.shoot(STEP)

    def save(self, path: Path) -> None:
        first, *others = self.frames
        first.save(path, save_all=True, append_images=others, loop=0)


def grip_on(element: Locator) -> np.ndarray:
    box = element.bounding_box()
    assert box
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]) + GRIP


def record(widget: Locator) -> Recording:
    page, handle = widget.page, widget.get_by_text("↕")
    linkage, status = widget.get_by_label("Linkage", exact=True), widget.get_by_role("status")

    recording = Recording(widget, grip_on(handle))
    recording.shoot(PAUSE)
    page.mouse.move(*recording.pointer)
    page.mouse.down()
    for down, clusters in DRAGS:
        recording.move(recording.pointer + np.array([0, down]), steps=7)
        expect(status).to_contain_text(f"{clusters} clusters")
        recording.shoot(PAUSE)
    page.mouse.up()

    recording.move(grip_on(linkage), steps=6)
    page.mouse.click(*recording.pointer)
    recording.shoot(PAUSE)
    page.keyboard.type("Single")
    page.keyboard.press("Enter")
    expect(widget.get_by_text("Single linkage").first).to_be_visible()
    recording.shoot(2 * PAUSE)
    return recording


if __name__ == "__main__":
    with TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        record(Lab(server, browser, *WINDOW).show(CELL)).save(ANIMATION)
