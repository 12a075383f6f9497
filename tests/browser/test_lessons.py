"""The lesson is the test: its steps are done in order, in JupyterLab and on the site."""

import pytest
from playwright.sync_api import expect

from clusterlab.course.lessons import originals
from tests.browser.learner import Learner, steps_in

each_lesson = pytest.mark.parametrize("lesson", originals(), ids=lambda path: path.stem)


@each_lesson
def test_in_jupyterlab(lab, lesson):
    lab.open(lesson.name)
    lab.run_all()
    steps = steps_in(lesson)
    expect(lab.widgets.filter(has=lab.page.locator("svg text"))).to_have_count(len(steps))
    for place, own in enumerate(steps):
        learner = Learner(lab.widgets.nth(place))
        assert own
        for step in own:
            learner.follow(step)


@each_lesson
def test_on_the_site(site, page, lesson):
    page.goto((site / f"{lesson.stem}.html").as_uri())
    steps = steps_in(lesson)
    expect(widgets := page.locator(".cl-widget")).to_have_count(len(steps))
    for fold in page.get_by_text("Made your prediction?").all():
        fold.click()
    for place, own in enumerate(steps):
        learner = Learner(widgets.nth(place))
        for step in own:
            if not step.needs_python:
                learner.follow(step)


@pytest.mark.parametrize(
    "lesson", ["02_hierarchical_clustering.ipynb", "04_cophenetic_distance.ipynb"]
)
def test_a_widget_arrives_whole_on_a_laptop_screen(lab, lesson):
    lab.open(lesson)
    lab.page.locator(".jp-CodeCell .cm-content").first.click()
    cell = lab.page.locator(".jp-Cell.jp-mod-active")
    for _ in range(6):
        shows_widget = (
            "cl.step_through(" in (code := cell.inner_text()) or "cl.show_distortion(" in code
        )
        lab.page.keyboard.press("Shift+Enter")
        lab.python("None")
        if shows_widget:
            break
    expect(lab.widgets.get_by_label("Linkage", exact=True)).to_be_in_viewport(ratio=0.9)
    expect(lab.widgets.get_by_role("status")).to_be_in_viewport(ratio=0.9)


def test_escape_leaves_and_an_arrow_gets_past_a_refused_linkage(lab):
    widget = lab.show("cl.explore(cl.datasets.trilobites(), 'weighted', metric='manhattan')")
    menu = widget.get_by_label("Linkage", exact=True)
    for _ in range(4):  # Ward, centroid and median all refuse
        menu.press("ArrowDown")
        expect(widget).to_have_attribute("aria-busy", "false")
    expect(menu).to_have_value("divisive")
    menu.press("Escape")
    assert not widget.evaluate("root => root.contains(document.activeElement)")


@pytest.mark.parametrize(
    "lesson",
    ["00_start_here", "02_hierarchical_clustering", "06_k_means", "17_sensitivity_analysis"],
)
def test_large_type_fits_a_projector_and_enlarges_the_questions(lab, lesson):
    laptop = lab.page.viewport_size
    lab.open(f"{lesson}.ipynb")
    lab.run_all()
    widget, question = lab.widgets.first, lab.page.locator(".cl-question b").first
    small = question.evaluate("words => words.getClientRects()[0].height")
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    widget.get_by_role("button", name="Large type").click()
    try:
        widget.evaluate("root => root.scrollIntoView()")
        expect(widget.locator(".cl-controls")).to_be_in_viewport(ratio=0.95)
        expect(widget.get_by_role("status")).to_be_in_viewport(ratio=0.95)
        assert question.evaluate("words => words.getClientRects()[0].height") > 1.2 * small
    finally:
        widget.get_by_role("button", name="Large type").click()
        lab.page.set_viewport_size(laptop)
