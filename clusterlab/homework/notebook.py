"""One student's notebook, which holds their table and knows whose it is."""

import nbformat
import pandas as pd
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlab.course.notebooks import KERNEL
from clusterlab.homework.key import SCHEME, WRITTEN_MARKS, Student, Task
from clusterlab.prose.words import count

TICKET = "clusterlab-ticket-"
OPENING = """# Homework: cluster analysis of your own table

Every student has a different table, so every student has different answers.
Yours may have clusters, a gradient or neither. The work takes about an hour.

You may use clusterlab, or SciPy and scikit-learn. Add as many cells as you need for your work.
Then **type** each result in place of the `...`, as in `answer(height=12.34)`, and run that cell.
It tells you whether the answer can be marked, but not whether it is right.
Your code is not run when you are marked. Save the notebook, and hand it in under any name."""
CLEANING = """## Clean the table

For the remaining questions, leave out that column.
Then either leave out that observation, or correct its decimal point. Both ways get the marks.
One mistake costs marks only once: we mark your later answers against your own table, if we can recognize it."""
CONCLUSIONS = """

| type | when |
|---|---|
| `"2 clusters"`, `"3 clusters"` and so on | There are dense regions with valleys between them, in size or in shape. |
| `"gradient"` | The observations lie evenly along one path, with no gap. |
| `"none"` | You find only one dense region. |
| `"unclear"` | There is some structure, but no valley. |
| `"too few"` | There are so few observations that you could not see clusters. |"""
WRITTEN_HEADING = "Convince a sceptic"
SCHEME_AS_LIST = "\n".join(f"- {point}" for point in SCHEME)
WRITTEN = f"""## {WRITTEN_HEADING} ({WRITTEN_MARKS} marks)

Write for a reader who doubts that your table has clusters. Quote your own figures. You get one mark for each of these:

{SCHEME_AS_LIST}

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
        cells += [
            new_markdown_cell(_asking(number, task)),
            new_code_cell(f"answer({task.name}=...)"),
        ]
        if task.name == "mistyped":
            cells += [new_markdown_cell(CLEANING), new_code_cell("")]
    cells += [new_markdown_cell(WRITTEN), new_markdown_cell(PLACEHOLDER)]
    notebook = new_notebook(
        cells=cells, metadata={"kernelspec": KERNEL, "clusterlab_ticket": ticket}
    )
    return nbformat.writes(notebook).encode()


def _asking(number: int, task: Task) -> str:
    question = f"**{number}.** {task.prompt} ({count(task.marks, 'mark')})"
    return question + CONCLUSIONS if task.name == "conclusion" else question
