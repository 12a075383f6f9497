import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.widgets.pages.controls import for_a_page
from clusterlab.widgets.pages.page import recorded
from clusterlab.widgets.pages.recording import NO_MORE
from tests.widgets.test_gestures import FIVE, TWENTY, WIDGETS


def words_of(scene):
    """Where the line is free, the page places it and the recorded scene does not say."""
    is_free = scene.line and not scene.line.reshapes
    controls = [replace(c, value=0) if is_free and c.name == "k" else c for c in scene.controls]
    notes = [note for note in scene.explanation if not note.startswith("No radius gives")]
    return controls, scene.status, scene.working, scene.feedback, notes


@pytest.mark.parametrize("name", [n for n in WIDGETS if not n.endswith(("gaps", "empty"))])
def test_any_route_through_a_recording_shows_what_python_does(name):
    (make, table), random = WIDGETS[name], np.random.default_rng(len(name))
    opening = make(table).completed_state
    recording = recorded(opening, seconds=0.7)
    visits = [visit for visit, _ in recording.nodes]
    assert len(visits) > 1
    for _ in range(6):
        live, node = opening, 0
        for _ in range(6):
            tables = {n: recording.tables[i] for n, i in recording.tables_of[node].items()}
            gesture = random.choice([n for n in tables if tables[n]])
            values, edge = tables[gesture][random.integers(len(tables[gesture]))]
            if edge == NO_MORE:
                break
            if isinstance(edge, str):
                with pytest.raises(cl.InputError, match=re.escape(edge)):
                    live.after(gesture, *values)
                continue
            live = live.renewed(gesture, opening) or live
            live, node = live.after(gesture, *values), edge[0]
            expected = for_a_page(live.whole_scene(), recording.offers)
            assert words_of(recording.scenes[visits[node]]) == words_of(expected)


def test_a_page_has_the_whole_product_of_its_controls():
    recording = recorded(cl.explore(TWENTY).state, seconds=3)
    found = {(v.state.method, v.state.standardize, v.state.metric) for v in recording.scenes}
    for method in ("single", "complete", "average", "weighted", "divisive", "density"):
        assert {(method, s, m) for s in (True, False) for m in ("euclidean", "manhattan")} <= found


def test_a_small_budget_leaves_controls_out_and_to_html_says_so(caplog):
    recording = recorded(cl.explore(TWENTY).state, seconds=60, kilobytes=25)
    labels = [each.label for each in next(iter(recording.scenes.values())).controls]
    assert len(recording.packed) <= 25_000
    assert ("Linkage" in labels, "Transform" in labels) == (True, False)
    cl.explore(TWENTY).to_html(kilobytes=25)
    assert "every combination of Linkage" in caplog.text


def test_a_page_holds_names_only_where_they_cannot_be_markup():
    page = cl.explore(FIVE.rename(index={"Acaste": "</script><b>x"})).to_html(seconds=0.1)
    assert (page.count("</script>"), "</script><b>" in page) == (1, False)
    assert not re.search(r"(src|href)=\"", page)


def test_a_workbenchs_page_leaves_out_what_was_ignored():
    bench = cl.workbench(FIVE.assign(owner=[f"secret {i}" for i in range(5)]).to_csv())
    bench.operate("role", "owner", "ignored")
    content = zlib.decompress(recorded(bench.completed_state, seconds=0.3).packed)
    assert (json.dumps("Acaste").encode() in content, b"secret" in content) == (True, False)


def test_the_same_widget_gives_the_same_page():
    assert cl.explore(TWENTY).to_html(seconds=0.2) == cl.explore(TWENTY).to_html(seconds=0.2)
