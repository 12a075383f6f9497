"""What every widget that steps through an algorithm does alike."""

from functools import partial

import pytest

import clusterlab as cl
from tests.reference import same_partition

TABLE = cl.datasets.trilobites().iloc[:12, :2]
STEPPERS = {
    "merges": partial(cl.step_through, TABLE),
    "splits": partial(cl.step_through, TABLE, "divisive"),
    "density": partial(cl.step_through, TABLE, "density", neighbours=3),
    "k-means": partial(cl.step_kmeans, TABLE, standardize=True),
    "determinant": partial(cl.step_kmeans, TABLE, 2, "determinant"),
    "mixture": partial(cl.step_mixture, TABLE),
    "k-medoids": partial(cl.step_kmedoids, TABLE, start=list(TABLE.index[:2])),
}


@pytest.fixture(params=STEPPERS)
def make(request):
    return STEPPERS[request.param]


def test_forward_and_back_take_one_step_and_stop_at_the_ends(make):
    w = make()
    start = w.status
    w.back()
    assert w.step == 0
    w.forward()
    assert w.step == 1
    w.back()
    assert (w.step, w.status) == (0, start)
    w.finish()
    w.forward()
    assert w.step == w.last_step > 0


def test_step_minus_one_is_the_last_and_a_step_beyond_it_is_refused(make):
    w = make(step=-1)
    assert w.step == w.last_step
    for step in (-2, w.last_step + 1):
        with pytest.raises(cl.InputError, match="step"):
            w.step = step
    assert w.step == w.last_step


def test_the_grouping_has_the_groups_that_are_on_screen(make):
    w = make()
    for step in sorted({0, 1, w.last_step // 2, w.last_step}):
        w.step = step
        assert w.grouping.groups.equals(w.groups)
        assert w.groups.index.equals(TABLE.index)
        painted = (
            w.scene.picture.grouping.numbers
        )  # an observation that has not merged has no colour
        if painted.any():
            assert same_partition(w.groups[painted > 0], painted[painted > 0])
            assert w.grouping.predict(TABLE).equals(w.groups)


@pytest.mark.parametrize("name", [name for name in STEPPERS if name != "density"])
def test_a_finished_runs_grouping_can_be_made_again(name):
    w = STEPPERS[name](step=-1)
    assert eval(w.grouping.python, {"cl": cl, "table": TABLE}).groups.equals(w.groups)


def test_an_empty_canvas_has_no_grouping():
    assert cl.step_kmeans("empty").grouping is None


@pytest.mark.parametrize("make", [cl.explore, cl.how_many, cl.heat_map, cl.multiverse])
def test_a_groupings_python_runs_on_a_table_with_labels(make):
    table = cl.datasets.penguins()[::5]
    grouping = make(table).grouping
    assert eval(grouping.python, {"cl": cl, "table": table}).groups.equals(grouping.groups)
