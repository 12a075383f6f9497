"""A teacher's own notebooks as pages: no answer is given away, and ordinary content is shown."""

import json
import re
from base64 import b64decode, b64encode
from html import unescape

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import clusterlab as cl
from clusterlab.commands import launch
from clusterlab.commands.site.markup import output, prose
from clusterlab.commands.site.running import executed
from clusterlab.commands.site.teacher import as_notebook, clear_failures, for_students

PRINTED = [new_output("stream", text="2718")]
PASSED = [new_output("display_data", {"text/html": '<div class="cl-passed"></div>'})]


def code(source, **metadata):
    return new_code_cell(source, outputs=PRINTED, metadata=metadata)


@pytest.mark.parametrize(
    "cell",
    [
        code("print(2718)", tags=["solution"]),
        code("print(2718)", tags=["Solution"]),
        code("print(2718)", tags=["remove-cell"]),
        code("print(2718)", nbgrader={"solution": True}),
        code("# Solution\nprint(2718)"),
        code("x = 2718  # SOLUTION\nprint(x)"),
        code("def f():\n    ### BEGIN SOLUTION\n    return 2718\n    ### END SOLUTION\nprint(f())"),
        code("# begin solution\nx = 2718\n# end solution\nprint(x)"),
        code("### BEGIN HIDDEN TESTS\nassert x == 2718\n### END HIDDEN TESTS"),
        new_code_cell("check(pairs, 2718)", outputs=PASSED),
        new_markdown_cell("It is 2718.", metadata={"tags": ["solution"]}),
        new_markdown_cell("Why?\n<!-- BEGIN SOLUTION -->\n2718\n<!-- END SOLUTION -->"),
        new_markdown_cell("=== BEGIN MARK SCHEME ===\n2718\n=== END MARK SCHEME ==="),
    ],
    ids=lambda cell: cell.source[:30] + str(cell.metadata),
)
def test_a_solution_is_hidden_with_its_output(cell):
    cells, _ = for_students([new_code_cell("kept = 'solution'"), cell], "week.ipynb")
    for published in (
        json.dumps([each | {"id": ""} for each in cells]),
        as_notebook(cells).decode(),
    ):
        assert ("2718" in published, "kept =" in published) == (False, True)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([code("1"), code("# BEGIN SOLUTION\nx = 1")], "Cell 2 of week.ipynb begins a solution"),
        ([new_markdown_cell("Why?\n\n## Solution\nBecause.")], "has the line '## Solution'"),
        ([new_markdown_cell("**SOLUTION:** because.")], "has the line"),
        ([new_markdown_cell("It is <!-- BEGIN SOLUTION -->1<!-- END SOLUTION -->")], "the marker"),
        ([code("x = 1\n# END SOLUTION")], "Cell 1 of week.ipynb ends a solution"),
        (
            [code("x = 45"), new_code_cell("check(pairs, x)", outputs=PASSED)],
            "cell 1 would publish",
        ),
    ],
)
def test_an_answer_that_cannot_be_hidden_stops_the_build(cells, words):
    with pytest.raises(cl.InputError, match=words):
        for_students(cells, "week.ipynb")


def test_an_answer_that_is_already_hidden_does_not():
    cells = [code("x = ..."), code("x = 45", tags=["solution"])]
    cells.append(new_code_cell("check(pairs, x)", outputs=PASSED))
    published = json.dumps(for_students(cells, "week.ipynb"))
    assert ("x = ..." in published, "x = 45" in published) == (True, False)


COMMENTS = """# Solution 1
# Answer:\N{NO-BREAK SPACE}45
# answer 2b
## SOLUTION START
# --- start of solution ---
# BEGIN ANSWER
# Solution starts here
# Model answer
# Q3 solution
# Exercise 2: solution
# Solution to exercise 3
# Solution using SciPy
# The answer is 45
# solution_1
# Soln.
#@title Solution
# %load solutions/one.py
x = 45  # answer
'''Solution 1'''"""
HEADINGS = """### Solution 4
**Answer:** 45
**Answer** It is 45.
*Answer.* It is 45.
__Solution__: 45
Answer: 45
> **Answer 2:** 45
1. Answer: 45
(a) Answer: 45
SOLUTION START
<!-- SOLUTION START -->
It is large. <!-- Answer: 45 -->
<h3>Solution</h3>
<div class="alert"><b>Answer:</b> 45</div>
## ✅ Answer key
## 3.1 Solutions
## Solution (a)
## Solution - part 2
## Exercise 2: k-means (solution)
# Week 3 solutions
## Answers to the exercises
## Mark scheme
```{solution} pairs
:::{admonition} Solution"""
TAGS = "solution-1 Solution2 hide-cell hide_input hideCode remove-output answer-key instructor-only"
ORDINARY = """Answer the question below
How many solutions?
Answer question 3.
Answer in one sentence.
Answer a question about the tree.
Answers may vary.
Your answer:
YOUR SOLUTION HERE
Write your answer below.
Question 1: answer the following
Questions and answers
Comparing two solutions
Solutions of k-means
Solution stability
Each solution starts from random centroids.
Which solution is best?
Resolution"""


@pytest.mark.parametrize(
    "cell",
    [
        *(code(f"import os\n{line}\nx = 45") for line in COMMENTS.split("\n")),
        *(new_markdown_cell(f"Why?\n{line}\nBecause.") for line in HEADINGS.split("\n")),
        *(code("x = 45", tags=[tag]) for tag in TAGS.split()),
    ],
    ids=lambda cell: cell.source[5:40] + str(cell.metadata),
)
def test_what_looks_like_a_solution_stops_the_build_unless_it_is_meant(cell):
    with pytest.raises(cl.InputError, match=r"Cell 2 of week\.ipynb looks like a solution"):
        for_students([code("1"), cell], "week.ipynb")
    meant = cell | {"metadata": {"tags": [*cell.metadata.get("tags", ()), "publish"]}}
    (shown,), notes = for_students([meant], "week.ipynb")
    assert (shown["source"], notes) == (cell.source, [])


@pytest.mark.parametrize(
    "cell",
    [
        *(code(f"# {line}\nanswer = ...") for line in ORDINARY.split("\n")),
        *(
            new_markdown_cell(form.format(line))
            for line in ORDINARY.split("\n")
            for form in ("{}", "## {}", "**{}**")
        ),
        new_markdown_cell("It stops at a local\nsolution. Try again."),
        new_markdown_cell("The answer is not always the same."),
        new_markdown_cell("| Solution | WCSS |\n|---|---|"),
        new_markdown_cell("<details><summary>Solution</summary>\n\n**Answer:** 45</details>"),
        new_markdown_cell("**Answer:**\n..."),
        code("solution = 1", tags=["absolute", "transform"]),
    ],
    ids=lambda cell: cell.source[:40],
)
def test_ordinary_words_do_not(cell):
    (shown,), notes = for_students([cell], "week.ipynb")
    assert (shown["source"], notes) == (cell.source, [])


def test_a_worked_example_may_pass_its_check_but_a_marked_solution_is_never_published():
    example = new_code_cell("check(pairs, 45)", outputs=PASSED, metadata={"tags": ["publish"]})
    cells, _ = for_students([example, code("x = 2718", tags=["publish", "solution"])], "week.ipynb")
    assert [cell["source"] for cell in cells] == ["check(pairs, 45)"]


def test_a_check_that_passes_without_the_hidden_lines_stops_the_build():
    cell = new_code_cell("check(pairs, 45)\n...", outputs=PASSED, metadata={"number": 3})
    with pytest.raises(cl.InputError, match=r"Cell 3 of week\.ipynb has a check that still passes"):
        clear_failures([cell], "week.ipynb")


@pytest.mark.slow
def test_nothing_on_a_page_is_computed_by_hidden_code(tmp_path, capsys):
    (folder := tmp_path / "course").mkdir()
    (tmp_path / "above.txt").write_text("from above")
    (folder / "key.txt").write_text("4321")  # from the teacher's last run in Jupyter
    (folder / "mine.py").write_text("from clusterlab.course import Exercise\nit = Exercise(4321)")
    stored = [new_output("stream", text="4321")]
    first = [
        code("k = 4321\nprint(k, file=open('key.txt', 'w'))", tags=["solution"]),
        code("print('half' + 'way')\nprint(k)"),
        code("def f():\n    return 4321  # SOLUTION"),
        code("print(f())"),
        new_code_cell("print(k)", outputs=stored, metadata={"tags": ["skip-execution"]}),
        code("from mine import it\nit"),
        code("1 / 0", tags=["raises-exception"]),
        code("print(open('../above.txt').read(), file=open('shown.txt', 'w'))"),
        code("from clusterlab.course import *\nmine = Exercise(4321)"),
        code("check(mine, ...)"),
        code("Question('Which?', [Answer('This', 'Yes', right=True)])"),
        code("print(open('shown.txt').read().upper())"),
    ]
    second = [
        # This notebook is the quicker, so its endless loop is interrupted sooner.
        code("import time\nn = 1\nwhile n:\n    time.sleep(0.1)\n    n -= 1  # SOLUTION"),
        code("print(open('key.txt').read())"),
        new_markdown_cell("[The key](key.txt)"),
    ]
    for name, cells in {"1.ipynb": first, "2.ipynb": second}.items():
        nbformat.write(new_notebook(cells=cells), folder / name)
    before = {file: file.read_bytes() for file in folder.iterdir()}

    launch.main(["html", str(tmp_path / "site"), "--lessons", str(folder)])

    pages = [(tmp_path / "site" / f"{name}.html").read_text(encoding="utf-8") for name in "12"]
    bodies = [unescape(re.search("(?s)<main.*</main>", page)[0]) for page in pages]
    downloads = [b64decode(re.search(r'ipynb\+json;base64,(.*?)"', page)[1]) for page in pages]
    for secret in ("4321", b64encode(b"432").decode(), "2718", "halfway", "NameError"):
        assert secret not in re.sub(r'ipynb\+json;base64,.*?"', "", str(bodies)) + str(downloads)
    for shown in ("FROM ABOVE", "ZeroDivisionError", "cl-question", "needs code that is left out"):
        assert shown in bodies[0]
    assert capsys.readouterr().out.split("\n")[1:-2] == [
        "Cell 1 of 1.ipynb is hidden, because it has the tag `solution`.",
        "Cell 2 of 1.ipynb has no output, because it fails (NameError) without the hidden code.",
        "Cell 3 of 1.ipynb is shown without its marked lines.",
        "Cell 6 of 1.ipynb has no output, because it prints an Exercise.",
        "Cell 9 of 1.ipynb has the code of an Exercise hidden.",
        "Cell 1 of 2.ipynb is shown without its marked lines.",
        "Cell 2 of 2.ipynb has no output, because it fails (FileNotFoundError) without the hidden code.",
        "The file key.txt is left out, because it needs hidden code.",
    ]
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
    assert sorted(each.name for each in tmp_path.iterdir()) == ["above.txt", "course", "site"]


def test_pictures_formulas_and_links(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my pic.svg").write_text("<svg/>")
    pasted = prose("![a](attachment:a.png)", attachments={"a.png": {"image/png": "QUJD"}})
    assert 'src="data:image/png;base64,QUJD"' in pasted
    for text in ('<img src="my pic.svg">', 'See <img src="my%20pic.svg">', "![a](my%20pic.svg)"):
        assert 'src="data:image/svg+xml;base64,' in prose(text)
    assert "<b>bold</b>" in prose("A <b>bold</b> word")
    assert 'href="https://example.org/a.ipynb"' in prose("[a](https://example.org/a.ipynb)")
    assert 'href="week2.html"' in prose("[a](week2.ipynb)")
    assert "<mtable" in prose("\\begin{align}a &= 1\\\\ b &= 2\\end{align}")
    assert "<msup>" in output({"data": {"text/latex": "$x^2$", "text/plain": "<Latex object>"}})
    assert "<script" not in output({"data": {"text/markdown": "a <script>1</script>\n\n<script>"}})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[]", "week.ipynb is not a notebook"),
        (
            json.dumps(new_notebook(cells=[new_code_cell("import os; os._exit(1)")])),
            "week.ipynb stopped at cell 1, because Python",
        ),
    ],
    ids=["a list", "a dead kernel"],
)
def test_a_notebook_that_cannot_run_is_named(content, words, tmp_path):
    (file := tmp_path / "week.ipynb").write_text(content)
    with pytest.raises(cl.InputError, match=words):
        executed(file, 0.1)
