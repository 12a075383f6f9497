"""Recorded pages, opened from files with no kernel."""

import re

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab.course.lessons import originals
from clusterlab.widgets.pages.page import recorded, whole_page
from tests.browser.test_access import AXE, SERIOUS

TWENTY, FIVE = cl.datasets.trilobites(), cl.datasets.five_trilobites()
ALL_CUED = """() => [...document.querySelectorAll("body *")].every((each) =>
    each.scrollWidth <= each.clientWidth + 2 || getComputedStyle(each).overflowX !== "auto"
    || each.previousElementSibling?.matches(".cl-cue:not([hidden])"))"""


@pytest.fixture
def show(page, tmp_path):
    def show(widget, *route):
        """Only the controls that the route needs are recorded."""
        (file := tmp_path / "page.html").write_text(
            whole_page(recorded(widget.completed_state, 1e-9, required=route)), encoding="utf-8"
        )
        page.goto(file.as_uri())
        return page.locator(".cl-status")

    return show


@pytest.mark.parametrize("make", [cl.explore, cl.heat_map, cl.how_many])
def test_the_line_and_the_menus_answer_as_python_does(make, show, page):
    status, live = (
        show(make(TWENTY, k=2), *[("k", 3)] * (make is not cl.explore), ("method",)),
        make(TWENTY, k=2),
    )
    page.get_by_role("slider", name="Phenon line").press("ArrowDown")
    live.k = 3
    expect(status).to_have_text(live.status)
    page.get_by_label("Linkage", exact=True).select_option("complete")
    live.method = "complete"
    expect(status).to_have_text(live.status)
    page.get_by_role("button", name="Start again").click()
    expect(status).to_have_text(make(TWENTY, k=2).status)


def test_a_refusal_is_played_back_with_the_control_put_right(show, page):
    show(cl.explore(TWENTY, metric="manhattan"), ("method",))
    (menu := page.get_by_label("Linkage", exact=True)).select_option("ward")
    expect(page.get_by_role("alert")).to_contain_text("needs Euclidean")
    expect(menu).to_have_value("average")


def test_a_control_that_was_not_recorded_is_absent(show, page):
    show(cl.explore(TWENTY), ("standardize",))
    expect(page.locator(".cl-controls label")).to_have_text(["Standardize"])
    expect(page.locator(".cl-recorded-note")).to_contain_text("The notebook has more controls")


def test_start_again_stops_play(show, page):
    status = show(cl.step_through(FIVE), ("forward",))
    page.get_by_role("button", name="Play").click()
    expect(status).to_contain_text("Merge 1")
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(status).to_contain_text("No merges yet")


def test_another_pair_can_follow_a_switch_of_linkage_on_a_phone(show, page):
    page.set_viewport_size({"width": 390, "height": 800})
    status = show(cl.show_distortion(TWENTY), ("select",), ("method", "single"))
    page.get_by_label("Linkage", exact=True).select_option("single")
    matrix = page.locator("[data-panel=matrix] .cl-box")
    assert min(matrix.bounding_box()[side] for side in ("width", "height")) > 20 * len(TWENTY)
    before = status.inner_text().partition(":")[0]
    matrix.click(position={"x": 150, "y": 300})
    expect(status).not_to_contain_text(before)
    expect(status).to_contain_text("r = 0.818")


@pytest.mark.parametrize("make", [cl.measure, cl.show_distortion])
def test_any_pair_can_follow_any_other(make, show, page):
    status = show(make(FIVE), ("select",))
    matrix = page.locator("[data-panel=matrix]")

    def click(words):
        box = matrix.get_by_text(words, exact=True).first.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    for distance in ["6.29", "7.21", "13.32", "71.39", "6.29"]:
        click(distance)
        expect(status).to_contain_text(distance)
    click("Trimerus")
    click("Cheirurus")
    expect(status).to_contain_text("Cheirurus to Trimerus")


def test_the_pair_outlasts_a_change_of_metric(show, page):
    status = show(cl.measure(FIVE), ("metric", "manhattan"), ("select",))
    box = page.locator("[data-panel=matrix]").get_by_text("7.21", exact=True).bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.get_by_label("Metric").select_option("manhattan")
    expect(status).to_have_text(
        cl.measure(FIVE, metric="manhattan", pair=("Cheirurus", "Phacops")).status
    )
    expect(page.locator("[role=alert]")).to_be_empty()


def test_the_rounds_end_honestly_and_the_score_is_the_learners_own(show, page):
    status = show(live := cl.lineup(TWENTY), ("guess",), ("another",))
    for played in range(1, 6):
        wrong = "B" if live.state.answer == "A" else "A"
        page.get_by_role("button", name=wrong, exact=True).click()
        expect(status).to_contain_text(f"0 of {played} right")
        page.get_by_role("button", name="New line-up").click()
        live.operate("another")
    expect(page.get_by_role("alert")).to_contain_text("no more of these")
    expect(status).to_contain_text("0 of 5 right")


def test_groups_that_are_not_the_lines_are_not_given_its_height(show, page):
    bench = cl.workbench(TWENTY.to_csv())
    status = show(bench, ("groups_from", "kmeans"))
    page.get_by_label("Clusters from").select_option("kmeans")
    expect(status).to_contain_text("not cut from this tree")


def test_picking_merges(show, page):
    status = show(live := cl.step_through(FIVE, "single", predict=True), *[("select",)] * 8)
    matrix = page.locator(".cl-box[tabindex='0']").first
    for _ in range(60):  # every cell in turn, right or wrong, until the tree is whole
        if live.step == 4:
            break
        matrix.press("ArrowRight")
        detail = page.locator(".cl-detail").inner_text()
        names = sorted((name for name in FIVE.index if name in detail), key=detail.index)
        matrix.press("Enter")
        if len(names) > 1:
            live.operate("pick", names[0], names[-1])
        expect(status).to_have_text(live.status)
    assert live.step > 0


def test_the_line_up_and_the_k_means_stepper(show, page):
    status = show(live := cl.lineup(TWENTY), ("select",))
    page.locator(".cl-box").nth(2).click()
    live.guess = "C"
    expect(status).to_have_text(live.status)
    status = show(live := cl.step_kmeans("blobs", k=3), *[("forward",)] * 3)
    for _ in range(3):
        page.get_by_role("button", name=re.compile("^(Forward|Assign|Move|Next)")).click()
        live.forward()
        expect(status).to_have_text(live.status)
    expect(page.locator(".cl-handle").first).to_have_attribute("inert", "")
    expect(page.get_by_label("Tool")).to_have_count(0)
    expect(page.get_by_label("Clusters")).to_have_count(0)


@pytest.mark.parametrize("typed", ["2.5", "0", "99"])
def test_a_number_that_cannot_be_gets_its_reason(typed, show, page):
    status = show(cl.explore(TWENTY, k=3), ("k",))
    page.get_by_label("Clusters").fill(typed)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Clusters must be a whole number from 1 to 20.")
    expect(status).to_contain_text("3 clusters")


def test_names_stay_text(show, page):
    show(cl.explore(FIVE.rename(index={"Acaste": "</script><b>x"})))
    page.get_by_role("button", name="As text").click()
    expect(page.locator(".cl-text")).to_contain_text("</script><b>x")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_page_of_the_course(scheme, width, site, page):
    files = sorted(site.iterdir())
    assert len(files) == len(originals()) + 4
    assert sum(file.stat().st_size for file in files) < 30e6
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for file in (each for each in files if each.stem != "practice"):
        page.goto(file.as_uri())
        expect(page.locator(".cl-widget")).to_have_count(page.locator(".cl-recorded").count())
        links = page.eval_on_selector_all("a", "all => all.map((a) => a.getAttribute('href'))")
        inside = {
            link.split("#")[0] for link in links if not link.startswith(("https:", "data:", "#"))
        }
        assert (
            {"glossary.html", "worksheet.html", "practice.html"}
            <= inside
            <= {each.name for each in files}
        )
        assert (
            sum(link.startswith(("https://colab", "https://mybinder", "data:")) for link in links)
            == 3
        )
        page.evaluate(
            "document.querySelectorAll('main > details').forEach((each) => (each.open = true))"
        )
        page.wait_for_function(ALL_CUED)
        assert "press Shift + Enter" not in page.inner_text("main")
        assert "$$" not in page.inner_text("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, file.name
        if AXE.exists():
            page.evaluate(AXE.read_text(encoding="utf-8"))
            assert page.evaluate(SERIOUS.replace(".cl-widget, .cl-question", "html")) == [], (
                file.name
            )


def test_the_reports_tree_is_live_on_screen_and_still_in_print(page, tmp_path):
    bench = cl.workbench(TWENTY.to_csv())
    bench.operate("method", "ward")
    bench.operate("k", 4)
    bench.save(file := tmp_path / "report.html")
    page.goto(file.as_uri())
    expect(page.locator(".cl-status")).to_have_text(bench.status)
    expect(still := page.get_by_alt_text("Dendrogram")).to_be_hidden()
    page.emulate_media(media="print")
    expect(still).to_be_visible()
    expect(page.locator(".cl-widget")).to_be_hidden()


def test_the_button_saves_a_page_and_an_exported_notebook_has_its_controls_off(lab):
    widget = lab.show("cl.explore(cl.datasets.five_trilobites())")
    with lab.page.expect_download() as download:
        widget.get_by_role("button", name="Save page").click()
    assert "data-recording" in download.value.path().read_text(encoding="utf-8")
    saved = lab.page.add_script_tag(content="{}", type="application/vnd.jupyter.widget-state+json")
    try:
        lab.run_all()
        expect(lab.widgets.locator(".cl-mood")).to_contain_text("exported copy")
        expect(lab.widgets.locator(".cl-controls")).to_have_attribute("inert", "")
    finally:
        saved.evaluate("script => script.remove()")


def test_large_type_keeps_the_line_under_the_pointer(show, page):
    show(cl.explore(TWENTY))
    line, name = page.get_by_role("slider"), page.locator("text", has_text="Trimerus")
    before = name.bounding_box()["height"]
    page.get_by_role("button", name="Large type").click()
    page.wait_for_timeout(300)
    assert name.bounding_box()["height"] > 1.25 * before
    line.hover()
    y = line.bounding_box()["y"]
    page.mouse.down()
    page.mouse.move(300, y + 12 + 100, steps=4)
    page.mouse.up()
    assert line.bounding_box()["y"] - y == pytest.approx(100, abs=4)
