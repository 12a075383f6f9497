import re

import nbformat
import pytest

from clusterlab.commands.site import glossary
from clusterlab.commands.site.book import course_overview
from clusterlab.commands.site.lesson import body_of, handout_from
from clusterlab.commands.site.markup import prose
from tests.course.test_lessons import LESSONS, tagged
from tests.reference import ROOT

GLOSSARY = handout_from(ROOT / "docs/glossary.md").body
ENTRIES = glossary.entries_in(GLOSSARY)


def linked(markdown):
    body = glossary.with_links(prose(markdown), ENTRIES)
    return re.findall(r'href="glossary.html#term-([\w-]+)" title="[^"]+">([^<]+)</a>', body)


def test_a_term_is_linked_once_and_the_longest_name_wins():
    text = "Dendrograms use the Euclidean distance. A dendrogram has a *cut height*."
    assert linked(text) == [
        ("dendrogram", "Dendrograms"),
        ("euclidean-distance", "Euclidean distance"),
        ("phenon-line-cut-height", "cut height"),
    ]


@pytest.mark.parametrize(
    "text",
    ["## A dendrogram", "`dendrogram(z)`", "[a dendrogram](x.html)", "A single complete tie."],
)
def test_headings_code_links_and_everyday_words_are_left_alone(text):
    assert linked(text) == []


def test_an_everyday_word_is_a_term_where_it_is_defined():
    assert linked("They tie. This is called a **tie**.") == [("tie", "tie")]


def test_every_term_has_its_row():
    anchors = re.findall(r'<tr id="([^"]+)"', glossary.with_anchors(GLOSSARY))
    assert len(set(anchors)) == len(anchors) > 90
    assert ENTRIES
    assert {entry.anchor for entry in ENTRIES.values()} <= set(anchors)


def test_only_imports_are_folded_after_the_first_cell():
    sources = ["import os\nx = 1", "import re\n\ny = 2", "from os import (\n    sep,\n)"]
    body = body_of([nbformat.v4.new_code_cell(each) for each in sources])
    shown = glossary.TAG.sub("", re.sub(r"<details.*?</details>", "", body, flags=re.DOTALL))
    assert shown.split() == ["y", "=", "2", "from", "os", "import", "(", "sep,", ")"]


def test_the_paths_start_at_the_first_lesson():
    paths = course_overview().paths
    assert list(paths) == ["General", "Palaeontology", "Ecology"]
    assert [name[:2] for name in paths["Ecology"]][:5] == ["00", "01", "02", "03", "09"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_it_opens_with_a_question_and_a_picture(lesson):
    cells = LESSONS[lesson].cells
    [place] = tagged(cells, "cover") or [1]
    assert "image/png" in str(cells[place].outputs)
    assert course_overview().questions[lesson.removesuffix(".ipynb")].endswith("?")
