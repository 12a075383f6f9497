import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import clusterlab as cl
from clusterlab.core import linkage as core_linkage
from tests.reference import METHODS, tied_tables

TWENTY = cl.datasets.trilobites()


def test_it_starts_in_the_greatest_gap():
    assert repr(cl.explore(TWENTY)) == "Explorer: 2 clusters at height 43.5 · cophenetic r = 0.879"


def test_height_and_k_follow_each_other():
    w = cl.explore(TWENTY)
    w.cut_height = 20
    assert w.status == "3 clusters at height 20.0 · cophenetic r = 0.879"
    w.operate("k", 5)
    assert w.groups.equals(w.tree.cut(height=w.cut_height))
    assert w.groups.max() == 5


def test_a_drag_in_the_browser_reaches_python():
    w = cl.explore(TWENTY)
    w.operate("move_line", 3, 20)
    assert (w.cut_height, w.groups.max()) == (20, 3)
    w.method = "single"
    assert w.groups.max() == 3


def test_a_late_drag_on_the_old_tree_keeps_its_number_of_groups():
    w = cl.explore(TWENTY, "single")
    w.operate("move_line", 3, 20)
    assert w.tree.cut(height=w.cut_height).max() == w.k == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("method", method) for method in METHODS),
        ("metric", "manhattan"),
        ("metric", "sqeuclidean"),
        ("transform", "log"),
        ("transform", "shape"),
        ("standardize", True),
    ],
)
def test_every_control_keeps_k_and_its_code_gives_the_screen(name, value):
    w = cl.explore(TWENTY, k=4)
    w.operate(name, value)
    expected = cl.linkage(TWENTY, **{name: value})
    assert w.tree.heights == pytest.approx(expected.heights)
    assert w.groups.equals(expected.cut(k=4))
    assert w.groups.equals(w.tree.cut(height=w.cut_height))
    assert w.groups.equals(eval(w.code, {"cl": cl, "table": TWENTY}))


def test_snapping_to_the_gap_rules():
    w = cl.explore(cl.datasets.five_trilobites(), k=5)
    w.operate("snap", "greatest_gap")
    assert w.k == 2
    w.operate("snap", "first_long_gap")
    assert w.k == 3


def test_a_refused_choice_leaves_the_last_good_picture():
    w = cl.explore(TWENTY, metric="manhattan")
    before = w.tree, w.scene
    w.operate("method", "ward")
    assert "needs Euclidean" in w.problem
    with pytest.raises(cl.InputError, match="Did you mean 'ward'"):
        w.method = "wrd"
    assert (w.method, w.tree, w.scene) == ("average", *before)
    w.operate("method", "single")
    assert w.problem == ""


def test_the_browser_can_call_only_actions():
    w = cl.explore(TWENTY)
    w.operate("close")
    assert w.comm is not None


def test_a_tie_is_owned_up_to():
    w = cl.explore([0, 1, 10, 11], k=3)
    assert w.groups.max() == 3
    assert w.scene.line.note == "A tie chose these 3 clusters: no horizontal line gives 3."


def test_an_inversion_is_drawn_and_explained():
    w = cl.explore([(0, 0), (10, 0), (5, 9)], "centroid", cut_height=9.5)
    assert w.k == 3
    assert w.scene.picture.panels["tree"].flags[1] == "inversion"
    assert any("inversion" in line for line in w.scene.explanation)


def test_groups_keep_their_colours_and_ten_can_be_told_apart():
    w = cl.explore([100 * i + j for i in range(10) for j in (0, 1)], k=1)
    for k in range(2, 11):
        before = w.scene.picture.grouping.colours
        w.k = k
        after = w.scene.picture.grouping.colours
        assert len(set(after % 10)) == k
        assert len(set(after[after != before])) == 1


def test_text_columns_become_known_groups():
    penguins = cl.datasets.penguins()
    w = cl.explore(penguins, k=3)
    assert any("body_mass_g has 100%" in note for note in w.scene.explanation)
    w.operate("known", "species")
    assert w.scene.picture.known.labels == ["Adelie", "Gentoo", "Chinstrap"]
    assert w.groups.equals(eval(w.code, {"cl": cl, "table": penguins}))


def test_numbered_sites_can_be_known_groups():
    w = cl.explore(TWENTY.assign(site=[1, 2] * 10), known="site")
    assert w.tree.heights == pytest.approx(cl.linkage(TWENTY).heights)


def test_a_slip_is_not_taken_for_a_text_column():
    with pytest.raises(cl.InputError, match=r"30\.2mm"):
        cl.explore(pd.DataFrame({"length": ["1.5", "30.2mm", "2"], "width": [1, 2, 3]}))


def test_given_distances_have_no_metric_to_switch():
    w = cl.explore(cl.distances(TWENTY, "manhattan"))
    assert "metric" not in [control.name for control in w.scene.controls]
    w.method = "single"
    assert w.tree.distances.recipe.metric.name == "manhattan"


def test_large_tables_show_a_stated_sample_and_larger_are_refused():
    w = cl.explore(np.random.default_rng(0).normal(size=(120, 2)))
    pairs = w.scene.picture.panels["pairs"]
    assert "4,000 sampled pairs" in pairs.title
    for column, d in enumerate([w.distances, w.tree.cophenetic()]):
        assert (pairs.points[:, column] == d.square()[pairs.first, pairs.second]).all()
    with pytest.raises(cl.InputError, match="at most 5,000"):
        cl.explore(np.zeros((5001, 2)))


@given(tied_tables)
def test_every_widget_copes_with_awkward_tables(table):
    assert len(cl.explore(table, "median", standardize=True).groups) == len(table)
    assert "1 cluster" in cl.step_through(table, "ward", step=len(table) - 1).status
    assert cl.measure(table).pair == cl.show_distortion(table).pair == (0, 1)


@pytest.mark.parametrize("method", METHODS)
def test_the_height_on_screen_gives_the_groups_on_screen(method):
    w = cl.explore(cl.datasets.simulated("blobs"), method)
    for k in range(1, 40):
        w.k = k
        if not w.scene.line.note:
            assert w.tree.cut(height=float(w.scene.line.text.split()[-1])).max() == k


def test_an_inversion_is_not_blamed_on_a_tie():
    w = cl.explore([(0, 0), (10, 0), (5, 9)], "centroid", k=2)
    assert w.scene.line.note == "An inversion chose these 2 clusters: no horizontal line gives 2."


def test_known_groups_chosen_from_the_menu_are_not_measured():
    penguins = cl.datasets.penguins()[::5]
    w = cl.explore(penguins, metric="gower")
    w.operate("known", "species")
    assert w.distances.condensed == pytest.approx(
        cl.distances(penguins.iloc[:, 1:], "gower").condensed
    )
    w.operate("known", None)
    assert w.distances.condensed == pytest.approx(cl.distances(penguins, "gower").condensed)


@pytest.mark.parametrize("factor", [30, 100])  # at 30 its variable has under 95% of the variance
def test_one_wild_value_is_named_and_scaling_is_not_advised(factor):
    table = TWENTY.copy()
    table.loc["Phacops", "glabella_width"] *= factor
    [note] = cl.explore(table).scene.explanation
    assert note.endswith("most of it from observation Phacops alone. Check that value.")


def test_save_page_downloads_the_widgets_page_and_changes_nothing():
    w, sent = cl.explore([0, 1, 5]), []
    w.send = lambda message, buffers: sent.append((message["name"], buffers[0][:15]))
    before = w.state
    w.operate("download_page")
    assert (sent, w.state) == ([("clusterlab-page.html", b"<!doctype html>")], before)


def test_a_cluster_keeps_its_colour_from_one_linkage_to_the_next():
    w = cl.explore(cl.datasets.trilobites(), k=3)
    before = w.scene.picture.grouping.colours
    w.method = "ward"
    assert (w.scene.picture.grouping.colours != before).sum() == 5  # only those that moved
    w.method = "average"
    assert w.scene.picture.grouping.colours.tolist() == before.tolist()


def test_it_says_why_k_changed_and_why_r_is_undefined():
    w = cl.explore(cl.datasets.trilobites(), k=3)
    w.method = "density"
    assert "No radius gives 3 clusters" in w.scene.explanation[0]
    w.set(method="average", metric="jaccard")
    assert any("every distance is 0" in note for note in w.scene.explanation)


def test_both_ends_of_the_stable_radii_give_that_many_clusters():
    w = cl.explore(cl.datasets.simulated("strays"), "density")
    k, *radii = re.findall(r"\d+(?:\.\d+)?", w.scene.explanation[0])
    assert [w.tree.cut(height=float(radius)).max() for radius in radii] == [int(k)] * 2


def test_a_rule_from_the_core_is_its_linkage():
    table = cl.datasets.trilobites()
    tree = cl.explore(table, core_linkage.complete).tree
    assert tree.heights.tolist() == cl.linkage(table, "complete").heights.tolist()
