import json
import re
import zlib

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.moves import for_a_page
from clusterlab.widgets.pages.recording import Recording
from tests.widgets.test_gestures import FIVE, TWENTY, WIDGETS


def unpacked(recording):
    content = zlib.decompress(recording.packed())
    index = json.loads(content[-4 - int.from_bytes(content[-4:], "little") : -4])
    ends = np.cumsum(index["sizes"])
    parts = [content[end - size : end] for size, end in zip(index["sizes"], ends, strict=True)]
    return index["nodes"], [json.loads(each) for each in index["gestures"]], parts


@pytest.mark.parametrize("name", [name for name in WIDGETS if name != "workbench gaps"])
def test_a_recorded_route_shows_what_the_live_widget_does(name):
    (make, table), random = WIDGETS[name], np.random.default_rng(len(name))
    nodes, gestures, parts = unpacked(Recording(make(table).state, seconds=0.6))
    for _ in range(8):
        live, node = make(table), nodes[0]
        for _ in range(4):
            if not node["edges"]:
                break
            key = random.choice(list(node["edges"]))
            gesture, edge, before = gestures[int(key)], node["edges"][key], live.state
            live.operate(*gesture)
            if isinstance(edge, str):
                assert live.problem.startswith(edge)
            elif isinstance(edge, dict):
                assert vars(live.scene.line) == edge
                live.change(lambda _, before=before: before)
            else:
                node = nodes[edge]
                text, *arrays = (parts[i] for i in node["parts"])
                if (line := json.loads(text)["line"]) and line["k"] != live.scene.line.k:
                    live.operate("k", line["k"])  # the page keeps the line apart
                if line and line["height"] != live.scene.line.height:
                    live.operate("move_line", line["k"], line["height"])
                packed = transport.encode(for_a_page(live.scene))
                assert (json.loads(packed["json"]), packed["arrays"]) == (
                    json.loads(text),
                    b"".join(arrays),
                )


def test_the_most_useful_settings_come_first_and_the_size_is_bounded():
    recording = Recording(cl.explore(TWENTY).state, seconds=60, kilobytes=40)
    states = [node.state for node in recording.nodes]
    assert len(recording.packed()) < 48_000
    assert {"single", "complete", "ward"} <= {state.method for state in states}
    assert any(state.standardize for state in states)


def test_a_page_holds_names_only_where_they_cannot_be_markup():
    page = cl.explore(FIVE.rename(index={"Acaste": "</script><b>x"})).to_html(seconds=0.1)
    assert (page.count("</script>"), "</script><b>" in page) == (1, False)
    assert not re.search(r"(src|href)=\"", page)


def test_a_workbenchs_page_leaves_out_what_was_ignored():
    bench = cl.workbench(FIVE.assign(owner=[f"secret {i}" for i in range(5)]).to_csv())
    bench.operate("role", "owner", "ignored")
    assert b"secret" not in zlib.decompress(Recording(bench.state, seconds=0.3).packed())


def test_the_same_widget_gives_the_same_page():
    assert cl.explore(TWENTY).to_html(seconds=0.2) == cl.explore(TWENTY).to_html(seconds=0.2)
