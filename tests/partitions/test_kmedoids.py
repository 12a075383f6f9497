import itertools
import subprocess

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.core import kmedoids as core
from tests.report.test_report import INPUTS, need_r

MEADOWS = cl.datasets.meadows().drop(columns="grazing")
CASES = [
    (d, k)
    for d in [
        cl.distances(cl.datasets.trilobites()),
        cl.distances(cl.datasets.beetles(), "gower"),
        cl.distances(MEADOWS, "bray_curtis"),
        cl.distances(cl.datasets.penguins().iloc[::2, 1:], "manhattan", standardize=True),
        cl.distances(
            np.random.default_rng(0).integers(6, size=(30, 2)), "manhattan"
        ),  # full of ties
    ]
    for k in (1, 2, 3, 5)
]


def test_medoids_costs_and_groups_equal_pams(tmp_path):
    need_r()
    script = "".join(
        f'fit <- cluster::pam(as.dist(as.matrix(read.table("{i}"))), {k})\n'
        'cat(format(fit$objective[2], digits = 15), fit$id.med, fit$clustering, "\\n")\n'
        for i, (_, k) in enumerate(CASES)
    )
    for i, (d, _) in enumerate(CASES):
        np.savetxt(tmp_path / str(i), d.square())
    (tmp_path / "a.R").write_text(script, encoding="utf-8")
    said = subprocess.check_output(["Rscript", "a.R"], cwd=tmp_path, encoding="utf-8")
    for (d, k), line in zip(CASES, said.splitlines(), strict=True):
        cost, *numbers = map(float, line.split())
        fit = cl.kmedoids(d, k)
        assert fit.cost == pytest.approx(cost)
        assert [d.names.get_loc(name) + 1 for name in fit.medoids] == numbers[:k]
        assert fit.groups.tolist() == numbers[k:]


def test_the_cost_of_each_swap_is_what_making_it_gives():
    square, medoids = cl.distances(cl.datasets.noise(12, 2)).square(), [7, 2, 5]
    costs = core.costs_of_swapping(square, medoids)
    for place, newcomer in itertools.product(range(3), set(range(12)) - set(medoids)):
        swapped = [newcomer if i == place else row for i, row in enumerate(medoids)]
        assert costs[place, newcomer] == pytest.approx(core.cost(square, swapped))


def test_twins_that_start_as_medoids_each_keep_a_group_and_bad_starts_are_refused():
    assert cl.kmedoids([1, 1, 5], 2, start=[0, 1]).steps[0].groups.tolist() == [1, 2, 1]
    with pytest.raises(cl.InputError, match="none twice"):
        cl.kmedoids([0, 1, 5], 2, start=[0, 0])
    with pytest.raises(cl.InputError, match="at most 5,000"):
        cl.kmedoids(np.arange(5001.0), 2)


def test_a_new_specimen_goes_to_the_nearest_medoid_not_the_nearest_specimen():
    fit = cl.kmedoids([0, 1, 2, 3, 4, 9, 9.1, 9.2], 2)
    assert fit.predict([6.2]).tolist() == [2]


def test_a_dragged_stray_moves_the_mean_and_not_the_medoid():
    widget = cl.step_kmedoids([(0, 0), (1, 0), (0.4, 0.1), (0, 1), (3, 0)], 1)
    widget.operate("move_point", 4, 30, 0)
    (mean,) = widget.scene.picture.panels["map"].markers
    assert (widget.fit.medoids, mean.x) == ((2,), pytest.approx(31.4 / 5))


def test_a_guessed_swap_is_compared_with_the_cost_just_before_it():
    beetles = cl.datasets.beetles()
    widget = cl.step_kmedoids(beetles, 3, metric="gower", click="predict", step=2)
    widget.operate("select", "map", [beetles.index.get_loc("B15")], [])
    bars = widget.scene.picture.panels["costs"]
    assert bars.labels == ["now", "after yours"]
    assert bars.values[0] == widget.fit.steps[2].cost < bars.values[1]


def test_reset_returns_to_the_start_that_the_widget_was_given():
    start = ("B1", "B4", "B7")
    widget = cl.step_kmedoids(cl.datasets.beetles(), 3, metric="gower", start=start, click="choose")
    widget.operate("select", "map", [4], [])
    widget.forward()
    widget.operate("reset")
    assert (tuple(widget.start), widget.step) == (start, 0)
    widget.k = 2
    widget.operate("reset")
    assert tuple(widget.start) == start[1:]


THREE_KINDS = pd.read_csv(INPUTS / "other-fields/three_distinct_rows.csv", index_col="name")


@pytest.mark.parametrize(
    "divide",
    [
        lambda k: cl.kmedoids(THREE_KINDS, k, metric="gower"),
        lambda k: cl.partition(THREE_KINDS, "kmedoids", k, metric="gower"),
        lambda k: cl.step_kmedoids(THREE_KINDS, k, metric="gower", step=-1),
    ],
)
def test_identical_rows_are_never_parted(divide):
    assert divide(3).groups.tolist() == [1] * 4 + [2] * 4 + [3] * 2
    with pytest.raises(cl.InputError, match="only 3 distinct rows, too few for 4"):
        divide(4)


def test_a_row_with_gaps_does_not_make_twins_of_rows_that_differ():
    table = pd.DataFrame({"a": list("xxxx"), "b": [None, "p", "q", "r"]})
    assert cl.kmedoids(table, 3, metric="gower").k == 3


def test_the_widgets_stop_at_the_number_of_distinct_rows():
    stepper = cl.step_kmedoids(THREE_KINDS, metric="gower")
    (control,) = (each for each in stepper.scene.controls if each.name == "k")
    assert tuple(control.limits) == (1, 3)
    assert cl.how_many(THREE_KINDS, "kmedoids", metric="gower").scores.index.tolist() == [2, 3]

    multiverse = cl.multiverse(THREE_KINDS, k=3)
    assert "k-medoids" in set(multiverse.analyses.method)
    multiverse.k = 4
    assert "k-medoids" not in set(multiverse.analyses.method)
