import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import clusterlab as cl
from clusterlab.trees.nodes import top_nodes

TWENTY = cl.datasets.trilobites()


def test_each_side_has_its_own_choices():
    w = cl.compare(TWENTY, "average", {"method": "average"})
    assert w.status.startswith("The trees share 18 of 18 clusters")
    for name, value in [
        ("method", "complete"),
        ("metric", "manhattan"),
        ("transform", "log"),
        ("standardize", True),
    ]:
        w.operate(f"right_{name}", value)
    scope = {"cl": cl, "table": TWENTY}
    exec(w.code, scope)
    assert scope["right"].distances.description == "Manhattan distances, log, standardized"
    a, b = (hierarchy.cophenet(scope[side].to_scipy()) for side in ("left", "right"))
    assert w.status.endswith(f"{np.corrcoef(a, b)[0, 1]:.3f}")


def test_shared_groups_by_hand():
    w = cl.compare(cl.datasets.five_trilobites(), "single", "complete")
    assert w.scene.picture.panels["right"].marked == [0, 1]


def test_rotating_moves_leaves_and_nothing_else():
    w = cl.compare(TWENTY)
    status, order = w.status, w.scene.picture.panels["right"].order.tolist()
    w.operate("select", "right", [row for row in range(20) if row != 18], [18])
    assert w.scene.picture.panels["right"].order.tolist() == [18, *order[:-1]]
    assert w.status == status
    assert "joining height is 0:" in w.scene.feedback
    w.operate("untangle")
    assert w.scene.picture.panels["right"].order.tolist() == order


def test_single_linkage_holds_while_others_jump():
    w, jumps = cl.shake(TWENTY), []
    w.operate("method", "ward")
    w.operate("noise", 8)
    w.operate("k", 2)
    for _ in range(10):
        w.operate("add_noise")
        assert 0 < w.changes.single <= w.changes.measured
        jumps.append(w.changes.ward / w.changes.measured)
    assert max(jumps) > 3
    w.operate("reset")
    assert not w.changes.any()
    w.operate("move_point", 4, 0, 0)
    assert (w.table != TWENTY).any(axis=1).sum() == 1


@pytest.mark.parametrize(("table", "changes"), [(TWENTY, False), (range(6), True)])
def test_shuffling_changes_only_tied_trees(table, changes):
    w, seen = cl.shake(table), []
    for _ in range(6):
        w.operate("shuffle")
        assert w.changes.measured == w.changes.single == 0
        seen.append(w.changes.complete > 0)
    assert any(seen) == changes


def test_another_random_table():
    w = cl.random_tree()
    heights, points = w.tree.heights, w.scene.picture.panels["map"].points
    w.operate("another")
    assert not np.allclose(w.tree.heights, heights)
    assert not np.allclose(w.scene.picture.panels["map"].points, points)
    assert w.groups.equals(eval(w.code))


def test_the_line_up_hides_the_real_tree_until_a_guess():
    w = cl.lineup(TWENTY)
    w.operate("method", "ward")
    panels = w.scene.picture.panels
    assert [panel.title for panel in panels.values()] == list("ABCDEF")
    assert panels[w.answer].heights == pytest.approx(cl.linkage(TWENTY, "ward").heights, abs=0.2)
    w.operate("guess", w.answer)
    assert w.scene.feedback.startswith("✓")
    w.operate("another")
    w.operate("select", "A" if w.answer != "A" else "B", [], [])
    assert w.scene.feedback.startswith("✗")


def test_the_line_up_keeps_a_tally_and_its_options():
    w = cl.lineup(TWENTY, standardize=True)
    w.operate("guess", w.answer)
    w.operate("guess", w.answer)
    w.operate("another")
    w.operate("guess", "A" if w.answer != "A" else "B")
    assert w.status.endswith("1 of 2 right so far")
    assert "standardize=True" in w.code


def test_shaking_keeps_colours_and_shows_the_order():
    w = cl.shake(cl.datasets.simulated("blobs"), "complete")

    def colours():
        tree = w.scene.picture.panels["other"]
        return pd.Series(
            tree.colours[top_nodes(tree.children, tree.joined)[:75]], w.table.index
        ).sort_index()

    before = colours()
    for name in ["add_noise", "shuffle"] * 4:
        w.operate(name)
        assert (colours() == before).mean() > 0.95
    assert w.scene.explanation[0].startswith(
        f"The rows are now in this order: {w.table.index[0]}, "
    )


def test_trees_that_differ_only_in_scaling_have_different_titles():
    panels = cl.compare(TWENTY, "average", {"transform": "shape"}).scene.picture.panels
    assert ("shape" in panels["left"].title, "shape" in panels["right"].title) == (False, True)
