from playwright.sync_api import expect

from tests.browser.test_trees import EXPLORER, FIVE


def test_a_switch_shows_before_python_answers_and_keeps_the_moved_line(lab):
    widget = lab.show(EXPLORER)
    linkage, status = widget.get_by_label("Linkage", exact=True), widget.get_by_role("status")
    linkage.focus()
    lab.python("None")  # previews of three clusters have come, and are about to be false
    widget.get_by_role("slider").press("ArrowDown")
    with lab.kernel_asleep(linkage):
        linkage.select_option("complete")
        expect(status).to_have_text("4 clusters at height 23.1 · cophenetic r = 0.687")
        widget.get_by_label("Standardize").check()
        # The toggle was foreseen for average linkage, so it has to wait.
        assert status.inner_text() == "4 clusters at height 23.1 · cophenetic r = 0.687"
    expect(widget).to_contain_text("Height (SD)")
    assert lab.python("w.method, w.standardize, w.k") == "('complete', True, 4)"
    assert lab.python("w.status") == repr(status.inner_text())


def test_quick_steps_all_count(lab):
    widget = lab.show(f"w = cl.step_through({FIVE}); w")
    forward, status = widget.get_by_role("button", name="Forward"), widget.get_by_role("status")
    with lab.kernel_asleep(forward):
        for _ in range(3):
            forward.press("Enter")
        expect(status).to_contain_text("Merge 1:")
    expect(status).to_contain_text("Merge 3:")
    assert lab.python("w.step") == "3"
