import pytest

import clusterlab as cl

FIVE = cl.datasets.five_trilobites()


def test_stepping_shrinks_the_matrix_and_grows_the_tree():
    w = cl.step_through(FIVE)
    w.operate("back")
    for made in range(5):
        panels = w.scene.picture.panels
        assert (len(panels["matrix"].rows), panels["tree"].shown) == (4 - made, (0, made))
        w.operate("forward")
    assert w.step == 4
    w.operate("back")
    assert w.status == "Merge 3: Acaste + Cheirurus + Phacops joins Rhenops at 31.91 · 2 clusters"


def test_the_arithmetic_follows_the_linkage():
    w = cl.step_through(FIVE)
    w.operate("step", 2)
    assert w.scene.working[0] == "to Rhenops: (2 × 34.82 + 1 × 26.08) / 3 = 31.91"
    w.operate("method", "weighted")
    assert w.scene.working[0] == "to Rhenops: (34.82 + 26.08) / 2 = 30.45"
    assert eval(w.code, {"cl": cl, "table": FIVE}).right == ("Cheirurus",)


def test_picking_hides_the_answer_and_explains_each_try():
    w = cl.step_through(FIVE, "complete", step=2)
    assert w.scene.picture.panels["matrix"].ringed == [(1, 1)]
    w.operate("predict", True)
    assert w.scene.picture.panels["matrix"].ringed == []
    w.operate("select", "matrix", [0, 1, 2], [3])
    assert w.step == 2
    assert "37.46 apart, but another pair is closer" in w.scene.feedback
    w.pick("Trimerus", "Rhenops")
    assert w.step == 3
    assert w.scene.feedback.startswith("✓ Right. Rhenops and Trimerus are 34.78")
    with pytest.raises(cl.InputError, match="one cluster already"):
        w.pick("Acaste", "Phacops")


def test_either_side_of_a_tie_is_right():
    w = cl.step_through([0, 1, 10, 11], predict=True)
    w.pick(2, 3)
    assert w.step == 1
    assert "ties for the smallest" in w.scene.feedback


def test_merges_of_a_density_tree_can_be_picked():
    stepper = cl.step_through([0, 1, 3, 7, 15], "density", neighbours=2, predict=True)
    for first, second in [(0, 1), (0, 2), (0, 3), (0, 4)]:
        stepper.operate("select", "matrix", [first], [second])
    assert (stepper.step, stepper.problem) == (4, "")
