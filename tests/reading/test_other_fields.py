"""Tables from business, surveys, sport and genomics."""

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.reading.column_roles import kind_of
from tests.reading.test_meanings import CORE, MEADOWS, TWENTY, answered, measured, notes, question
from tests.reference import ROOT

FIELDS = ROOT / "tests/data/inputs/other-fields"


@pytest.mark.parametrize("file", ["clients.csv", "players.csv", "weekly_sales.csv"])
def test_money_averages_and_shares_are_measurements(file):
    table = cl.read_table(FIELDS / file)
    expected = pd.read_csv(FIELDS / file, index_col=0)
    assert (table.attrs["kind"], measured(table)) == ("measurements", list(expected))
    assert kind_of(expected, None).name == "measurements"


def test_whole_sums_of_money_are_not_counts_either():
    clients = pd.read_csv(FIELDS / "clients.csv", index_col=0).round()
    for table in (clients, 100 * clients.drop(columns="salary")):
        assert cl.read_table(table.astype(int).to_csv()).attrs["kind"] == "measurements"


def test_shares_of_the_vote_keep_the_column_beside_them():
    votes = np.random.default_rng(0).dirichlet([5, 3, 2, 1], 30).round(3) * 100
    table = pd.DataFrame(votes, columns=list("abcd")).assign(age=np.linspace(30, 50, 30) % 7 + 38)
    read = cl.read_table(table.add_prefix("d", axis=0).round(1).to_csv())
    assert (read.attrs["kind"], measured(read)) == ("measurements", list(table))


def test_counts_are_seen_once_the_other_columns_are_left_out():
    text = MEADOWS.assign(pH=np.linspace(4, 7, 24) ** 2 % 3 + 4).to_csv()
    assert cl.read_table(text).attrs["kind"] == "measurements"
    assert cl.read_table(text, ignore="pH").attrs["kind"] == "counts"


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("party_codes.csv", ["partido", "sexo"]),
        ("shop_regions.csv", ["Channel", "Region"]),
        ("wells_x_y.csv", ["X", "Y"]),
    ],
)
def test_codes_and_positions_are_named(file, columns):
    assert f"Each of {columns[0]!r} and {columns[1]!r} is used" in notes(
        cl.read_table(FIELDS / file)
    )
    assert "may be" not in notes(cl.read_table(FIELDS / file, keep=columns))


def test_shuffled_serial_numbers_give_the_names():
    table = cl.read_table(FIELDS / "respondent_numbers.csv")
    assert (table.index[0], len(measured(table))) == ("700025", 6)


def test_repeated_names_are_counted():
    assert "20 different names in 288 rows" in notes(
        cl.read_table(FIELDS / "repeated_customers.csv")
    )


def test_no_observation_is_lost_when_there_is_no_column_of_names():
    path = FIELDS / "samples_in_columns_no_headings.csv"
    expected = pd.read_csv(path, header=None).T
    np.testing.assert_array_equal(cl.read_table(path, header=False, transpose=True), expected)
    headed = expected.T.add_prefix("sample ").to_csv(index=False)
    np.testing.assert_array_equal(cl.read_table(headed, transpose=True), expected)


@pytest.mark.parametrize("file", ["genes_in_rows.csv", "genes_in_rows_tall.csv"])
def test_it_asks_which_way_round_a_table_of_genes_is(file):
    assert [remedy[1:] for remedy in question(FIELDS / file).remedies] == [
        ("transpose", True),
        ("transpose", False),
    ]
    assert len(cl.read_table(FIELDS / file, transpose=False)) > 1000


def test_a_genes_length_is_not_a_seventh_sample():
    asked = question(FIELDS / "genes_in_rows.csv", transpose=True)
    assert "'length'" in str(asked)
    table = cl.read_table(
        FIELDS / "genes_in_rows.csv", transpose=True, drop_rows=asked.remedies[0].value
    )
    assert list(table.index) == [f"lib{i}" for i in range(6)]


def test_a_list_of_choices_is_not_a_decimal():
    table = answered(FIELDS / "survey_multiple_choice.csv")
    assert (len(measured(table)), table.Q2.iloc[2]) == (4, "1,3")
    assert answered(FIELDS / "survey_multiple_choice.csv", 1).Q2.iloc[2] == 1.3


@pytest.mark.parametrize("heading_rows", [1, 2, 3])
def test_qualtrics(heading_rows):
    lines = (FIELDS / "survey_three_heading_rows.csv").read_text("utf-8").splitlines()
    table = cl.read_table("\n".join(lines[:heading_rows] + lines[3:]))
    assert (len(table), measured(table)) == (30, ["Q1_1", "Q1_2", "Q1_3", "Q1_4"])


def test_years_as_headings():
    table = cl.read_table(FIELDS / "years_as_headings.csv")
    assert (len(table), measured(table)) == (12, [str(year) for year in range(2000, 2012)])


@pytest.mark.parametrize(
    ("source", "name"),
    [(FIELDS / "pots.arff", "ARFF"), (FIELDS / "pots.dta", "Stata"), (b"$FL2@(#) IBM\0", "SPSS")],
)
def test_other_programs_files_are_refused_by_name(source, name):
    with pytest.raises(cl.InputError, match=f"{name} file.*save it as CSV"):
        cl.read_table(source)


def test_a_rows_number_is_its_place_in_the_file():
    text = "Shells\n" + TWENTY.to_csv(index=False)
    table = cl.read_table(text, drop_rows=[3, 7])
    assert list(table.index) == [str(place) for place in range(1, 21) if place not in (1, 5)]
    np.testing.assert_array_equal(table, TWENTY.iloc[table.index.astype(int) - 1])


def test_an_empty_row_has_a_place_and_a_long_note_has_only_one():
    text = 'x,y,note\n1.5,2,a\n,,\n3.5,9,"torn\nat the edge"\n7.5,1,a\n9.5,4,a'
    assert list(cl.read_table(text).index) == ["1", "3", "4", "5"]


def test_leaving_out_a_row_does_not_rename_its_namesake():
    table = cl.read_table("name,x\nA,1\nB,2\nA,9\nC,4", drop_rows=[2])
    assert table.x.to_dict() == {"B": 2, "A (2)": 9, "C": 4}


@pytest.mark.parametrize("between", ["Statistics\n", "\nStatistics,,,\n", "\n"])
def test_a_second_block_of_statistics_is_asked_about(between):
    statistics = TWENTY[:15].agg(["mean", "median", "max"]).set_axis(["AVE", "MEDIAN", "MAX"])
    text = TWENTY.to_csv() + between + statistics.round(1).to_csv(header=False)
    assert "(AVE)" in str(question(text))
    assert list(answered(text).index) == list(TWENTY.index)


def test_a_core_of_chemistry_is_measurements_in_depth_order():
    chemistry = (CORE / 7).round(2).add_prefix("x").assign(d13C=-25 - CORE.Pinus / 30)
    core = cl.read_table(chemistry.sample(frac=1, random_state=0).to_csv())
    assert (core.attrs["kind"], core.attrs["counts"]) == ("core", False)
    assert (list(core.index), measured(core)) == (list(map(str, CORE.index)), list(chemistry))


@pytest.mark.parametrize("listed", [list(CORE), [name for name in CORE if name != "Alnus"]])
def test_subtotals_among_percentages_are_never_species(listed):
    percent = 100 * CORE.div(CORE.sum(axis=1), axis=0)
    table = percent[listed].assign(AP=100 - percent.Poaceae - percent.Salix)
    text = table.assign(NAP=100 - table.AP).round(1).to_csv()
    assert set(question(text).remedies[0].value) in ({"AP"}, {"NAP"}, {"AP", "NAP"})
    assert measured(answered(text)) == listed
