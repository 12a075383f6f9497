from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from clusterlab.course.lessons import FIRST_LESSON


def test_the_command_opens_lesson_00_behind_a_token(lab):
    assert lab.server["hostname"] == "localhost"
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(lab.server["url"] + "api/contents")
    lab.page.goto(f"{lab.server['url']}?token={lab.server['token']}")
    expect(lab.page.get_by_role("heading", name="00 · What is cluster analysis?")).to_be_visible()


def test_a_question_hides_its_reasons_until_an_answer_is_clicked(lab):
    lab.open(FIRST_LESSON)
    lab.run_all()
    reason = lab.page.get_by_text("Each linkage is calculated correctly")
    expect(reason).to_be_hidden()
    lab.page.get_by_text("One of the two linkages suits trilobites").click()
    expect(reason).to_be_visible()


def test_lesson_00s_status_line_is_on_a_laptop_screen_after_the_first_run(lab):
    lab.open(FIRST_LESSON)
    lab.page.locator(".jp-CodeCell .cm-content").first.click()
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.widgets.get_by_role("status")).to_be_in_viewport(ratio=0.9)
    expect(lab.widgets.get_by_label("Metric")).to_be_in_viewport()


def test_a_refusal_shows_the_learners_lines_and_none_of_ours(lab):
    code = "import clusterlab as cl\ndef mine(a, b):\n    return a[9]\ncl.distances([1, 2], mine)"
    lab.open(lab.write(code))
    lab.command("notebook:run-all-cells")
    error = lab.page.locator(".jp-OutputArea-output:visible")
    expect(error).to_contain_text("InputError: Your mine stopped at #0 and #1, with IndexError")
    lines = ["Line 4: cl.distances([1, 2], mine)", "Line 3: return a[9]"]
    assert error.inner_text().splitlines()[:-1] == lines
