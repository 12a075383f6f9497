"""What the workbench and the command open on, and that every export holds the same clusters."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

import clusterlab as cl
from clusterlab.evidence.resampling import jaccard_stability
from clusterlab.report.answer import Answer
from clusterlab.report.methods import methods
from clusterlab.trees.cuts import cut_into
from tests.report.test_report import analysed, groups_from_r
from tests.widgets.test_workbench import download

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

PENGUINS = cl.datasets.penguins()[::3]
MEADOWS = cl.datasets.meadows()
COUNTS = MEADOWS.drop(columns="grazing")


def text_of(page):
    return html.unescape(
        re.sub(r"<(script|style)\b.*?</\1>|<[^>]*>", " ", page.decode(), flags=re.S)
    )


@pytest.mark.parametrize("kind", ["blobs", "long", "rings"])
def test_supported_groups_are_the_first_answer_whatever_their_shape(kind, tmp_path):
    table = cl.datasets.simulated(kind)
    table[["x", "y"]].to_csv(file := tmp_path / "t.csv", index_label="name")
    bench = cl.workbench(file)
    assert cl.agreement(list(bench.groups), list(table.made_as)).adjusted_rand > 0.95
    assert "supported clusters:" in bench.scene.feedback
    assert analysed(file).groups.equals(bench.groups)


def test_an_outlier_is_named_and_is_not_the_answer():
    table = cl.datasets.noise(60, 3)
    table.iloc[7] = 9
    bench = cl.workbench(table.to_csv())
    assert bench.groups.value_counts().max() <= 0.9 * len(table)
    assert "a segmentation into" in bench.scene.feedback
    assert f"an outlier, not a cluster: {bench.groups.index[7]}" in " ".join(
        bench.scene.explanation
    )


@pytest.mark.parametrize("seed", range(4))
def test_support_is_claimed_exactly_when_assess_claims_it(seed):
    bench = cl.workbench(cl.datasets.mystery(seed).to_csv())
    claimed = cl.assess(bench.table).has_groups
    assert ("a segmentation into" not in bench.scene.feedback) == claimed


def test_the_tree_comes_before_the_answer_and_shows_no_groups_until_then():
    bench = cl.workbench(PENGUINS.to_csv())
    assert (bench.scene.pending, bench.scene.line.k) == (True, 1)
    bench.operate("complete")
    assert (bench.scene.pending, bench.scene.line.k > 1) == (False, True)


def test_the_silhouette_rule_agrees_with_scikit_learn():
    table = cl.datasets.noise(40, 3)
    tree = cl.linkage(table, "ward")
    best = max(range(2, 11), key=lambda k: silhouette_score(table, tree.cut(k)))
    assert tree.cut(rule="silhouette").equals(tree.cut(best))


@pytest.mark.parametrize("source", ["line", "verdict", "kmeans", "kmedoids", "mixture"])
def test_one_set_of_groups(source, tmp_path):
    bench = cl.workbench(PENGUINS.to_csv())
    bench.operate("role", "species", "known")
    bench.set(k=5, groups_from=source)
    shown, analysis = bench.scene.picture.grouping, bench.state.analysis
    numbers = shown.numbers.tolist()
    assert max(numbers) == (cl.assess(bench.table).k if source == "verdict" else 5)
    assert pd.read_csv(io.BytesIO(download(bench, "csv"))).group.tolist() == numbers
    assert analysis.colouring.colours.tolist() == shown.colours.tolist()
    assert eval(bench.code, {"cl": cl, "table": bench.table}).tolist() == numbers
    assert groups_from_r([analysis], tmp_path) == [numbers]

    assert pd.read_csv(io.BytesIO(placed(bench, PENGUINS.to_csv()))).group.tolist() == numbers
    listed = re.findall(r"Cluster (\d+): +([P\d, ]+)", text_of(download(bench, "html")))
    assert {
        name: int(n) for n, names in listed for name in names.strip().split(", ")
    } == bench.groups.to_dict()
    bench.view = "heat"
    assert bench.scene.picture.grouping.numbers.tolist() == numbers


def test_a_cut_keeps_its_colours_on_the_map():
    table = cl.datasets.simulated("blobs")[10:][["x", "y"]]
    tree = cl.linkage(table)
    strips = {patch.get_facecolor() for patch in tree.plot(k=5).axes[0].patches}
    dots = cl.pcoa(table).plot(tree.cut(k=5)).axes[0].collections[0].get_facecolors()
    first_leaf = tree.plot(k=5).axes[0].patches[0].get_facecolor()
    assert (set(map(tuple, dots)), tuple(dots[tree.order[0]])) == (strips, first_leaf)


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "mixture"])
def test_the_command_takes_a_partition(method, tmp_path):
    PENGUINS.to_csv(file := tmp_path / "p.csv")
    expected = getattr(cl, method)(PENGUINS.iloc[:, 1:], 4, standardize=True).groups
    assert analysed(file, "--method", method, "-k", "4").groups.equals(expected)
    assert analysed(file, "--method", method).grouping.k == cl.assess(PENGUINS.iloc[:, 1:]).k


def paragraph(bench):
    return methods(bench.completed_state.analysis).paragraph


def test_the_methods_say_how_the_line_was_really_placed():
    bench = cl.workbench(cl.datasets.pollen_core().to_csv())
    bench.operate("kind", "core")
    bench.snap("broken_stick")
    assert "broken-stick model (Bennett 1996)" in paragraph(bench)
    bench.operate("move_line", bench.k, bench.cut_height * 1.01)
    assert "chosen by the analyst" in paragraph(bench)
    bench.snap("greatest_gap")
    assert "greatest gap" in paragraph(bench)


def test_a_report_counts_what_was_left_out_and_names_none_of_it():
    table = PENGUINS.assign(finder="Zebedee").rename(index={"P1": "Secret", "P5": "Gappy"})
    table.loc["Gappy", "body_mass_g"] = np.nan
    bench = cl.workbench(table.to_csv())
    for gesture in [("missing", "drop_rows"), ("row", 2, False), ("role", "finder", "ignored")]:
        bench.operate(*gesture)
    text = text_of(download(bench, "html"))
    assert (
        "left out 1 observation with missing values, 1 further row of the table and 2 further columns"
        in text
    )
    assert not re.search("Secret|Gappy|Zebedee|finder", text)
    found = methods(bench.state.analysis)
    assert not re.search(r"\b(you|your|phenon|verdict)\b", found.paragraph)
    cited = {each[-4:] for each in re.findall(r"[a-z.] \d{4}", found.paragraph)}
    assert cited == {re.search(r"\((\d{4})\)", each)[1] for each in found.references}


def test_support_is_whole_for_far_groups_low_in_noise_and_absent_for_a_few():
    blobs = cl.datasets.simulated("blobs")[["x", "y"]]
    assert stability_of(cl.linkage(blobs, "ward"), 3) == pytest.approx(1, abs=0.02)
    assert np.nanmean(stability_of(cl.linkage(cl.datasets.noise(90, 8), "ward"), 4)) < 0.6
    assert np.isnan(stability_of(cl.linkage([0, 1, 2, 9, 10]), 2)).all()


def placed(bench, content):
    files = []
    bench.send = lambda content, buffers=(): files.extend(buffers)
    bench.operate("place", "new.csv", content.encode() if isinstance(content, str) else content)
    assert not bench.problem
    return files[0] if files else None


def test_new_counts_are_read_as_people_list_them():
    bench = cl.workbench(COUNTS.to_csv())
    found = COUNTS[-3:].loc[:, COUNTS[-3:].any()]
    assert found.shape[1] < COUNTS.shape[1] or (found == 0).any(axis=None)
    sparse = found.where(found > 0).assign(knotweed=[0, 0, 500])
    assert (
        pd.read_csv(io.BytesIO(placed(bench, sparse.to_csv()))).group.tolist()
        == bench.groups[-3:].tolist()
    )
    said = " ".join(bench.scene.explanation)
    assert ("Placed from new.csv. Cluster" in said, f"% of {COUNTS.index[-1]}" in said) == (
        True,
        True,
    )


def test_a_misspelt_species_is_named():
    bench = cl.workbench(COUNTS.to_csv())
    commonest = COUNTS[-3:].sum().idxmax()
    placed(bench, COUNTS[-3:].rename(columns={commonest: "mispelt"}).to_csv())
    assert "cannot count: 'mispelt'" in " ".join(bench.scene.explanation)


def test_a_new_row_that_equals_a_sum_is_placed_too():
    bench = cl.workbench(COUNTS.to_csv())
    new = pd.concat([COUNTS[:2], COUNTS[:2].sum().to_frame("M99").T])
    assert len(pd.read_csv(io.BytesIO(placed(bench, new.to_csv())))) == 3


def test_a_question_about_new_specimens_has_buttons():
    bench, book = cl.workbench(COUNTS.to_csv()), io.BytesIO()
    with pd.ExcelWriter(book) as sheets:
        COUNTS[:4].to_excel(sheets, sheet_name="spring")
        COUNTS[4:9].to_excel(sheets, sheet_name="autumn")
    assert placed(bench, book.getvalue()) is None
    (button,) = (each for each in bench.scene.controls if each.label.startswith("autumn"))
    bench.operate(button.name, button.value)
    assert (bench.scene.question, COUNTS.index[8] in bench.scene.explanation[0]) == ("", True)


def stability_of(tree, k):
    answer = Answer(cut_into(tree._tree, k))
    return jaccard_stability(answer.grouping, answer.repeated(seed=0), seed=0)
