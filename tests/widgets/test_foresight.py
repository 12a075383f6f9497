import numpy as np
import pytest

import clusterlab as cl

TRILOBITES = cl.datasets.trilobites()
WIDGETS = {
    "explorer": lambda: cl.explore(TRILOBITES, k=4),
    "distortion": lambda: cl.show_distortion(TRILOBITES),
    "merges": lambda: cl.step_through(TRILOBITES, step=3),
    "splits": lambda: cl.step_through(TRILOBITES, "divisive", step=3),
    "k-means": lambda: cl.step_kmeans("blobs", step=1),
    "mixture": lambda: cl.step_mixture(step=1),
}


def foreseen(widget):
    sent = []
    widget.send = lambda content, buffers=None: sent.append((content, buffers))
    widget.operate("foresee", 1.5)
    content, buffers = sent[-1]
    return list(zip(content["previews"], buffers, strict=True))


@pytest.mark.parametrize("make", WIDGETS.values(), ids=WIDGETS)
def test_a_preview_is_what_the_gesture_gives(make):
    previews = foreseen(make())
    assert len(previews) >= 2
    for preview, arrays in previews:
        widget = make()
        widget.operate(*preview["gesture"])
        assert (preview["json"], arrays) == (widget._scene["json"], widget._scene["arrays"])
        assert preview["line"] == getattr(widget, "_line", None)


@pytest.mark.parametrize("make", WIDGETS.values(), ids=WIDGETS)
def test_foreseeing_leaves_no_trace(make):
    widget, twin, changes = make(), make(), []
    widget.observe(changes.append)
    (preview, _), *_ = foreseen(widget)
    assert changes == []
    assert widget.comm is not None
    for each in (widget, twin):
        each.operate(*preview["gesture"])
    assert widget._scene == twin._scene


def test_refusals_disabled_buttons_and_large_tables_are_not_foreseen():
    def gestures(widget):
        return [preview["gesture"] for preview, _ in foreseen(widget)]

    manhattan = cl.explore(TRILOBITES, metric="manhattan")
    assert ("method", "single") in gestures(manhattan)
    assert ("method", "ward") not in gestures(manhattan)
    assert manhattan.problem == ""
    assert gestures(cl.step_through(TRILOBITES)) == [("forward",)]
    assert gestures(cl.explore(np.random.default_rng(0).normal(size=(301, 2)))) == []
