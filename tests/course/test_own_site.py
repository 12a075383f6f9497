"""A teacher's own notebooks as pages: no answer is given away, and ordinary content is shown."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import clusterlab as cl
from clusterlab.commands.site.markup import output, prose
from clusterlab.commands.site.running import executed
from clusterlab.commands.site.students import as_notebook, for_students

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
        new_code_cell("pairs", outputs=[new_output("stream", text="Exercise(answer=2718)")]),
        new_code_cell("check(pairs, 2718)", outputs=PASSED),
        new_markdown_cell("It is 2718.", metadata={"tags": ["solution"]}),
        new_markdown_cell("Why?\n<!-- BEGIN SOLUTION -->\n2718\n<!-- END SOLUTION -->"),
        new_markdown_cell("=== BEGIN MARK SCHEME ===\n2718\n=== END MARK SCHEME ==="),
    ],
    ids=lambda cell: cell.source[:30] + str(cell.metadata),
)
def test_a_solution_is_hidden_with_its_output(cell):
    cells = for_students([new_code_cell("kept = 'solution'"), cell], "week.ipynb")
    for published in (
        json.dumps([each | {"id": ""} for each in cells]),
        as_notebook(cells).decode(),
    ):
        assert ("2718" in published, "kept =" in published) == (False, True)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([code("1"), code("# BEGIN SOLUTION\nx = 1")], "Cell 2 of week.ipynb begins a solution"),
        ([new_markdown_cell("Why?\n\n## Solution\nBecause.")], "has the marker '## Solution'"),
        ([new_markdown_cell("**SOLUTION:** because.")], "has the marker"),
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
    assert "x = 45" not in json.dumps(for_students(cells, "week.ipynb"))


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
