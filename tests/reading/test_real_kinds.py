"""Tables in the shapes that archives, courses and other programs give them."""

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from tests.reference import ROOT

KINDS = ROOT / "tests/data/inputs/real-kinds"


def measured(table):
    return table.select_dtypes("number")


def read(name, **options):
    return cl.read_table(KINDS / name, **options)


@pytest.mark.parametrize(
    ("file", "specimens", "variables"),
    [
        ("pangaea_columns.tab", 4, ["T. alba [%]", "T. nigra [%]", "T. rubra [%]"]),
        ("core_depths.csv", 4, ["Taxon a", "Taxon b", "Taxon c"]),
        ("core_age.csv", 5, ["Betula", "Pinus", "Poaceae"]),
        ("pollen_sum.csv", 4, ["Tilia", "Ulmus", "Rumex", "Plantago"]),
        ("plot_numbers.csv", 6, ["pH", "SLOPE"]),
        ("mothur.shared", 4, ["Otu01", "Otu02", "Otu03"]),
        ("lati_long.csv", 4, ["Janv", "Juil"]),
        ("margins.csv", 5, ["Length", "Left", "Right", "Bottom", "Top"]),
        ("sites_like_totals.csv", 6, ["pH", "nitrate"]),
        ("last_row_like_a_sum.csv", 4, ["oak", "ash", "elm"]),
        ("mean_with_unit.csv", 3, ["length", "width"]),
        ("footer_notes.csv", 4, ["Age", "Weight"]),
        ("pond_codes.csv", 4, ["Carex", "Juncus", "Erica"]),
        ("orange.tab", 4, ["shell height", "whorls"]),
        ("past3.dat", 4, ["length", "width", "height"]),
        ("noaa_comments.txt", 4, ["TOC", "BioSi"]),
        ("two_line_note.csv", 3, ["length"]),
        ("heading_1252.csv", 4, ["area m²", "pH"]),
        ("formatted_far_cell.xlsx", 5, ["length", "width"]),
        ("hidden_sheet.xlsx", 5, ["length", "width"]),
    ],
)
def test_what_is_measured(file, specimens, variables):
    table = measured(read(file))
    assert (len(table), list(table)) == (specimens, variables)
    assert table.notna().all().all()


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("pond_codes.csv", "1a 1b 2a 2b"),
        ("orange.tab", "k1 k2 k3 k4"),
        ("past3.dat", "b1 b2 b3 b4"),
        ("western_1252.csv", "Peña Lugo Vigo Soria"),
        ("core_infill.csv", "10 20 30 50 60 70"),
    ],
)
def test_names(file, names):
    assert list(read(file).index) == names.split()


@pytest.mark.parametrize("seed", range(10))
def test_values_decide_under_headings_that_mean_nothing(seed):
    random = np.random.default_rng(seed)
    counts = random.poisson(random.uniform(0.3, 9, 12), (30, 12)) * (random.random((30, 12)) < 0.7)
    taxa = pd.DataFrame(counts, [f"s{i}" for i in range(30)], [f"q{j}" for j in range(12)])
    table = taxa.assign(zz=taxa.sum(axis=1), yy=taxa.iloc[:, :5].sum(axis=1))
    table.insert(0, "xx", random.uniform(1, 9, 30).cumsum().round(1))
    table.insert(0, "ww", 710_000 + random.choice(900, 30, replace=False))
    table.loc["vv"] = table.sum()
    with pytest.raises(cl.InputError, match="depth='xx'"):
        cl.read_table(table.drop(columns="ww").to_csv())
    found = measured(cl.read_table(table.to_csv(), depth="xx", ignore="ww"))
    assert (list(found.index), list(found)) == (list(taxa.index), list(taxa))


@pytest.mark.parametrize("seed", range(20))
def test_plain_measurements_all_stay_whatever_they_are_called(seed):
    random = np.random.default_rng(seed)
    names = ["Total Creek", "Mean", "Somme", "Max", *(f"s{i}" for i in range(seed + 4))]
    headings = ["Top", "Age", "Long", "Elevation", "Total length", "Level"]
    values = random.lognormal(3, 0.4, (len(names), 6)).round(1)
    table = pd.DataFrame(values, random.permutation(names), headings)
    options = {}
    if table.index[-1] == "Mean":
        with pytest.raises(cl.InputError, match="may be statistics") as asked:
            cl.read_table(table.to_csv())
        options["keep_rows"] = asked.value.remedies[1].value
    assert measured(cl.read_table(table.to_csv(), **options)).shape == table.shape


def test_every_decision_can_be_undone():
    assert "DB.NO" in measured(read("plot_numbers.csv", keep="DB.NO"))
    assert "Trees" in measured(read("pollen_sum.csv", keep=["Trees"]))
    assert list(measured(read("margins.csv", ignore=["Top"], labels="Left"))) == [
        "Length",
        "Right",
        "Bottom",
    ]
    assert len(read("mean_with_unit.csv", keep_rows=["Mean (mm)"])) == 4
    assert list(read("mean_with_unit.csv", drop_rows=["A", 3]).index) == ["C"]
    assert list(read("core_infill.csv", sort=False).index) != list(read("core_infill.csv").index)
    assert len(read("long_format.csv", long=False)) == 7
    assert read("western_1252.csv", encoding="cp1250").index[0] == "Peńa"


def test_leaving_a_part_out_does_not_bring_a_sum_back():
    assert list(measured(read("pollen_sum.csv", ignore="Tilia"))) == ["Ulmus", "Rumex", "Plantago"]


def test_specimens_in_columns_among_metadata():
    core = read("neotoma.csv", transpose=True)
    assert list(measured(core)) == ["Betula", "Corylus", "Poaceae"]
    assert list(core.Depth) == ["10", "30", "50", "70"]
    assert read("qiime_taxonomy.tsv", transpose=True).shape == (3, 4)


def test_a_long_table():
    with pytest.raises(cl.InputError, match=r"long=\('site', 'species', 'count'\)"):
        read("long_format.csv")
    rows = pd.read_csv(KINDS / "long_format.csv")
    wide = rows.pivot_table("count", "site", "species", fill_value=0)
    assert read("long_format.csv", long=True).to_dict() == wide.to_dict()


def test_a_measurement_that_a_long_table_lacks_is_missing_and_not_zero():
    text = "site,what,value\nA,pH,5.5\nA,zinc,2\nB,pH,6.5\nC,pH,7\nC,zinc,4\n"
    assert np.isnan(cl.read_table(text, long=["site", "what", "value"]).zinc["B"])
    with pytest.raises(cl.InputError, match="C and pH have more than one"):
        cl.read_table(text + "C,pH,7.2", long=["site", "what", "value"])


def test_detection_limits():
    with pytest.raises(cl.InputError, match="detection limit"):
        read("detection_limits.csv")
    assert list(read("detection_limits.csv", below_limit="half").Cd) == [0.005, 0.04, 0.025, 0.09]


def test_na_is_a_missing_label_but_a_fair_name():
    gower = cl.distances(read("missing_labels.csv")[["colour", "length"]], "gower")
    assert gower.condensed.tolist() == [1, 0, 1, 1, 0, 1]
    assert cl.read_table("country,x\nNA,1\nZA,5").index[0] == "NA"


@pytest.mark.parametrize(
    ("file", "distances"),
    [
        ("phylip_upper.phy", [0.1, 0.3, 0.5, 0.2, 0.4, 0.35]),
        ("phylip_spaces.phy", [0.3, 0.8, 0.85, 0.75, 0.9, 0.2]),
        ("orange.dst", [0.4, 1.5, 1.9, 1.2, 1.7, 0.6]),
    ],
)
def test_distance_layouts(file, distances):
    assert cl.read_distances(KINDS / file).condensed.tolist() == distances


def test_phylip_rows_may_wrap():
    text = "3\nRed fox 0 1\n 3\nStoat 1 0\n 2\nOtter 3 2\n 0"
    assert cl.read_distances(text).condensed.tolist() == [1, 3, 2]


def test_a_comma_that_may_mark_thousands_is_asked_about():
    text = "name;mass;pH\nA;1,200;3,5\nB;950;4,25\nC;2,100;6"
    with pytest.raises(cl.InputError, match="1,200 stands beside 950"):
        cl.read_table(text)
    assert cl.read_table(text, thousands="mass").to_numpy().tolist()[0] == [1200, 3.5]


def test_minus_99_is_a_value_among_values_like_it():
    assert cl.read_table("name,dD\nA,-25\nB,-99\nC,-31").dD["B"] == -99
    assert np.isnan(cl.read_table("name,pH\nA,5\nB,-99\nC,7").pH["B"])


def test_a_huge_cell_is_named_as_the_cause():
    with pytest.raises(cl.InputError, match="Line 2 has a cell of over"):
        cl.read_table(f"name,x,dna\nA,1,{'ACGT' * 40_000}\nB,2,A")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-16", "Peña Łódź 東京"),
        ("cp1252", "Müller Besançon Ålesund"),
        ("cp1251", "Москва Новгород Казань"),
        ("cp932", "東京の池 京都の川 さくら"),
    ],
)
def test_encodings(encoding, names, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: encoding.replace("utf-16", "cp1252"))
    text = "name\tx\n" + "".join(f"{name}\t{i * i}.5\n" for i, name in enumerate(names.split()))
    table = cl.read_table(text.encode(encoding))
    assert list(table.index) == names.split()
    assert (names.split()[0] in " ".join(table.attrs["notes"])) == (encoding != "utf-16")
