from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.test_trees import EXPLORER, FIVE


@contextmanager
def kernel_asleep(lab, control):
    """With a hand on this control long enough for Python to have looked ahead."""
    control.focus()
    lab.python("None")
    lab.page.evaluate("""() => new Promise((started) => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const code = "import time; print(flush=True); time.sleep(600)";
        kernel.requestExecute({ code }).onIOPub = ({ header }) => header.msg_type === "stream" && started();
    })""")
    try:
        yield
    finally:
        lab.command("notebook:interrupt-kernel")


def test_a_switch_shows_before_python_answers_and_keeps_the_moved_line(lab):
    widget = lab.show(EXPLORER)
    linkage, status = widget.get_by_label("Linkage", exact=True), widget.get_by_role("status")
    linkage.focus()
    lab.python("None")  # previews of three groups have come, and are about to be false
    widget.get_by_role("slider").press("ArrowDown")
    with kernel_asleep(lab, linkage):
        linkage.select_option("complete")
        expect(status).to_have_text("4 groups at height 23.1 · cophenetic r = 0.687")
        widget.get_by_label("Standardize").check()
        # The toggle was foreseen for average linkage, so it has to wait.
        assert status.inner_text() == "4 groups at height 23.1 · cophenetic r = 0.687"
    expect(widget).to_contain_text("Height (SD)")
    assert lab.python("w.method, w.standardize, w.k") == "('complete', True, 4)"
    assert lab.python("w.status") == repr(status.inner_text())


def test_quick_steps_all_count(lab):
    widget = lab.show(f"w = cl.step_through({FIVE}); w")
    forward, status = widget.get_by_role("button", name="Forward"), widget.get_by_role("status")
    with kernel_asleep(lab, forward):
        for _ in range(3):
            forward.press("Enter")
        expect(status).to_contain_text("Merge 1:")
    expect(status).to_contain_text("Merge 3:")
    assert lab.python("w.step") == "3"
