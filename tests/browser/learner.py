"""Doing a lesson's steps to a widget, with a real mouse and keyboard."""

import json
import re

from playwright.sync_api import expect

from clusterlab.widgets.pages.lesson_steps import LessonStep

LABELS = {
    "method": "^(Linkage|Method)$",
    "right_method": r"^Linkage \(right\)$",
    "right_transform": r"^Transform \(right\)$",
    "k": "^(Clusters|Zones)$",
    "dataset": "^Data$",
    "click": "^A click on",
    "view": "^Show$",
    "noise": "^Noise",
    "pca": "principal components$",
    "groups_from": "^Clusters from$",
}
BUTTONS = {
    ("finish",): "To the end",
    ("restart", 1): "New start",
    ("restart", 50): "Try 50 starts",
    ("another",): "^(Another random table|New line-up)$",
    ("shuffle",): "Shuffle the rows",
    ("usual",): "Consensus clusters",
    ("guess",): "^B$",
    ("snap", "silhouette"): "Best silhouette",
}
MAX_MARKS = 400  # to point at, in search of one
MAX_KEYED = 4  # gaps that the line is moved by keys. For more, the number is typed


def steps_in(notebook):
    """For each widget of a lesson, in order."""
    cells = json.loads(notebook.read_bytes())["cells"]
    shown = [cell for cell in cells if "clusterlab_still" in json.dumps(cell.get("outputs", ""))]
    return [[LessonStep.of(text) for text in cell["metadata"].get("steps", ())] for cell in shown]


class Learner:
    def __init__(self, widget):
        self.widget, self.page = widget, widget.page

    def follow(self, step):
        for _ in range(step.times):
            self._do(step)
            self._wait()
        if step.shows:
            expect(self.widget, str(step)).to_contain_text(step.shows)
        alerts = " ".join(self.widget.get_by_role("alert").all_inner_texts())
        assert not re.search("needs Python|no more of these", alerts), step

    def _wait(self):
        expect(self.widget).to_have_attribute("aria-busy", "false")

    def _do(self, step):
        name, *values = step.gesture
        control = self.widget.get_by_label(
            re.compile(LABELS.get(name, f"^{name.removeprefix('use_')}$"), re.I)
        )
        if name in ("select", "replay", "analysis"):
            self._point_at(
                values[0] if name == "select" else {"replay": "restarts"}.get(name, "analyses"),
                step.pointing_at,
            )
        elif name in ("add_point", "move_point", "move_marker"):
            self._use_the_map(name)
        elif name == "role":
            self.widget.get_by_label(f"Role of {values[0]}").select_option(values[1])
        elif control.count():
            self._set(control, name, values)
        else:
            words = str(values[0] if values else name).replace("_", " ")
            label = re.compile(BUTTONS.get(step.gesture, f"^{words}$"), re.I)
            button = self.widget.get_by_role("button", name=label)
            expect(button, str(step)).to_have_attribute("aria-disabled", "false")
            button.click()

    def _set(self, control, name, values):
        kind = control.evaluate("control => control.type")
        if kind == "checkbox":
            control.set_checked(values[0])
        elif kind == "select-one":
            for value in values or control.evaluate(
                "menu => [...menu.options].map((each) => each.value)"
            ):
                if value != "own" or values:
                    control.select_option(json.dumps(value).strip('"'))
                    self._wait()
        elif kind == "range":
            expect(control).to_be_enabled()
            for key in (
                ["Home", *["ArrowRight"] * values[0]] if values else ["Home", "ArrowRight", "End"]
            ):
                control.press(key)
                self._wait()
        else:
            for number in values or [5, 2]:
                self._set_number(control, name, number)

    def _set_number(self, box, name, number):
        line = self.widget.get_by_role("slider", name="Phenon line")
        gaps = number - int(box.input_value())
        by_keys = (
            name == "k"
            and line.count()
            and abs(gaps) <= MAX_KEYED
            and "Density" not in self._titles()
        )
        for _ in range(abs(gaps) if by_keys else 0):
            line.press("ArrowDown" if gaps > 0 else "ArrowUp")
            self._wait()
        if not by_keys:
            box.fill(str(number))
            box.press("Enter")
            self._wait()
        expect(box).to_have_value(str(number))

    def _titles(self):
        return " ".join(self.widget.locator(".cl-title").all_inner_texts())

    def _point_at(self, panel, words):
        box = self.widget.locator(f"[data-panel={panel}] .cl-box")
        box.focus()
        seen = set()
        for _ in range(MAX_MARKS):
            self.page.keyboard.press("ArrowRight")
            seen.add(text := self.widget.locator(".cl-detail").inner_text())
            if re.search(re.escape(words) + r"(?!\d)", text):
                return self.page.keyboard.press("Enter")
        raise AssertionError(f"{words!r} is not in {panel}, which has {seen}")

    def _use_the_map(self, name):
        box = self.widget.locator("[data-panel=map] .cl-box")
        before = self.widget.locator(".cl-plate").inner_html()
        if name == "add_point":
            self.added = getattr(self, "added", 0) + 1
            box.click(position={"x": 90 + 37 * self.added, "y": 60 + (self.added * 83) % 200})
        elif name == "move_marker":
            self.widget.locator(".cl-handle").first.drag_to(box, target_position={"x": 80, "y": 30})
        else:
            box.press("ArrowRight")
            box.press("Shift+ArrowUp")
        self._wait()
        assert self.widget.locator(".cl-plate").inner_html() != before
