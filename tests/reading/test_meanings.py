"""What a table means: its kind, and which rows and columns count."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import clusterlab as cl
from clusterlab.errors import Ambiguity
from tests.reference import ROOT

MEANINGS = ROOT / "tests/data/inputs/meanings"
CORE = pd.read_csv(MEANINGS / "core_blank_for_zero.csv", index_col=0).fillna(0).astype(int)
PERCENT = (100 * CORE.div(CORE.sum(axis=1), axis=0)).round(1)
MEADOWS = cl.datasets.meadows().drop(columns="grazing")
TWENTY = cl.datasets.trilobites()


def measured(table):
    return list(table.select_dtypes("number"))


def notes(table):
    return " ".join(table.attrs["notes"])


def question(source, **options):
    with pytest.raises(Ambiguity) as asked:
        cl.read_table(source, **options)
    return asked.value


def answered(source, remedy=0):
    _, option, value = question(source).remedies[remedy]
    return cl.read_table(source, **{option: value})


@pytest.mark.parametrize(
    ("file", "kind", "shape"),
    [
        ("sites_n1.csv", "counts", (6, 3)),
        ("dog_called_max.csv", "measurements", (5, 3)),
        ("small_counts_last_row.csv", "counts", (4, 3)),
        ("total_length.csv", "measurements", (10, 4)),
        ("sorted_by_body_depth.csv", "measurements", (10, 3)),
        ("whole_number_measurements.csv", "measurements", (12, 4)),
        ("business_integers.csv", "measurements", (14, 6)),
        ("dominant_first_species.csv", "counts", (14, 9)),
        ("oxides_and_traces.csv", "measurements", (12, 8)),
        ("core_with_spike.csv", "core", (12, 8)),
        ("core_barren_level.csv", "core", (11, 8)),
        ("core_brackets.csv", "core", (12, 8)),
        ("hidden_row_and_column.xlsx", "measurements", (4, 2)),
    ],
)
def test_kind_shape_and_start(file, kind, shape):
    assert cl.read_table(MEANINGS / file).attrs["kind"] == kind
    bench = cl.workbench(MEANINGS / file)
    assert bench.table.shape == shape
    assert bench.standardize == (kind == "measurements")
    assert (bench.tree.method == "coniss") == (kind == "core")


def test_two_valued_columns_are_not_measured_in_silence():
    table = cl.read_table(MEANINGS / "codes_beside_amounts.csv")
    assert "'gender'" in notes(table)
    assert "'channel' is used as a measurement, but" in notes(table)
    text = (MEANINGS / "codes_beside_amounts.csv").read_text("utf-8").replace("gender", "sesso")
    assert "'channel' and 'sesso'" in notes(cl.read_table(text))


NAMES = st.one_of(
    st.sampled_from(["Max", "Mean", "Range", "Somme"]),
    st.sampled_from([f"N-{digit}" for digit in range(10)]),
    st.sampled_from([f"Pond{digit}" for digit in range(10)]),
    st.builds(
        "{} {}".format,
        st.sampled_from(["Total", "Mean", "Sum", "Max", "SD", "n"]),
        st.text("abcdefghijklmnopqrstuvwxyz", min_size=2, max_size=5),
    ),
)


@given(st.lists(NAMES, min_size=5, max_size=12, unique=True), st.integers(0, 999), st.booleans())
def test_renaming_specimens_never_changes_which_are_kept(names, seed, counts):
    random = np.random.default_rng(seed)
    values = random.poisson(0.8 if counts else 30, (len(names), 4))
    table = pd.DataFrame(values, [f"s{i}" for i in range(len(names))], list("abcd"))
    statistics = {"Mean": np.mean}

    def borne_out(row, name):
        plain = [i for i, other in enumerate(names) if other not in statistics]
        sets = [values[:row], values[plain]]
        return name in statistics and any(
            len(rows) and np.allclose(statistics[name](rows, axis=0), values[row], atol=0.51)
            for rows in sets
        )

    def kept(labels):
        renamed = table.set_axis(labels).rename_axis("site").to_csv()
        try:
            found = cl.read_table(renamed, keep=list("abcd")).index
        except Ambiguity as asked:
            observations = asked.remedies[1].value
            found = cl.read_table(renamed, keep=list("abcd"), keep_rows=observations).index
        return [label in found for label in labels]

    assume(not any(borne_out(row, name) for row, name in enumerate(names)))
    with_plain_names = kept(list(table.index))
    assert sum(with_plain_names) > len(names) / 2
    assert kept(names) == with_plain_names


@pytest.mark.parametrize(
    "statistics", [["mean", "std"], ["median"], ["min", "max"], ["max", "sum"], ["mean", "var"]]
)
def test_statistics_other_than_a_total_or_a_mean_are_asked_about(statistics):
    text = TWENTY.to_csv() + TWENTY.agg(statistics).round(2).to_csv(header=False)
    assert list(answered(text).index) == list(TWENTY.index)


def test_a_last_row_that_may_be_a_dog_or_a_maximum_is_named():
    assert "The last row, 'Max', is kept" in notes(cl.read_table(MEANINGS / "dog_called_max.csv"))


def test_a_word_that_names_specimens_is_no_summary_by_luck():
    assert len(cl.read_table("present,week\ny,0\nn,9\ny,4\nn,3\ny,1\nn,8")) == 6


def test_subtotals_go_by_their_values_whatever_they_are_called():
    north, south = TWENTY[:10], TWENTY[10:]
    sums = [part.sum().to_frame(name).T for name, part in [("Up", north), ("Down", south)]]
    table = pd.concat([north, sums[0], south, sums[1], TWENTY.sum().to_frame("All").T])
    assert list(cl.read_table(table.round(2).to_csv()).index) == list(TWENTY.index)


def test_a_total_of_rows_that_the_file_lacks_is_asked_about():
    text = TWENTY.to_csv() + "Total,9000,800,700\n"
    assert "line 22 (Total)" in str(question(text))
    assert [len(answered(text, remedy)) for remedy in (0, 1)] == [20, 21]


@pytest.mark.parametrize("headings", [",body,glabella,width", "genus," + ",".join(TWENTY)])
def test_a_block_of_statistics_with_headings_of_its_own(headings):
    text = f"{TWENTY.to_csv()}\n{headings}\nAVE,30.1,8.2,7.7\nDEV,11,4.5,3.9\n"
    assert "line 24 (AVE)" in str(question(text))
    assert list(answered(text).index) == list(TWENTY.index)


def test_evenly_spaced_and_nearly_constant_measurements_stay():
    women = pd.DataFrame({"height": range(58, 73), "weight": 115 + np.arange(15) ** 1.4})
    assert measured(cl.read_table(women.to_csv())) == ["height", "weight"]
    glass = PERCENT.reset_index(drop=True).assign(RI=np.linspace(1.51, 1.53, 12) ** 1.1)
    assert "RI" in measured(cl.read_table(glass[["RI", "Pinus", "Betula"]].to_csv()))


def test_rounded_subtotals_among_percentages_and_a_score_after_them():
    exact = 100 * CORE.div(CORE.sum(axis=1), axis=0)
    table = exact.copy()
    table.insert(4, "Woody", exact.iloc[:, :4].sum(axis=1))
    table = table.round(1).assign(Score=np.linspace(0.2, 2, 12) ** 2 % 1.7)
    assert "'Score'" in str(question(table.to_csv()))
    assert measured(answered(table.to_csv())) == list(CORE)


@pytest.mark.parametrize("table", [CORE, PERCENT * 0.9, PERCENT.drop(columns=["Salix", "Ulmus"])])
def test_a_shuffled_core_is_put_in_order(table):
    core = cl.read_table(table.sample(frac=1, random_state=1).to_csv())
    assert (core.attrs["kind"], list(core.index)) == ("core", list(map(str, CORE.index)))


def test_depth_is_a_role_for_any_column():
    text = CORE.rename_axis("Djup").sample(frac=1, random_state=1).to_csv()
    bench = cl.workbench(text)
    bench.operate("role", "Djup", "depth")
    assert (bench.tree.method, list(bench.table)) == ("coniss", list(CORE))
    assert list(bench.table.index) == list(map(str, CORE.index))
    bench.operate("kind", "measurements")
    assert "Djup" in bench.table
    bench.operate("kind", "core")
    assert "Djup" not in bench.table


def test_two_levels_at_one_depth_are_named():
    text = CORE.rename(index={40: 30}).to_csv()
    assert "line 4 (30) and line 5 (30)" in str(question(text))
    assert len(answered(text)) == 11


def test_stratigraphy_finds_a_column_of_depths():
    diagram = cl.stratigraphy(CORE.reset_index().sample(frac=1, random_state=1))
    assert diagram.tree.heights == pytest.approx(cl.coniss(CORE, metric="hellinger").heights)


def test_blanks_in_a_core_are_first_offered_as_zeros():
    bench = cl.workbench(MEANINGS / "core_blank_for_zero.csv")
    (menu,) = (each for each in bench.scene.above.controls if each.name == "missing")
    assert menu.options[1][0] == "zero"
    bench.operate("missing", "zero")
    assert (bench.tree.method, bench.metric) == ("coniss", "hellinger")


def test_an_empty_site_is_named_left_out_and_can_be_brought_back():
    bench = cl.workbench(MEADOWS.to_csv() + "Car park" + ",0" * 10)
    assert "line 26 (Car park)" in " ".join(bench.scene.above.explanation)
    assert (len(bench.table), bench.metric) == (24, "hellinger")
    bench.operate("row", 26, True)
    assert (len(bench.table), bench.transform) == (25, "sqrt")


def test_birds_with_misleading_names_stay():
    names = {"nettle": "Spike rush", "bramble": "Axis deer", "ryegrass": "Long-tailed tit"}
    assert cl.read_table(MEADOWS.rename(columns=names).to_csv()).shape == MEADOWS.shape


def test_leaving_a_gap_does_not_measure_the_labels():
    bench = cl.workbench(MEANINGS / "one_gap_and_labels.csv")
    bench.operate("missing", "leave")
    assert list(bench.table) == ["skull", "tail", "foot"]
    bench.operate("role", "sex", "label")
    assert "sex" in bench.table


@pytest.mark.parametrize("kind", ["measurements", "counts", "core"])
def test_the_kind_can_be_chosen(kind):
    assert cl.read_table(MEADOWS.to_csv(), kind=kind).attrs["kind"] == kind
    bench = cl.workbench(MEADOWS.to_csv())
    bench.operate("kind", kind)
    starts = {"measurements": "euclidean", "counts": "hellinger", "core": "hellinger"}
    assert bench.metric == starts[kind]


def test_what_a_workbook_hides_is_noted_and_can_be_had():
    path = MEANINGS / "hidden_row_and_column.xlsx"
    assert "1 row (line 4) and 1 column ('old length')" in notes(cl.read_table(path))
    assert cl.read_table(path, hidden=True).shape == (5, 3)


def test_so_in_ods():
    TWENTY.to_excel(plain := io.BytesIO(), engine="odf")
    columns = b'<table:table-column table:number-columns-repeated="2"/>'
    columns += b'<table:table-column table:visibility="collapse"/>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(hiding := io.BytesIO(), "w") as new:
        for name in old.namelist():
            first, *rows = old.read(name).split(b"<table:table-row")
            if rows:
                first += columns
                rows[1] = b' table:visibility="filter"' + rows[1]
            new.writestr(name, b"<table:table-row".join([first, *rows]))
    table = cl.read_table(hiding.getvalue())
    assert (table.index[0], list(table)) == ("Balizoma", ["body_length", "glabella_width"])


def test_a_long_table_with_regions_families_and_cover():
    rows = MEADOWS.rename_axis(columns="species").stack().rename("count").reset_index()
    rows = rows[rows["count"] > 0].assign(cover=lambda rows: rows["count"] / 7)
    rows.insert(0, "region", rows.meadow.str[-1].astype(int).mod(2).map({0: "East", 1: "West"}))
    rows.insert(2, "family", rows.species.str[-2:])
    for table in (rows, rows.drop(columns="cover")):
        wide = answered(table.to_csv(index=False))
        assert (wide.attrs["kind"], wide.to_dict()) == ("counts", MEADOWS.to_dict())
    assert answered(rows.to_csv(index=False), 1).notna().all().all()


@pytest.mark.parametrize(
    "text",
    [
        "3\tlabelled\nPiran\nPiran\t1\nNova vas\t2\t3",
        "3 labelled\nA\t0.1\nB\t1\t0.1\nC\t2\t3\t0.1",
        "3\taxis=1\tcol_labels\trow_labels\nA\tB\tC\nA\t0\nB\t1\t0\nC\t2\t3\t0",
    ],
)
def test_orange_distances(text):
    assert cl.read_distances(text).condensed.tolist() == [1, 2, 3]


def zipped(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"%PDF-1.7\n\xe2\x81\x8d", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81", "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\x81", "a picture"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("data.csv"), "a zip"),
        (b"BM\x81\0\0\x8d", "some other kind of file"),
    ],
    ids=range(6),
)
def test_what_is_not_a_table(content, what):
    with pytest.raises(cl.InputError, match=f"not a table: .*{what}.*CSV, text, xlsx"):
        cl.read_table(content)


def test_lists_of_unequal_length():
    with pytest.raises(cl.InputError, match="'b' has 2 values, but 'a' has 3"):
        cl.linkage({"a": [1, 2, 3], "b": [1, 2]})


def test_overwrite_is_true_or_false(tmp_path):
    (mine := tmp_path / "x.nwk").write_bytes(b"mine")
    with pytest.raises(cl.InputError, match="True or False"):
        cl.workbench(TWENTY.to_csv()).save(mine, overwrite="no")
    assert mine.read_bytes() == b"mine"


def test_patients_with_no_symptoms_are_not_empty_sites():
    table = cl.read_table("patient,fever,cough,rash\nA,0,0,0\nB,1,0,1\nC,0,1,1\nD,1,1,0\nE,0,0,0")
    assert (table.attrs["kind"], len(table)) == ("measurements", 5)


def test_the_means_of_groups_are_asked_about():
    rows = (
        "A1,10.1,3.2 A2,12.3,4.4 A3,11.5,3.5 Mean-A,11.3,3.7 B1,20.2,7.1 B2,23,8.1 Mean-B,21.6,7.6"
    )
    text = "\n".join(["site,length,width", *rows.split()])
    assert list(answered(text).index) == ["A1", "A2", "A3", "B1", "B2"]


def test_rain_in_a_year_is_no_date():
    text = "site,rain_mm_yr,heat\nA,1200,9.1\nB,2750,7.2\nC,1480,11.3"
    assert measured(cl.read_table(text)) == ["rain_mm_yr", "heat"]


def test_crosses_are_presences():
    crosses = (MEADOWS > 2).map({True: "x", False: ""}.get)
    assert cl.read_table(crosses.to_csv()).to_dict() == (MEADOWS > 2).to_dict()


def test_the_order_of_the_taxa_does_not_matter():
    assert cl.read_table(CORE[CORE.min().sort_values().index].to_csv()).shape == CORE.shape


def test_a_core_with_a_row_for_each_count():
    rows = CORE.rename_axis(columns="taxon").stack().rename("count").reset_index()
    core = answered(rows[rows["count"] > 0].sample(frac=1, random_state=0).to_csv(index=False))
    assert (core.attrs["kind"], core[list(CORE)].to_numpy().tolist()) == (
        "core",
        CORE.to_numpy().tolist(),
    )


def test_a_choice_that_leaves_the_columns_as_they_are_keeps_the_others():
    bench = cl.workbench(TWENTY.to_csv())
    for gesture in [("row", 2, False), ("role", "body_length", "ignored"), ("header", 1)]:
        bench.operate(*gesture)
    assert bench.table.shape == (19, 2)


def test_one_column_on_its_side_is_refused():
    bench = cl.workbench("x\n1\n5\n9")
    bench.operate("transpose", True)
    assert "no rows of values" in bench.scene.above.question


@pytest.mark.parametrize("role", ["keep", "ignore"])
def test_the_names_pass_to_the_next_column_when_the_first_choice_is_given_another_role(role):
    text = "leaf,accession,x,y\nL1,5636,1.5,2.5\nL2,355,2.5,3.1\nL3,447,4.5,1.2\nL4,5682,3.3,2.2"
    table = cl.read_table(text, **{role: ["accession"]})
    assert table.index.tolist() == ["L1", "L2", "L3", "L4"]


def snails(numbers, heading="Snail no."):
    return TWENTY.set_axis(pd.Index(numbers, name=heading)).to_csv()


@pytest.mark.parametrize("numbers", [range(101, 121), [*range(101, 110), *range(111, 122)]])
def test_a_numbering_need_not_start_at_one(numbers):
    table = cl.read_table(snails(numbers))
    assert (table.index[0], measured(table)) == ("101", list(TWENTY))
    for heading in ["Height", "No. of eggs"]:
        assert heading in measured(cl.read_table(snails(numbers, heading)))
    assert "Egg number" in measured(cl.read_table(snails([*numbers[1:], 101], "Egg number")))


def test_a_cell_may_repeat_its_headings_unit():
    text = "name,height (mm),mass (g)\nA,12.1 mm,3\nB,11.5,4\nC,13,5\n"
    assert cl.read_table(text).iloc[:, 0].tolist() == [12.1, 11.5, 13]
    assert not cl.read_table(text).attrs["units"]  # the heading has it already
    with pytest.raises(Ambiguity, match="decimal mark"):
        cl.read_table("name;height (mm);mass (g)\nA;1,250 mm;3\nB;2;4\nC;3;5\n")
    with pytest.raises(Ambiguity, match=r"12\.1 cm"):
        cl.read_table(text.replace("12.1 mm", "12.1 cm"))


def test_labels_that_differ_only_in_capitals_are_named():
    table = cl.read_table(TWENTY.assign(site=["Wood", "Field"] * 9 + ["wood", "Field"]).to_csv())
    assert "In 'site', 'Wood' and 'wood' differ only in capitals" in notes(table)


def test_labels_that_gower_leaves_out_are_named_and_a_gap_has_its_line():
    table = TWENTY.assign(site=["wood", "field"] * 10)
    table.iloc[3, 0] = np.nan
    bench = cl.workbench("A title\n" + table.to_csv())
    bench.operate("missing", "leave")
    said = " ".join(bench.scene.above.explanation)
    assert "unless you make it a label: site." in said
    assert "row 'Ceraurus' (line 6)" in said
