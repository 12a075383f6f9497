import pandas as pd
import pytest

import clusterlab as cl
from tests.reference import ROOT

INPUTS = ROOT / "tests/data/inputs"
PENGUINS = cl.datasets.penguins()[::6]


def options(bench, name):
    return dict(next(c for c in bench.intake.scene.controls if c.name == name).options)


def test_a_bad_file_leaves_the_work_in_place():
    bench = cl.workbench()
    bench.intake.operate("open_path", str(INPUTS / "clean.csv"))
    bench.explorer.k = 3
    explorer = bench.explorer
    for file, cause in [("typo.csv", "30.2mm"), ("distances-square.csv", "distances")]:
        bench.intake.operate("upload", file, (INPUTS / file).read_bytes())
        assert cause in bench.intake.problem
        assert bench.explorer is explorer
        assert bench.groups.tolist() == [1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("choice", "label", "shape"),
    [
        ("drop_rows", "Drop 3 rows", (2, 2)),
        ("fill", "Fill 3 cells", (5, 2)),
        ("zero", "Read 3 blanks", (5, 2)),
    ],
)
def test_missing_values(choice, label, shape):
    bench = cl.workbench(INPUTS / "gaps.csv")
    assert "choose what to do" in bench.intake.scene.prompt
    assert options(bench, "missing")[choice].startswith(label)
    bench.intake.operate("missing", choice)
    assert (bench.table.shape, bench.explorer.metric) == (shape, "euclidean")
    bench.intake.operate("missing", "drop_columns")
    assert "too little" in bench.intake.problem


def test_gaps_can_be_left_to_gower():
    bench = cl.workbench("name,x,y\nA,1,2\nB,,3\nC,5,9")
    bench.intake.operate("missing", "leave")
    assert bench.tree.distances.recipe.metric.name == "gower"


def test_questions_are_answered_with_buttons(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        PENGUINS.to_excel(book, sheet_name="birds")
        cl.datasets.trilobites().to_excel(book, sheet_name="fossils")
    bench = cl.workbench(tmp_path / "two.xlsx")
    assert bench.intake.scene.question.startswith("Which sheet?")
    bench.intake.operate("answer", 1)
    assert len(bench.table) == 20
    bench.intake.operate("sheet", "birds")
    assert len(bench.table) == len(PENGUINS)


def test_choosing_columns_keeps_the_explorers_choices():
    bench = cl.workbench(PENGUINS.to_csv())
    bench.explorer.method, bench.explorer.k = "ward", 3
    bench.intake.operate("known", "species")
    bench.intake.operate("variables", ["bill_length_mm", "bill_depth_mm"])
    assert bench.groups.tolist() == cl.linkage(PENGUINS.iloc[:, 1:3], "ward").cut(k=3).tolist()
    bench.intake.operate("names", False)
    assert bench.table.index[0] == "1"


def test_transposing():
    bench = cl.workbench(cl.datasets.trilobites().T.to_csv())
    bench.intake.operate("transpose", True)
    assert bench.tree.cophenetic_correlation == pytest.approx(0.879, abs=1e-3)


def test_every_view_and_export(tmp_path):
    bench = cl.workbench(PENGUINS.to_csv())
    bench.intake.operate("known", "species")
    for view, words in [("kmeans", "finished"), ("verdict", "evidence"), ("heat", "cophenetic")]:
        bench.toolbar.operate("view", view)
        assert words in bench.children[-1].status
    bench.view.k = 4
    assert "differ from those that the verdict found" in bench.analysis.comparison
    starts = {
        "html": b"<!doctype",
        "csv": b"\xef\xbb\xbfpenguin,group,species",
        "nwk": b"(",
        "svg": b"<?xml",
    }
    for ending, start in (starts | {"pdf": b"%PDF", "png": b"\x89PNG"}).items():
        bench.save(path := tmp_path / f"out.{ending}")
        assert path.read_bytes().startswith(start)
    assert pd.read_csv(tmp_path / "out.csv").group.max() == 4
    with pytest.raises(cl.InputError, match="exists already"):
        bench.save(tmp_path / "out.csv")


def test_known_groups_are_chosen_in_one_place():
    bench = cl.workbench(cl.datasets.penguins().to_csv())
    controls = [*bench.intake.scene.controls, *bench.explorer.scene.controls]
    assert [control.label for control in controls].count("Known groups") == 1
