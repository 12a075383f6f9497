import re

import pandas as pd
from playwright.sync_api import expect

import clusterlab as cl

TWENTY = cl.datasets.trilobites()


def upload(lab, name, content):
    lab.page.get_by_label("Upload a file").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def test_upload_drag_and_download(lab):
    lab.open(lab.write("import clusterlab as cl; cl.workbench()"))
    lab.run_all()
    upload(lab, "big.csv", b"1" * (8 * 2**20 + 1))
    expect(lab.widgets.first.get_by_role("alert").first).to_contain_text("over the 8 MB limit")
    upload(lab, "fossils.csv", TWENTY.to_csv(sep=";", decimal=",").encode())
    line = lab.page.get_by_role("slider", name="Phenon line")
    lab.drag(line, down=90)
    expect(line).to_have_attribute("aria-valuetext", re.compile("^3 groups"))
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Groups (CSV)").click()
    saved = pd.read_csv(download.value.path(), index_col=0)
    assert saved.group.to_dict() == cl.linkage(TWENTY).cut(k=3).to_dict()


def line_and_download_button(lab):
    lab.open(lab.write("import clusterlab as cl; cl.workbench()"))
    lab.run_all()
    upload(lab, "fossils.csv", TWENTY.to_csv().encode())
    line = lab.page.get_by_role("slider", name="Phenon line")
    expect(line).to_have_attribute("aria-valuetext", re.compile("^2 groups"))
    return line, lab.page.get_by_role("button", name="Groups (CSV)")


def test_a_download_straight_after_a_move_has_the_groups_on_screen(lab):
    line, button = line_and_download_button(lab)
    with lab.page.expect_download() as download:
        line.evaluate(
            """(line, button) => {
                line.focus();
                line.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
                button.focus();
                button.click();
            }""",
            button.element_handle(),
        )
    assert pd.read_csv(download.value.path()).group.max() == 3


def test_a_busy_kernel_hears_every_move_before_the_download(lab):
    line, button = line_and_download_button(lab)
    with lab.page.expect_download() as download, lab.kernel_asleep(line):
        for _ in range(3):
            line.press("ArrowDown")
            lab.page.wait_for_timeout(150)  # long enough for each move to be reported
        button.click()
        line.evaluate("""line => new MutationObserver(() => (line.wandered = true))
            .observe(line, { attributeFilter: ["aria-valuetext"] })""")
    assert pd.read_csv(download.value.path()).group.max() == 5
    lab.python("None")
    assert not line.evaluate("line => line.wandered")  # answers to earlier moves are not replayed


def test_pasting_and_answering_a_question(lab):
    lab.open(lab.write("import clusterlab as cl; cl.workbench()"))
    lab.run_all()
    lab.page.get_by_label("or paste cells here").evaluate("""area => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "name\\tx\\ty\\n<b>A</b>\\t1,250\\t1\\nB\\t2,500\\t7\\nC\\t9,125\\t2");
        area.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }""")
    lab.page.get_by_role("button", name="A comma is the decimal mark").click()
    expect(lab.widgets.first.locator("td")).to_contain_text(["<b>A</b>", "1.25"])
    lab.widgets.first.get_by_label("y", exact=True).uncheck()
    expect(lab.widgets.first.get_by_role("status").first).to_contain_text("1 measurement")


def test_a_cores_line_is_dragged_sideways(lab):
    widget = lab.show("cl.explore(cl.datasets.pollen_core(), 'coniss', metric='hellinger', k=4)")
    lab.drag(widget.get_by_role("slider"), right=400)
    expect(widget.get_by_role("status")).to_contain_text("1 group at")
