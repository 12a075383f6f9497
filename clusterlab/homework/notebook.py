"""One student's notebook, which holds their table and knows whose it is."""

import nbformat
import pandas as pd
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlab.homework.key import WRITTEN_MARKS, Student, Task
from clusterlab.prose.words import count

TICKET = "clusterlab-ticket-"
OPENING = """# Homework: your mystery table

This notebook holds a table that is yours alone, so a classmate's answers are no use to you.
It may have groups, a gradient or nothing in it. Allow about an hour.

Add as many cells as you like to work in. Then **type** each result in place of the `...`,
as in `answer(height=12.34)`, and run that cell: it tells you whether it can be marked.
Your code is not run when you are marked. Save the notebook and hand it in, under any name."""
MENDING = """## Mend the table

For the rest, leave that column out.
Either leave that specimen out too, or put its decimal point back: both get the marks."""
CONCLUSIONS = """

| type | when |
|---|---|
| `"2 groups"`, `"3 groups"` and so on | there are crowds with valleys between them, by size or by shape |
| `"gradient"` | the specimens lie evenly along one path, with no break |
| `"none"` | you find only one crowd |
| `"unclear"` | there is some structure, but no valley |
| `"too few"` | groups could be there, and you would not see them |"""
WRITTEN_HEADING = "Convince a sceptic"
WRITTEN = f"""## {WRITTEN_HEADING} ({WRITTEN_MARKS} marks)

In about 200 words: what did you do to the table, and why? What is your evidence?
What could you have missed, and what would you collect next?"""
PLACEHOLDER = "*Double-click here, and write your answer.*"


def notebook_for(student: Student, table: pd.DataFrame) -> bytes:
    ticket = TICKET + student.ticket
    # In the code as well as the metadata, which some editors drop.
    setting_up = (
        "import clusterlab as cl\nfrom clusterlab.homework import answer\n\n"
        f"# Leave this line as it is: {ticket}\nstudent = {', '.join(student.row)!r}\n"
        f'table = cl.read_table("""\\\n{table.to_csv(lineterminator=chr(10))}""",\n'
        f'    keep={list(table)!r}, kind="measurements")\n'
        "table.head(8)"
    )
    cells = [new_markdown_cell(OPENING), new_code_cell(setting_up)]
    for number, task in enumerate(student.tasks, 1):
        if task.name == "height":
            cells += [new_markdown_cell(MENDING), new_code_cell("")]
        cells += [
            new_markdown_cell(_asking(number, task)),
            new_code_cell(f"answer({task.name}=...)"),
        ]
    cells += [new_markdown_cell(WRITTEN), new_markdown_cell(PLACEHOLDER)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(
        cells=cells, metadata={"kernelspec": kernel, "clusterlab_ticket": ticket}
    )
    return nbformat.writes(notebook).encode()


def _asking(number: int, task: Task) -> str:
    question = f"**{number}.** {task.prompt} ({count(task.marks, 'mark')})"
    return question + CONCLUSIONS if task.name == "conclusion" else question
