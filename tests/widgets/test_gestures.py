"""Random gestures on every widget, sent as the browser sends them."""

import copy
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import traitlets

import clusterlab as cl
from clusterlab.partitions.methods import Partition
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.source import Source
from clusterlab.tables.groups import is_ours
from clusterlab.trees.hierarchy import Method
from clusterlab.trees.nodes import top_nodes
from clusterlab.widgets.base import copied_code
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.browser import transport
from clusterlab.widgets.states.base import Frozen
from clusterlab.widgets.workbench.autosave import AUTOSAVE_GESTURES
from tests.reference import same_partition

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

TWENTY, FIVE = cl.datasets.trilobites(), cl.datasets.five_trilobites()
PENGUINS = cl.datasets.penguins()[::12]
GAPPY = PENGUINS.assign(bill_depth_mm=PENGUINS.bill_depth_mm.mask(np.arange(len(PENGUINS)) == 3))
WIDGETS = {
    "explore": (cl.explore, PENGUINS),
    "explore ties": (cl.explore, pd.DataFrame({"x": [1, 2, 3, 4, 9, 10], "y": [1, 2, 1, 2, 1, 3]})),
    "explore distances": (cl.explore, cl.distances(TWENTY, "manhattan")),
    "heat_map": (cl.heat_map, cl.datasets.pollen_core()),
    "stratigraphy": (cl.stratigraphy, cl.datasets.pollen_core()),
    "how_many": (cl.how_many, TWENTY[:8]),
    "how_many kmeans": (lambda table: cl.how_many(table, "kmeans"), TWENTY[:6]),
    "step_through": (lambda table: cl.step_through(table, np.median, predict=True), FIVE),
    "measure": (cl.measure, FIVE),
    "show_distortion": (cl.show_distortion, FIVE),
    "compare": (cl.compare, TWENTY),
    "shake": (cl.shake, TWENTY[:9]),
    "lineup": (cl.lineup, TWENTY),
    "noise_variables": (lambda table: cl.noise_variables(table, "species"), PENGUINS),
    "random_tree": (lambda table: cl.random_tree(), None),
    "step_kmeans": (cl.step_kmeans, TWENTY.iloc[:, :2]),
    "step_kmeans one variable": (cl.step_kmeans, TWENTY.iloc[:, :1]),
    "step_kmeans empty": (lambda table: cl.step_kmeans("empty", 2), None),
    "step_mixture": (cl.step_mixture, TWENTY),
    "step_kmedoids": (
        lambda table: cl.step_kmedoids(table, metric="gower", click="predict"),
        PENGUINS,
    ),
    "step_kmedoids flat": (lambda table: cl.step_kmedoids(table, click="move"), TWENTY.iloc[:, :2]),
    "multiverse": (cl.multiverse, TWENTY[:9]),
    "workbench": (lambda table: cl.workbench(table.to_csv()), PENGUINS),
    "workbench gaps": (lambda table: cl.workbench(table.to_csv()), GAPPY),
}
SLOW = {("download", "html"), ("restart", 50)}


def gestures(scene, random):
    """One for each thing that a hand could do to this scene."""

    def one(items):
        return items[random.integers(len(items))]

    found = []
    for c in [*scene.controls, *(scene.above.controls if scene.above else ())]:
        if c.kind == "menu":
            found.append((c.name, one(c.options)[0]))
        elif c.kind == "toggle":
            found.append((c.name, not c.value))
        elif c.kind in ("number", "slider"):
            found.append((c.name, int(random.integers(c.limits[0] - 1, min(c.limits[1], 9) + 2))))
        elif c.kind == "button" and c.name != "download" and (c.name, c.value) not in SLOW:
            found.append((c.name,) if c.value is None else (c.name, c.value))
    if sheet := scene.above and scene.above.sheet:
        found += [("role", one(sheet.columns)["heading"], one(sheet.roles)[0]) for _ in range(3)]
        found.append(("row", one(sheet.rows)["line"], bool(random.integers(2))))
    if not scene.picture:
        return found
    keys = list(scene.keys or range(len(scene.picture.names)))
    for name, panel in scene.picture.panels.items():
        x, y = random.normal(0, 9, 2).tolist()
        found += [one(panel.choices)] if getattr(panel, "choices", ()) else []
        found += [("select", name, [one(keys)], one([[], [one(keys)]]))] if keys else []
        found += [("move_marker", 0, x, y)] * bool(getattr(panel, "markers", ()))
        found += [("add_point", x, y)] * (4 * (getattr(panel, "tool", "") == "add"))
        found += (
            [("move_point", one(keys), x, y)]
            if keys and getattr(panel, "tool", "") == "move"
            else []
        )
    if scene.line:
        heights = np.maximum.accumulate(scene.picture.panels["tree"].heights)
        height = float(random.uniform(0, heights[-1]))
        found.append(("move_line", 1 + int((heights > height).sum()), height))
    return found


def afresh(value):
    """The same state, with nothing remembered of what was worked out."""
    if isinstance(value, Source):
        value = copy.copy(value)
        value._measured = {}
    elif isinstance(value, Frozen | LoadedFile):
        value = replace(
            value, **{each.name: afresh(getattr(value, each.name)) for each in fields(value)}
        )
    elif isinstance(value, dict):
        value = {key: afresh(each) for key, each in value.items()}
    return value


def check_code(w, table):
    """The code runs, and gives the clusters that are painted, with their numbers."""
    scene, code = w.scene, w.code
    if not code or (code.startswith("cl.assess") and not scene.above):
        return
    scope = {"cl": cl, "np": np, "widget": w, "table": w.table if scene.above else table}
    if "left" in scene.picture.panels:
        exec(code, scope)
        for side in ("left", "right"):
            assert scope[side].heights.tolist() == scene.picture.panels[side].heights.tolist()
        return
    result = eval(code, scope)
    if "other" in scene.picture.panels:
        tree = scene.picture.panels["other"]
        assert same_partition(result, top_nodes(tree.children, tree.joined)[: len(result)])
    elif isinstance(result, pd.Series):
        assert result.equals(w.groups)
        assert (
            not (numbers := scene.picture.grouping.numbers).any()
            or result.clip(lower=0).tolist() == numbers.tolist()
        )
    elif isinstance(result, cl.Distances):
        assert len(result) == len(scene.picture.names)
    else:
        assert scene.status.startswith(repr(result))


@pytest.mark.parametrize("name", WIDGETS)
@pytest.mark.parametrize("seed", range(2))
def test_every_gesture_is_answered_once_and_leaves_the_truth(name, seed, monkeypatch):
    (make, table), random = WIDGETS[name], np.random.default_rng([seed, len(name)])
    w, answers, outcomes, encode = make(table), [], set(), transport.encode
    w.change(lambda state: state.complete())  # as the browser asks at once
    w.observe(lambda change: answers.append(change.new), "_answer")

    def interrupted(scene):
        raise KeyboardInterrupt

    for number in range(30):
        choices = gestures(w.scene, random)
        if number % 7 == 6:  # deleting a file cannot be undone by an interrupt
            choices = [each for each in choices if each[0] not in AUTOSAVE_GESTURES]
        (gesture, *values), before = choices[random.integers(len(choices))], w.state
        monkeypatch.setattr(transport, "encode", interrupted if number % 7 == 6 else encode)
        w._on_message(
            w, {"id": number, "name": gesture, "values": values, "subject": w.scene.subject}, []
        )
        monkeypatch.setattr(transport, "encode", encode)

        assert [answer["id"] for answer in answers] == list(range(number + 1))
        assert w.state is before or not w.problem
        if w.scene.pending:
            w.operate("complete")
            answers.pop()
        outcomes.add(w.problem == "Stopped." or (bool(w.problem) and "refused"))
        fresh = Widget(afresh(w.state))
        assert Widget._show(w, w.state).packed == w._scene
        assert transport.encode(w.state.whole_scene()) == fresh._scene
        fresh.close()
        for control in w.scene.controls:
            if (
                control.name in w.state.SETTINGS
                and control.kind != "button"
                and control.value != "own"
            ):
                assert getattr(w, control.name) == control.value
        check_code(w, table)
    assert outcomes >= {False, True}


def previews(w):
    replies = []
    w.send = lambda content, buffers=None: replies.append((content, buffers))
    while not replies or "gesture" in replies[-1][0]:
        w._on_message(w, {"ask": "preview", "index": len(replies), "ticket": 1}, [])
    return {
        tuple(c["gesture"]): {"json": c["json"], "arrays": b[0]} for c, b in replies if "json" in c
    }


@pytest.mark.parametrize(
    "name", ["explore", "show_distortion", "step_through", "step_mixture", "workbench"]
)
def test_a_preview_is_what_the_gesture_gives_and_leaves_no_trace(name):
    make, table = WIDGETS[name]
    w, changes = make(table), []
    w.change(lambda state: state.complete())
    w.operate("forget_work")  # or a workbench would begin to keep its work, and say so
    w.operate("metric", "nonsense")
    w.observe(changes.append)
    found = previews(w)
    assert (len(found) > 0, changes, w.problem != "") == (True, [], True)
    for each, packed in found.items():
        twin = make(table)
        twin.operate("forget_work")
        twin.operate(*each)
        assert packed == twin._scene


def test_refusals_and_huge_tables_are_not_foreseen():
    found = previews(cl.explore(TWENTY, metric="manhattan"))
    assert (("method", "single") in found, ("method", "ward") in found) == (True, False)
    assert previews(cl.explore(np.arange(1501.0) ** 2)) == {}


def test_a_fault_in_our_own_code_is_answered_too(monkeypatch):
    w = cl.explore(TWENTY)
    monkeypatch.setattr(transport, "encode", lambda scene: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        w.operate("method", "single", id=7)
    assert (w._answer["id"], w.method, w.tree.method) == (7, "average", "average")


def test_settings_are_traits_that_can_be_observed_and_linked():
    first, second, heights = cl.explore(TWENTY), cl.heat_map(TWENTY), []
    traitlets.link((first, "k"), (second, "k"))
    first.observe(lambda change: heights.append(change.new), "cut_height")
    second.k = 4
    assert (first.groups.max(), heights) == (4, [first.cut_height])


@pytest.mark.parametrize("named", [True, False])
def test_the_python_button_uses_the_notebooks_own_names(named, monkeypatch):
    def rule(distances):
        return distances.max()

    variables = (
        {"table": FIVE, "fossils": TWENTY, "rule": rule, "cl": cl} if named else {"table": FIVE}
    )
    monkeypatch.setattr(copied_code, "get_ipython", lambda: SimpleNamespace(user_ns=variables))
    w = cl.explore(TWENTY, rule, k=4)
    *start, last = copied_code.code_for_notebook(w.state.python).split("\n")
    exec("\n".join(start), variables)
    assert eval(last, variables).equals(w.groups)
    assert (last == "cl.linkage(fossils, rule).cut(k=4)") == named
    assert variables["table"] is FIVE


@pytest.mark.parametrize(
    ("make", "gesture"),
    [
        (cl.lineup, ("guess", "B")),
        (cl.shake, ("k", 4)),
        (cl.shake, ("select", "map", [2], [])),
        (cl.multiverse, ("analysis", "raw, Euclidean, Ward")),
    ],
)
def test_a_gesture_that_changes_no_tree_builds_none(make, gesture, monkeypatch):
    w = make(TWENTY)
    before = w._scene
    monkeypatch.setattr(Method, "build", lambda *_: pytest.fail("a tree was built again"))
    w.operate(*gesture)
    assert (w.problem, w._scene != before) == ("", True)


@pytest.mark.parametrize("method", ["kmeans", "mixture"])
def test_the_workbench_shows_the_fits_that_it_made_for_its_curves(method, monkeypatch):
    expected = cl.partition(PENGUINS.iloc[:, 1:], method, 2, standardize=True).groups
    w = cl.workbench(PENGUINS.to_csv())
    w.set(groups_from=method, k=3, standardize=True)
    monkeypatch.setattr(Partition, "group", lambda *_: pytest.fail("it was fitted again"))
    w.set(k=2, cluster_names={1: "Small"})
    assert w.groups.equals(expected)


WITH_CLUSTERS = (
    "explore heat_map stratigraphy how_many noise_variables random_tree step_through step_kmeans "
    "step_mixture step_kmedoids multiverse workbench"
)


@pytest.mark.parametrize("name", WITH_CLUSTERS.split())
def test_clusters_are_marked_as_ours_so_that_a_circular_test_can_be_refused(name):
    make, table = WIDGETS[name]
    assert is_ours(make(table).groups)


def test_a_dragged_table_keeps_its_text():
    table = pd.DataFrame({"x": [0, 1, 8, 9], "kind": list("aabb"), "y": [0, 2, 7, 9]})
    w = cl.step_kmedoids(table, 2, click="move")
    w.operate("move_point", 0, 3.5, 4.0)
    assert w.table.equals(table.assign(x=[3.5, 1, 8, 9], y=[4.0, 2, 7, 9]))
    assert eval(w.code, {"cl": cl, "widget": w}).equals(w.groups)


@pytest.mark.parametrize("wrong", [{"k": None}, {"k": "3"}, {"seed": -1}])
def test_shake_refuses_a_bad_number_at_once(wrong):
    with pytest.raises(cl.InputError, match="whole number"):
        cl.shake(TWENTY, **wrong)
