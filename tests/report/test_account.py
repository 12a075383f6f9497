"""The screen, the console and the report tell one account."""

import html
import re

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.commands import launch
from clusterlab.report import scripts
from tests.reference import ROOT
from tests.widgets.test_workbench import PENGUINS, download

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

FIELDS = ROOT / "tests/data/inputs/other-fields"
COURSEWORK = ROOT / "tests/data/inputs/coursework"


def apart_in_area(seed=0):
    """Two clusters in one large variable, which standardizing hides among many small ones."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(80, 30))).add_prefix("x").add_suffix(" (g)")
    area = 1000 * (random.normal(size=80) + 9 * (np.arange(80) % 2))
    return table.assign(**{"area (m2)": area}).round(2).add_prefix("s", axis=0)


def said(bench):
    bench.groups  # noqa: B018, which waits for the first answer
    return [bench.scene.feedback, *bench.scene.explanation]


def report_text(content):
    return html.unescape(re.sub(r"<[^>]+>", "", content.decode()))


@pytest.mark.parametrize("table", [PENGUINS, apart_in_area(), cl.datasets.trilobites()])
def test_all_three_say_the_same(table, tmp_path, capsys):
    table.to_csv(path := tmp_path / "t.csv")
    bench = cl.workbench(path)
    launch.main(["report", str(path), "-o", str(tmp_path / "r.html")])
    console, page = capsys.readouterr().out, report_text((tmp_path / "r.html").read_bytes())
    topics = ("supported", "come from", "doubtful", "found again")
    told = [line for line in said(bench) if any(topic in line for topic in topics)]
    assert len(told) >= 3
    assert [line for line in told if line not in console or line not in page] == []
    assert ("variables were not standardized" in page) == (not bench.standardize)
    assert ("they are standardized" in console) == bench.standardize
    assert len(set(re.findall(r"No observation is doubtful|are doubtful[^.]*", page))) == 1
    for mark in re.findall(r"(?:high|low) [^,]*?\(.*?\)", " ".join(said(bench))):
        assert (mark in console, mark in page) == (True, True)


def test_an_answer_from_one_raw_variable_says_so():
    bench = cl.workbench(apart_in_area().to_csv())
    assert bench.standardize
    bench.standardize = False
    assert bench.verdict.k == 2
    assert "mainly on one variable, area (m2), which has 100%" in " ".join(said(bench))


def test_the_screen_follows_the_report_once_that_has_tested_the_clusters():
    bench = cl.workbench(PENGUINS.to_csv())
    bench.operate("k", 3)
    bench.operate("standardize", False)
    assert "untested" in bench.scene.feedback
    page = report_text(download(bench, "html"))
    assert bench.scene.feedback in page
    assert bench.verdict.p_value == cl.assess(bench.table, standardize=False).p_value


def test_fragile_clusters_are_called_so_at_once():
    def fragile(seed):
        values = np.random.default_rng(seed).normal(size=(120, 2))
        values[1::2, 0] += 8 if seed % 2 else 4.2
        bench = cl.workbench(pd.DataFrame(values, columns=["a", "b"]).round(2).to_csv())
        return bench.verdict._evidence.fragile, "fragile" in said(bench)[1]

    assert set(map(fragile, range(1, 5))) == {(True, True), (False, False)}


@pytest.mark.parametrize("file", ["wage_brackets.csv", "region_codes_and_years.csv"])
def test_the_values_of_one_column_are_not_claimed_as_clusters(file):
    assert "a segmentation into" in said(cl.workbench(FIELDS / file))[0]


def test_a_column_that_made_the_clusters_is_named_and_left_out_throughout():
    random, column = np.random.default_rng(0), "branch"
    table = pd.DataFrame(random.normal(size=(120, 2)).round(2), columns=["a", "b"])
    bench = cl.workbench(
        table[["a"]].assign(**{column: random.choice([1, 2, 3, 41, 42, 43, 44], 120)})
    )
    assert not bench.verdict.has_groups
    assert f"'{column}'" in " ".join(said(bench))
    assert column not in bench.table
    assert column not in bench.tree.distances.points.variables
    roles = {each["heading"]: each["role"] for each in bench.scene.above.sheet.columns}
    assert roles[column] == "ignored"
    bench.operate("role", column, "measurement")
    assert column in bench.table
    assert f"Treat {column} as a label" in [each.label for each in bench.scene.controls]


@pytest.mark.parametrize("file", ["party_codes.csv", "shop_regions.csv", "wells_x_y.csv"])
@pytest.mark.parametrize("k", [2, 5])
def test_a_code_or_a_position_never_marks_a_cluster_in_silence(file, k):
    bench = cl.workbench(FIELDS / file)
    bench.k = k
    doubts = " ".join(line for line in said(bench) if "may be" in line or "only the values" in line)
    for name in re.findall(
        r"(?:high|low) (partido|sexo|Channel|Region|X|Y) ", " ".join(said(bench))
    ):
        assert f"'{name}'" in doubts


def test_repeated_customers_and_daily_returns():
    customers = cl.workbench(FIELDS / "repeated_customers.csv")
    assert (customers.verdict.has_groups, "repeat" in " ".join(said(customers))) == (False, True)
    returns = cl.workbench(FIELDS / "daily_returns.csv")
    assert "correlation distance" in " ".join(said(returns))
    returns.operate("try_metric", "correlation")
    assert (returns.verdict.k, returns.groups.max()) == (3, 3)


def test_a_large_tables_script_reads_the_file_again(tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "MAX_EMBEDDED", 10)
    monkeypatch.chdir(tmp_path)
    PENGUINS.assign(body_mass_g=PENGUINS.body_mass_g.mask(PENGUINS.index.str.endswith("7"))).to_csv(
        "t.csv"
    )
    bench = cl.workbench("t.csv")
    for choice in [("missing", "drop_rows"), ("row", 2, False), ("k", 4)]:
        bench.operate(*choice)
    script, scope = scripts.python_script(bench.state.analysis), {}
    exec(script, scope)
    assert (len(script) < 2000, scope["groups"].to_dict()) == (True, bench.groups.to_dict())


def test_too_many_rows_for_the_command(tmp_path):
    pd.DataFrame(np.random.default_rng(0).random((10_001, 2)), columns=["a", "b"]).to_csv(
        tmp_path / "t.csv"
    )
    with pytest.raises(SystemExit, match="add --sample 10000"):
        launch.main(
            [
                "report",
                str(tmp_path / "t.csv"),
                "--method",
                "kmeans",
                "-o",
                str(tmp_path / "r.html"),
            ]
        )


def test_placing_clears_its_old_messages_and_can_be_cancelled():
    bench = cl.workbench(cl.datasets.trilobites().to_csv())
    bench.operate("place", "new.csv", cl.datasets.five_trilobites().to_csv().encode())
    assert "Placed from" in bench.scene.explanation[0]
    bench.operate("place", "bad.csv", b"%PDF")
    assert ("PDF" in bench.scene.question, "Placed" in " ".join(said(bench))) == (True, False)
    bench.operate("cancel_placing")
    assert not bench.scene.question


def test_a_cluster_is_described_against_the_others():
    bench = cl.workbench(COURSEWORK / "big_cluster_undescribed.csv")
    large = bench.groups == bench.groups.mode()[0]
    own, others = bench.table.a[large].mean(), bench.table.a[~large].mean()
    [sentence] = [line for line in said(bench) if f"({large.sum()} observations)" in line]
    figures = re.search(r"low a \((\S+), against (\S+)\)", sentence).groups()
    assert list(map(float, figures)) == pytest.approx([own, others], abs=0.05)


def test_the_middle_cluster_of_three_and_all_of_nine_are_described():
    bench = cl.workbench(pd.DataFrame({"x": [0, 1, 2.5, 10, 11, 12.5, 20, 21, 22.5]}))
    bench.k = 3
    assert "has medium x (11.2, against 1.2 to 21.2)." in " ".join(said(bench))
    bench = cl.workbench(PENGUINS)
    bench.k = 9
    assert len(re.findall(r"Cluster \d \(.*?\) has (high|low|medium)", " ".join(said(bench)))) == 9


@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_code_is_neither_high_nor_low(k):
    bench = cl.workbench(COURSEWORK / "old_cluster_column.csv")
    bench.operate("role", "Cluster", "measurement")
    bench.k = k
    assert not re.search("(high|low) Cluster", " ".join(said(bench)))
    assert "Cluster = 1 more often" in " ".join(said(bench))


@pytest.mark.parametrize("metric", ["euclidean", "gower", "correlation"])
def test_every_answer_names_its_variables(metric):
    bench = cl.workbench(PENGUINS)
    bench.metric = metric
    [sentence] = [line for line in said(bench) if "come from" in line]
    assert [name for name in PENGUINS if name in sentence] == list(bench.table)


def test_a_report_gives_one_measure_of_stability_and_gives_it_once():
    bench = cl.workbench(COURSEWORK / "stable_but_not_found_again.csv")
    page = report_text(download(bench, "html"))
    assert bench.verdict.has_groups
    assert (page.count("found again"), "Jaccard" in page, "We tried" in page) == (1, False, False)
    bench.k = 5
    page = report_text(download(bench, "html"))
    assert ("found again" in page, "Jaccard" in page) == (False, True)


def test_an_analysis_does_not_confirm_itself():
    bench = cl.workbench(cl.datasets.noise(60, 8))
    bench.k = 6
    assert "None gave similar clusters" in report_text(download(bench, "html"))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", ["html", "pdf", "map.pdf"])
def test_long_names_leave_room_for_every_figure(kind):
    bench = cl.workbench(COURSEWORK / "long_names.csv")
    assert len(download(bench, kind)) > 1000
