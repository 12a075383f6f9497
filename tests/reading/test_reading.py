import numpy as np
import pandas as pd
import pytest
import xlwt

import clusterlab as cl
from clusterlab.reading import content, workbook
from tests.reference import ROOT

INPUTS = ROOT / "tests/data/inputs"
CLEAN = pd.read_csv(INPUTS / "clean.csv", index_col=0)
TWENTY = cl.datasets.trilobites()


def notes(table):
    return " ".join(table.attrs["notes"])


def same(table, expected):
    assert (list(table.index), list(table)) == (list(expected.index), list(expected))
    np.testing.assert_allclose(table, expected)


def test_the_same_table_however_it_was_saved():
    files = sorted(INPUTS.glob("same-*"))
    assert len(files) == 10
    for file in files:
        same(cl.read_table(file), CLEAN)


@pytest.mark.parametrize(
    ("file", "reported"),
    [("title-and-blank-rows", "Field course"), ("total-row", "Total"), ("units-row", "mm")],
)
def test_what_was_set_aside_is_reported(file, reported, caplog):
    cl.read_table(INPUTS / f"same-{file}.csv")
    assert reported in caplog.text


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("like-missing", "NA|None|null|DE|FR"),
        ("numeric", "007|1.10|1.1|250|9000"),
        ("repeated", "A|A (2)|B|B (2)|C"),
        ("windows-1252", "Río Peñón|Cañada|Île de Ré|Forêt|Tromsø"),
    ],
)
def test_names_stay_as_typed(file, names):
    same(cl.read_table(INPUTS / f"names-{file}.csv"), CLEAN.set_axis(names.split("|")))


def test_a_long_table_of_numbers_with_one_odd_cell_far_down():
    expected = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 7)).round(3))
    expected = expected.add_prefix("s", axis=0).add_prefix("v", axis=1)
    same(cl.read_table(expected.to_csv()), expected)
    expected.iloc[2900, 3] = np.nan
    for gap in ("", "NA", "n/a"):
        same(cl.read_table(expected.to_csv(na_rep=gap)), expected)


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,"])
def test_numbers_are_read_to_the_last_digit(separator, decimal):
    random = np.random.default_rng(0)
    values = random.normal(size=(1500, 7)) * 10.0 ** random.integers(-30, 30, (1500, 7))
    text = pd.DataFrame(values).add_prefix("v", axis=1).to_csv(sep=separator, decimal=decimal)
    np.testing.assert_array_equal(cl.read_table(text), values)


@pytest.mark.parametrize("cell", ["inf", "1_0", "1e", "1.2.3", "-NA", "NA5", "0x1", "1 2"])
def test_what_only_a_program_takes_for_a_number_is_refused(cell):
    with pytest.raises(cl.InputError, match=f"'B'.* holds '{cell}', which is not a number"):
        cl.read_table(f"n,x\nA,1.5\nB,{cell}\nC,4.5\nD,2.5")


def test_gaps():
    assert cl.read_table(INPUTS / "gaps.csv").isna().sum().tolist() == [2, 1]


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,", "\t,", "\t.", "|.", " .", ",,"])
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")]
)
def test_trilobites_with_title_units_and_total(separator, decimal, encoding, end):
    body = pd.concat([TWENTY, TWENTY.sum().to_frame("Total").T]).rename_axis("genus")
    head, *rows = body.to_csv(sep=separator, decimal=decimal, lineterminator="\n").splitlines()
    text = end.join(["Trilobités", "", head, separator.join(["-", "mm", "mm", "mm"]), *rows])
    table = cl.read_table(text.encode(encoding))
    same(table, TWENTY)
    assert cl.distances(table).unit == "mm"


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])
def test_workbooks(ending, tmp_path):
    path = tmp_path / f"trilobites.{ending}"
    if ending == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("data")
        for i, row in enumerate([["genus", *TWENTY], *TWENTY.itertuples()]):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
        book.save(path)
    else:
        TWENTY.to_excel(path, startrow=2, startcol=1)
    same(cl.read_table(path), TWENTY)


def test_which_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        CLEAN.to_excel(book, sheet_name="shells")
        TWENTY.to_excel(book, sheet_name="trilobites")
    with pytest.raises(cl.InputError, match="sheet='shells' or sheet='trilobites'"):
        cl.read_table(tmp_path / "two.xlsx")
    same(cl.read_table(tmp_path / "two.xlsx", sheet="trilobites"), TWENTY)


@pytest.mark.parametrize(
    "column",
    [
        {"specimen_id": [11, 45, 23, 90, 71]},
        {"Year": [1999, 2004, 1999, 2010, 2004]},
        {"all": CLEAN.sum(axis=1)},
    ],
)
def test_other_numbers_do_not_slip_in(column):
    text, [name] = CLEAN.assign(**column).to_csv(), column
    table = cl.read_table(text)
    same(table.select_dtypes("number"), CLEAN)
    assert name in notes(table)
    assert name in cl.read_table(text, keep=[name]).select_dtypes("number")


def test_a_numbering_is_set_aside_unless_it_could_be_five_ratings():
    table = cl.read_table(TWENTY[:6].assign(x=range(1, 7)).to_csv())
    assert "it is an identifier: 'x'" in notes(table)
    same(table.select_dtypes("number"), TWENTY[:6])
    table = cl.read_table(CLEAN.assign(x=range(1, 6)).to_csv())
    assert "'x' is used as a measurement, but" in notes(table)


def test_depth_names_the_levels_of_a_core_but_measures_a_shell():
    core = cl.read_table("Depth (cm),oak,pine\n5,1,2\n10,4,3\n15,9,9\n20,2,7")
    assert list(core.index) == ["5", "10", "15", "20"]
    assert "depth" in cl.read_table("name,length,depth\nA,5,2\nB,7,3").select_dtypes("number")


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("n;x\nA;1,234\nB;2,345", {"decimal": ","}, [1.234, 2.345]),
        ("n;x\nA;1,234\nB;2,345", {"decimal": "."}, [1234, 2345]),
        ("n;x\nA;1.234,5\nB;−2,5", {}, [1234.5, -2.5]),
        ("n,x\nA,12%\nB,7.5%", {}, [12, 7.5]),
        ("n,x\nA,3\nB,-999", {}, [3, np.nan]),
        ("n,x\nA,-23\nB,-999\nC,-28", {}, [-23, np.nan, -28]),
        ("n,x\n,-\nA,3\nB,5", {}, [3, 5]),
        ("n,x\nND,3\nSD,5\nMN,9\nMax,4", {}, [3, 5, 9, 4]),
        ("n,x\nA,3\nB,5\nMean,4", {}, [3, 5]),
        ("A\t1\t2\nB\t3\t5", {"header": False}, [1, 3]),
        ("v,A,B\nx,1,2\ny,7,5", {"transpose": True}, [1, 2]),
    ],
)
def test_values(text, options, values):
    np.testing.assert_array_equal(cl.read_table(text, **options).iloc[:, 0], values)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (INPUTS / "typo.csv", r"'B1'.*'length'.*'30\.2mm'"),
        ("n;x\nA;1,234\nB;2,345", "decimal="),
        ("n;x\nA;1,5\nB;2.5\nC;3,5", "decimal mark"),
        ("A\t1\t2\nB\t3\t5", "header="),
        ("n,x\nA,3\nB,8\nFrequency,2\nMean,5.5\nSE,2.5", r"drop_rows=\[4, 5, 6\]"),
        ("n,x\nND,3\nMN,5\nSD,9\nMax,4", r"keep_rows=\[4, 5\]"),
        ("n,x\nA,12,5\nB,13,1", "Line 2 has 3 cells"),
        ("n,x,y\nA,1,2\nB,3\nC,4,5", "Line 3 has 2 cells"),
        ('n,x\n"A,1\nB,2\nC,3', "never closed"),
        ("n,x\nA,+\nB,+\nC,3", "holds '\\+'"),
        ("n,x\nA,<0.1\nB,<0.1\nC,3", "holds '<0.1'"),
        ("nowhere.csv", "No such file"),
        (b"", "no table"),
        (b"PK\x03\x04broken", "as a workbook"),
        (b"%PDF-1.4\n1 0 obj", "not a table"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.read_table(source)


def test_two_rows_of_headings():
    table = cl.read_table("Site,Carex,,Poa,\n,2019,2020,2019,2020\nA,1,2,3,9\nB,5,0,2,1")
    assert (list(table), list(table.index)) == (
        ["Carex 2019", "Carex 2020", "Poa 2019", "Poa 2020"],
        ["A", "B"],
    )


def test_sparse_counts_with_blanks():
    table = cl.read_table("Survey\nsite,a,b,c,d,e\nS1,1,,,,\nS2,,2,,,4\nS3,,,3,,\nS4,5,,,1,")
    assert (list(table), table.a.count(), len(table)) == (list("abcde"), 2, 4)


def test_dates_are_labels():
    table = cl.read_table("Site,When,a\nS1,2021-01-01,1\nS2,2021-01-01,3\nS3,01/05/2021,9")
    assert cl.explore(table).tree.heights.tolist() == [2, 7]


def test_limits(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1000)
    with pytest.raises(cl.InputError, match="unpacks to over"):
        cl.read_table(INPUTS / "same-workbook.xlsx")
    monkeypatch.setattr(content, "MAX_BYTES", 50)
    with pytest.raises(cl.InputError, match="over the limit"):
        cl.read_table(INPUTS / "clean.csv")


@pytest.mark.parametrize(
    "source",
    [
        INPUTS / "distances-square.csv",
        INPUTS / "distances-lower.csv",
        "Distances\n,a,b,c,d\na,0,1,3,7\nb,,0,2,6\nc,,,0,4\nd,,,,0",
        "  a b c\nb 1\nc 3 2\nd 7 6 4",
        "4\na\nb 1\nc 3 2\nd 7 6 4",
        "0\n1 0\n3 2 0\n7 6 4 0",
        "1\n3,2\n7,6,4",
    ],
)
def test_distance_matrices(source):
    assert cl.linkage(cl.read_distances(source), "single").heights.tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("read", "file", "cause"),
    [
        (cl.read_table, "distances-lower", "from_square"),
        (cl.read_table, "similarities", "1 - table"),
        (cl.read_distances, "similarities", "1 - table"),
        (cl.read_distances, "clean", "read_table"),
    ],
)
def test_one_kind_of_file_is_not_taken_for_another(read, file, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.linkage(read(INPUTS / f"{file}.csv"))


def test_text_that_fits_no_guess_is_not_left_to_a_detector():
    content = "name,x\nЌиќи,1\nb,2\nc,4\n".encode("windows-1251")
    with pytest.raises(cl.InputError, match="encoding"):
        cl.read_table(content)
    assert cl.read_table(content, encoding="windows-1251").index[0] == "Ќиќи"


YEARS = "site,2019,a,b\nw,10,1.5,7\nx,20,2.5,3\ny,35,9.5,4\nz,41,3.5,8\n"


@pytest.mark.parametrize("option", ["names", "depth"])
def test_a_heading_may_be_given_as_a_number(option):
    table = cl.read_table(YEARS, header=True, **{option: 2019})
    assert table.equals(cl.read_table(YEARS, header=True, **{option: "2019"}))
    assert "2019" not in table.select_dtypes("number")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": 0}, "headed '0'"),
        ({"names": True}, "heading of a column"),
        ({"long": 1}, "three"),
    ],
)
def test_an_option_that_names_no_column_is_refused(options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.read_table(YEARS, header=True, **options)
