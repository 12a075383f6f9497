"""The widgets in nbclassic, under Colab's versions. `.ci/colab` sets those up and runs this."""

import re
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

import clusterlab as cl
from tests.browser.lab import STALL, Lab, chromium, serve
from tests.reference import FOSSILS

TWENTY = cl.datasets.trilobites()
READY = """window.Jupyter?.notebook?.kernel?.info_reply.status
    && "jupyter.widget" in Jupyter.notebook.kernel.comm_manager.targets"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("classic")
    (home / "lessons").mkdir()
    with serve(home, (sys.executable, "-m", "nbclassic")) as details:
        yield details


@pytest.fixture
def show(server):
    def widget(code, stalled=False):
        if stalled:
            tab.page.add_init_script(STALL)
        name = tab.write(f"import clusterlab as cl; {code}")
        tab.page.goto(f"{server['url']}notebooks/{name}?token={server['token']}")
        tab.page.wait_for_function(READY)
        tab.page.evaluate("Jupyter.notebook.execute_all_cells()")
        tab.widgets.first.wait_for()
        return tab, tab.widgets.first

    with chromium() as browser:
        tab = Lab(server, browser)
        yield widget
    assert [error for error in tab.errors if "blob:" in error] == []


def test_the_explorer(show):
    tab, widget = show("cl.explore(cl.datasets.trilobites())")
    tab.drag(widget.get_by_role("slider"), down=90)
    widget.get_by_label("Linkage", exact=True).select_option("complete")
    expect(widget.get_by_role("status")).to_have_text(cl.explore(TWENTY, "complete", k=3).status)
    panel = widget.locator("[data-panel=tree] .cl-box")
    assert panel.locator("svg").bounding_box() == panel.bounding_box()
    expect(tab.page.get_by_text("Not running.")).to_be_hidden()


@pytest.mark.parametrize("stalled", [False, True])
def test_the_stepper(show, stalled):
    _, widget = show("cl.step_through(cl.datasets.five_trilobites())", stalled)
    widget.get_by_role("button", name="Forward").click()
    expect(widget.get_by_role("status")).to_contain_text("6.29")
    widget.get_by_role("button", name="Python").click()
    expect(widget.locator("code")).to_contain_text("cl.linkage")


def test_the_workbench_takes_a_file_and_gives_one(show):
    tab, widget = show("cl.workbench()")
    file = {"name": "fossils.csv", "mimeType": "text/csv", "buffer": FOSSILS.encode()}
    widget.get_by_label("Upload a file").set_input_files(file)
    line = widget.get_by_role("slider", name="Phenon line")
    expect(widget).to_contain_text("a segmentation into")
    line.press("ArrowDown")
    expect(line).to_have_attribute("aria-valuetext", re.compile("^4 clusters"))
    with tab.page.expect_download() as download:
        widget.get_by_role("button", name="Clusters (CSV)").click()
    saved = pd.read_csv(download.value.path(), index_col=0)
    assert saved.group.to_dict() == cl.linkage(TWENTY, "ward").cut(k=4).to_dict()
