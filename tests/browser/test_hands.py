"""Real clicks and keys, made quickly, against a kernel that answers late."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_trees import EXPLORER, FIVE, cell


def place_of(lab, widget, name):
    """Where an observation is on the map, found as a learner would: by pointing at it."""
    box = widget.locator("[data-panel=map] .cl-box")
    box.focus()
    while not widget.locator(".cl-detail").inner_text().startswith(f"{name} ·"):
        lab.page.keyboard.press("ArrowRight")
    ring = widget.locator("[data-panel=map] svg > path.cl-ring[d*=a]").bounding_box()
    return ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2


def test_a_refusal_stays_until_the_next_gesture(lab):
    widget = lab.slow(EXPLORER)
    alert, metric = widget.get_by_role("alert"), widget.get_by_label("Metric")
    lab.choose(widget.get_by_label("Linkage", exact=True), "Ward")
    lab.choose(metric, "Manh")
    expect(alert).to_contain_text("needs Euclidean")
    lab.page.wait_for_timeout(2000)
    assert "needs Euclidean" in alert.inner_text()
    assert metric.input_value() == "euclidean"

    groups = widget.get_by_label("Clusters", exact=True)
    groups.click(click_count=3, position={"x": 8, "y": 8})
    lab.page.keyboard.type("25\n")
    expect(alert).to_contain_text("from 1 to 20")
    lab.page.wait_for_timeout(2000)
    assert ("from 1 to 20" in alert.inner_text(), groups.input_value()) == (True, "3")
    groups.fill("")
    lab.page.keyboard.press("Tab")
    expect(groups).to_have_value("3")
    lab.page.keyboard.press("Enter")
    expect(alert).to_have_text("")


def test_six_quick_arrows_go_six_places(lab):
    widget = lab.slow("w = cl.explore(cl.datasets.trilobites(), 'single'); w")
    widget.get_by_label("Linkage", exact=True).hover()
    widget.get_by_label("Linkage", exact=True).focus()
    for pause in (60, 60, 60, 600, 60, 60):
        lab.page.keyboard.press("ArrowDown")
        lab.page.wait_for_timeout(pause)
    assert lab.python("w.method") == "'median'"
    expect(widget.locator("[data-panel=tree] .cl-title")).to_have_text("Median linkage")


def test_quick_clicks_erase_the_points_that_were_clicked(lab):
    widget, names = (
        lab.slow("w = cl.step_kmeans('rings', 2, step=-1); w"),
        ["S30", "S40", "S50", "S60", "S70"],
    )
    places = [place_of(lab, widget, name) for name in names]
    lab.choose(widget.get_by_label("Tool"), "Erase")
    for place in places:
        lab.page.mouse.click(*place)
        lab.page.wait_for_timeout(400)
    assert lab.python(
        "sorted(set(cl.datasets.simulated('rings').index) - set(w.table.index))"
    ) == repr(names)


def test_drawing_on_an_empty_canvas_and_undoing(lab):
    widget = lab.slow("w = cl.step_kmeans('empty', 2); w")
    for x in (0.3, 0.35, 0.8, 0.85, 0.6):
        lab.click(widget.locator("[data-panel=map] .cl-box"), x, 0.4)
    lab.click(widget.get_by_role("button", name="Undo"))
    assert lab.python("w.groups.tolist()") == "[1, 1, 2, 2]"
    expect(widget.get_by_role("status")).to_contain_text("finished")


def test_every_drag_of_a_seed_is_answered_with_one_variable(lab):
    widget = lab.slow(
        "w = cl.step_kmeans(pd.DataFrame({'x': [0, 1, 5, 6, 9.0]}), 2, start=[1, 6]); w"
    )
    first, second = (widget.get_by_role("button", name=f"Initial centroid {i}") for i in "AB")
    lab.drag(first, down=40)
    lab.drag(first, right=30)
    lab.drag(second, right=30)
    expect(widget).to_have_attribute("data-mood", "ready")
    assert lab.python("(w.state.seeds[:, 0] > [1.3, 6.3]).tolist()") == "[True, True]"


def test_a_double_click_is_one_answer_and_the_keyboard_keeps_its_place(lab):
    widget = lab.show("w = cl.step_through([0, 1, 3, 7, 20], 'single', predict=True); w")
    box = cell(widget, "1.00").bounding_box()
    lab.page.mouse.move(box["x"] + 5, box["y"] + 5)
    for count in (1, 2):  # by the second, the next right answer is under the pointer
        lab.page.mouse.down(click_count=count)
        lab.page.mouse.up(click_count=count)
        expect(widget.get_by_role("status")).to_contain_text("Merge 1")
    assert lab.python("w.step") == "1"
    lab.page.mouse.move(0, 0)
    lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("Enter")
    expect(widget.get_by_role("status")).to_contain_text("Merge 2")
    expect(widget.locator(".cl-detail")).to_contain_text("distance 4.00")


def test_the_names_of_the_distortion_matrix_choose_a_pair(lab):
    widget = lab.slow(f"cl.show_distortion({FIVE})")
    for name in ("Rhenops", "Phacops"):
        cell(widget, name).click()
    expect(widget.get_by_role("status")).to_contain_text("Rhenops to Phacops")


def test_after_a_restart_the_controls_return_and_the_widget_says_what_to_do(lab):
    widget = lab.slow(EXPLORER)
    linkage, status = (
        widget.get_by_label("Linkage", exact=True),
        widget.get_by_role("status").inner_text(),
    )
    linkage.hover()
    lab.python("None")  # so that there are previews
    lab.restart_kernel()
    expect(widget).to_contain_text("run the cells down to this one")
    lab.choose(linkage, "Single")
    widget.get_by_label("Standardize").click()
    assert (linkage.input_value(), widget.get_by_label("Standardize").is_checked()) == (
        "average",
        False,
    )
    assert widget.get_by_role("status").inner_text() == status
    lab.run_all()
    expect(lab.widgets).not_to_contain_text("run the cells")


def test_with_no_answer_at_all_the_controls_return_too(lab):
    widget = lab.show(EXPLORER)
    metric = widget.get_by_label("Metric")
    with lab.kernel_asleep(metric):
        lab.choose(metric, "Manh")
        expect(widget).to_contain_text("Waiting for Python")
        assert metric.input_value() == "euclidean"
    expect(metric).to_have_value("manhattan")
    expect(widget).not_to_contain_text("Waiting for Python")


@pytest.mark.parametrize(
    "make", ["cl.explore(fossils, k=4)", "cl.step_kmeans(fossils.iloc[:, :2], step=2)"]
)
def test_the_python_line_runs_where_it_is_pasted(lab, make):
    widget = lab.slow(f"fossils = cl.datasets.trilobites(); w = {make}; w")
    widget.get_by_role("button", name="Python").click()
    widget.get_by_label("Standardize").click()
    expect(widget.locator("code")).to_contain_text("standardize=True")
    ours = widget.locator("code").inner_text().partition("# The same without")[0]
    set_up, _, last = ours.strip().rpartition("\n")
    assert lab.python(f"exec({set_up!r}) or eval({last!r}).equals(w.groups)") == "True"
