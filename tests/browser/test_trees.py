import re
from pathlib import Path

from playwright.sync_api import expect

EXPLORER = "w = cl.explore(cl.datasets.trilobites(), k=3); w"
FIVE = "cl.datasets.five_trilobites()"


def leaf(widget, name):
    return widget.locator("[data-panel=tree] text", has_text=name)


def cell(widget, number):
    return widget.locator("[data-panel=matrix] text", has_text=number).first


def test_dragging_needs_no_kernel_and_python_catches_up(lab):
    widget = lab.show(EXPLORER)
    line, status = widget.get_by_role("slider", name="Phenon line"), widget.get_by_role("status")
    lab.page.evaluate("""() => { jupyterapp.shell.currentWidget.sessionContext.session.kernel
        .requestExecute({code: "import time; time.sleep(600)"}); }""")
    lab.drag(line, down=45)
    expect(status).not_to_contain_text("3 clusters")
    lab.command("notebook:interrupt-kernel")
    assert lab.python("w.status") == repr(status.inner_text())
    numbers = widget.locator("[data-panel=tree] .cl-number").all_text_contents()
    assert str(list(map(int, numbers))) == lab.python(
        "w.groups.iloc[w.tree.order].unique().tolist()"
    )


def test_keyboard_switch_toggle_and_snap(lab):
    widget = lab.show(EXPLORER)
    line, status = widget.get_by_role("slider", name="Phenon line"), widget.get_by_role("status")
    for key, groups in [
        ("ArrowUp", 2),
        ("Home", 20),
        ("End", 1),
        *(("ArrowDown", k) for k in (2, 3, 4)),
    ]:
        line.press(key)
        assert status.inner_text().startswith(f"{groups} cluster")
    linkage = widget.get_by_label("Linkage", exact=True)
    linkage.press("ArrowUp")
    expect(status).to_have_text("4 clusters at height 23.1 · cophenetic r = 0.687")
    linkage.press("ArrowDown")
    expect(status).to_contain_text("r = 0.879")
    widget.get_by_label("Standardize").check()
    expect(widget).to_contain_text("Height (SD)")
    widget.get_by_role("button", name="Greatest gap").click()
    expect(status).to_contain_text("2 clusters")
    widget.get_by_label("Clusters", exact=True).press("ArrowUp")
    expect(status).to_contain_text("3 clusters")
    widget.get_by_role("button", name="Python").click()
    expect(widget.locator("code")).to_have_text(
        re.compile(
            r'cl.linkage\(table_1, "average", standardize=True\).cut\(k=3\)\s+# The same without'
        )
    )


def test_a_refused_choice_springs_back(lab):
    widget = lab.show(EXPLORER)
    widget.get_by_label("Metric").select_option("manhattan")
    widget.get_by_label("Linkage", exact=True).select_option("ward")
    expect(widget.get_by_role("alert")).to_contain_text("needs Euclidean")
    expect(widget.get_by_label("Linkage", exact=True)).to_have_value("average")


def test_pointing_lights_every_panel_of_one_widget_only(lab):
    widget = lab.show(EXPLORER, "cl.explore(cl.datasets.trilobites())")
    leaf(widget, "Trimerus").click()
    expect(widget.locator(".cl-detail")).to_have_text("Trimerus · cluster 3")
    lab.page.mouse.move(0, 0)
    rings = [ring.get_attribute("d").count("M") for ring in widget.locator(".cl-ring").all()]
    assert rings == [19, 1]
    assert lab.python("w.selection") == "('Trimerus',)"
    expect(lab.widgets.nth(1).locator(".cl-lit")).to_have_count(0)


def test_a_leaf_can_be_pointed_at_along_its_stem(lab):
    widget = lab.show("cl.explore(cl.datasets.five_trilobites())")
    name = widget.locator("[data-panel=tree]").get_by_text("Trimerus", exact=True).bounding_box()
    lab.page.mouse.move(name["x"] + name["width"] / 2, name["y"] - 70)
    expect(widget.locator(".cl-detail")).to_have_text("Trimerus · cluster 2")


def test_names_stay_text_and_figures_download(lab):
    widget = lab.show("cl.explore(pd.Series([0, 1, 10, 11], ['<b>x</b>', '=1+1', 'c', 'd']), k=3)")
    expect(leaf(widget, "<b>x</b>")).to_be_visible()
    expect(widget).to_contain_text("no horizontal line gives 3")
    for kind, content in [("SVG", b"&lt;b&gt;x&lt;/b&gt;"), ("PNG", b"\x89PNG")]:
        with lab.page.expect_download() as download:
            widget.get_by_role("button", name=f"Save {kind}").click()
        assert content in Path(download.value.path()).read_bytes()


def test_colours_follow_the_theme(lab):
    branch = lab.show(EXPLORER).locator(".cl-branches path").first
    expect(branch).to_have_attribute("stroke", "#0072b2")
    lab.theme("Dark")
    expect(branch).to_have_attribute("stroke", "#3d9be9")
    lab.theme("Light")


def test_picking_stepping_and_playing(lab):
    widget = lab.show(f"cl.step_through({FIVE}, predict=True)")
    status = widget.get_by_role("status")
    cell(widget, "13.32").click()
    expect(widget).to_contain_text("Not yet")
    cell(widget, "6.29").click()
    expect(status).to_contain_text("Merge 1")
    matrix = widget.locator("[data-panel=matrix] .cl-box")
    lab.page.mouse.move(0, 0)
    matrix.press("ArrowRight")
    matrix.press("Enter")
    expect(status).to_contain_text("Merge 2")
    widget.get_by_role("button", name="Back").click()
    expect(status).to_contain_text("Merge 1")
    widget.get_by_role("button", name="Play").click()
    expect(status).to_contain_text("Merge 4")
    expect(widget.get_by_role("button", name="Play")).to_be_disabled()


def test_choosing_a_pair(lab):
    lab.show(f"cl.measure({FIVE})", f"cl.show_distortion({FIVE})")
    for widget in lab.widgets.all():
        cell(widget, "66.08").click()
        expect(widget.get_by_role("status")).to_contain_text("Phacops to Trimerus")


def test_the_scatters_follow_the_line(lab):
    widget = lab.show("cl.explore(cl.datasets.penguins(), 'ward', standardize=True, k=2)")
    line, pairs = widget.get_by_role("slider"), widget.locator("[data-panel=pairs] canvas")
    before = pairs.evaluate("canvas => canvas.toDataURL()")
    for key, groups in [("ArrowDown", "123"), ("ArrowUp", "12")]:
        line.press(key)
        expect(widget.locator("[data-panel=map] .cl-number")).to_have_text(list(groups))
        assert (pairs.evaluate("canvas => canvas.toDataURL()") == before) == (groups == "12")


def test_the_radius_of_a_density_tree_is_dragged_without_python(lab):
    widget = lab.slow("w = cl.explore(cl.datasets.simulated('strays'), 'density', k=2); w")
    line, status = widget.get_by_role("slider"), widget.get_by_role("status")
    for down in (25, -60):
        lab.drag(line, down=down)
        drawn, numbers = (
            status.inner_text(),
            widget.locator("[data-panel=tree] .cl-number").all_text_contents(),
        )
        assert lab.python("w.status") == repr(drawn)
        assert set(map(int, numbers)) <= eval(lab.python("set(w.groups.tolist()) - {0}"))
