"""Random choices on every page of the site give what the same choices give in Python."""

import ast
import json
import random

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab.course.lessons import originals
from clusterlab.widgets.pages.recording import NO_MORE

CHOICES = 7  # for each widget
CONTROLS = ".cl-controls :is(select, input, button[aria-disabled=false]:not(:text-is('Play')))"
SHOWN = """(root) => [...root.querySelectorAll(".cl-controls :is(select, input)")].map((each) =>
    [each.ariaLabel, each.type === "checkbox" ? each.checked : each.value])"""


def widgets_of(lesson):
    names = {}
    for cell in json.loads(lesson.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "exercise" not in cell["metadata"].get("tags", ()):
            code = ast.parse("".join(cell["source"]))
            last = code.body.pop() if "steps" in cell["metadata"] else None
            exec(compile(code, lesson.name, "exec"), names)
            if last:
                yield eval(ast.unparse(last), names)


def choose(element, scene, chance):
    """Does something to the control, and returns the same gesture for Python."""
    label = element.get_attribute("aria-label") or element.inner_text()
    (control,) = (each for each in scene.controls if each.label == label)
    if control.kind == "button":
        element.click()
        return control.name, *([] if control.value is None else [control.value])
    if control.kind == "toggle":
        element.click()
        return control.name, not control.value
    if options := element.locator("option").all_inner_texts():
        element.select_option(label=(text := chance.choice(options)))
        keys = {words: key for key, words in control.options}
        return control.name, keys[text] if keys else int(text)
    low, high = (int(element.get_attribute(end)) for end in ("min", "max"))
    others = [n for n in range(low, min(high, 10) + 1) if n != control.value]
    number = chance.choice(others or [control.value])
    element.fill(str(number))
    element.page.keyboard.press("Enter")
    return control.name, number


def as_shown(control):
    return control.value if control.kind == "toggle" else json.dumps(control.value).strip('"')


def make_choices(widget, live, chance):
    route, opening = [], live.state
    for _ in range(CHOICES):
        if not (controls := widget.locator(CONTROLS).all()):
            return  # it is worked by clicks alone, which the lesson's steps test
        route.append(choose(chance.choice(controls), live.scene, chance))
        expect(widget).to_have_attribute("aria-busy", "false")
        if NO_MORE in widget.inner_text():
            return
        if renewed := live.state.renewed(route[-1][0], opening):  # a page reuses its random starts
            live.change(lambda _, renewed=renewed: renewed)
        live.operate(*route[-1])
        expect(widget.locator(".cl-status"), str(route)).to_have_text(live.status, timeout=3000)
        in_python = {each.label: as_shown(each) for each in live.scene.controls}
        for label, value in widget.evaluate(SHOWN):
            assert value == in_python[label], (label, route)


@pytest.mark.parametrize(
    "lesson", [None, *originals()], ids=lambda each: getattr(each, "stem", "index")
)
def test_a_page_answers_as_python_does(lesson, site, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = lesson.stem if lesson else "index"
    page.goto((site / f"{name}.html").as_uri())
    page.evaluate("document.querySelectorAll('main > details').forEach((d) => (d.open = true))")
    widgets = page.locator(".cl-widget")
    expect(widgets).to_have_count(count := page.locator(".cl-recorded").count())
    in_python = widgets_of(lesson) if lesson else iter([cl.explore(cl.datasets.trilobites(), k=3)])
    for place in range(count):
        make_choices(widgets.nth(place), next(in_python), random.Random(f"{name} {place}"))


@pytest.mark.parametrize("name", ["index", "00_start_here", "03_cutting_a_dendrogram"])
def test_the_first_explorers_have_every_linkage_with_both_scalings_and_metrics(name, site, page):
    page.goto((site / f"{name}.html").as_uri())
    expect(page.locator(".cl-widget")).to_have_count(page.locator(".cl-recorded").count())
    page.evaluate("document.querySelectorAll('main > details').forEach((d) => (d.open = true))")
    widget = page.locator(".cl-widget").first
    expect(linkage := widget.get_by_label("Linkage", exact=True)).to_be_visible()
    assert linkage.locator("option").count() == len(cl.explore([1, 2, 4]).state.methods())
    linkage.select_option("complete")
    widget.get_by_label("Metric").select_option("manhattan")
    widget.get_by_label("Standardize").check()
    expect(widget).to_have_attribute("aria-busy", "false")
    expect(linkage).to_have_value("complete")
    expect(widget.get_by_label("Metric")).to_have_value("manhattan")
