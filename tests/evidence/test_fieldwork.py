"""Transforms for counts, zones, indicators, PERMANOVA and new observations."""

import io
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

import clusterlab as cl
from clusterlab.plots.layouts.heat import heat_for_print, heat_matrices
from clusterlab.plots.layouts.trees import cut_colouring
from clusterlab.report.scripts import python_script, r_script
from clusterlab.trees.cuts import broken_stick, cut_by, cut_into
from tests.report.test_report import analysis_of, groups_from_r

MEADOWS, CORE = cl.datasets.meadows(), cl.datasets.pollen_core()
COUNTS, BIRDS = MEADOWS.drop(columns="grazing"), cl.datasets.penguins().drop(columns="species")


@pytest.mark.parametrize(
    ("transform", "distance"),
    [
        ("sqrt", 4 / 10),
        ("log1p", np.log(17) / np.log(1700)),
        ("percent", 0.64),
        ("root_percent", 0.5),
    ],
)
def test_transforms_under_bray_curtis(transform, distance):
    found = cl.distances([[9, 16], [9, 0]], "bray_curtis", transform=transform).condensed
    assert found == pytest.approx([distance])


def test_what_makes_no_sense_is_refused():
    with pytest.raises(cl.InputError, match="0 to mean absent"):
        cl.distances(COUNTS + 1, "bray_curtis", transform="log")
    with pytest.raises(cl.InputError, match="is negative"):
        cl.distances([[1, 2], [-1, 3]], transform="sqrt")
    with pytest.raises(cl.InputError, match="CONISS"):
        cl.linkage(CORE).cut(rule="broken_stick")


def test_the_broken_stick_by_hand():
    tree = cl.coniss([0, 1, 10, 11])  # sums of squares of 101, 1, 0.5 and 0
    reductions, stick = broken_stick(tree._tree)
    assert reductions == pytest.approx([100, 0.5, 0.5])
    assert stick == pytest.approx(101 / 3 * np.array([11 / 6, 5 / 6, 1 / 3]))
    assert tree.cut(rule="broken_stick").tolist() == [1, 1, 2, 2]


def test_indicator_values_by_hand():
    table = pd.DataFrame({"a": [4, 0, 8, 0, 1, 1], "b": [0, 0, 0, 0, 2, 5], "c": 0})
    found = cl.indicators(table, list("xxxxyy"))
    assert found.loc["a"].tolist() == ["x", 0.75, 0.5, 0.375]
    assert (found.group["b"], found.value["b"], found.value["c"]) == ("y", 1, 0)


@pytest.mark.parametrize(
    "groups",
    [
        lambda: cl.linkage(COUNTS, metric="bray_curtis").cut(k=3),
        lambda: cl.linkage(MEADOWS, metric="gower").cut(k=3).astype(str),
        lambda: cl.kmeans(COUNTS.iloc[:, :4], 2, standardize=True).groups,
        lambda: cl.mixture(COUNTS.iloc[:, :2], 2).groups,
        lambda: cl.explore(MEADOWS, k=3).groups,
        lambda: cl.assess(COUNTS).groups,
    ],
)
def test_permanova_refuses_groups_from_the_same_table(groups):
    with pytest.raises(cl.InputError, match="circular"):
        cl.permanova(cl.distances(COUNTS, "hellinger"), groups())


def test_permanova_takes_groups_from_another_table_and_is_fair_on_noise():
    tables = [cl.datasets.noise(18, 3, seed) for seed in range(41)]
    groups = cl.linkage(tables.pop(), "ward").cut(k=3)
    p_values = [cl.permanova(table, groups, 99).p_value for table in tables]
    assert 0.35 < np.mean(p_values) < 0.65


def test_the_reports_python_and_r_agree_on_all_of_it(tmp_path):
    known, new = MEADOWS.grazing.mask(np.arange(24) == 3), cl.datasets.meadows(1)[::3]
    meadows = cl.linkage(COUNTS, metric="bray_curtis", transform="root_percent")
    analyses = [
        analysis_of(COUNTS, meadows, 3, known),
        analysis_of(COUNTS, cl.linkage(COUNTS, standardize=True, transform="log1p"), 4, known),
        analysis_of(COUNTS, cl.coniss(COUNTS, metric="hellinger"), 3, known),
    ]
    groups_from_r(analyses[:1], tmp_path)  # which skips if there is no R
    new.to_csv(tmp_path / "new.csv")
    for analysis in analyses:
        exec(python_script(analysis), ours := {})
        ending = """new <- read.csv("new.csv", check.names = FALSE)
            cat("\\nFOUND", test$F[1], test$R2[1], apply(indicators, 2, max), place(new), get0("zones"))"""
        (tmp_path / "a.R").write_text(r_script(analysis) + ending, encoding="utf-8")
        said = subprocess.check_output(["Rscript", "a.R"], encoding="utf-8", cwd=tmp_path)
        expected = [
            ours["test"].f,
            ours["test"].r_squared,
            *ours["indicators"].value,
            *ours["place"](new),
        ]
        expected += (
            [cut_by(analysis.tree, "broken_stick").k]
            if analysis.grouping.procedure.keeps_order
            else []
        )
        assert list(map(float, said.partition("FOUND")[2].split())) == pytest.approx(
            expected, rel=1e-5
        )


def test_new_specimens_are_matched_by_name_and_scaled_as_the_old_were():
    old, new = BIRDS[::2], BIRDS[1::2]
    scaled, scaled_new = ((part - old.mean()) / old.std() for part in (old, new))
    tree, shuffled = cl.linkage(old, "ward", standardize=True), new.iloc[:, ::-1].assign(extra="x")
    nearest = KNeighborsClassifier(1).fit(scaled, tree.cut(k=3)).predict(scaled_new)
    assert tree.predict(shuffled, k=3).tolist() == nearest.tolist()
    fit = cl.kmeans(old, 3, standardize=True)
    assert (
        fit.predict(shuffled).tolist()
        == KNeighborsClassifier(1).fit(fit.centres, [1, 2, 3]).predict(scaled_new).tolist()
    )
    fit = cl.kmeans(old, 3, "determinant", restarts=2)
    shaped = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(old, fit.groups)
    assert fit.predict(new).tolist() == shaped.predict(new).tolist()
    blend = cl.mixture(old, 3, standardize=True, restarts=2)
    assert blend.predict(old[:9]).tolist() == blend.groups[:9].tolist()
    assert tree.predict(new.iloc[0], k=3).tolist() == [nearest[0]]
    with pytest.raises(cl.InputError, match="no 'body_mass_g'"):
        tree.predict(new.iloc[:, :3], k=3)


def test_new_specimens_under_gower_and_density():
    tree = cl.linkage(MEADOWS, metric="gower")
    assert tree.predict(MEADOWS[::5], k=3).tolist() == tree.cut(k=3)[::5].tolist()
    crowds = cl.density([0, 1, 2, 10, 11, 12, 30], neighbours=2)
    assert crowds.predict([2.5, 11.5, 20, 30], height=1.5).tolist() == [1, 2, -1, -1]


def test_the_diagram_has_true_depths_and_shows_a_gap():
    core = CORE.assign(depth=[*range(12), *range(50, 74, 2)])
    panel = cl.stratigraphy(core, "depth").scene.picture.panels["tree"]
    assert panel.x[:24] == pytest.approx(core.depth / 72 * 23)
    assert panel.diagram.runs == [(0, 12), (12, 24)]
    assert cl.stratigraphy(CORE).scene.picture.panels["tree"].diagram.axis.title == "depth (cm)"
    with pytest.raises(cl.InputError, match=r"'10 cm', '40 cm'.* lie at 1"):
        cl.stratigraphy(CORE, [1, 3, 2] * 8)


def test_a_heat_map_of_200_species_keeps_the_indicators_and_blanks_absence():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(0.3, (20, 200)))
    counts[199] = [40] * 10 + [0] * 10
    tree = cl.linkage(counts, metric="bray_curtis")._tree
    heat = heat_matrices(counts, tree, cut_colouring(cut_into(tree, 2)), counts=True)[0]
    assert len(heat.rows) == 36
    assert np.isnan(heat.values[heat.rows.index("Column 199")]).sum() == 10


def test_a_figure_for_print():
    names = [f"Pseudotrilobites longinominatus {i}" for i in range(50)]
    tree = cl.linkage(BIRDS[::6][:50].set_axis(names), metric="manhattan")
    figure = tree.plot(k=8, known=np.arange(50) % 8, size=(7.5, 5))
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert (b"FontFile2" in pdf.getvalue(), b"/Type3" in pdf.getvalue()) == (True, False)
    (ax,) = figure.axes
    assert (list(figure.get_size_inches()), "Manhattan" in ax.get_ylabel()) == ([7.5, 5], True)
    figure.draw_without_rendering()
    boxes = [
        text.get_window_extent() for text in [*ax.get_xticklabels(), *ax.texts, ax.get_legend()]
    ]
    assert len(boxes) == 59
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 59


def test_the_workbench_does_it_with_no_code():
    bench, files = cl.workbench(MEADOWS.assign(orchid=[1] + [0] * 23).to_csv()), []
    bench.send = lambda content, buffers=(): files.extend(buffers)
    for gesture in [("role", "grazing", "known"), ("rare", 2), ("k", 3)]:
        bench.operate(*gesture)
    bench.operate("place", "new.csv", COUNTS[-2:].to_csv().encode())
    assert pd.read_csv(io.BytesIO(files[0])).group.tolist() == bench.groups[-2:].tolist()
    bench.operate("download", "html")
    text = files[1].decode()
    assert "left out 1 variable found in fewer than 2 observations." in text
    assert ("PERMANOVA: the 3 groups" in text, "<th>Indicators" in text) == (True, True)
    assert len(set(pictures := re.findall('<img src="([^"]*)', text))) == len(pictures)
    core = cl.workbench(CORE.set_axis(pd.Index(range(5, 245, 10), name="depth")).to_csv())
    core.view = "diagram"
    assert core.scene.picture.panels["tree"].diagram.axis.high == 235
    core.view = "verdict"
    assert core.status == "There is evidence of 4 zones, with abrupt borders."


def test_r_leaves_a_new_stray_in_no_crowd(tmp_path):
    tree = cl.density(rings := cl.datasets.simulated("strays")[["x", "y"]])
    analysis = analysis_of(rings, tree, 2, height=0.9)
    groups_from_r([analysis], tmp_path)  # which skips if there is no R
    ending = 'cat("FOUND", place(data.frame(x = c(0, 0, 9), y = c(1.2, 4.5, 9))))'
    (tmp_path / "a.R").write_text(r_script(analysis) + ending, encoding="utf-8")
    assert subprocess.check_output(["Rscript", tmp_path / "a.R"], encoding="utf-8").endswith(
        "FOUND 1 2 -1"
    )


@pytest.mark.parametrize("width", [4.5, 5, 6.5, 8, 12])
def test_short_names_do_not_touch_beside_a_legend(width):
    figure = cl.linkage(COUNTS).plot(k=3, known=MEADOWS.grazing, size=(width, 3.2))
    figure.draw_without_rendering()
    boxes = [name.get_window_extent() for name in figure.axes[0].get_xticklabels()]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 24


def test_a_printed_heat_map_rules_off_the_groups():
    tree = cl.linkage(table := pd.DataFrame({"x": [0, 9, 1, 10, 2]}))._tree
    colouring = cut_colouring(cut_into(tree, 2))
    heat = heat_matrices(table, tree, colouring, counts=False)[0]
    sections = heat_for_print(heat, colouring.numbers).panels["heat"].sections
    assert sections == [(0, 3, "1"), (3, 5, "2")]
