"""Marking a class of 200, against reading their notebooks: python -m benchmarks.marking"""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np

from benchmarks.linkage import seconds
from clusterlab.commands.mark import mark
from clusterlab.homework.dealing import dealt
from clusterlab.homework.key import FILE, Key
from clusterlab.homework.notebook import WRITTEN, notebook_for

STUDENTS = 200
WRITTEN_WORDS = 200
FIGURES = 300_000  # characters of pictures in each notebook


def main() -> None:
    model, table = next(dealt([["0", "A student"]]))
    random, words = np.random.default_rng(0), WRITTEN.split()
    with tempfile.TemporaryDirectory() as folder:
        inbox, course = Path(folder, "inbox"), Path(folder, "course")
        inbox.mkdir()
        students = []
        for i in range(STUDENTS):
            row = [f"s{1000 + i}", f"Student Number{i}"]
            students.append(replace(model, row=row, file=f"homework_{i}", ticket=f"{i:016x}"))
            text = notebook_for(students[-1], table).decode().replace("=...)", "=1.5)")
            if i % 2:  # a wrong row, so that their other answers are worked out again
                text = text.replace("mistyped=1.5", f"mistyped='{table.index[i % len(table)]}'")
            notebook = nbformat.reads(text, 4)
            notebook.cells[1].outputs = [
                nbformat.v4.new_output("display_data", {"image/png": "A" * FIGURES})
            ]
            notebook.cells[-1].source = " ".join(random.choice(words, WRITTEN_WORDS))
            nbformat.write(notebook, inbox / f"{row[1]}_{i}_assignsubmission_file_work.ipynb")

        def from_the_start() -> None:
            shutil.rmtree(course, ignore_errors=True)
            course.mkdir()
            (course / FILE).write_bytes(Key(["ID", "Name"], students).as_json())
            mark(course, [inbox])

        ours = seconds(from_the_start)
        reading = seconds(lambda: [nbformat.read(file, 4) for file in inbox.iterdir()])
    print(
        f"{STUDENTS} notebooks: {ours:.1f} s, or {ours / reading:.1f} times reading them with nbformat"
    )


if __name__ == "__main__":
    main()
