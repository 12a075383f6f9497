import os

import pytest
from playwright.sync_api import expect

from tests.reference import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
WIDGETS = [
    "t = cl.datasets.trilobites(); cl.explore(t)",
    "cl.step_through(t[:5], step=1)",
    "cl.measure(t[:5])",
    "cl.show_distortion(t[:5])",
    "cl.step_kmeans(step=2)",
    "cl.step_mixture(step=3)",
    "cl.how_many(t)",
    "cl.compare(t)",
    "cl.shake(t)",
    "cl.random_tree()",
    "cl.lineup(t)",
    "cl.heat_map(t)",
    "cl.stratigraphy(cl.datasets.pollen_core())",
]
QUESTION = "from clusterlab.course import ask; display(ask('same_data')); cl.workbench(t.to_csv())"
SERIOUS = """async () => (await axe.run(".cl-widget, .cl-question")).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)"""
CONTROLS = ":is(button, select, input, textarea, [tabindex='0']):visible"


@pytest.fixture(scope="module")
def gallery(tab):
    tab.open(tab.write("import clusterlab as cl", *WIDGETS, QUESTION))
    tab.run_all()
    expect(tab.widgets).to_have_count(len(WIDGETS) + 1)


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_no_serious_axe_finding(lab, gallery, theme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs axe-core: npm install --no-save axe-core"
        )
    lab.theme(theme)
    lab.page.evaluate(AXE.read_text(encoding="utf-8"))
    assert lab.page.evaluate(SERIOUS) == []


def test_tab_reaches_every_control_in_order(lab, gallery):
    for widget in lab.widgets.all():
        controls = widget.locator(CONTROLS).element_handles()
        controls[0].focus()
        for control in controls[1:]:
            lab.page.keyboard.press("Tab")
            assert control.evaluate("element => element === document.activeElement")


def test_arrow_keys_point_in_every_panel(lab, gallery):
    for widget in lab.widgets.all():
        detail = widget.locator(".cl-detail")
        for panel in widget.locator(".cl-box[tabindex='0']").all():
            panel.focus()
            hint = detail.inner_text()
            panel.press("ArrowRight")
            assert detail.inner_text() != hint, panel.get_attribute("aria-label")


def test_every_picture_has_a_text_equivalent(lab, gallery):
    for button in lab.page.get_by_role("button", name="As text").all():
        button.press("Enter")
    texts = lab.page.locator(".cl-text:visible").all_inner_texts()
    assert len(texts) == len(WIDGETS) + 1
    assert all(len(text.splitlines()) > 10 for text in texts)
    assert "Trimerus · cluster 2" in texts[0]


def test_typing_at_a_control_is_not_a_notebook_command(lab, gallery):
    cells = lab.page.locator(".jp-Cell").count()
    lab.widgets.first.get_by_role("slider").press_sequentially("ddxa")
    assert lab.page.locator(".jp-Cell").count() == cells


def test_running_a_cell_again_lets_go_of_its_widget(lab):
    lab.show("cl.explore(cl.datasets.trilobites())")
    for _ in range(6):
        lab.run_all()
    count = "sum(type(o).__name__ == 'Source' for o in __import__('gc').get_objects())"
    assert int(lab.python(count)) <= 4  # IPython's _, __ and ___, and one not yet collected
    expect(lab.widgets.get_by_role("status")).to_contain_text("2 clusters")
