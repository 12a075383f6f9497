"""A page invites only what it can do. These tests read the packed recording, as a browser does."""

import json
import re
import zlib
from itertools import accumulate, pairwise

import pytest

import clusterlab as cl
from clusterlab.widgets.pages.page import recorded
from clusterlab.widgets.pages.recording import NO_MORE
from tests.widgets.test_gestures import TWENTY, WIDGETS

ASKING = re.compile(
    r"\b([Cc]lick|[Pp]ress|[Dd]rag|([Uu]n)?[Tt]ick|[Ss]et [A-Z]\w*|Move the|try a|downloads?)\b"
)
# What a reader would try after these words. Any other sentence that asks must name a button.
MEANINGS = {
    "Click a merge": "select",
    "Click a cell": "select",
    "Click their cell": "select",
    "Click the distance": "select",
    "Click (an|the) observation": "select",
    "click a bar to see that solution": "replay",
    "click a bar among the analyses|Every analysis: click": "analysis",
    "Click a bar to choose that number of noise": "noise",
    "[Cc]lick a point on a curve": "k",
    "(Drag|Move) the phenon line": "k",
    "try a new line-up": "another",
    "click to keep it highlighted": None,  # the browser does this by itself
}


def unpacked(packed):
    """Each node's scene, with the edges that leave it."""
    content = zlib.decompress(packed)
    length = int.from_bytes(content[-4:], "little")
    index = json.loads(content[-4 - length : -4])
    parts = [content[a:b] for a, b in pairwise(accumulate(index["sizes"], initial=0))]
    for node in index["nodes"]:
        edges = {name: index["tables"][table] for name, table in node["tables"].items()}
        yield json.loads(parts[node["parts"][0]]), edges


def sentences_in(value):
    if isinstance(value, str):
        yield from re.split(r"(?<=[.?]) ", value)
    elif isinstance(value, dict):
        yield from sentences_in([each for key, each in value.items() if key != "controls"])
    elif isinstance(value, list):
        for each in value:
            yield from sentences_in(each)


def can_be_done(sentence, scene, edges):
    meant = [name for words, name in MEANINGS.items() if re.search(words, sentence)]
    if not meant:
        buttons = [each["label"] for each in scene["controls"] if each["kind"] == "button"]
        return any(f"ress {label}" in sentence for label in buttons)
    marks = [
        choice for each in scene["plate"]["panels"].values() for choice in each.get("choices", ())
    ]
    recorded_marks = [[name, *values] for name in edges for values, _ in edges[name]]
    clicked = [mark for mark in marks if mark[0] in meant and "click" in sentence.lower()]
    has_each = all(edges.get(name) for name in meant if name)
    return has_each and all(mark in recorded_marks for mark in clicked)


def dead_ends(packed):
    return {
        sentence
        for scene, edges in unpacked(packed)
        for sentence in sentences_in(scene)
        if ASKING.search(sentence) and not can_be_done(sentence, scene, edges)
    }


@pytest.mark.parametrize("seconds", [1e-6, 0.5])
@pytest.mark.parametrize("name", [n for n in WIDGETS if not n.endswith("gaps")])
def test_a_page_has_every_button_and_gesture_that_it_mentions(name, seconds):
    make, table = WIDGETS[name]
    assert dead_ends(recorded(make(table).completed_state, seconds).packed) == set()


@pytest.mark.parametrize(
    ("name", "required", "words"),
    [
        ("compare", [("select",)], "Click a merge to rotate it."),
        ("step_kmeans", [("finish",), ("replay",)], "Starts (click a bar to see that solution)"),
        ("multiverse", [("analysis",)], "Every analysis: click one"),
        ("step_through", [("select",)], "Click their cell in the current matrix."),
        ("how_many", [("k",)], "Click a point on a curve to choose that number of clusters."),
        ("lineup", [("guess",)], "A random guess is right one time in six."),
    ],
)
def test_a_page_keeps_the_words_that_are_true_of_it(name, required, words):
    make, table = WIDGETS[name]
    table = TWENTY[:5] if name == "compare" else table
    packed = recorded(make(table).completed_state, 1e-6, required=required).packed
    assert any(words in sentences_in(scene) for scene, _ in unpacked(packed))
    assert dead_ends(packed) == set()


@pytest.mark.parametrize("required", [[("standardize",)], [("view",), ("groups_from",)]])
def test_a_workbenchs_page_names_no_button_that_it_lacks(required):
    state = cl.workbench(cl.datasets.penguins()[::3].to_csv()).completed_state
    assert dead_ends(recorded(state, 1e-6, required=required).packed) == set()


def test_a_new_kind_of_start_gives_the_presses_back():
    state = cl.step_kmeans(TWENTY[:8], 2, start="specimens").state
    recording = recorded(state, 1e-6, required=[("restart", 50), ("start", "k-means++")])
    nodes = list(unpacked(recording.packed))

    def follow(node, name, value):
        return next(edge for values, edge in nodes[node][1][name] if values == [value])

    node = 0
    for _ in range(2):
        node, _ = follow(node, "restart", 50)
    assert follow(node, "restart", 50) == NO_MORE
    node, _ = follow(node, "start", "k-means++")
    node, _ = follow(node, "restart", 50)
    assert "Solutions from 51 starts, best first" in sentences_in(nodes[node][0])
