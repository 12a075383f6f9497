from playwright.sync_api import expect

TWENTY = "cl.datasets.trilobites()"


def test_clicking_a_merge_rotates_it(lab):
    widget = lab.show(f"cl.compare({TWENTY})")
    dots = widget.locator("[data-panel=left] .cl-dots").get_attribute("d")
    x, y = map(float, dots.split("M")[-1].removesuffix("h0").split(","))
    widget.locator("[data-panel=left] .cl-box").click(position={"x": x, "y": y})
    expect(widget).to_contain_text("it is the same tree")


def test_the_lines_meet_their_leaves_when_one_title_wraps(lab):
    long = "{'standardize': True, 'transform': 'log', 'metric': 'sqeuclidean'}"
    widget = lab.show(f"cl.compare({TWENTY}, {long})")
    left, links, right = (box.bounding_box() for box in widget.locator(".cl-box").all())
    title = widget.locator(".cl-title").first.bounding_box()
    assert title["height"] > 30  # so it has wrapped
    assert left["y"] == links["y"] == right["y"]
    assert left["height"] == links["height"] == right["height"]


def test_dragging_a_specimen_shakes_the_trees(lab):
    widget = lab.show("cl.shake(pd.DataFrame({'x': [-9, 0, 2, 9], 'y': [-1, 0, 3, -3]}))")
    box = widget.locator("[data-panel=map] .cl-box")
    box.press("ArrowRight")
    box.press("Shift+ArrowLeft")
    expect(widget.get_by_role("status")).not_to_contain_text("0.00 as measured")


def test_guessing_in_a_line_up(lab):
    widget = lab.show(f"cl.lineup({TWENTY})")
    widget.locator("[data-panel=C] .cl-box").click()
    expect(widget.get_by_role("status")).to_contain_text("The real tree is")


def test_work_that_ends_early_leaves_no_progress_bar(lab):
    lab.open(
        lab.write("""import os, time
os.environ.pop("TQDM_DISABLE", None)
from clusterlab.notices import progress
with progress("Weighing", 10) as tick:
    time.sleep(1.2)
    tick()
print("done")""")
    )
    lab.run_all()
    output = lab.page.locator(".jp-OutputArea")
    expect(output.locator(".jp-OutputArea-child")).to_have_count(2)
    lab.page.wait_for_timeout(1000)  # the bar is drawn after the cell has finished, if at all
    assert output.inner_text().strip() == "done"
