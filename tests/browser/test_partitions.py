from playwright.sync_api import expect

BLOBS = "w = cl.step_kmeans('blobs', step=-1); w"


def test_seeds_move_by_mouse_and_keyboard(lab):
    widget = lab.show(BLOBS)
    seed, start = (
        widget.get_by_role("button", name="Initial centroid A"),
        eval(lab.python("w.fit._run.seeds[0].tolist()")),
    )
    lab.drag(seed, right=-30)
    dragged = eval(lab.python("w.fit._run.seeds[0].tolist()"))
    assert dragged[0] < start[0] - 0.3
    seed.press("ArrowUp")
    assert eval(lab.python("w.fit._run.seeds[0].tolist()"))[1] > dragged[1] + 0.1
    widget.get_by_role("button", name="Try 50 starts").click()
    expect(widget).to_contain_text("Solutions from 51 starts")
    widget.locator("[data-panel=restarts] .cl-box").click(position={"x": 100, "y": 10})
    expect(widget.get_by_role("status")).to_contain_text("85.593 · finished")
    assert eval(lab.python("w.fit._run.seeds[0].tolist()")) == start
    widget.get_by_label("Criterion").select_option("mixture")
    expect(widget.get_by_role("status")).to_contain_text("Log-likelihood")


def test_adding_moving_and_erasing_points(lab):
    widget = lab.show(BLOBS)
    box, tool = widget.locator("[data-panel=map] .cl-box"), widget.get_by_label("Tool")

    def choose(name, hint):
        tool.select_option(name)
        lab.page.mouse.move(0, 0)
        expect(widget).to_contain_text(hint)

    choose("add", "Click to add")
    box.click()
    x = eval(lab.python("float(w.table.x['new 1'])"))
    choose("move", "Drag a point")
    lab.drag(box, right=20)
    assert eval(lab.python("float(w.table.x['new 1'])")) > x + 0.2
    choose("erase", "to erase it")
    size = box.bounding_box()
    box.click(position={"x": size["width"] / 2 + 20, "y": size["height"] / 2})
    assert lab.python("len(w.table), 'new 1' in w.table.index") == "(75, False)"

    choose("add", "Click to add")
    box.press("ArrowLeft")
    box.press("Enter")
    assert lab.python("len(w.table)") == "76"
    choose("move", "Drag a point")
    y = eval(lab.python("float(w.table.y['S1'])"))
    box.press("ArrowRight")
    box.press("Shift+ArrowUp")
    assert eval(lab.python("float(w.table.y['S1'])")) > y


def test_choosing_k_moves_the_line_and_the_line_moves_the_scores(lab):
    widget = lab.show("cl.how_many(cl.datasets.trilobites(), k=4)")
    line, chart = widget.get_by_role("slider"), widget.locator("[data-panel=index2] .cl-box")
    chart.press("ArrowRight")
    chart.press("Enter")
    expect(line).to_have_attribute("aria-valuetext", "2 clusters at height 43.5")
    line.press("ArrowDown")
    expect(widget.get_by_role("status")).to_contain_text("Silhouette 0.51")


def test_a_click_on_a_name_counts_for_its_specimen(lab):
    widget = lab.show(
        "cl.step_kmedoids(cl.datasets.beetles(), 3, metric='gower', start=['B1', 'B4', 'B7'], click='choose')"
    )
    lab.click(
        widget.locator("svg").get_by_text("B8", exact=True)
    )  # on a leader, far from its point
    expect(widget.get_by_role("status")).to_contain_text("Start: B4, B7 and B8")


def test_words_go_to_the_pointer_only_while_the_foot_is_out_of_view(lab):
    widget = lab.show("cl.multiverse(cl.datasets.trilobites())")
    tip = widget.locator(".cl-tip:visible")
    widget.get_by_label("Clusters", exact=True).scroll_into_view_if_needed()
    matrix = widget.locator("[data-panel=together] .cl-box")
    matrix.press("ArrowRight")
    matrix.press("ArrowRight")
    words = "Sphaerexochus to Acaste: together in 100% of the analyses"
    expect(tip).to_have_attribute("data-words", words)
    expect(tip).to_be_in_viewport()

    widget.locator(".cl-detail").scroll_into_view_if_needed()
    widget.locator("[data-panel=analyses] .cl-box").hover()
    expect(widget.locator(".cl-detail")).to_contain_text(": 0.")
    expect(tip).to_have_count(0)
