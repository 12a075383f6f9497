from playwright.sync_api import expect

from clusterlab.practice.sheet import problem, sheet


def test_answers_are_checked_on_screen_and_printed_apart(page, tmp_path):
    (file := tmp_path / "sheet.html").write_text(sheet(5, ["ward"]), encoding="utf-8")
    page.goto(file.as_uri())
    heights, members = (part.answers for part in problem("ward", 5).parts)
    page.get_by_label("height 1").fill(f"{heights['height 1'] + 0.03:.2f}")
    page.get_by_label("height 3").fill(f"{heights['height 3']:.2f}".replace(".", ","))
    page.get_by_label("observations").fill(" and ".join(members["observations"].lower()[::-3]))
    for button in page.get_by_role("button").all():
        button.click()
    expect(page.locator("output")).to_have_text(["✗ not yet", "", "✓ right", "✓ right"])

    folded, printed = page.get_by_text("Merge 1").all()
    expect(folded).to_be_hidden()
    expect(printed).to_be_hidden()
    page.get_by_text("Show the worked answer").click()
    page.emulate_media(media="print")
    expect(folded).to_be_hidden()
    expect(printed).to_be_visible()
