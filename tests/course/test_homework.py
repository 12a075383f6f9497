"""Homework, from a class list to marks."""

import csv
import itertools
import json
import re
import shutil
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler

import clusterlab as cl
from clusterlab.commands import launch as cli
from clusterlab.datasets.mysteries import made
from clusterlab.homework import format_2, submissions
from clusterlab.homework.dealing import dealt as deal_tables
from clusterlab.homework.dealing import file_names
from clusterlab.homework.marking import marked_answer
from clusterlab.homework.marks import STATUS
from clusterlab.homework.roster import roster_in
from clusterlab.homework.typed import answer
from tests.reference import ROOT

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

CLASS = "First name,Surname,ID number\nAna,O’Neil,0071\nБорис,Иванов,0072\n=Cy,<b>X</b>,0073\nDee,Wu,0074"
IDS = ["0071", "0072", "0073", "0074"]
OLD = ROOT / "tests/data/homework-0.2.0"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("jsmith\najones2\nbkhan3\ncdiaz4", [["jsmith"], ["ajones2"], ["bkhan3"], ["cdiaz4"]]),
        (
            "Surname,First name,Student number\nAbe,Al,1\nAbe,Bea,2",
            [["1", "Abe", "Al"], ["2", "Abe", "Bea"]],
        ),
        (
            "Matrikelnummer;Name;Vorname\n007;Müller;A\n012;Öz;B",
            [["007", "Müller", "A"], ["012", "Öz", "B"]],
        ),
        ("Ecology 2,,\nSIS User ID,Name,Year\nab1,A,2\ncd2,C,2", [["ab1", "A"], ["cd2", "C"]]),
        ("Kandidaat\n101\n102\n103", [["101"], ["102"], ["103"]]),
        ("姓名,学号\n王芳,2021001\n李明,2021002", [["2021001", "王芳"], ["2021002", "李明"]]),
        ("Όνομα,Μητρώο\nΆννα,4401\nΝίκος,4402", [["4401", "Άννα"], ["4402", "Νίκος"]]),
        (
            'Student,ID,Quiz (12)\n    Points Possible,,10\n"Wu, Dee",501,7\n"Abe, Al",502,9',
            [["501", "Wu, Dee"], ["502", "Abe, Al"]],
        ),
        ("First name,Last name\nAl,Abe\nAl,Bo", [["Al Abe", "Al", "Abe"], ["Al Bo", "Al", "Bo"]]),
        ("Al,Abe,al@x.org\nAl,Bo,bo@x.org", [["al@x.org", "Al", "Abe"], ["bo@x.org", "Al", "Bo"]]),
        ("David\nSigrid\nCON", [["David"], ["Sigrid"], ["CON"]]),
        ("jdoe\nab12\ncd34", [["jdoe"], ["ab12"], ["cd34"]]),
        ("s101 s102 s103", [["s101"], ["s102"], ["s103"]]),
        ("s101,s102,s103", [["s101"], ["s102"], ["s103"]]),
        ("Phone number,Email\n0711,a@x.org\n0722,b@x.org", [["a@x.org"], ["b@x.org"]]),
        ("07700900111,a@x.org\n07700900222,b@x.org", [["a@x.org"], ["b@x.org"]]),
        ("student 1\nstudent 2", [["student 1"], ["student 2"]]),
    ],
)
def test_class_lists(text, rows, tmp_path):
    (file := tmp_path / "class.csv").write_text(text, encoding="utf-8")
    assert roster_in(file).rows == rows


def test_the_ids_can_be_named_and_must_be_unique(tmp_path):
    (file := tmp_path / "class.csv").write_text("seat,group\nA,x\nB,X", encoding="utf-8")
    assert [row[0] for row in roster_in(file, "seat").rows] == ["A", "B"]
    with pytest.raises(cl.InputError, match="Line 3: X is listed twice"):
        roster_in(file, "group")
    file.write_text("Seat number,Student ID\n101,s11\n102,s12\n103,s11", encoding="utf-8")
    with pytest.raises(cl.InputError, match="Line 4: s11 is listed twice"):
        roster_in(file)
    file.write_text("", encoding="utf-8")
    with pytest.raises(cl.InputError, match="is empty"):
        roster_in(file, "ID")
    assert file_names(["CON", "a/b", "A\\B"]) == ["homework_CON", "homework_a_b", "homework_A_B_"]


@pytest.fixture(scope="module")
def dealt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dealt")
    (folder / "class.csv").write_text(CLASS, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        seeds = itertools.count(40)
        patch.setattr("secrets.randbits", lambda bits: next(seeds))
        cli.main(["deal", str(folder / "class.csv"), str(folder / "course")])
    return folder / "course"


@pytest.fixture
def course(dealt, tmp_path):
    (tmp_path / "inbox").mkdir()
    return shutil.copytree(dealt, tmp_path / "course")


def notebook_of(course, student):
    return nbformat.read(course / f"notebooks/homework_{student}.ipynb", 4)


def solved(notebook, correcting=False, spoilt=None, standardize=True):
    """From the notebook alone, as a student who uses clusterlab would.

    `spoilt` makes the table that they really use, from the dealt one and the two right answers.
    """
    exec(notebook.cells[1].source, names := {})
    table, text = names["table"], "\n".join(cell.source for cell in notebook.cells[2:])
    (label,) = (name for name in table if not name.endswith("_mm"))
    table = table.drop(columns=label)
    mistyped, column = (table / table.median()).stack().idxmax()
    if correcting:
        table.loc[mistyped, column] /= 10
    else:
        table = table.drop(mistyped)
    if spoilt:
        table = spoilt(names["table"], label, mistyped)
    starts = re.search(r"Use the rows (.+) as the initial", text)[1].split(", ")
    fit = cl.kmeans(table, 3, start=starts, standardize=standardize)
    clusters = cl.linkage(table, "ward", standardize=standardize).cut(k=6)
    verdicts = [cl.assess(table), cl.assess(table, transform="shape")]
    best = next((each for each in verdicts if each.has_groups), verdicts[0])
    return {
        "not_measured": label,
        "mistyped": mistyped,
        "height": round(float(cl.linkage(table).heights[-1]), 2),
        "cluster_size": int((clusters == clusters[re.search(r"cluster of (\w+)", text)[1]]).sum()),
        "inertia": round(fit.within_ss, 1),
        "silhouette": round(
            float(cl.silhouette(table, fit.groups, standardize=standardize).mean()), 3
        ),
        "conclusion": best.k if best.has_groups else best.kind,
    }


def hand_in(course, name, notebook, answers, written="I looked."):
    for cell in notebook.cells:
        if (found := re.fullmatch(r"answer\((\w+)=.*\)", cell.source)) and found[1] in answers:
            cell.source = f"answer({found[1]}={answers[found[1]]!r})"
    notebook.cells[-1].source = written
    (path := course.parent / "inbox" / name).parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def marked(course, source=None):
    cli.main(["mark", str(course), str(source or course.parent / "inbox")])
    return pd.read_csv(
        course / "marks.csv", index_col=0, dtype={"ID number": str, "notes": str, "comment": str}
    )


def test_both_sound_routes_get_full_marks_and_borrowed_answers_do_not(course):
    answers = solved(notebook_of(course, IDS[0]))
    hand_in(course, "a.ipynb", notebook_of(course, IDS[0]), answers)
    hand_in(course, "b.txt", notebook_of(course, IDS[1]), solved(notebook_of(course, IDS[1]), True))
    hand_in(course, "c.ipynb", notebook_of(course, IDS[2]), answers)
    marks = marked(course)
    assert marks.total[IDS[:2]].tolist() == [10, 10]
    assert marks.total[IDS[2]] <= 3
    assert (marks.total[IDS[3]], marks[STATUS][IDS[3]]) == (0, "Nothing was handed in.")
    assert marks["First name"].tolist() == ["Ana", "Борис", "'=Cy", "Dee"]


def test_the_code_on_the_feedback_page_earns_the_marks_with_the_standard_libraries(course):
    for student in json.loads((course / "key.json").read_bytes())["students"]:
        notebook, answers = notebook_of(course, student["row"][0]), {}
        exec(notebook.cells[1].source, names := {})
        for task in student["tasks"][:-1]:
            *lines, last = task["code"].splitlines()
            exec("\n".join(lines), scope := {"table": names["table"]})
            answers[task["name"]] = np.array(eval(last, scope)).item()
        hand_in(course, f"{student['file']}.ipynb", notebook, answers)
    assert marked(course).total.tolist() == [8] * len(IDS)
    page = (course / f"feedback/homework_{IDS[0]}.html").read_text("utf-8")
    assert all(words in page for words in ("model.inertia_", "lesson 06", "corrected", "left out"))


def test_no_listed_mistake_earns_the_marks(monkeypatch):
    seeds = itertools.count(900)
    monkeypatch.setattr("secrets.randbits", lambda bits: next(seeds))
    # The verdicts are slow, and no calculation needs them.
    monkeypatch.setattr("clusterlab.homework.dealing.verdicts_on", lambda table: {})
    students = list(deal_tables([[f"s{i}"] for i in range(12)], ["trees", "kmeans"]))
    assert len(students) == 12
    for student, _ in students:
        for task in student.tasks:
            places = {"height": 2, "inertia": 1}.get(task.name, 3)
            assert {marked_answer(task, round(wrong, places)).marks for wrong, _ in task.slips} <= {
                0
            }
        assert sum(len(task.slips) for task in student.tasks) > 20


def test_topics_can_be_chosen_and_the_notebook_has_the_scheme(tmp_path):
    (tmp_path / "class.csv").write_text("ana", encoding="utf-8")
    cli.main(["deal", str(tmp_path / "class.csv"), str(tmp_path / "c"), "--topics", "kmeans"])
    text = "\n".join(cell.source for cell in notebook_of(tmp_path / "c", "ana").cells)
    asked = re.findall(r"answer\((\w+)=\.\.\.", text)
    assert asked == ["not_measured", "mistyped", "inertia", "silhouette"]
    assert "no stronger than your evidence" in text


def test_no_code_is_run_and_text_stays_text(course, tmp_path):
    notebook = notebook_of(course, IDS[2])
    notebook.cells.insert(2, nbformat.v4.new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    for cell in notebook.cells:
        cell.source = cell.source.replace("answer(height=...)", "answer(height=tree.heights[-1])")
    hand_in(
        course,
        "<img src=x>.ipynb".replace("<", "(").replace(">", ")"),
        notebook,
        {"mistyped": "<script>"},
        "<script>",
    )
    marks = marked(course)
    assert not (tmp_path / "ran").exists()
    assert "To mark by hand: height, written." in marks[STATUS][IDS[2]]
    for page in (course / "teacher.html", course / f"feedback/homework_{IDS[2]}.html"):
        text = page.read_text("utf-8")
        assert ("<script>" in text, "<b>X" in text, "tree.heights[-1]" in text) == (
            False,
            False,
            True,
        )


def test_each_bad_submission_affects_its_student_alone(course, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 100_000)
    first = notebook_of(course, IDS[0])
    hand_in(course, "one.ipynb", first, solved(first))
    good, blank = (
        (tmp_path / "inbox/one.ipynb").read_bytes(),
        nbformat.writes(notebook_of(course, IDS[0])),
    )
    with zipfile.ZipFile(archive := tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("../../Ana_1_file/one.ipynb", good)
        files.writestr("Ana_1_file/z blank.ipynb", blank)
        files.writestr("Борис Иванов_2_file/mine.ipynb", good)
        files.writestr("x.ipynb", nbformat.writes(notebook_of(course, IDS[2]))[:-300])
        files.writestr("y.ipynb", nbformat.writes(notebook_of(course, IDS[3])) + " " * 10**6)
        files.writestr("notes.pdf", b"%PDF")
    marks = marked(course, archive)
    assert marks.total.tolist() == [10, 0, 0, 0]
    causes = ["2 notebooks", "dealt to 0071", "cut short", "it is over"]
    assert [cause in note for cause, note in zip(causes, marks[STATUS], strict=True)] == [True] * 4
    assert "notes.pdf" in (course / "teacher.html").read_text("utf-8")
    assert not list(tmp_path.parent.glob("Ana_1_file"))


def test_the_teachers_marks_outlast_a_spreadsheet_and_further_runs(course):
    hand_in(course, "a.ipynb", notebook_of(course, IDS[0]), {})
    edited = marked(course).rename(index=int)[::-1].assign(comment="well done")
    edited.loc[71, ["written", "height"]] = 3.5, 1
    edited.to_csv(course / "marks.csv", sep=";", decimal=",", quoting=csv.QUOTE_MINIMAL)
    second = notebook_of(course, IDS[1])
    hand_in(course, "late.ipynb", second, solved(second))
    for _ in range(2):
        marks = marked(course)
        assert (marks.total.tolist(), marks.comment[IDS[0]]) == ([4.5, 10, 0, 0], "well done")
    assert "4.5 of 15" in (course / f"feedback/homework_{IDS[0]}.html").read_text("utf-8")
    marks.assign(written="good").to_csv(course / "marks.csv")
    before = (course / "marks.csv").read_bytes()
    with pytest.raises(SystemExit, match="not a mark from 0 to 5"):
        marked(course)
    assert (course / "marks.csv").read_bytes() == before


def test_a_common_mistake_is_named_and_the_key_outlasts_a_change_to_assess(course, monkeypatch):
    notebook = notebook_of(course, IDS[0])
    exec(notebook.cells[1].source, names := {})
    height = round(float(cl.linkage(names["table"].filter(like="_mm")).heights[-1]), 2)
    hand_in(course, "a.ipynb", notebook, solved(notebook) | {"height": height})
    monkeypatch.setattr(cl, "assess", None)
    assert marked(course).total[IDS[0]] == 8
    assert "the misplaced decimal point was left in" in (course / "teacher.html").read_text("utf-8")


def test_a_notebook_holds_no_answer_and_nothing_is_dealt_over(course, tmp_path):
    text = (course / f"notebooks/homework_{IDS[0]}.ipynb").read_text("utf-8")
    student = json.loads((course / "key.json").read_bytes())["students"][0]
    assert (student["ticket"] in text, "was made as" in text) == (True, False)
    (tmp_path / "class.csv").write_text("ana", encoding="utf-8")
    with pytest.raises(SystemExit, match="exists already"):
        cli.main(["deal", str(tmp_path / "class.csv"), str(course)])


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("answer(height=...)", "Not answered yet"),
        ("answer(height=12.5)", "can be marked"),
        ("answer(height='12,5 mm')", "can be marked"),
        ("x = 12.5\nanswer(height=x)", "type its result in its place: 12.5"),
        ("answer(nearest=12)", "in quotes"),
        ("answer(conclusion='groups')", "a number of clusters"),
        ("answer(conclusion='3 clusters')", "can be marked"),
        ("answer(conclusion='3 groups')", "can be marked"),
        ("answer(conclusion=3)", "can be marked"),
        ("answer(conclusion=1)", "'gradient'"),
        ("answer(heigth=1)", "Did you mean 'height'"),
    ],
)
def test_the_notebook_says_at_once_what_cannot_be_marked(cell, said, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    try:
        code = f"from clusterlab.homework import answer\n{cell}"
        assert said in repr(shell.run_cell(code, store_history=True).result)
    finally:
        InteractiveShell.clear_instance()


def test_a_key_from_0_2_0_still_opens(tmp_path):
    course = shutil.copytree(OLD, tmp_path / "course")
    table = pd.read_csv(course / "tables/ana/table.csv", index_col=0)
    assert table.equals(made(1348).table)
    cells = {
        "ana": [
            f"columns = {made(1348).measured}",
            "standardize, transform = True, None",
            "def share_within(values, groups):\n    return 0",
            "conclusion, k = 'none', None",
        ],
        "bo": ["columns = list(table)", "conclusion, k = 'groups', 9"],
    }
    for student, code in cells.items():
        (folder := course / "submitted" / student / "mystery").mkdir(parents=True)
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, code)))
        nbformat.write(notebook, folder / "mystery.ipynb")
    marks = marked(course, course / "submitted")
    assert marks.total.to_dict() == {"ana": 7, "bo": 0}
    assert ("share_within" in marks[STATUS]["ana"], "columns" in marks[STATUS]["bo"]) == (
        True,
        True,
    )
    assert (course / "key.csv").read_bytes() == (OLD / "key.csv").read_bytes()


def another_row(notebook, table, mistyped):
    text = "\n".join(cell.source for cell in notebook.cells[2:])
    return next(name for name in table.index[20:] if name != mistyped and name not in text)


@pytest.mark.parametrize("student", IDS[:2])
@pytest.mark.parametrize(
    ("mistake", "lost"),
    [
        ("row left in", {"height"}),
        ("column left in", {"height"}),
        ("not standardized", {"cluster_size"}),
        ("row left in, and not standardized", {"height", "cluster_size"}),
        ("wrong row", {"mistyped"}),
        ("wrong column", {"not_measured"}),
    ],
)
def test_one_mistake_costs_once(mistake, lost, student, course):
    notebook, named = notebook_of(course, student), {}

    def spoilt(table, label, mistyped):
        if mistake == "wrong row":
            named["mistyped"] = mistyped = another_row(notebook, table, mistyped)
        if mistake == "wrong column":
            named["not_measured"] = label = table.columns.drop(label)[0]
        table = table if "row left in" in mistake else table.drop(mistyped)
        return table if "column left in" in mistake else table.drop(columns=label)

    answers = solved(notebook, spoilt=spoilt, standardize="standardized" not in mistake)
    hand_in(course, "a.ipynb", notebook, answers | named)
    marks = marked(course).loc[student]
    calculations = list(answers)[:-1]
    assert {name for name in calculations if marks[name] == 0} == lost
    assert marks.conclusion == 2 or mistake.startswith("wrong")
    page = (course / f"feedback/homework_{student}.html").read_text("utf-8")
    assert "one mistake costs only once" in page


def test_the_teacher_sees_the_true_figures_and_the_feedback_teaches(course):
    notebook = notebook_of(course, IDS[0])
    exec(notebook.cells[1].source, names := {})
    answers = solved(notebook)
    clean = names["table"].drop(index=answers["mistyped"], columns=answers["not_measured"])
    X = StandardScaler().fit_transform(clean)
    score = f"{silhouette_score(X, AgglomerativeClustering(3).fit_predict(X)):.2f}"
    wrong = {"conclusion": "9 clusters", "cluster_size": "many"}
    hand_in(course, "a.ipynb", notebook, answers | wrong, f"I got {score} and 987.6.")
    marked(course)
    overview = (course / "teacher.html").read_text("utf-8")
    assert f"I got <mark>{score}</mark> and 987.6." in overview
    assert f"{clean.columns[0]} {clean.iloc[:, 0].mean():.2f}" in overview
    assert not re.search(r"\b(\d+) or \1\b", overview)
    page = (course / f"feedback/homework_{IDS[0]}.html").read_text("utf-8")
    assert ("differs from the accepted" in page, "By their shapes" in page) == (False, True)


TAUGHT = {
    "not_measured": "not a measurement",
    "mistyped": "misplaced decimal point",
    "height": "average",
    "cluster_size": "fcluster",
    "inertia": "inertia",
    "silhouette": "silhouette_score",
    "conclusion": "cl.assess",
}


def test_each_question_names_a_lesson_of_the_general_path_that_teaches_it(course):
    path = re.search(r"General.*", (ROOT / "notebooks/00_start_here.ipynb").read_text("utf-8"))[0]
    tasks = json.loads((course / "key.json").read_bytes())["students"][0]["tasks"]
    assert [task["name"] for task in tasks] == list(TAUGHT)
    for task in tasks:
        [lesson] = (ROOT / "notebooks").glob(f"{task['lesson']}_*.ipynb")
        assert task["lesson"] in path
        assert TAUGHT[task["name"]] in lesson.read_text("utf-8")


def test_an_empty_key_of_0_2_0_is_named(tmp_path):
    (tmp_path / "key.csv").write_text("")
    with pytest.raises(cl.InputError, match=r"key\.csv"):
        format_2.key_from(tmp_path)


def test_a_misspelt_question_is_quoted_as_it_was_typed():
    assert "Unknown question 'hieght'. Did you mean 'height'?" in answer(hieght=3).text
