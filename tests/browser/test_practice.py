from io import BytesIO

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from clusterlab.practice.sheet import problem, sheet

EMPTY = "Type your answer in this box."
# For each start of a verdict: the right answer, and what a student types.
TYPED = {
    "✓ right": {
        "13": ["13 cm", "13cm", "13.", "13.00", "+13", " 13 "],
        "3.5": ["7/2", "7 / 2", "3,5", "3·5", "x = 3.5", "7/2 = 3.5"],
        "−0.75": ["\N{EN DASH}0.75", "−0.75", "-.75", "- 0,75", "-3/4"],
        "75": ["=75", "≈ 75"],
        "3.61": ["√13", "sqrt(13)", "3.6056"],
        "3": ["Three", "3 clusters", "k=3"],
        "A, B, C, D": ["A-D", "a to d", "A\N{EN DASH}C, D", "{D, C, B, A}", "abcd", "A-B-C-D"],
        "A, D": ["A-D", "D & A", "(A; D)", "A and D"],
        "E": ["only E", "e."],
    },
    "Close": {"70.18": ["70.2", "70", "70.15"], "−0.44": ["-0.4"]},
    "✗ not yet": {
        "70.18": ["70.3", "71", "-70.18"],
        "0.44": ["0"],
        "A, B, D": ["A-D", "A, B", "A B D E"],
    },
    "I cannot read that": {
        "3": ["3 or 4", "3, 4, 5", "?", "A", "3/0", "0x3", "=", "1 + 2", "3 1/2"],
        "A, D": ["2", "A, D, 7", "no idea", "?"],
    },
    EMPTY: {"0": ["", "  "], "A": [""]},
}


def test_answers_are_checked_on_screen_and_printed_apart(page, tmp_path):
    (file := tmp_path / "sheet.html").write_text(sheet(5, ["ward"]), encoding="utf-8")
    page.goto(file.as_uri())
    heights, members = (part.answers for part in problem("ward", 5).parts)
    page.get_by_label("height 1").fill(f"{heights['height 1'] + 0.7:.2f}")
    page.get_by_label("height 3").fill(f"{heights['height 3']:.2f}".replace(".", ","))
    page.get_by_label("observations").fill(" and ".join(members["observations"].lower()[::-3]))
    for button in page.get_by_role("button").all():
        button.click()
    expect(page.locator("output")).to_have_text(["✗ not yet", EMPTY, "✓ right", "✓ right"])

    folded, printed = page.get_by_text("Merge 1").all()
    expect(folded).to_be_hidden()
    expect(printed).to_be_hidden()
    page.get_by_text("Show the worked answer").click()
    page.emulate_media(media="print")
    expect(folded).to_be_hidden()
    expect(printed).to_be_visible()


def test_answers_are_read_as_people_type_them(page, tmp_path):
    (file := tmp_path / "sheet.html").write_text(sheet(5, ["ward"]), encoding="utf-8")
    page.goto(file.as_uri())
    box = page.get_by_label("height 1")
    for verdict, cases in TYPED.items():
        for answer, attempts in cases.items():
            box.evaluate("(box, answer) => (box.dataset.answer = answer)", answer)
            for typed in attempts:
                box.fill(typed)
                box.press("Enter")
                assert page.locator("output").first.inner_text().startswith(verdict), typed


@pytest.mark.parametrize(
    ("scheme", "media", "paper"),
    [("light", "screen", 255), ("dark", "screen", 18), ("dark", "print", 255)],
)
def test_it_follows_the_theme_only_on_a_screen(page, tmp_path, scheme, media, paper):
    (file := tmp_path / "sheet.html").write_text(sheet(5, ["dendrogram"]), encoding="utf-8")
    page.emulate_media(color_scheme=scheme, media=media)
    page.goto(file.as_uri())
    for part in ("h1", ".given img"):
        grey = 255 * imread(BytesIO(page.locator(part).screenshot()))[..., :3].mean(axis=2)
        assert np.median(grey) == pytest.approx(paper, abs=2)
        assert np.abs(grey - paper).max() > 180  # the ink
