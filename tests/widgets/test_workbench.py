import io
import re

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from tests.reference import FOSSILS, ROOT

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

INPUTS = ROOT / "tests/data/inputs"
PENGUINS = cl.datasets.penguins()[::6]


def options(bench, name):
    return dict(next(c for c in bench.scene.above.controls if c.name == name).options)


def test_a_refused_file_shows_its_cell_and_the_work_can_be_had_back():
    bench = cl.workbench(INPUTS / "clean.csv")
    bench.operate("k", 3)
    groups = bench.groups
    for _ in range(2):
        bench.operate("open_path", str(INPUTS / "typo.csv"))
    above = bench.scene.above
    (row,) = (row for row in above.sheet.rows if row["fault"] >= 0)
    assert row["cells"][row["fault"]] == "30.2mm"
    assert "30.2mm" in above.question
    with pytest.raises(cl.InputError, match=r"30\.2mm"):
        bench.save("never.csv")
    bench.operate("go_back")
    assert bench.groups.equals(groups)


def press(bench, label):
    (button,) = (c for c in bench.scene.above.controls if c.label.startswith(label))
    bench.operate(button.name, button.value)


@pytest.mark.parametrize(
    ("file", "label", "shape"),
    [
        ("typo.csv", "Leave the row out", (4, 2)),
        ("typo.csv", "Ignore the column", (5, 1)),
        ("real-kinds/detection_limits.csv", "Use half", (4, 3)),
        ("real-kinds/long_format.csv", "One observation for each site", (4, 3)),
    ],
)
def test_every_remedy_is_a_button(file, label, shape):
    bench = cl.workbench(INPUTS / file)
    press(bench, label)
    assert bench.table.shape == shape


@pytest.mark.parametrize("file", sorted(INPUTS.rglob("*.*")), ids=lambda file: file.name)
def test_no_message_asks_for_python(file):
    above = cl.workbench(file).scene.above
    said = " ".join([above.question, above.prompt, *above.explanation])
    assert not re.search(r"\w=[\w'\"\[(]|cl\.\w|read_table", said)


def test_a_row_can_be_left_out_and_a_total_put_back():
    bench = cl.workbench("name,x,y\nA,1,2\nB,2,4\nC,9,1\nTotal,12,7")
    assert [row["line"] for row in bench.scene.above.sheet.rows if row["aside"]] == [5]
    bench.operate("row", 5, True)
    bench.operate("row", 2, False)
    assert list(bench.table.index) == ["B", "C", "Total"]


def shares(bench):
    return {c["heading"]: c["share"] for c in bench.scene.above.sheet.columns if c["share"]}


def test_penguins_start_standardized_and_the_shares_show_why():
    bench = cl.workbench(PENGUINS.to_csv())
    assert "units differ" in bench.scene.above.feedback
    assert list(shares(bench).values()) == pytest.approx([0.25] * 4)
    bench.operate("standardize", False)
    variances = PENGUINS.iloc[:, 1:].var()
    assert shares(bench) == pytest.approx((variances / variances.sum()).to_dict())
    assert not bench.scene.above.feedback


def test_counts_and_cores_start_with_what_suits_them():
    core = cl.workbench(INPUTS / "real-kinds/core_infill.csv")
    core.operate("k", 2)
    assert (core.tree.method, core.groups.tolist()) == ("coniss", [1, 1, 1, 2, 2, 2])
    counts = cl.workbench("pond,a,b,c\nA,0,4,9\nB,3,0,8\nC,7,1,0\nD,0,2,2")
    assert (counts.metric, counts.method) == ("hellinger", "ward")


@pytest.mark.parametrize("view", ["tree", "heat", "verdict"])
def test_a_distance_matrix(view):
    bench = cl.workbench(INPUTS / "real-kinds/square_dist_cli.csv")
    bench.operate("view", view)
    assert bench.tree.heights.tolist() == [2, 3, 7]
    assert download(bench, "html").startswith(b"<!doctype")


def test_a_wide_table_is_shown_a_page_at_a_time():
    table = pd.DataFrame(np.random.default_rng(0).random((12, 300))).add_prefix("v")
    bench = cl.workbench(table.to_csv())
    bench.operate("show_columns", 300)
    bench.operate("role", last := table.columns[-1], "ignored")
    assert bench.scene.above.sheet.columns[-1]["heading"] == last
    assert (len(bench.scene.above.sheet.columns), bench.table.shape) == (1, (12, 299))


@pytest.mark.parametrize(
    ("choice", "label", "shape"),
    [
        ("drop_rows", "Drop 3 rows", (2, 2)),
        ("fill", "Fill 3 cells", (5, 2)),
        ("zero", "Read 3 blanks", (5, 2)),
    ],
)
def test_missing_values(choice, label, shape):
    bench = cl.workbench(INPUTS / "gaps.csv")
    assert "choose what to do" in bench.scene.above.prompt
    assert options(bench, "missing")[choice].startswith(label)
    bench.operate("missing", choice)
    assert (bench.table.shape, bench.metric) == (shape, "euclidean")
    bench.operate("missing", "drop_columns")
    assert "too little" in bench.scene.above.question


def test_the_sheet_shows_what_was_dropped_and_which_control_brings_it_back():
    bench = cl.workbench("site,oak,elm,ash,yew\nA,1,2,7,0\nB,2,,3,0\nC,5,9,1,4\nD,8,1,6,0")
    bench.operate("missing", "drop_rows")
    ticks = [(row["line"], not row["aside"]) for row in bench.scene.above.sheet.rows]
    assert ticks == [(2, True), (3, False), (4, True), (5, True)]
    bench.operate("row", 3, True)
    assert "Missing values" in bench.problem
    bench.operate("missing", "drop_columns")
    bench.operate("rare", 2)
    sheet = bench.scene.above.sheet
    assert not any(row["aside"] for row in sheet.rows)
    measured = [each["heading"] for each in sheet.columns if each["role"] == "measurement"]
    assert measured == list(bench.table) == ["oak", "ash"]
    for heading, control in [("elm", "Missing values"), ("yew", "Rare species")]:
        bench.operate("role", heading, "measurement")
        assert control in bench.problem


def test_a_dropped_row_is_found_though_its_name_is_repeated_or_blank():
    bench = cl.workbench("name,x,y\nA,1,2\nB,4,9\nA,,3\n,7,\nC,2,5\nD,9,1\nE,3,8")
    bench.operate("role", "name", "name")
    bench.operate("missing", "drop_rows")
    assert [row["line"] for row in bench.scene.above.sheet.rows if row["aside"]] == [4, 5]


def test_only_labels_that_could_count_are_offered_to_gower():
    bench = cl.workbench("name,x,sex,site,remark\nA,1,f,N,wet\nB,2,m,N,torn\nC,9,f,S,old")
    bench.operate("role", "site", "known")
    (note,) = (note for note in bench.scene.above.explanation if "Gower" in note)
    assert note.endswith("can use: sex.")


def test_gaps_can_be_left_to_gower():
    bench = cl.workbench("name,x,y\nA,1,2\nB,,3\nC,5,9")
    bench.operate("missing", "leave")
    assert bench.tree.distances.recipe.metric.name == "gower"


def test_questions_are_answered_with_buttons(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        PENGUINS.to_excel(book, sheet_name="birds")
        cl.datasets.trilobites().to_excel(book, sheet_name="fossils")
    bench = cl.workbench(tmp_path / "two.xlsx")
    assert bench.scene.above.question.startswith("Which sheet?")
    press(bench, "fossils")
    assert len(bench.table) == 20
    bench.operate("sheet", "birds")
    assert len(bench.table) == len(PENGUINS)


def test_choosing_columns_keeps_the_explorers_choices():
    bench = cl.workbench(PENGUINS.to_csv())
    bench.operate("method", "ward")
    bench.operate("k", 3)
    bench.operate("role", "species", "known")
    bench.operate("standardize", False)
    for heading in ("flipper_length_mm", "body_mass_g"):
        bench.operate("role", heading, "ignored")
    assert bench.groups.tolist() == cl.linkage(PENGUINS.iloc[:, 1:3], "ward").cut(k=3).tolist()
    bench.operate("names", False)
    assert bench.table.index[0] == "1"


def test_transposing():
    bench = cl.workbench(cl.datasets.trilobites().add_suffix("_mm").T.to_csv())
    bench.operate("transpose", True)
    bench.method = "average"
    assert bench.tree.cophenetic_correlation == pytest.approx(0.879, abs=1e-3)


def test_every_view_and_export(tmp_path):
    bench = cl.workbench(PENGUINS.to_csv())
    bench.operate("role", "species", "known")
    bench.operate("standardize", True)
    for view, words in [("verdict", "evidence"), ("heat", "found by the verdict")]:
        bench.operate("view", view)
        assert words in bench.status
    bench.operate("k", 4)
    assert "the evidence is for only 3 clusters" in bench.scene.feedback
    starts = {
        "html": b"<!doctype",
        "csv": b"\xef\xbb\xbfpenguin,group,species",
        "nwk": b"(",
        "svg": b"<?xml",
    }
    for ending, start in (starts | {"pdf": b"%PDF", "png": b"\x89PNG"}).items():
        bench.save(path := tmp_path / f"out.{ending}")
        assert path.read_bytes().startswith(start)
    assert pd.read_csv(tmp_path / "out.csv").group.max() == 4
    with pytest.raises(cl.InputError, match="exists already"):
        bench.save(tmp_path / "out.csv")


def test_known_groups_are_chosen_in_one_place():
    bench = cl.workbench(cl.datasets.penguins().to_csv())
    controls = [*bench.scene.above.controls, *bench.scene.controls]
    assert [control.label for control in controls].count("Known groups") == 0  # it is a role


def download(bench, kind):
    files = []
    bench.send = lambda content, buffers: files.extend(buffers)
    bench.operate("download", kind)
    return files[0]


def test_the_line_is_where_it_was_put_in_every_view_and_export():
    bench = cl.workbench(FOSSILS)
    bench.operate("move_line", k := int(bench.tree.cut(height=10.48).max()), 10.48)
    for view in ("heat", "tree"):
        bench.view = view
        assert (bench.scene.picture.panels["tree"].line, bench.groups.max()) == (10.48, k)
    assert bench.state.analysis.dendrogram.line == 10.48


def test_a_view_never_changes_the_clusters():
    bench = cl.workbench(PENGUINS.to_csv())
    bench.set(k=5, groups_from="kmeans")
    groups = bench.groups.tolist()
    for view in ("verdict", "heat", "tree"):
        bench.view = view
        assert pd.read_csv(io.BytesIO(download(bench, "csv"))).group.tolist() == groups
        assert bench.groups.tolist() == groups


def test_under_k_means_nothing_is_said_of_the_trees_merges():
    bench = cl.workbench((cl.datasets.trilobites() / 5).round().to_csv())
    bench.k = 3
    assert " tie" in " ".join(bench.scene.explanation)
    bench.groups_from = "kmeans"
    labels = [control.label for control in bench.scene.controls]
    said = " ".join([bench.status, *bench.scene.explanation, *labels])
    assert not re.search(r" tie|cophenetic|Newick|gap", said)


def test_each_sheet_keeps_its_own_choices(tmp_path, notebook_folder):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        PENGUINS.to_excel(book, sheet_name="birds")
        cl.datasets.trilobites().to_excel(book, sheet_name="fossils")
    bench = cl.workbench(tmp_path / "two.xlsx")
    press(bench, "birds")
    for gesture in [("role", "body_mass_g", "ignored"), ("method", "complete"), ("k", 5)]:
        bench.operate(*gesture)
    birds = bench.groups
    bench.operate("sheet", "fossils")
    bench.operate("k", 4)
    saved = [cl.workbench(path).groups for path in sorted(notebook_folder.iterdir())]
    assert [each.tolist() for each in saved] == [birds.tolist(), bench.groups.tolist()]
    bench.operate("sheet", "birds")
    assert bench.groups.equals(birds)


@pytest.mark.parametrize("index", [None, range(57), range(100, 157)])
def test_a_dataframe_is_taken_as_it_is(index):
    frame = PENGUINS if index is None else PENGUINS.set_axis(index)
    assert cl.workbench(frame).table.to_numpy().tolist() == frame.iloc[:, 1:].to_numpy().tolist()
    with pytest.raises(cl.InputError, match="not ndarray"):
        cl.workbench(frame.to_numpy())


def test_other_views_take_the_same_choices_or_say_why_not():
    bench = cl.workbench(cl.datasets.pollen_core().to_csv())
    bench.operate("method", "average")
    bench.operate("metric", "bray_curtis")
    bench.operate("complete")
    bench.operate("groups_from", "kmeans")
    assert (bench.groups_from, "cannot use Bray-Curtis" in bench.problem) == ("line", True)
    bench.view = "verdict"
    assert 'metric="bray_curtis"' in bench.code


def test_choices_are_kept_while_gaps_are_left_to_gower():
    bench = cl.workbench("name,x,y,z\nA,1,2,5\nB,,3,1\nC,5,9,2\nD,7,1,8\nE,2,2,3")
    for gesture in [
        ("missing", "leave"),
        ("method", "single"),
        ("k", 4),
        ("role", "z", "ignored"),
    ]:
        bench.operate(*gesture)
    assert (bench.tree.method, bench.groups.max(), bench.metric) == ("single", 4, "gower")


@pytest.mark.parametrize("uploaded", [False, True])
def test_the_source_is_never_replaced(uploaded, tmp_path):
    (data := tmp_path / "d.csv").write_bytes(text := PENGUINS.to_csv().encode())
    (link := tmp_path / "link.csv").hardlink_to(data)  # Windows lets few people make the other kind
    bench = cl.workbench(None if uploaded else data)
    if uploaded:
        bench.operate("upload", "d.csv", data.read_bytes())
    for path in (data, link):
        with pytest.raises(cl.InputError, match="holds your data"):
            bench.save(path, overwrite=True)
    assert data.read_bytes() == text


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    bench = cl.workbench(PENGUINS.to_csv())
    (old := tmp_path / "x.nwk").write_text("mine")
    with pytest.raises(cl.InputError, match="no folder"):
        bench.save("~/absent/x.nwk")
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(cl.InputError, match="No space left"):
            bench.save("~/x.nwk", overwrite=True)
    assert (list(tmp_path.iterdir()), old.read_text("utf-8")) == ([old], "mine")
    bench.save("~/x.nwk", overwrite=True)
    assert (list(tmp_path.iterdir()), old.read_text("utf-8")) == ([old], bench.tree.to_newick())


@pytest.mark.parametrize("heading", ["group", "GROUP"])
def test_known_groups_called_group_get_a_heading_of_their_own(heading):
    bench = cl.workbench(PENGUINS.rename(columns={"species": heading}).to_csv())
    bench.operate("role", heading, "known")
    headings = download(bench, "csv").decode("utf-8-sig").splitlines()[0]
    assert headings == f"penguin,group,{heading} (known)"


def test_a_row_of_units_is_on_view_and_can_be_put_back():
    bench = cl.workbench("name,x,y\nA,mm,mm\nB,1,2\nC,2,5\nD,9,1")
    first = bench.scene.above.sheet.rows[0]
    assert (first["line"], first["aside"]) == (2, "it holds units or headings")
    bench.operate("row", 2, True)
    assert "Row 'A' (line 2), column 'x' holds 'mm'" in bench.scene.above.question
    bench.operate("row", 2, False)
    assert bench.tree.distances.unit == "mm"


def test_a_missing_code_stays_missing_until_its_own_box_is_unticked():
    bench = cl.workbench("name,pH,y\nA,5,1\nB,-99,2\nC,7,4\nD,6,9")
    bench.operate("missing", "fill")
    bench.operate("role", "pH", "measurement")
    assert bench.table.pH.tolist() == [5, 6, 7, 6]
    bench.operate("k", 4)
    bench.operate("place", "new.csv", b"name,pH,y\nE,-99,2\nF,5,1")
    assert "Cluster 1: F. Cluster 2: E." in bench.scene.explanation[0]
    assert "missing_codes" in [control.name for control in bench.scene.above.controls]
    bench.operate("missing_codes", False)
    assert bench.table.pH.tolist() == [5, -99, 7, 6]


def test_k_means_follows_the_number_of_groups():
    table = cl.datasets.trilobites()
    bench = cl.workbench(table.to_csv())
    bench.method = "kmeans"
    for k in (3, 4, 5):
        bench.k = k
        assert bench.groups.equals(cl.kmeans(table, k, standardize=bench.standardize).groups)


@pytest.mark.parametrize("file", ["gaps.csv", "clean.csv", "typo.csv"])
def test_no_upload_loses_finished_work(file):
    bench = cl.workbench(FOSSILS)
    bench.operate("method", "ward")
    bench.operate("k", 4)
    groups = bench.groups
    for name in (file, "names-numeric.csv"):
        bench.operate("upload", name, (INPUTS / name).read_bytes())
    press(bench, "Back to pasted cells")
    assert bench.groups.equals(groups)
    press(bench, "Back to names-numeric.csv")
    assert len(bench.groups) == 5


def test_a_change_to_the_table_keeps_the_view_the_linkage_and_the_line():
    bench = cl.workbench(FOSSILS)
    for gesture in [("method", "ward"), ("move_line", 3, 50.0), ("view", "heat")]:
        bench.operate(*gesture)
    for gesture in [("row", 2, False), ("role", "glabella_width_mm", "ignored"), ("header", 1)]:
        bench.operate(*gesture)
        assert (bench.view, bench.tree.method, bench.cut_height) == ("heat", "ward", 50)


def test_a_choice_that_cannot_be_kept_is_said():
    bench = cl.workbench("name,x,y,z\nA,1,2,5\nB,,3,1\nC,5,9,2\nD,7,1,8\nE,2,2,3")
    for gesture in [("missing", "fill"), ("method", "centroid"), ("missing", "leave")]:
        bench.operate(*gesture)
    assert "Linkage is now Average (UPGMA)" in bench.scene.above.feedback


@pytest.mark.parametrize("seed", range(4))
def test_of_two_standardized_variables_neither_is_said_to_dominate(seed):
    table = cl.datasets.noise(30, 2, seed=seed) * [1, 100]
    bench = cl.workbench(table.to_csv())
    bench.set(standardize=True, k=2)
    assert "makes up" not in " ".join(bench.scene.above.explanation)
    bench.standardize = False
    assert "makes up 100% of the distances" in " ".join(bench.scene.above.explanation)
