import html
import os
import re
import shlex
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.commands import launch as cli
from clusterlab.commands.report import analysis_of as commanded
from clusterlab.commands.report import load_file, parser
from clusterlab.plots.layouts.evidence import verdict_picture
from clusterlab.plots.layouts.trees import cut_colouring
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import Answer, account_of
from clusterlab.report.exports import memberships
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.methods import methods
from clusterlab.report.page import report
from clusterlab.report.scripts import python_script, r_script
from clusterlab.tables.metrics import METRICS
from clusterlab.trees.cuts import cut_at, cut_into, nearest_cut
from clusterlab.trees.methods import METHODS
from tests.reference import ROOT, R

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

INPUTS = ROOT / "tests/data/inputs"
NAMES = ["<b>x</b>", "=1+1", 'O\'Hara "q" \\', "三葉虫", "Ж, $a$"]
AWKWARD = (
    cl.datasets.five_trilobites().set_axis(NAMES).rename(columns={"body_length": "<i>len</i>"})
)
TWENTY, CORE = cl.datasets.trilobites(), cl.datasets.pollen_core()
GRADED = pd.DataFrame(
    {
        "wear": pd.Categorical(
            ["low", "high", "mid", "low", None, "high"], ["low", "mid", "high"], True
        ),
        "found": pd.to_datetime(
            ["2020-01-01", "2020-01-02", "2024-01-01", "2023-06-01", "2021-01-01", None]
        ),
        "whole": [True, False, False, True, False, False],
    }
)
CASES = [
    *((TWENTY, method, {"standardize": True}) for method in METHODS),
    *(((TWENTY / 5).round(), method, {}) for method in METHODS),
    *((CORE, "average", {"metric": metric}) for metric in METRICS),
    (TWENTY, "ward", {"transform": "shape"}),
    (TWENTY.assign(eyes=2), "complete", {"transform": "log", "standardize": True}),
    (pd.DataFrame(R["mixed"]["table"]), "average", {"metric": "gower"}),
    (pd.DataFrame([(5, 1), (3, 5), (4, 4), (1, 1)]), "divisive", {}),
    *(
        (pd.DataFrame(np.random.default_rng(seed).integers(5, size=(12, 2))), "divisive", {})
        for seed in range(10)
    ),
    (GRADED, "average", {"metric": "gower"}),
    (AWKWARD.set_axis(["a\x01b", "c\u202ed", "e\x00", "f\ng", "\U0001f41a"]), "single", {}),
    (AWKWARD, "single", {}),
]


def analysis_of(table, tree, k, known=None, height=None):
    tree = getattr(tree, "_tree", tree)
    cut = cut_at(tree, height) if height else cut_into(tree, k)
    assert cut.k == k
    return Analysis("t", table, Answer(cut), known).tested()


@pytest.fixture(scope="module")
def analyses():
    return [
        analysis_of(table, tree, nearest_cut(tree, k).k)
        for table, method, options in CASES
        for tree in [METHODS[method].build(cl.distances(table, **options))]
        for k in (3, len(table) // 2)
    ]


def test_the_python_gives_the_same_groups(analyses):
    for analysis in analyses:
        exec(python_script(analysis), scope := {})
        assert scope["groups"].tolist() == analysis.groups.tolist()
        assert list(scope["groups"].index) == list(map(str, analysis.table.index))


def need_r():
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "this test needs R, with its cluster package"
        )


def groups_from_r(analyses, tmp_path):
    need_r()
    script = "".join(r_script(analysis) + 'cat("GROUPS", groups, "\\n")\n' for analysis in analyses)
    (tmp_path / "all.R").write_text(script, encoding="utf-8")
    output = subprocess.check_output(
        ["Rscript", tmp_path / "all.R"], encoding="utf-8", errors="replace"
    )
    return [list(map(int, line.split())) for line in re.findall("GROUPS(.*)", output)]


def test_the_r_gives_the_same_groups(analyses, tmp_path):
    assert groups_from_r(analyses, tmp_path) == [analysis.groups.tolist() for analysis in analyses]


@pytest.mark.filterwarnings("error:Glyph")
def test_the_command_writes_one_whole_page(tmp_path):
    AWKWARD.to_csv(data := tmp_path / "in.csv")
    arguments = [
        "report",
        str(data),
        "-o",
        str(page := tmp_path / "out.html"),
        "-k",
        "3",
        "--transform",
        "log",
        "--no-standardize",
    ]
    cli.main(arguments)
    text = page.read_text(encoding="utf-8")
    assert not re.search(r"<b>|<i>|(src|href)=\"(?!data:)", text)
    for words in [
        *NAMES,
        "too few observations",
        "natural logarithms",
        "not standardized",
        "Ward linkage",
        "3 clusters",
    ]:
        assert words in html.unescape(text)
    exec(
        html.unescape(re.search(r'<pre id="python".*?>(.*?)</pre>', text, re.DOTALL)[1]),
        scope := {},
    )
    assert scope["groups"].equals(cl.linkage(AWKWARD, "ward", transform="log").cut(k=3))
    page.write_text("mine")
    with pytest.raises(SystemExit, match="--overwrite"):
        cli.main(arguments)
    assert page.read_text("utf-8") == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("typo.csv", r"30\.2mm"),
        ("gaps.csv", "3 missing values.*--missing"),
        ("absent.csv", "No such file"),
        ("clean.csv --method ward --metric bray_curtis", "needs Euclidean"),
        ("clean.csv --known colour", "No column is headed 'colour'"),
        ("clean.csv -k 9", "from 1 to 5"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, tmp_path):
    file, *options = arguments.split()
    with pytest.raises(SystemExit, match=cause) as stop:
        cli.main(["report", str(INPUTS / file), "-o", str(tmp_path / "out.html"), *options])
    assert "\n" not in str(stop.value)
    assert not list(tmp_path.iterdir())


def test_memberships_run_no_formula_and_read_back_whole(analyses):
    content = memberships(analyses[-2].groups, None)
    assert b"\n'=1+1," in content
    assert list(cl.read_table(content).index) == NAMES


def test_the_verdict_and_the_tree_give_one_account():
    penguins = cl.datasets.penguins().iloc[::3, 1:]
    raw = analysis_of(penguins, cl.linkage(penguins), 2)
    assert "not standardized" in methods(raw).paragraph
    assert "Based on: Euclidean distances." in str(account_of(raw.verdict))
    scaled = analysis_of(penguins, cl.linkage(penguins, "ward", standardize=True), 3)
    assert "the evidence is for only 2 clusters" in scaled.support.sentence
    assert "Clusters 1 and 2 are" not in report(scaled).decode()  # which would be other clusters


KINDS = ROOT / "tests/data/inputs/real-kinds"


def analysed(file, *flags):
    options = parser().parse_args([str(file), *flags])
    return commanded(load_file(options), options)


def test_the_command_starts_from_what_suits_the_table(tmp_path):
    cl.datasets.penguins()[::6].to_csv(file := tmp_path / "penguins.csv")
    assert analysed(file).recipe.standardize
    assert analysed(file, "--method", "ward").recipe.standardize
    assert not analysed(file, "--no-standardize").recipe.standardize
    assert analysed(KINDS / "core_infill.csv").tree.method.name == "coniss"
    counts = KINDS / "core_depths.csv"
    assert analysed(counts).recipe.metric.name == "hellinger"
    assert analysed(counts, "--method", "average").recipe.metric.name == "hellinger"
    assert analysed(counts, "--metric", "bray_curtis").tree.method.name == "average"


def test_the_command_takes_distances_and_tables_on_their_side():
    assert analysed(KINDS / "square_dist_cli.csv").tree.heights.tolist() == [2, 3, 7]
    assert analysed(KINDS / "qiime_taxonomy.tsv", "--transpose").table.shape == (3, 4)


@pytest.mark.parametrize(
    "file", ["long_format.csv", "detection_limits.csv", "error_cell.xlsx", "../similarities.csv"]
)
def test_the_first_flag_that_a_question_offers_answers_it(file, tmp_path):
    words = [
        "report",
        str(KINDS / file),
        "-o",
        str(page := tmp_path / "r.html"),
        "--missing",
        "fill",
    ]
    with pytest.raises(SystemExit) as question:
        cli.main(words)
    cli.main(words + shlex.split(re.search(r"with (--.*?) or ", str(question.value))[1]))
    assert page.exists()


def test_a_group_has_one_colour_in_the_verdict_and_the_tree():
    table = cl.datasets.simulated("blobs")[10:][["x", "y"]]
    analysis = analysis_of(table, cl.linkage(table), 3)
    cut = cut_colouring(cut_into(analysis.tree, 3))
    assert (
        cut.colours.tolist() != (cut.numbers - 1).tolist()
    )  # as the verdict alone would have them
    drawn = verdict_picture(analysis.verdict, cut).grouping
    assert drawn.colours.tolist() == cut.colours.tolist()


def test_an_offered_value_that_starts_with_a_dash_can_be_typed(tmp_path):
    table = TWENTY.astype(object)
    table.iloc[3, 1] = "---"
    table.to_csv(file := tmp_path / "t.csv")
    words = ["report", str(file), "-o", str(page := tmp_path / "r.html"), "--missing", "fill"]
    with pytest.raises(SystemExit) as question:
        cli.main(words)
    cli.main(words + shlex.split(re.search(r"(--blanks.*?)(?: or |\.$)", str(question.value))[1]))
    assert page.exists()


@pytest.mark.parametrize(("size", "is_said"), [(15, True), (20, False), (5000, False)])
def test_a_sample_is_reported_only_if_one_was_taken(size, is_said):
    loaded = LoadedFile("t.csv", TWENTY.to_csv().encode(), sample=size)
    assert ("random sample" in " ".join(loaded.notes)) == is_said
