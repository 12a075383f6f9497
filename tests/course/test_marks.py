"""Marks that cannot be lost, and that go back to the gradebook."""

import csv
import itertools
import json
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import nbformat
import numpy as np
import pandas as pd
import pytest

from clusterlab import files
from clusterlab.commands import deal
from clusterlab.commands import launch as cli
from clusterlab.homework import pages
from clusterlab.homework.key import Student, Task
from clusterlab.homework.marks import AS_WRITTEN
from clusterlab.homework.notebook import WRITTEN
from tests.reference import ROOT

LISTS = ROOT / "tests/data/inputs/class-lists"
RIGHT = {"height": 12.5, "nearest": "S7", "conclusion": "gradient"}
WRONG = {"height": 1.0, "nearest": "S1", "conclusion": "none"}
WORTH = {"height": 5, "nearest": 3, "conclusion": 2}
CLASS = "学号,姓名\n0071,Ana Garcia\n0072,Ana Maria Garcia\n0073,Wei Li\n0074,Li Wei\n学生,=王芳"
IDS = ["0071", "0072", "0073", "0074", "学生"]


@pytest.fixture(autouse=True)
def quick_deal(monkeypatch):
    """Real tables take a second each, and are tested with the dealing."""

    def dealt(rows, topics):
        tasks = [Task(name, WORTH[name], name, [RIGHT[name]]) for name in RIGHT]
        for i, row in enumerate(rows):
            yield (
                Student(row, f"homework_{i}", f"{i:016x}", "", [], tasks),
                pd.DataFrame({"x": [1]}),
            )

    monkeypatch.setattr(deal, "dealt", dealt)


def course_of(folder, class_list=CLASS):
    if isinstance(class_list, str):
        (folder / "class.csv").write_text(class_list, "utf-8")
        class_list = folder / "class.csv"
    cli.main(["deal", str(class_list), str(folder / "course")])
    return folder / "course"


def work(student, right=tuple(RIGHT), written="I looked."):
    """Only what is read of a notebook, since nbformat's validation is slow."""
    answers = {name: RIGHT[name] if name in right else WRONG[name] for name in RIGHT}
    code = [f"# clusterlab-ticket-{student:016x}"]
    code += [f"answer({name}={value!r})" for name, value in answers.items()]
    cells = [{"cell_type": "code", "source": source} for source in code]
    cells += [{"cell_type": "markdown", "source": source} for source in (WRITTEN, written)]
    return json.dumps({"cells": cells})


def zipped(path, members, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(
                zipfile.ZipInfo(name, (2027, 1 + day // 28, 1 + day % 28, 0, 0, 0)), text
            )
    return path


def mark(course, *inboxes):
    cli.main(["mark", str(course), *map(str, inboxes)])
    return sheet(course)


def sheet(course):
    return pd.read_csv(course / "marks.csv", dtype=str, keep_default_na=False)


def totals(marks):
    return marks.total.astype(float).tolist()


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def save_as_excel(marks, course, random):
    """Sorted, with IDs as numbers, and perhaps with semicolons and a Western code page."""
    marks = marks.sample(frac=1, random_state=random)
    marks.iloc[:, 0] = marks.iloc[:, 0].str.lstrip("0")
    european = random.random() < 0.5
    if european:
        marks = marks.replace(r"^(-?\d+)\.(\d+)$", r"\1,\2", regex=True)
    text = marks.to_csv(index=False, sep=";" if european else ",", lineterminator="\r\n")
    encoding = random.choice(["utf-8-sig", "cp1252"])
    (course / "marks.csv").write_bytes(text.encode(encoding, "replace"))


def interrupt_after(writes, monkeypatch):
    calls, write = itertools.count(), files.write_whole

    def interrupted(path, content):
        if next(calls) == writes:
            raise KeyboardInterrupt
        write(path, content)

    monkeypatch.setattr(files, "write_whole", interrupted)


def save_during_the_next_run(save, monkeypatch):
    """After the run has read the sheet, and before it writes it."""
    overview = pages.overview

    def saving(*arguments):
        monkeypatch.setattr(pages, "overview", overview)
        save()
        return overview(*arguments)

    monkeypatch.setattr(pages, "overview", saving)


def has_held(open_sheet, student, column, mark):
    """Whether that cell of ours had this mark when the sheet was opened. Typing it is no change."""
    return f"{column}={mark}|" in open_sheet.loc[student, AS_WRITTEN]


ENTRIES = {
    "written": ["0", "3.5", "5"],
    "comment": ["Good; but, see p. 3", "Très bien\n- two lines", "a;b;c"],
    "notes": ["ask her", "extension"],
    "height override": ["0", "2.5"],
    "total adjustment": ["-1", "0.5"],
    "nearest": ["0", "1", "3"],  # typed over our own mark
    "my own": ["-1", "x"],
}


@pytest.mark.parametrize("seed", range(40))
def test_whatever_a_teacher_does_no_entry_is_lost(seed, tmp_path, monkeypatch):
    random, course = np.random.default_rng(seed), course_of(tmp_path)
    open_sheet, entered, latest, zips = mark(course), {}, {}, []
    versions = []
    for day in range(14):
        action = random.choice(
            ["hand in", "hand in", "again", "revert", "edit", "edit", "late", "reopen", "interrupt"]
        )
        inboxes = []
        if action == "hand in":
            students = random.choice(5, random.integers(1, 4), replace=False).tolist()
            answers = {i: [name for name in RIGHT if random.random() < 0.6] for i in students}
            members = {f"{i}.ipynb": work(i, answers[i], f"day {day}") for i in students}
            zips.append(zipped(tmp_path / f"{day}.zip", members, day))
            inboxes, latest = zips[-1:], latest | answers
            versions += [(i, answers[i], members[f"{i}.ipynb"]) for i in students]
        elif action == "revert" and versions:  # earlier work, under a new name
            student, latest[student], text = versions[random.integers(len(versions))]
            inboxes = [zipped(tmp_path / f"{day}.zip", {f"day {day}.ipynb": text}, day)]
        elif action == "again" and zips:
            inboxes = [random.choice(zips)]
        elif action in ("edit", "late"):  # in a sheet that may have been open since an earlier run
            student, column = int(random.integers(5)), str(random.choice(list(ENTRIES)))
            open_sheet = open_sheet.assign(**{column: open_sheet.get(column, "")})
            kept_in = "nearest override" if column == "nearest" else column
            typed = [
                each for each in ENTRIES[column] if not has_held(open_sheet, student, column, each)
            ]
            entered[student, kept_in] = open_sheet.loc[student, column] = str(random.choice(typed))
            save = partial(save_as_excel, open_sheet, course, random)
            if action == "late":
                save_during_the_next_run(save, monkeypatch)
            else:
                save()
        elif action == "reopen":
            open_sheet = sheet(course)
        elif action == "interrupt":
            before = contents(course)
            late = zipped(tmp_path / "lost.zip", {"x.ipynb": work(0, (), "never marked")}, 99)
            with monkeypatch.context() as patch:
                interrupt_after(random.integers(3), patch)
                with pytest.raises(SystemExit, match="Stopped"):
                    mark(course, late)
            assert contents(course) == before

        marks = mark(course, *inboxes)
        assert marks.iloc[:, 0].tolist() == IDS
        for (student, column), cell in entered.items():
            assert marks.loc[student, column].lstrip("'") == cell
        for student, row in marks.iterrows():
            ours = {name: WORTH[name] for name in latest.get(student, ())}
            assert {name: float(row[name]) for name in RIGHT if float(row[name] or 0)} == ours
            parts = [row[f"{name} override"] or row[name] for name in RIGHT]
            parts += [row.written, row["total adjustment"]]
            assert float(row.total) == sum(float(part or 0) for part in parts)
            overridden = {name for name in RIGHT if row[f"{name} override"]}
            assert overridden == {
                name for name in RIGHT if (student, f"{name} override") in entered
            }
        _, *graded = csv.reader((course / "gradebook.csv").read_text("utf-8").splitlines())
        assert all(row[-1] for row in graded)
        assert {IDS[student] for student in latest} <= {row[0] for row in graded}


def test_a_column_with_no_heading_and_a_row_of_averages_are_kept(tmp_path):
    course = course_of(tmp_path)
    mark(course)
    lines = (course / "marks.csv").read_text("utf-8").splitlines()
    lines[2] += ",see me,-1"
    (course / "marks.csv").write_text("\n".join([*lines, "Average,,7.5"]), "utf-8")
    for _ in range(2):
        mark(course)
    lines = (course / "marks.csv").read_text("utf-8").splitlines()
    assert (lines[2].endswith(",see me,-1"), lines[-1].startswith("Average,,7.5")) == (True, True)


def test_an_empty_sheet_gets_a_message(tmp_path):
    course = course_of(tmp_path)
    (course / "marks.csv").write_bytes(b"")
    with pytest.raises(SystemExit, match="is empty"):
        mark(course)


def test_marks_outlast_the_loss_of_the_submissions(tmp_path):
    course = course_of(tmp_path)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(0)}))
    (course / "submissions.json").unlink()
    assert totals(mark(course, zipped(tmp_path / "b.zip", {"b.ipynb": work(1)})))[:3] == [10, 10, 0]


@pytest.mark.parametrize(
    ("class_list", "paths"),
    [
        (CLASS, ["Ana Garcia_1/a", "Ana Maria Garcia_2/a", "Wei Li_3/a", "Li Wei_4/a"]),
        ("li@x.edu\nwei.li@x.edu", ["li@x.edu/a", "wei.li@x.edu/a"]),
    ],
)
def test_a_name_within_a_name_raises_no_doubt(class_list, paths, tmp_path):
    course = course_of(tmp_path, class_list)
    marks = mark(
        course, zipped(tmp_path / "a.zip", {path: work(i) for i, path in enumerate(paths)})
    )
    assert totals(marks)[: len(paths)] == [10] * len(paths)
    assert "copy" not in (course / "teacher.html").read_text("utf-8")


def test_a_possible_copy_is_listed_and_costs_no_marks(tmp_path):
    course = course_of(tmp_path)
    mark(
        course, zipped(tmp_path / "a.zip", {"Ana Garcia_1_assignsubmission_file/a.ipynb": work(0)})
    )
    copies = {"Wei Li_3_assignsubmission_file/a.ipynb": work(0, ()), "Li Wei/b.ipynb": work(1)}
    assert totals(mark(course, zipped(tmp_path / "b.zip", copies, day=9)))[:2] == [10, 10]
    assert (course / "teacher.html").read_text("utf-8").count("It may be a copy") == 2
    names = zipfile.ZipFile(course / "feedback-for-moodle.zip").namelist()
    assert names == ["Ana Garcia_1_assignsubmission_file/feedback.html"]


def test_the_pages_follow_the_teachers_entries(tmp_path):
    course = course_of(tmp_path)
    essay = "word " * 3000 + "THE END"
    members = {
        "a.ipynb": work(0, written=essay),
        "b.ipynb": work(1, written="Bo wrote"),
        "0073.pdf": "%PDF",
    }
    marks = mark(course, zipped(tmp_path / "a.zip", members))
    marks.loc[1, ["written", "comment"]] = "4", "Well <b>argued</b>"
    marks.to_csv(course / "marks.csv", index=False)
    mark(course)
    overview = (course / "teacher.html").read_text("utf-8")
    assert ("3 of 5 handed in" in overview, "THE END" in overview, "Bo wrote" in overview) == (
        True,
        True,
        False,
    )
    page = (course / "feedback/homework_1.html").read_text("utf-8")
    assert ("14 of 15" in page, "Well &lt;b&gt;argued" in page) == (True, True)


def test_a_folder_that_holds_the_sites_zip_and_the_course_itself(tmp_path):
    course = course_of(tmp_path, "\n".join(f"s{100 + i}" for i in range(23)))
    own = zipped(tmp_path / "own", {"mine.ipynb": work(21)}).read_bytes()
    zipped(tmp_path / "site.zip", {**{f"{i}.ipynb": work(i) for i in range(21)}, "21.zip": own})
    marks = mark(course, tmp_path)
    assert (totals(marks), marks["marking status"].iloc[-1]) == (
        [10] * 22 + [0],
        "Nothing was handed in.",
    )


@pytest.mark.parametrize(
    ("file", "students", "headings"),
    [
        (
            "canvas.csv",
            6,
            "Student,ID,SIS User ID,SIS Login ID,Section,Clustering homework (88123)",
        ),
        (
            "canvas_manual_posting.csv",
            3,
            "Student,ID,SIS User ID,SIS Login ID,Section,Clustering homework",
        ),
        (
            "moodle.csv",
            6,
            "First name,Last name,ID number,Institution,Department,Email address,"
            "Assignment: Clustering homework (Real)",
        ),
        (
            "moodle_worksheet.csv",
            3,
            "Identifier,Full name,Email address,Grade,Last modified (grade)",
        ),
    ],
)
def test_the_gradebook_has_the_exports_own_columns(file, students, headings, tmp_path):
    course = course_of(tmp_path, LISTS / file)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(1, ["height"])}))
    found, *rows = csv.reader((course / "gradebook.csv").read_text("utf-8").splitlines())
    assert (",".join(found), len(sheet(course))) == (headings, students)
    place = found.index("Grade") if "Grade" in found else len(found) - 1
    assert [row[place] for row in rows] == ["5"]  # a blank would be posted over a grade
    exported = [
        row[:place] for row in csv.reader((LISTS / file).read_text("utf-8-sig").splitlines())
    ]
    assert all(row[:place] in exported for row in rows)


@pytest.mark.parametrize("start", ["file/", "file_/", "file_"])
def test_feedback_has_the_names_that_moodle_gave(start, tmp_path):
    course = course_of(tmp_path, LISTS / "moodle.csv")
    name = f"Wei Li_7002_assignsubmission_{start}"
    mark(course, zipped(tmp_path / "a.zip", {name + "mine.ipynb": work(1)}))
    page = zipfile.ZipFile(course / "feedback-for-moodle.zip").read(name + "feedback.html")
    assert page == (course / "feedback/homework_1.html").read_bytes()


def test_a_deal_that_is_stopped_can_be_run_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        interrupt_after(3, patch)
        with pytest.raises(SystemExit, match="Stopped"):
            course_of(tmp_path)
    assert not (tmp_path / "course").exists()
    assert len(list((course_of(tmp_path) / "notebooks").iterdir())) == 5


@pytest.mark.parametrize("lost", ["", "marks.automatic.json", "feedback"])
@pytest.mark.parametrize("again", [False, True])
def test_a_course_that_0_3_0_marked(lost, again, tmp_path):
    course = shutil.copytree(ROOT / "tests/data/homework-0.3.0", tmp_path / "course")
    for notebook in (course / "submitted").iterdir():
        os.utime(notebook, (0, 1e9))
    if lost:
        (course / lost).rename(tmp_path / lost)
    late = nbformat.read(course / "notebooks/homework_3143.ipynb", 4)
    for task in json.loads((course / "key.json").read_bytes())["students"][2]["tasks"]:
        late.cells.append(
            nbformat.v4.new_code_cell(f"answer({task['name']}={task['accepted'][0]!r})")
        )
    nbformat.write(late, tmp_path / "late.ipynb")

    mark(course, tmp_path / "late.ipynb")
    marks = mark(course, *([course / "submitted"] if again else []))
    if lost == "marks.automatic.json":  # then nothing shows whether the teacher typed that total
        assert (totals(marks), marks.notes[1]) == ([13.5, 8, 10], "The total was 6.")
    else:
        assert totals(marks) == [13.5, 6, 10]
        assert (marks["nearest override"][0], marks["height override"][1]) == ("0.5", "1")
    assert (marks.late.tolist(), marks.notes[2]) == (["0", "-1", "0"], "Ill.")
    if again or lost != "feedback":
        assert "I looked &lt;twice&gt;." in (course / "feedback/homework_3141.html").read_text(
            "utf-8"
        )
    assert (course / "gradebook.csv").read_text("utf-8").startswith("Student,ID,Section,")


def typing(course, student, **cells):
    marks = sheet(course)
    for heading, cell in cells.items():
        marks.loc[student, heading.replace("_", " ")] = cell
    marks.to_csv(course / "marks.csv", index=False)


def test_a_mark_typed_over_ours_is_always_kept(tmp_path):
    course = course_of(tmp_path)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(0), "b.ipynb": work(1)}))
    for typed in ("1", "1.5"):
        typing(course, 0, conclusion=typed)
        assert totals(mark(course))[0] == 8 + float(typed)
    mark(course, zipped(tmp_path / "b.zip", {"b.ipynb": work(1, ())}, day=9))
    typing(course, 1, conclusion="2")  # which is what the first notebook earned
    assert totals(mark(course))[1] == 2


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"total": "12"}, "use the column total adjustment"),
        ({"total": "EX"}, "use the column total adjustment"),
        ({"height": "1", "height_override": "2"}, "Clear the one that you do not want"),
    ],
)
def test_what_cannot_be_kept_is_refused(cells, cause, tmp_path):
    course = course_of(tmp_path)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(0)}))
    typing(course, 0, **cells)
    before = contents(course)
    with pytest.raises(SystemExit, match=cause):
        mark(course)
    assert contents(course) == before


def test_a_typed_status_a_corrected_name_and_a_right_total_are_kept(tmp_path):
    course = course_of(tmp_path)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(0)}))
    typing(course, 0, marking_status="seen", 姓名="Ana García", written="3", total="13")
    mark(course)
    row = mark(course).loc[0]
    assert (row.notes, row["姓名"], row.total) == ("seen", "Ana García", "13")


def test_runs_at_the_same_time_lose_no_submission(tmp_path):
    course = course_of(tmp_path)
    zips = [zipped(tmp_path / f"{i}.zip", {f"{i}.ipynb": work(i)}) for i in range(5)]
    with ThreadPoolExecutor(5) as runs:
        list(runs.map(lambda inbox: cli.main(["mark", str(course), str(inbox)]), zips))
    assert totals(sheet(course)) == [10] * 5


def test_a_sheet_in_mac_roman_gets_advice_that_a_teacher_can_follow(tmp_path):
    course = course_of(tmp_path, "ana\nbo")
    text = mark(course).assign(comment="Très bien").to_csv(index=False)
    (course / "marks.csv").write_bytes(text.encode("mac_roman"))
    with pytest.raises(SystemExit, match=r'marks.csv was saved in.*as "CSV UTF-8"'):
        mark(course)


def test_canvass_test_student_is_left_out_with_its_names_apart(tmp_path):
    export = "LastName,FirstName,ID,Section\nPoints Possible,,,\nLi,Wei,501,A\nStudent,Test,999,A"
    assert mark(course_of(tmp_path, export)).ID.tolist() == ["501"]


@pytest.mark.parametrize("file", ["moodle_worksheet.csv", "canvas.csv"])
def test_moodles_option_is_named_for_its_worksheet_alone(file, tmp_path, capsys):
    mark(course_of(tmp_path, LISTS / file))
    assert ("Allow updating records" in capsys.readouterr().out) == ("moodle" in file)


def test_a_course_of_format_4_keeps_its_totals_until_the_teacher_asks(tmp_path):
    course = shutil.copytree(ROOT / "tests/data/homework-format-4", tmp_path / "course")
    typing(course, 0, inertia="1")  # since that release's last run
    (tmp_path / "empty").mkdir()
    marks = mark(course, tmp_path / "empty")
    assert (totals(marks), marks.comment[0], marks.notes[2]) == ([12.5, 4, 0], "Good.", "Ill.")
    page = (course / "feedback/homework_3141.html").read_text("utf-8")
    assert "giving evidence other than the look" in page  # the scheme that they were given
    assert totals(mark(course, "--follow-through")) == totals(mark(course)) == [12.5, 8, 0]


ANSWERS = json.loads((ROOT / "tests/data/written-answers.json").read_bytes())  # model-written


def listed_as_copies(texts, tmp_path):
    course = course_of(tmp_path, "\n".join(f"s{100 + i}" for i in range(len(texts))))
    members = {f"{i}.ipynb": work(i, written=text) for i, text in enumerate(texts)}
    marks = mark(course, zipped(tmp_path / "a.zip", members))
    assert set(totals(marks)) == {10}
    feedback = [page.read_text("utf-8") for page in (course / "feedback").iterdir()]
    assert ["cop" in page for page in feedback] == [False] * len(texts)
    return set(marks.index[marks["marking status"].str.contains("is like that of")])


def test_copied_answers_are_listed_and_honest_ones_are_not(tmp_path):
    copies = [each for each in ANSWERS["copies"] if "paraphrase" not in each["how"]]
    honest = [*ANSWERS["honest"], WRITTEN + " No clusters.", WRITTEN + " I ran out of time."]
    listed = listed_as_copies([*honest, *(each["text"] for each in copies)], tmp_path)
    originals = {each["of"] for each in copies}
    assert listed == originals | set(range(len(honest), len(honest) + len(copies)))


def test_one_paragraph_in_forty_notebooks_is_one_entry(tmp_path):
    assert len(listed_as_copies([ANSWERS["copies"][0]["text"]] * 40, tmp_path)) == 40
    assert (tmp_path / "course/teacher.html").read_text("utf-8").count("40 answers, with") == 1


def test_a_right_total_may_have_a_typographic_minus(tmp_path):
    course = course_of(tmp_path)
    mark(course, zipped(tmp_path / "a.zip", {"a.ipynb": work(0)}))
    typing(course, 0, total_adjustment="−11", total="−1")
    assert float(mark(course).loc[0].total.lstrip("'")) == -1
