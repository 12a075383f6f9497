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

FIELDS = ROOT / "tests/data/inputs/other-fields"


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
    for mark in re.findall(r"(?:high|low) [^,]*?\(-?[\d.]+\)", " ".join(said(bench))):
        assert (mark in console, mark in page) == (True, True)


def test_an_answer_from_one_raw_variable_says_so():
    bench = cl.workbench(apart_in_area().to_csv())
    assert (bench.standardize, bench.verdict.k) == (False, 2)
    assert "mainly on one variable, area (m2), which has 100%" in " ".join(said(bench))


def test_the_screen_follows_the_report_once_that_has_tested_the_clusters():
    bench = cl.workbench(PENGUINS.to_csv())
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
        return bench.verdict._fragile, "fragile" in said(bench)[0]

    assert set(map(fragile, range(1, 5))) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("file", "column"),
    [("wage_brackets.csv", "wage"), ("region_codes_and_years.csv", "kode_wilayah")],
)
def test_a_column_that_made_the_clusters_is_named_and_offered_as_a_label(file, column):
    bench = cl.workbench(FIELDS / file)
    assert not bench.verdict.has_groups
    assert f"'{column}'" in " ".join(said(bench))
    assert f"Treat {column} as a label" in [each.label for each in bench.scene.controls]
    bench.operate("as_label", column)
    assert column not in bench.table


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
