"""Lesson 20's own template cells, on awkward tables, and the numbers in its prose."""

import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab.datasets.retail import customers_with_segments
from tests.course.test_lessons import LESSONS, tagged

CELLS = LESSONS["20_preparing_a_real_table.ipynb"].cells
SETTINGS, *STEPS = (CELLS[i].source for i in tagged(CELLS, "template"))
EMPTY = {"leave_out": [], "codes": [], "take_logs": [], "corrections": {}}


@pytest.fixture(autouse=True)
def no_figures_or_options_left(monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)
    with pd.option_context("display.max_columns", 20):
        yield


def run(**changes):
    """Run the template in a new notebook, with these changes to its first cell."""
    names = {}
    exec(SETTINGS, names)
    names |= changes
    before = names["table"].copy()
    for step in STEPS:
        exec(step, names)
    pd.testing.assert_frame_equal(names["table"], before)
    assert names["X"].index.equals(before.index)
    return names


def run_on(csv, **changes):
    return run(**EMPTY | {"table": pd.read_csv(io.StringIO(csv))} | changes)


def awkward_csv():
    random, n = np.random.default_rng(1), 60
    table = pd.DataFrame(
        {
            "size": random.normal(50, 10, n).round(1),
            "rows": random.integers(0, 500, n),
            "cluster": random.choice(["a", "a ", "b", None], n),
            "cluster_a": random.random(n),
            "member": random.choice([True, False, None], n),
            "paid": random.random(n) < 0.5,
            "zone": random.choice([1, 2, 3, np.nan], n),
            "price ($)": random.lognormal(3, 1, n).round(),
            "name": [f"N{i}" for i in range(n)],
            "date": pd.date_range("2020-01-01", periods=n),
            "empty": np.nan,
            "constant": 7,
        }
    )
    table.loc[[3, 9], "size"] = np.nan
    table.loc[4, "cluster_a"] = np.inf
    table.loc[5, "price ($)"] = 0
    table.loc[6] = table.loc[6].where(table.columns == "paid")
    return table.to_csv(index=False)


@pytest.mark.parametrize("k", [1, 2, 7, 15])
def test_each_profile_is_that_of_its_label(k, capsys):
    found = run_on(awkward_csv(), k=k, codes=["zone"], take_logs=["price ($)"])
    table, labels, profiles = found["table"], found["labels"], found["profiles"]
    assert list(profiles.index) == list(range(k))
    for label, profile in profiles.iterrows():
        members = table[labels == label]
        assert profile["size", "rows"] == len(members)
        for name in ("size", "rows", "price ($)"):
            assert profile["median", name] == pytest.approx(members[name].median(), nan_ok=True)
        share = members.cluster.isin(["a", "a "]).mean()
        assert profile["share", "cluster (a)"] == pytest.approx(share, abs=0.0051)
    left_out = [line.split("'")[1] for line in capsys.readouterr().out.splitlines() if "'" in line]
    assert left_out == ["name", "date", "empty", "constant"]
    assert {"zone (missing)", "member (True)", "paid (False)"} <= set(found["X"])
    assert np.isfinite(found["X"].to_numpy()).all()


@pytest.mark.parametrize(
    "csv",
    [
        "x\n1\n2\n11\n12",
        "colour,shape\nred,round\nred,round\nblue,flat\nblue,flat",
        "name,x,y\nA,1,1\nB,,1\nC,2,9\nD,2,9",
    ],
)
def test_tiny_tables(csv):
    assert adjusted_rand_score(run_on(csv, k=2)["labels"], [0, 0, 1, 1]) == 1


@pytest.mark.parametrize("values", [[1, 10, 100, 1000], [0, 1, 3, 7]])
@pytest.mark.parametrize("unit", [1, 1e-6])
def test_logarithms_make_equal_ratios_equal_in_any_unit(values, unit):
    table = pd.DataFrame({"x": np.array(values) * unit})
    found = run(**EMPTY | {"take_logs": ["x"]}, table=table, k=2)
    assert np.diff(found["X"].x) == pytest.approx([2 / np.sqrt(5)] * 3)


def test_it_asks_about_a_forgotten_identifier(capsys):
    run(leave_out=["name"])
    assert re.findall("Is '(.*)' an identifier", capsys.readouterr().out) == ["car_id"]


def test_repeated_row_names():
    table = pd.DataFrame({"x": [1, 2, 11, 12], "kind": list("uuvv")}, list("abab"))
    profiles = run(**EMPTY, table=table, k=2)["profiles"]
    assert sorted(profiles["median", "x"]) == [1.5, 11.5]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"leave_out": ["car_id"]}, "no column 'car_id'"),
        ({"corrections": {(149, "x"): 1}}, "no row 149"),
        ({"take_logs": ["x"]}, "Remove 'x' from take_logs"),
        ({"take_logs": ["kind"]}, "Remove 'kind' from take_logs"),
        ({"leave_out": ["x", "kind"]}, "No column is left"),
        ({"k": 4}, "from 1 to 3"),
    ],
)
def test_a_wrong_setting_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        run_on("x,kind\n-1,a\n2,a\n3,b\n3,b", **changes)


def test_it_points_to_the_customers_mistakes_and_then_finds_their_segments(capsys):
    table, segments = customers_with_segments(0)
    assert (len(table), table.income.isna().sum()) == (2000, 40)
    choices = {
        "leave_out": ["customer_id"],
        "codes": ["region"],
        "take_logs": ["income", "spending", "purchases"],
        "k": 5,
    }
    run_on(table.to_csv(index=False), **choices)
    age, spending = table.age.idxmax(), table.spending.idxmax()
    printed = capsys.readouterr().out
    assert f"Check row {age}: age" in printed
    assert f"Check row {spending}: spending" in printed

    corrections = {(age, "age"): 41, (spending, "spending"): None}
    found = run_on(table.to_csv(index=False), **choices, corrections=corrections)
    assert "Check row" not in capsys.readouterr().out
    assert adjusted_rand_score(segments, found["labels"]) > 0.85


def test_numbers_that_no_cell_prints():
    text = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
    cars = cl.datasets.cars()
    assert f"gets {cars.mpg.median():.0f} miles" in text
    assert f"differ by {np.ptp(cars.weight) / cars.weight.std(ddof=0):.1f} in" in text
    assert len(cars.query("mpg.isna() and origin == 'USA' and year == 1970 and weight > 3300")) == 5
    assert cars.year.is_monotonic_increasing

    messy = cl.datasets.messy_penguins().drop(columns=["ring", "observer"])
    assert (messy != cl.datasets.penguins()[messy.columns]).sum().tolist() == [1, 6, 9, 20]
