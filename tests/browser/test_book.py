"""The site as a book that remembers the reader's place, and as slides."""

import nbformat
import pytest
from playwright.sync_api import expect

from clusterlab.commands import launch
from tests.browser.test_access import AXE, SERIOUS

PROJECTOR = {"width": 1280, "height": 720}
FITS = "() => document.documentElement.scrollHeight <= innerHeight + 1"


def open_lesson(page, site, number):
    page.set_viewport_size(PROJECTOR)
    page.goto(next(site.glob(f"{number}*")).as_uri())
    expect(page.locator(".cl-widget")).to_have_count(page.locator(".cl-recorded").count())


def test_next_follows_the_chosen_path_and_finished_lessons_are_marked(site, page):
    open_lesson(page, site, "index")
    page.get_by_role("button", name="Ecology").click()
    contents = page.get_by_role("navigation", name="Contents")
    contents.get_by_role("link", name="03 ·").click()
    page.get_by_role("link", name="Next: 09").click()
    expect(page.locator("h1")).to_contain_text("09")
    expect(page.get_by_role("link", name="← 03")).to_be_visible()
    expect(contents.locator(".finished")).to_contain_text(["03 ·"])
    expect(contents.get_by_role("link", name="04 ·")).to_be_hidden()
    contents.get_by_role("link", name="Read next").click()
    expect(page.get_by_role("heading", name="Read next")).to_be_in_viewport()

    open_lesson(page, site, "16")
    expect(page.get_by_role("link", name="Next: All lessons")).to_be_visible()
    page.get_by_label("Your path").select_option("All lessons")
    expect(page.get_by_role("link", name="Next: 17")).to_be_visible()


def test_an_answer_opens_its_own_result_and_no_other(site, page):
    open_lesson(page, site, "02")
    first, second, *_ = page.locator(".result .cl-widget").all()
    expect(first).to_be_hidden()
    page.locator(".cl-question summary").first.click()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()


def test_a_term_leads_to_its_row_in_a_glossary_that_fits(site, page):
    open_lesson(page, site, "00")
    page.get_by_role("link", name="dendrogram", exact=True).click()
    expect(page.locator("tr:target")).to_contain_text("the drawing of the tree")
    expect(page.locator("tr:target")).to_be_in_viewport()
    expect(page.locator(".cl-cue:visible")).to_have_count(0)


@pytest.mark.parametrize("number", ["02", "06", "09"])
def test_slides_fit_a_projector_and_answers_wait(number, site, page):
    open_lesson(page, site, number)
    page.locator(".cl-question summary").first.click()
    page.get_by_role("button", name="Present").click()
    counter, widgets, questions = page.locator("#slide-number"), 0, 0
    right = page.get_by_text("✓ Right.").locator("visible=true")
    last = int(counter.inner_text().split()[-1])
    for slide in range(1, last + 1):
        expect(counter).to_have_text(f"{slide} / {last}")
        widgets += page.locator(".cl-widget:visible").count()
        if page.locator(".cl-question:visible, .afterword:visible").count():
            expect(right).to_have_count(0)
            page.keyboard.press("ArrowRight")
            questions += right.count()
        page.wait_for_function(FITS)
        page.keyboard.press("PageDown")
    assert widgets == page.locator(".cl-widget").count()
    assert questions == page.locator(".cl-question").count()
    if AXE.exists():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        assert page.evaluate(SERIOUS.replace(".cl-widget, .cl-question", "html")) == []
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_be_visible()
    expect(right.or_(page.get_by_text("✗ Not").locator("visible=true"))).to_have_count(1)


def test_a_teachers_widget_keeps_its_arrows_and_the_clicker_still_works(page, tmp_path):
    new = nbformat.v4
    cells = [
        new.new_markdown_cell("# Mine"),
        new.new_code_cell(
            "import clusterlab as cl\ncl.explore(cl.datasets.five_trilobites(), k=2)"
        ),
        new.new_markdown_cell("## The <end>"),
    ]
    nbformat.write(new.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    launch.main(["html", str(tmp_path / "site"), "--lessons", str(tmp_path), "--seconds", "0.1"])
    open_lesson(page, tmp_path / "site", "mine")
    page.get_by_role("button", name="Present").click()
    page.keyboard.press("ArrowRight")
    line = page.get_by_role("slider", name="Phenon line")
    line.press("ArrowDown")
    line.press("ArrowLeft")
    expect(page.locator(".cl-status")).not_to_contain_text("2 clusters")
    expect(line).to_be_visible()
    line.press("PageDown")
    expect(page.locator("#slide-number")).to_have_text("3 / 3")
    expect(line).to_be_hidden()
