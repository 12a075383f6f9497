"""The script for SciPy and scikit-learn must give the same clusters, with no clusterlab."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab.prose.code import NO_STANDARD_CODE, as_usual
from clusterlab.tables.metrics import METRICS
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.cuts import nearest_cut
from clusterlab.widgets.base.copied_code import code_for_notebook

TWENTY = cl.datasets.trilobites()
METHODS = [*LINKAGES, "density", "coniss", "kmeans", "mixture"]


def labels_from(script, table):
    assert "clusterlab" not in script
    assert "cl." not in script
    scope = {"table": table}
    exec(script, scope)
    return scope["labels"]


def assert_same(grouping, table):
    labels = labels_from(grouping.standard_python, table)
    assert adjusted_rand_score(labels, grouping.groups) == 1
    assert ((labels == -1) == (grouping.groups == -1)).all()


def grouping_by(method, table, k, **options):
    if method in ("kmeans", "mixture"):
        return cl.partition(table, method, k, **options)
    if method in ("density", "coniss"):
        return getattr(cl, method)(table, **options).grouping(k)
    return cl.linkage(table, method, **options).grouping(k)


def expected_refusal(method, metric):
    """Words of the message, if the method cannot use this metric."""
    if method in ("kmeans", "mixture") and metric not in ("euclidean", "sqeuclidean", "hellinger"):
        return "works with Euclidean distances"
    if method in ("ward", "centroid", "median", "coniss") and metric not in (
        "euclidean",
        "hellinger",
    ):
        return "needs Euclidean distances"
    return ""


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 1000),
    k=st.integers(1, 4),
    metric=st.sampled_from(["euclidean"] * 6 + sorted(set(METRICS) - {"gower"})),
    transform=st.sampled_from([None, None, *TRANSFORMS]),
    standardize=st.booleans(),
)
def test_it_gives_the_same_clusters_or_warns_of_ties(
    method, seed, k, metric, transform, standardize
):
    random = np.random.default_rng(seed)
    values = random.lognormal(size=(45, 4)) + 4 * random.random((3, 4)).repeat(15, axis=0)
    if METRICS[metric].for_counts:
        values[:, 1:] *= random.random((45, 3)) < 0.7
        transform, standardize = None, False
    table = pd.DataFrame(values)
    options = {"metric": metric, "transform": transform, "standardize": standardize}
    if refusal := expected_refusal(method, metric):
        with pytest.raises(cl.InputError, match=refusal):
            grouping_by(method, table, k, **options)
        return
    if method == "density":  # such a tree cannot give every k
        k = nearest_cut(cl.density(table, **options)._tree, k).k
    grouping = grouping_by(method, table, k, **options)
    script = grouping.standard_python
    if script is None:
        assert (method, transform) in {("mixture", "shape"), ("mixture", "percent")} or (
            method == "coniss" and not METRICS[metric].euclidean
        )
    elif "Some distances are tied" in script:
        assert len(set(labels_from(script, table))) == k
    else:
        assert_same(grouping, table)


@pytest.mark.parametrize("metric", sorted(set(METRICS) - {"gower"}))
def test_its_distances_are_ours(metric):
    counts = cl.datasets.meadows().drop(columns="grazing")
    scope = {"table": counts}
    exec(cl.linkage(counts, metric=metric).grouping(3).standard_python, scope)
    assert scope["distances"] == pytest.approx(cl.distances(counts, metric).condensed)


def test_one_variable_a_constant_variable_and_given_distances():
    assert_same(cl.kmeans([0, 1, 9, 10.5], 2).grouping, [0, 1, 9, 10.5])
    flat = TWENTY.assign(flat=0.1)
    assert_same(cl.linkage(flat, standardize=True, metric="correlation").grouping(3), flat)
    square = cl.distances(TWENTY).to_frame()
    assert_same(cl.linkage(cl.Distances.from_square(square)).grouping(3), square)
    assert_same(cl.kmeans(TWENTY, 3, start="accretion").grouping, TWENTY)


def test_it_is_none_where_the_libraries_lack_the_method():
    lacking = [
        cl.divisive(TWENTY).grouping(3),
        cl.kmedoids(TWENTY, 3).grouping,
        cl.kmeans(TWENTY, 3, "wilks").grouping,
        cl.linkage(cl.datasets.beetles(), metric="gower").grouping(3),
        cl.linkage(TWENTY, np.median).grouping(3),
        cl.assess(TWENTY).grouping,
    ]
    assert [each.standard_python for each in lacking] == [None] * len(lacking)


@pytest.mark.parametrize("make", [cl.explore, cl.heat_map, cl.how_many, cl.step_kmeans])
def test_a_widget_offers_it_for_a_table_with_labels(make):
    table = cl.datasets.penguins()[::5]
    widget = make(table, k=3, standardize=True)
    if make is cl.step_kmeans:
        widget.finish()
    assert_same(widget.grouping, table)
    offered = widget.state.both_pythons(as_usual)
    assert offered.startswith(widget.code)
    assert offered.endswith(widget.grouping.standard_python)


OTHERS = [cl.measure, cl.show_distortion, cl.step_through, cl.compare, cl.shake, cl.workbench]


@pytest.mark.parametrize("make", OTHERS)
def test_every_other_picture_has_standard_code_that_runs(make):
    widget = make(TWENTY.to_csv() if make is cl.workbench else TWENTY)
    script = widget.completed_state.standard_python(lambda value, usual: "table")
    assert NO_STANDARD_CODE not in script
    scope = {"table": TWENTY}
    exec(script, scope)
    assert len(scope["distances"]) == 190


def run_as_copied(widget):
    """In a new kernel."""
    exec(code_for_notebook(widget.completed_state.both_pythons), scope := {})
    return scope


@pytest.mark.parametrize(
    "table",
    [
        TWENTY,
        cl.datasets.penguins(),
        cl.datasets.simulated("rings")[["x", "y"]],
        cl.distances(TWENTY, "manhattan"),
    ],
)
def test_copied_code_for_a_bundled_table_runs_in_a_new_kernel(table):
    widget = cl.explore(table, k=4)
    assert adjusted_rand_score(run_as_copied(widget)["labels"], widget.groups) == 1


@pytest.mark.parametrize("step", [0, 1, 2, 3, 4])
def test_the_steppers_code_gives_the_clusters_at_its_step(step):
    widget = cl.step_through(cl.datasets.five_trilobites(), "complete")
    widget.step = step
    scope = run_as_copied(widget)
    assert adjusted_rand_score(scope["labels"], widget.tree.cut(5 - step)) == 1
    assert scope["merges"][:, 2] == pytest.approx(widget.tree.heights[:step])


def test_the_code_of_the_distortion_and_of_the_comparison_gives_what_is_on_screen():
    distortion = cl.show_distortion(TWENTY, "complete")
    assert run_as_copied(distortion)["r"] == pytest.approx(distortion.tree.cophenetic_correlation)
    scope = run_as_copied(cl.compare(TWENTY))
    for side in ("left", "right"):
        assert scope[f"Z_{side}"][:, 2] == pytest.approx(scope[side].heights)
    assert scope["Z_left"][-1, 2] != scope["Z_right"][-1, 2]


def test_a_metric_of_ones_own_is_given_to_pdist():
    def widest(a, b):
        return abs(a - b).max()

    grouping = cl.linkage(TWENTY, metric=widest, standardize=True).grouping(3)
    exec(grouping.standard_python, scope := {"table": TWENTY, "widest": widest})
    assert adjusted_rand_score(scope["labels"], grouping.groups) == 1
