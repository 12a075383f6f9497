import re

import pandas as pd
from playwright.sync_api import expect

import clusterlab as cl
from tests.browser.lab import Lab, serve

TWENTY = cl.datasets.trilobites().add_suffix("_mm")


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
    expect(lab.widgets.first).to_contain_text("a segmentation into")
    lab.drag(line, down=-80)
    expect(line).to_have_attribute("aria-valuetext", re.compile("^2 clusters"))
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Clusters (CSV)").click()
    saved = pd.read_csv(download.value.path(), index_col=0)
    assert saved.group.to_dict() == cl.linkage(TWENTY, "ward").cut(k=2).to_dict()


def line_and_download_button(lab):
    lab.open(lab.write("import clusterlab as cl; cl.workbench()"))
    lab.run_all()
    upload(lab, "fossils.csv", TWENTY.to_csv().encode())
    line = lab.page.get_by_role("slider", name="Phenon line")
    expect(lab.widgets.first).to_contain_text("a segmentation into")
    line.press("ArrowUp")
    expect(line).to_have_attribute("aria-valuetext", re.compile("^2 clusters"))
    return line, lab.page.get_by_role("button", name="Clusters (CSV)")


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
    expect(lab.widgets.first.locator("td")).to_contain_text(["<b>A</b>", "1,250"])
    lab.widgets.first.get_by_label("Role of y").select_option("ignored")
    expect(lab.widgets.first.get_by_role("status").first).to_contain_text("1 measurement")


def test_a_refused_file_is_mended_with_quick_clicks_on_a_slow_kernel(lab):
    lab.open(lab.write("import clusterlab as cl; bench = cl.workbench(); bench"))
    lab.run_all()
    upload(lab, "typo.csv", b"name,x,y,z\nA,1,2,7\nB,2,oops,5\nC,9,1,1\nD,8,3,4\nE,4,4,9")
    bench = lab.widgets.first
    expect(bench.locator(".cl-fault")).to_have_text("oops")
    bench.get_by_role("button", name="Leave the row out").click()
    expect(bench.get_by_label("Use line 3")).not_to_be_checked()
    with lab.kernel_asleep(bench.get_by_role("slider", name="Phenon line")):
        bench.get_by_label("Role of y").select_option("ignored")
        bench.get_by_label("Use line 3").check()
        bench.get_by_label("Use line 6").uncheck()
    expect(bench.get_by_role("status").first).to_contain_text("4 observations, 2 measurements")
    expect(bench.get_by_label("Use line 3")).to_be_checked()
    assert "ABCD" in lab.python("''.join(bench.table.index)")


def test_a_cores_line_is_dragged_sideways(lab):
    widget = lab.show("cl.explore(cl.datasets.pollen_core(), 'coniss', metric='hellinger', k=4)")
    lab.drag(widget.get_by_role("slider"), right=400)
    expect(widget.get_by_role("status")).to_contain_text("1 zone at")


def test_a_core_is_zoned_and_taken_away_with_real_clicks(lab):
    core = "cl.datasets.pollen_core().assign(elm=[1] + [0] * 23).reset_index(drop=True)"
    bench = lab.slow(
        f"cl.workbench({core}.set_axis(range(5, 245, 10)).to_csv(index_label='depth'))"
    )
    lab.choose(bench.get_by_label("Rare species"), "Drop if in under 2")
    lab.choose(bench.get_by_label("Show", exact=True), "Pollen")
    expect(bench.get_by_role("status").first).to_contain_text("24 observations, 6 measurements")
    expect(bench.get_by_label("Zones")).to_be_visible()
    bench.get_by_role("slider", name="Phenon line").press("End")
    expect(bench.get_by_role("status").last).to_contain_text("1 zone at")
    for name in ("Map (PDF)", "Save PDF"):
        with lab.page.expect_download() as download:
            bench.get_by_role("button", name=name).click()
        assert download.value.path().read_bytes().startswith(b"%PDF")


def test_a_download_can_be_taken_over_as_vs_code_does(lab):
    """It listens on the body for a click on a link to a blob, and then fetches the blob."""
    _, button = line_and_download_button(lab)
    lab.page.evaluate("""() => { window.saved = new Promise((save) => {
        document.body.addEventListener("click", async function listen(event) {
            const { href, download } = event.target;
            if (!event.view || !href?.startsWith("blob:")) return;
            event.preventDefault();
            document.body.removeEventListener("click", listen);
            save([download, await (await fetch(href)).text()]);
        });
        setTimeout(() => save(["never heard", ""]), 20000);
    }); }""")
    button.click()
    name, text = lab.page.evaluate("saved")
    assert name == "fossils-clusters.csv"
    assert "Trimerus," in text


def test_work_comes_back_after_the_server_is_restarted(tab, tmp_path):
    browser = tab.page.context.browser
    with serve(tmp_path) as server:
        lab = Lab(server, browser)
        lab.open(name := lab.write("import clusterlab as cl; cl.workbench()"))
        lab.run_all()
        upload(lab, "fossils.csv", TWENTY.to_csv().encode())
        lab.page.get_by_label("Use line 3").uncheck()
        lab.choose(lab.page.get_by_label("Linkage", exact=True), "Complete")
        lab.page.get_by_role("slider", name="Phenon line").press("ArrowDown")
        status = lab.widgets.first.get_by_role("status").last
        lab.python("None")
        expect(lab.widgets.first).to_contain_text("kept in fossils.autosave.clusterlab")
        before = status.inner_text()
        lab.command("docmanager:save")
        lab.page.close()
    assert "Trimerus" not in (tmp_path / "lessons" / name).read_text("utf-8")

    with serve(tmp_path) as server:
        lab = Lab(server, browser)
        lab.open(name)
        lab.run_all()
        lab.page.get_by_role("button", name="Bring back my work on fossils").click()
        expect(lab.widgets.first.get_by_role("status").last).to_have_text(before)
        expect(lab.page.get_by_label("Use line 3")).not_to_be_checked()
        with lab.page.expect_download() as download:
            lab.page.get_by_role("button", name="⤓ Report").click()
        assert "complete linkage" in download.value.path().read_text("utf-8").lower()
        assert lab.outside == []
        lab.page.close()


def test_a_menu_is_not_replaced_when_the_boxes_for_names_change(lab):
    """An answer may arrive while the menu is open, and a new menu would be closed."""
    line, _ = line_and_download_button(lab)
    expect(lab.page.get_by_label("Name of cluster 3")).to_have_count(0)
    menu = lab.page.get_by_label("Linkage", exact=True).element_handle()
    line.press("ArrowDown")
    expect(lab.page.get_by_label("Name of cluster 3")).to_have_count(1)
    assert menu.evaluate("menu => menu.isConnected")
