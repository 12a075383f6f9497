"""New rows are compared as the fitted rows were, however their values are typed."""

import datetime
import re

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl

DAYS = ["2020-01-01", "2020-01-09", "2022-06-01", "2022-06-09", "2024-12-01", "2024-12-09"]
DATES = pd.to_datetime(DAYS)


def three_pairs(**columns):
    """Rows 0 and 1 are cluster 1, rows 2 and 3 are cluster 2, and rows 4 and 5 are cluster 3."""
    found = cl.linkage(pd.DataFrame(columns), metric="gower").grouping(k=3)
    assert found.groups.tolist() == [1, 1, 2, 2, 3, 3]
    return found


def placed_by(bench, text):
    bench.operate("place", "new.csv", text.encode())
    return bench.scene.question or " ".join(bench.scene.explanation)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("fitted", [[1, 2, 3], ["1", "2", "3"], [1.0, 2.0, 3.0]])
@pytest.mark.parametrize("given", [[3, 1, 2], ["3", "1", "2"], [3.0, 1.0, 2.0]])
def test_a_numbered_label_matches_however_it_is_typed(fitted, given, ordered, caplog):
    found = three_pairs(soil=pd.Categorical(np.repeat(fitted, 2), ordered=ordered))
    assert found.predict({"soil": given}).tolist() == [3, 1, 2]
    assert caplog.text == ""


def test_numbered_labels_are_not_measured():
    # By hand, the new row is (0 + 0.6) / 2 from row 2, and (1 + 0) / 2 from row 0.
    # If soil were measured, it would be only (0.01 + 0) / 2 from row 0.
    found = three_pairs(soil=pd.Categorical([1, 1, 2, 2, 100, 100]), x=[0, 0, 6, 6, 10, 10])
    assert found.predict({"soil": 2, "x": 0}).tolist() == [2]


def test_labels_that_differ_only_in_spelling_stay_apart():
    found = three_pairs(code=pd.Categorical(["01", "01", "1", "1", "2", "2"]))
    assert found.predict({"code": ["1", "01"]}).tolist() == [2, 1]


@pytest.mark.parametrize("fitted", [DATES, DATES.date, DATES.tz_localize("Asia/Tokyo")])
@pytest.mark.parametrize(
    "given",
    [
        ["2024-11-03", "2022-07-04"],
        ["3 November 2024", "24/07/2022"],
        [datetime.date(2024, 11, 3), np.datetime64("2022-07-04")],
    ],
)
def test_dates_may_be_text(fitted, given):
    assert three_pairs(day=fitted).predict({"day": given}).tolist() == [3, 2]


def test_durations_and_truths_may_be_text():
    found = three_pairs(age=pd.to_timedelta([1, 2, 50, 51, 99, 100], "D"))
    assert found.predict({"age": ["98 days", "48 days"]}).tolist() == [3, 2]
    found = three_pairs(wet=[True, True, False, False, False, False], x=[0, 0, 0, 0, 9, 9])
    assert found.predict({"wet": ["FALSE", "True"], "x": ["1", 1]}).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("fitted", "given", "why"),
    [
        (DATES, "03/04/2022", "day first or the month first"),
        (DATES, "soon", "not a date"),
        (DATES, 17, "not a date"),
        (DATES - DATES[0], 17, "not a length of time"),
        ([0, 0, 5, 5, 9, 9], "tall", "not a number"),
        (pd.Categorical(list("aabbcc"), ordered=True), "d", "not among the grades: a, b and c"),
    ],
)
def test_a_value_that_cannot_be_cast_is_refused_by_its_place(fitted, given, why):
    with pytest.raises(cl.InputError, match=f"row 'N', column 'v', .*{why}"):
        three_pairs(v=fitted).predict(pd.DataFrame({"v": [given]}, ["N"]))


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, pd.NaT])
@pytest.mark.parametrize("known", ["x", "day", "colour", "wear"])
def test_one_value_among_gaps_is_enough(gap, known, caplog):
    found = three_pairs(
        x=[0, 1, 50, 51, 99, 100],
        day=DATES,
        colour=list("rrggbb"),
        wear=pd.Categorical(list("aabbcc"), ordered=True),
    )
    values = {"x": 52, "day": DATES[2], "colour": "g", "wear": "b"}
    row = dict.fromkeys(values, gap) | {known: values[known]}
    for new in (row, pd.Series(row), pd.DataFrame([row]), list(row.values())):
        assert found.predict(new).tolist() == [2]
    assert caplog.text == ""
    with pytest.raises(cl.InputError, match="no value that can be compared"):
        found.predict(dict.fromkeys(values, gap))


def test_a_label_that_was_never_seen_gets_a_note(caplog):
    found = three_pairs(colour=list("rrggbb"), x=[0, 1, 50, 51, 99, 100])
    new = pd.DataFrame({"colour": ["mauve", "g"], "x": [97, 50]}, ["A", "B"])
    assert found.predict(new).tolist() == [3, 2]
    assert "In column 'colour', 'mauve' (row A) matches none" in caplog.text


def test_a_value_that_is_equally_far_from_every_row_gets_a_note(caplog):
    found = three_pairs(day=DATES)
    assert found.predict({"day": "2027-01-01"}).tolist() == [3]
    assert caplog.text == ""
    found.predict(pd.DataFrame({"day": ["2021-01-01", "2040-01-01"]}, ["A", "B"]))
    assert "In row B, the value of 'day' is far outside the range" in caplog.text


def test_the_workbench_shows_the_note_and_places_a_gap(caplog):
    bench = cl.workbench("name,colour,form\nA,red,flat\nB,red,flat\nC,blue,tall\nD,blue,tall")
    bench.k = 2
    said = placed_by(bench, "name,colour,form\nE,mauve,tall\nF,red,")
    assert re.search(r"1: F\. \w+ 2: E\.", said)
    assert "'mauve' (row E) matches none" in said
    assert "matches none" not in caplog.text
    assert " 2: G." in placed_by(bench, "name,colour,form\nG,blue,")
    # With no names, a column of labels that never repeat could be taken for them.
    said = placed_by(bench, "colour,form\nblue,tall\nred,flat")
    assert re.search(r"1: 2\. \w+ 2: 1\.", said)


def lengths(*cells, heading="length"):
    rows = [f"row{i},{cell},{1 + i % 2}" for i, cell in enumerate(cells)]
    return "\n".join([f"name,{heading},width", *rows])


def read(text, folder):
    (folder / "table.csv").write_text(text, encoding="utf-8")
    return cl.read_table(folder / "table.csv")


IN_MM = ["4 mm", "5 mm", "6 mm", "40 mm", "41 mm", "42 mm"]
REFUSAL = "was clustered in mm, but the new rows give it in cm"


@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"metric": "gower"}])
@pytest.mark.parametrize("heading", ["length", "length (mm)"])
def test_another_unit_is_refused(options, heading, tmp_path):
    old = read(lengths(*IN_MM, heading=heading), tmp_path)[[heading]]
    new = read(lengths("4 cm", "0.5 cm", heading=heading), tmp_path)
    found = cl.kmedoids(old, 2, **options)
    for rows in (new, new.iloc[0]):
        with pytest.raises(cl.InputError, match=f"{re.escape(repr(heading))} {REFUSAL}"):
            found.predict(rows)

    new[heading] *= 10
    new.attrs["units"][heading] = "mm"  # as the refusal says
    assert found.predict(new).tolist() == [2, 1]


def test_the_same_unit_may_be_spelt_otherwise_or_left_out(tmp_path):
    found = cl.kmeans(read(lengths(*IN_MM).replace("mm", "µm"), tmp_path), 2)
    for cells in (["40 um", "4 um"], ["40", "4"]):
        assert found.predict(read(lengths(*cells), tmp_path)).tolist() == [2, 1]


def test_the_workbench_refuses_another_unit():
    bench = cl.workbench(lengths(*IN_MM))
    said = placed_by(bench, lengths("4 cm"))
    assert f"Column 'length' {REFUSAL}" in said
    assert "attrs" not in said
    assert "Placed from" in placed_by(bench, lengths("40 mm"))


def test_observations_can_be_placed():
    table = cl.datasets.trilobites()
    fit = cl.kmeans(table, 3, standardize=True)
    assert fit.predict(cl.Observations.from_table(table)).tolist() == fit.groups.tolist()
