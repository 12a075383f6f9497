"""A file is split into the rows and the cells that were written."""

import csv
import io
import tracemalloc
from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clusterlab as cl
from clusterlab.reading.cells import Rows
from clusterlab.reading.grid import read_grid
from clusterlab.reading.options import LISTS, Options
from tests.reading.test_meanings import MEADOWS, TWENTY, answered, measured, notes, question
from tests.reference import ROOT

INPUTS = ROOT / "tests/data/inputs"
COURSEWORK = INPUTS / "coursework"
HEADINGS = ["{}", "{} (cm)", "{}, cm", "leaf {}"]
REMARKS = [
    ["red|green", "blue|grey"],
    ["1|2|3|4|5", "6|7|8|9|10"],
    ["wet;cold", "dry;warm"],
    ["Lyon, France", "a, b, c"],
    ['a 3" pin', 'so "big" now', "plain"],
    ["torn\nat the edge", "whole"],
    ["plot 1 of 2", "plot 2 of 2"],
    ["", "", "seen"],
    [""],
]


def like_r(table, separator):
    """With quoted text, a backslash before a quotation mark, and no heading for the row names."""

    def cell(value):
        return '"' + value.replace('"', '\\"') + '"' if isinstance(value, str) else str(value)

    rows = [list(table), *([str(name), *row] for name, *row in table.itertuples())]
    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


WRITERS = {
    "commas": lambda table: table.to_csv(index=False),
    "row numbers": lambda table: table.to_csv(),
    "tabs": lambda table: table.to_csv(index=False, sep="\t"),
    "bars": lambda table: table.to_csv(index=False, sep="|"),
    "semicolons": lambda table: table.to_csv(index=False, sep=";", decimal=","),
    "all quoted": lambda table: table.to_csv(quoting=csv.QUOTE_ALL),
    "R with spaces": lambda table: like_r(table, " "),
    "R with tabs": lambda table: like_r(table, "\t"),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("remarks", REMARKS, ids=lambda remarks: remarks[0])
def test_what_was_written_is_read(writer, remarks):
    for seed in range(5):
        random = np.random.default_rng([seed, REMARKS.index(remarks), len(writer)])
        style = random.choice(HEADINGS)
        headings = [style.format(word) for word in ["span", "girth", "load"][: 1 + seed % 3]]
        values = random.normal(20, 30, (random.integers(5, 30), len(headings))).round(2)
        table = pd.DataFrame(values, columns=headings)
        texts = random.choice(remarks, len(table))
        table.insert(int(random.integers(len(headings) + 1)), "remark", texts)

        read = cl.read_table(WRITERS[writer](table), names=False)
        assert measured(read) == headings
        np.testing.assert_array_equal(read[headings], values)
        # An empty column is left out.
        remarks_read = read.reindex(columns=["remark"]).remark.astype(object).fillna("")
        assert remarks_read.tolist() == texts.tolist()


@pytest.mark.parametrize(
    ("file", "rows", "variables"),
    [
        ("bars_in_a_column.csv", 4, ["rating", "votes"]),
        ("semicolons_in_a_column.csv", 4, ["length", "width"]),
        ("survey_trimmed.csv", 10, ["Q1", "Q2"]),
        ("line_numbers_from_2.csv", 30, ["rain", "temp", "wind"]),
    ],
)
def test_coursework(file, rows, variables):
    table = cl.read_table(COURSEWORK / file)
    assert (len(table), measured(table)) == (rows, variables)


@pytest.mark.parametrize("file", ["r_empty_notes.txt", "r_escaped_quotes.txt"])
def test_as_r_wrote_them(file):
    assert cl.read_table(COURSEWORK / file)["len"].tolist() == [1.5, 2.5, 3.1, 4.7]


def test_unquoted_row_names_may_have_no_heading():
    table = cl.read_table("span\tgirth\nA\t1.5\t7\nB\t2.5\t4\nC\t9.5\t3")
    assert table.span.to_dict() == {"A": 1.5, "B": 2.5, "C": 9.5}


def test_a_backslash_may_end_a_cell():
    assert cl.read_table('"n","x"\n"C:\\",1\n"D:\\",5').x.to_dict() == {"C:\\": 1, "D:\\": 5}


def test_doubled_tabs():
    path = COURSEWORK / "doubled_tabs.txt"
    np.testing.assert_array_equal(cl.read_table(path, header=False), np.loadtxt(path))


def test_with_no_headings_a_long_row_is_still_asked_about():
    text = "1.5\t2\n2.5\t4\n3.5\t9\t7\n4.5\t1\n6.5\t8"
    assert "Line 3 has 3 cells, but most lines have 2" in str(question(text, header=False))


def test_with_no_headings_a_sparse_first_row_is_named_and_can_be_had():
    text = "A,1.5,,\nB,2,3,4.5\nC,7,1,2\nD,4,4,9"
    assert "above the table: line 1 (A)" in notes(cl.read_table(text, header=False))
    assert list(cl.read_table(text, header=False, keep_rows=1).index) == list("ABCD")


@pytest.mark.parametrize(
    "text", ["mass\n12,5\n3,25", "share, dry\n12.5%\n3.25%", "dry mass\n12.5 g\n3.25 g"]
)
def test_one_column(text):
    assert cl.read_table(text).to_numpy().tolist() == [[12.5], [3.25]]


def test_one_column_or_two():
    text = "mass, g\n12,5\n3,25"
    assert answered(text, 0).to_numpy().tolist() == [[12.5], [3.25]]
    assert answered(text, 1).to_numpy().tolist() == [[12, 5], [3, 25]]


def test_ditto_marks_do_not_swallow_a_row():
    with pytest.raises(cl.InputError, match="Line 3 opens a quotation mark"):
        cl.read_table('n,x,site\nA,1,wood\nB,2,"\nC,4,"\nD,9,field')


def test_a_first_row_in_equal_steps_is_not_taken_for_headings():
    assert len(answered("1,2,3,4\n5,3,9,1\n2,8,4,4", 1)) == 3


def test_rows_that_describe_the_columns_are_named_and_can_be_had():
    path = INPUTS / "other-fields/survey_three_heading_rows.csv"
    assert "line 2 (Start Date) and line 3" in notes(cl.read_table(path))
    ratings = ["Q1_1", "Q1_2", "Q1_3", "Q1_4"]
    assert len(cl.read_table(path, keep_rows=[2, 3], labels=ratings)) == 32


def test_a_row_that_is_left_out_is_called_what_the_figures_call_it():
    assert "row 2 (line 3 of the file)" in notes(cl.read_table("x,y\n4,2\n1,5\n7,3", drop_rows=3))
    assert "line 3 (B)" in notes(cl.read_table("x,name\n4,A\n1,B\n7,C", drop_rows=3))


def test_a_note_is_no_value_but_a_label_is():
    text = "name,x,note\nA,1,\nB,,lost\nC,,\nD,NA,\nE,7,\nF,4,"
    table = cl.read_table(text)
    assert list(table.index) == list("ADEF")
    assert "no values: line 3 (B) and line 4 (C)" in notes(table)
    assert len(cl.read_table(text, keep_rows=["B", "C"])) == 6
    assert len(cl.read_table("x,note,site\n1,,wood\n,,bog\n7,old,wood\n4,,bog")) == 4


def test_a_percentage_alone_in_its_row_is_no_remark():
    assert cl.read_table("x,y\n4.5%,\n2.5%,3\n1.5%,8").x.tolist() == [4.5, 2.5, 1.5]


def test_rare_species_are_not_called_codes():
    rare = np.random.default_rng(0).poisson(0.3, (len(MEADOWS), 43))
    table = pd.DataFrame(rare, MEADOWS.index).add_prefix("sp").assign(pH=MEADOWS.nettle / 7)
    read = cl.read_table(table.to_csv())
    assert read.attrs["kind"] == "measurements"
    assert "may be a code" not in notes(read)


@pytest.mark.parametrize("option", [*LISTS, "sort", "hidden", "missing_codes"])
def test_none_asks_for_nothing(option):
    assert cl.read_table(TWENTY.to_csv(), **{option: None}).equals(cl.read_table(TWENTY.to_csv()))


def test_lists_take_numbers_and_refuse_other_things():
    text = "country,2019,2020\nA,1.5,2\nB,2.5,7\nC,4.5,1"
    table = cl.read_table(text, ignore=2019, drop_rows=np.array([2]))
    assert table.to_dict() == {"2020": {"B": 7, "C": 1}}
    with pytest.raises(cl.InputError, match="labels takes a name or a list of names, not True"):
        cl.read_table(text, labels=True)


@pytest.mark.parametrize(("name", "cause"), [("a" * 300, "too long"), ("a\0b", "cannot be")])
def test_what_cannot_name_a_file(name, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.read_table(name)


@pytest.mark.parametrize("piece", [b",", b"\n", b"\r\n", b",,,\n", b"1 ", b"#\n"])
def test_endless_separators_are_refused_before_cells_are_made(piece):
    content = piece * 4_000_000
    tracemalloc.start()
    try:
        with pytest.raises(cl.InputError, match="the limit is 3,000,000"):
            cl.read_table(content)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * len(content)


def test_a_matrix_may_have_more_cells_than_a_table():
    places = np.arange(1800) % 10
    square = abs(places - places[:, None])
    rows = {place: ",".join(map(str, square[place])) for place in range(10)}
    text = "\n".join(rows[place] for place in places)
    np.testing.assert_array_equal(cl.read_distances(text).square(), square)
    with pytest.raises(cl.InputError, match="the limit is 3,000,000"):
        cl.read_table(text)


@pytest.mark.parametrize("separator", ",§")
@given(st.text("a1é東? ,\n", max_size=40) | st.text("a\f\u00a0,\n", max_size=20))
def test_text_with_no_quotation_marks_is_split_as_the_csv_module_splits_it(separator, text):
    text = text.replace(",", separator)
    records = enumerate(csv.reader(io.StringIO(text), delimiter=separator), 1)
    stripped = {line: tuple(map(str.strip, record)) for line, record in records}
    expected = {line: row for line, row in stripped.items() if any(row)}
    rows = read_grid(text + "\n", Options(separator=separator)).rows
    assert {line: tuple(row) for line, row in rows.items()} == expected


@given(
    st.lists(st.lists(st.sampled_from(["", "a", "é東", "1,5", 0.0, 2.5]), min_size=1), min_size=1)
)
def test_rows_and_columns_give_back_their_cells(table):
    rows = Rows.of(dict(enumerate(table, 1)))
    assert [list(row) for row in rows.values()] == table
    assert rows.filled.tolist() == [len(row) - row.count("") for row in table]
    assert [tuple(column) for column in rows.columns] == list(zip_longest(*table, fillvalue=""))
    assert [list(row) for row in rows.without([1]).values()] == table[1:]
