"""On a slow computer, the widget's script may take longer to load than anywidget allows."""

import pytest
from playwright.sync_api import expect

import clusterlab as cl
from tests.browser.lab import STALL, Lab

TWENTY = cl.datasets.trilobites()
EXPLORER = "w = cl.explore(cl.datasets.trilobites(), k=3); w"
# The kernel reports progress, and then waits until the test interrupts it.
ENDLESS = """import time
from clusterlab.notices import progress
def endless(*arguments, **options):
    with progress("Counting sheep", 600) as tick:
        for _ in range(600):
            time.sleep(0.1)
            tick()
"""


@pytest.fixture(scope="module")
def slow_lab(tab):
    lab = Lab(tab.server, tab.page.context.browser)
    lab.page.add_init_script(STALL)
    yield lab
    lab.close_notebooks()
    lab.page.close()
    assert any("Failed to initialize model" in error for error in lab.errors)  # it was late
    assert [error for error in lab.errors if "blob:" in error] == []


def test_every_kind_of_message_arrives(slow_lab):
    widget = slow_lab.show(ENDLESS + EXPLORER)
    linkage, status = widget.get_by_label("Linkage", exact=True), widget.get_by_role("status")

    linkage.select_option("complete")
    expect(status).to_have_text(cl.explore(TWENTY, "complete", k=3).status)

    with slow_lab.kernel_asleep(linkage):  # so only a preview can show it
        linkage.select_option("single")
        expect(status).to_have_text(cl.explore(TWENTY, "single", k=3).status)

    widget.get_by_role("button", name="Python").click()
    expect(widget.locator("code")).to_contain_text('"single"')

    with slow_lab.page.expect_download() as download:
        widget.get_by_role("button", name="Save SVG").click()
    assert b"Trimerus" in download.value.path().read_bytes()

    slow_lab.python("setattr(type(w.state), 'figure', endless)")
    widget.get_by_role("button", name="Save PNG").click()
    expect(widget.get_by_role("progressbar", name="Counting sheep")).to_be_visible()
    slow_lab.command("notebook:interrupt-kernel")
    expect(widget).to_contain_text("Stopped.")


def test_a_change_made_while_the_script_loads_is_shown(slow_lab):
    widget = slow_lab.show("w = cl.explore(cl.datasets.trilobites(), k=3); display(w); w.k = 5")
    expect(widget.get_by_role("status")).to_have_text(cl.explore(TWENTY, k=5).status)
