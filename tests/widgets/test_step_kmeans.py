import numpy as np
import pytest
from matplotlib.path import Path as Outline
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.datasets.made_up import KINDS
from clusterlab.partitions.initialization import STARTS
from clusterlab.plots.drawing.figures import figure_of
from clusterlab.plots.panels import INK

TWENTY = cl.datasets.trilobites()


def replay(w, rank):
    w.operate(*w.scene.picture.panels["restarts"].choices[rank])


def test_stepping_through_a_run_on_a_projection():
    w = cl.step_kmeans(TWENTY, start=["Acaste", "Balizoma", "Ceraurus"])
    assert "all 3 variables" in w.scene.picture.panels["map"].title
    w.operate("forward")
    assert w.status.startswith("Assign")
    w.operate("back")
    assert (w.groups == -1).all()
    w.operate("finish")
    assert w.status.endswith("1426.1 · finished")
    assert w.groups.equals(eval(w.code, {"cl": cl, "table": TWENTY}))


def test_a_dragged_seed_lands_under_the_pointer_and_the_answer_follows():
    w = cl.step_kmeans(TWENTY, step=-1)
    for seed, x in enumerate([-15, 10, 55]):
        w.operate("move_marker", seed, x, 1)
    marker = w.scene.picture.panels["map"].markers[4]
    assert (marker.x, marker.y) == pytest.approx((55, 1))
    assert w.status.endswith("1129.6 · finished")


def test_restarts_are_counted_and_can_be_replayed():
    w = cl.step_kmeans(TWENTY)
    w.operate("restart")
    w.operate("restart", 50)
    assert w.status.endswith("1129.6 · finished")
    replay(w, 1)
    assert not w.status.endswith("1129.6 · finished")
    assert w.scene.picture.panels["restarts"].values.sum() == 52
    replay(w, 0)
    assert w.status.endswith("1129.6 · finished")
    w.operate("criterion", "wilks")
    assert w.scene.picture.panels["restarts"].values.sum() == 1


def test_a_dragged_start_has_a_bar_only_while_it_is_on_screen():
    w = cl.step_kmeans("blobs", step=-1)
    best = w.scene.picture.panels["restarts"].labels
    for seed, place in enumerate([(-4.5, -1.2), (-3.5, -1.2), (2, 1)]):
        w.operate("move_marker", seed, *place)
    bars = w.scene.picture.panels["restarts"]
    assert bars.labels == [*best, f"{w.fit.value:.5g}"]
    replay(w, 0)
    assert w.scene.picture.panels["restarts"].labels == best


def test_edits_can_be_undone():
    w = cl.step_kmeans("blobs")
    original = w.table
    w.operate("add_point", 0, 0)
    w.operate("undo")
    assert w.table.equals(original)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("start", start) for start in STARTS),
        *(("dataset", kind) for kind in KINDS),
        *(("criterion", criterion) for criterion in ("determinant", "wilks", "mixture")),
        ("k", 2),
        ("standardize", True),
    ],
)
def test_every_control(name, value):
    w = cl.step_kmeans(step=-1)
    w.operate(name, value)
    assert (w.problem, getattr(w, name)) == ("", value)
    assert w.groups.equals(w.fit.groups)


def test_edits_survive_a_change_of_dataset_and_spare_the_original():
    table = cl.datasets.noise(5, 2)
    w = cl.step_kmeans(table, 2)
    w.operate("add_point", 9, 9)
    w.operate("move_point", 0, -1, -2)
    w.operate("tool", "erase")
    w.operate("select", "map", [1], [])
    w.operate("dataset", "rings")
    w.operate("dataset", "table")
    assert list(w.table.index) == ["S1", "S3", "S4", "S5", "new 1"]
    assert w.table.iloc[[0, -1]].to_numpy().tolist() == [[-1, -2], [9, 9]]
    assert table.equals(cl.datasets.noise(5, 2))


def test_drawing_from_an_empty_canvas_with_undo():
    w = cl.step_kmeans("empty", 2)
    assert (w.tool, len(w.table), w.status) == (
        "add",
        0,
        "Add at least 2 points, and the run will start.",
    )
    for x in (0, 1, 5, 6):
        w.operate("add_point", x, 0)
    assert w.groups.tolist() == [1, 1, 2, 2]
    for x in (3, 2, 0.5):  # one drag
        w.operate("move_point", w.scene.keys[2], x, 0)
    assert w.groups.tolist() == [1, 1, 1, 2]
    w.operate("clear")
    assert len(w.table) == 0
    w.operate("undo")
    w.operate("undo")
    assert w.table.x.tolist() == [0, 1, 5, 6]


def test_clicks_on_an_old_picture_land_on_what_was_clicked_or_nowhere():
    w = cl.step_kmeans("rings")
    w.operate("tool", "erase")
    old, before = w.scene, set(w.table.index)
    for row in (29, 39, 49, 49):
        w.operate("select", "map", [old.keys[row]], [], subject=old.subject)
    assert before - set(w.table.index) == {"S30", "S40", "S50"}
    w.operate("dataset", "blobs")
    w.operate("select", "map", [old.keys[0]], [], subject=old.subject)
    assert (len(w.table), "picture changed" in w.problem) == (75, True)


def test_new_seeds_get_past_a_draw_that_collapses():
    w, seen = cl.step_mixture(k=3, start="random", seed=1), set()
    for _ in range(40):
        w.operate("restart")
        assert w.problem == ""
        seen.add(w.state.seeds.tobytes())
    assert len(seen) == 40


def test_the_screen_and_the_fit_have_one_numbering():
    for seed in range(5):
        w = cl.step_kmeans("long", 3, seed=seed, step=-1)
        residuals = w.table.to_numpy() - w.fit.centres.loc[w.groups].to_numpy()
        assert (residuals**2).sum() == pytest.approx(w.fit.value)
        crosses = [(m.x, m.y) for m in w.scene.picture.panels["map"].markers if not m.draggable]
        assert np.array(sorted(crosses)) == pytest.approx(
            np.array(sorted(w.fit.centres.values.tolist()))
        )


def test_an_initial_centroid_keeps_its_letter_and_colour_however_far_it_is_dragged():
    w = cl.step_kmeans("blobs", 3, step=-1)
    for x, y in w.table.to_numpy()[::10]:
        w.operate("move_marker", 1, x, y)
        handles = [m for m in w.scene.picture.panels["map"].markers if m.draggable]
        assert [(m.number, m.colour) for m in handles] == [("A", 0), ("B", 1), ("C", 2)]
        assert (handles[1].x, handles[1].y) == pytest.approx((x, y))


def test_the_ending_on_screen_always_has_a_dark_bar():
    w = cl.step_kmeans(cl.datasets.noise(60), 6)
    w.operate("restart", 50)
    replay(w, -1)
    bars = w.scene.picture.panels["restarts"]
    assert (bars.labels[-1], bars.colours.count(INK), bars.colours[-1]) == ("worse", 1, INK)


def test_a_mixture_shows_ellipses_and_memberships():
    w = cl.step_mixture(step=-1)
    assert [len(path.points) for path in w.scene.picture.panels["map"].paths[:2]] == [61, 61]
    memberships = w.scene.picture.grouping.memberships
    np.testing.assert_allclose(memberships.sum(axis=1), 1)
    assert memberships.max(axis=1).min() < 0.7


@pytest.mark.parametrize("method", ["average", "divisive", "kmeans"])
def test_scores_are_those_of_the_groups_on_screen(method):
    w = cl.how_many(TWENTY, method)
    w.operate("standardize", True)
    w.operate("k", 4)
    widths = cl.silhouette(cl.distances(TWENTY, standardize=True), w.groups)
    assert w.scores.Silhouette[4] == pytest.approx(widths.mean())
    assert sorted(w.scene.picture.panels["profile"].values) == pytest.approx(sorted(widths))
    assert w.groups.equals(eval(w.code, {"cl": cl, "table": TWENTY}))
    w.operate("k", 1)
    assert "Dunn undefined" in w.status


def test_an_infinite_index_says_so():
    w = cl.how_many([0, 0, 0, 9, 9, 9], k=2)
    assert "Dunn infinite" in w.status
    assert any("infinite at k = 2" in note for note in w.scene.explanation)


def test_stepping_through_splits():
    w = cl.step_through(cl.datasets.five_trilobites(), "divisive", predict=True)
    w.pick("Rhenops", "Trimerus")
    assert w.step == 0
    w.pick("Acaste", "Trimerus")
    assert w.status == "Split 1: Acaste + 3 more is split from Trimerus at 71.39 · 2 clusters"
    w.operate("predict", False)
    matrix = w.scene.picture.panels["matrix"]
    assert round(matrix.values[matrix.ringed[0]], 2) == 37.46


@pytest.mark.parametrize("criterion", ["determinant", "mixture"])
def test_a_canvas_asks_for_enough_points_whatever_the_criterion(criterion):
    w = cl.step_kmeans("empty", 2, criterion)
    for point in [(-5, 3), (-4, 2), (4, -1), (5, -2)]:
        w.add_point(*point)
        assert w.status == "Add at least 5 points, and the run will start."
    w.add_point(-4, 4)
    assert set(w.groups) == {1, 2}
    if criterion == "determinant":  # five points are too few to steady a mixture
        assert w.groups.tolist() == [1, 1, 2, 2, 1]


@pytest.mark.parametrize("corner", [(-6.5, 5), (-6, 4.5), (-5.5, 4.8)])
def test_the_lessons_way_to_a_reseed(corner):
    w = cl.step_kmeans("blobs", k=3, start=[(-4.5, -1.2), corner, (2, 0.9)])
    assert any(str(step).startswith("Empty cluster") for step in w.fit.steps)


def shaded(w):
    return w.scene.picture.panels["map"].regions


@pytest.mark.parametrize("k", [1, 2, 3, 10])
@pytest.mark.parametrize("step", [0, 2, -1])
def test_each_place_is_shaded_for_its_nearest_centroid(k, step):
    w = cl.step_kmeans("arc", k, step=step)
    places = np.random.default_rng(k).uniform(-30, 30, (500, 2))
    nearest = cdist(places, w.fit.steps[w.step].seed_centres).argmin(axis=1)
    assert len(shaded(w)) == k
    for region in shaded(w):
        inside = Outline(region.points).contains_points(places)
        assert inside.tolist() == (nearest == region.colour).tolist()


def test_the_first_of_two_equal_centroids_has_the_region():
    w = cl.step_kmeans("blobs", 3)
    w.operate("move_marker", 0, 1, 1)
    w.operate("move_marker", 2, 1, 1)
    assert sorted(region.colour for region in shaded(w)) == [0, 1]


def test_nothing_is_shaded_where_the_nearest_centroid_does_not_decide():
    assert not shaded(cl.step_kmeans("long", 2, "determinant", step=-1))
    assert not shaded(cl.step_mixture(step=-1))
    assert not shaded(cl.step_kmeans(cl.datasets.trilobites(), step=-1))
    accreting = [bool(shaded(cl.step_kmeans(start="accretion", step=i))) for i in (0, 1, 5, -1)]
    assert accreting == [False, False, False, True]


def test_the_figure_is_shaded_and_its_axes_stay_on_the_points():
    ax = figure_of(cl.step_kmeans("blobs", 3).scene.picture).axes[0]
    assert len(ax.patches) == 3
    assert np.abs([ax.get_xlim(), ax.get_ylim()]).max() < 15


def test_the_final_wcss_is_not_shown_before_it_is_reached():
    w = cl.step_kmeans("blobs", 3)
    assert w.scene.picture.panels["restarts"].labels == []
    w.finish()
    (label,) = w.scene.picture.panels["restarts"].labels
    assert float(label) == pytest.approx(w.fit.within_ss, rel=1e-4)
