"""`clusterlab deal`: a notebook for each student, with a table of their own, and the key."""

import argparse
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.files import write_all
from clusterlab.homework import format_2, key
from clusterlab.homework.dealing import TOPICS, dealt
from clusterlab.homework.notebook import notebook_for
from clusterlab.homework.roster import roster_in
from clusterlab.notices import progress, silenced
from clusterlab.prose.words import count


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab deal", description="Write a homework notebook for each student, and a key."
    )
    parser.add_argument("class_list", type=Path, help="a gradebook's export, or a list of IDs")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("clusterlab-class"))
    parser.add_argument("--id", metavar="HEADING", help="the column of IDs; default: it is found")
    parser.add_argument(
        "--topics",
        nargs="+",
        choices=TOPICS,
        default=TOPICS,
        help="what to ask about; default: all",
    )
    options = parser.parse_args(arguments)
    folder = options.folder.expanduser()
    roster = roster_in(options.class_list, options.id)
    for taken in (folder / name for name in (key.FILE, format_2.FILE, key.NOTEBOOKS)):
        if taken.exists():
            raise InputError(
                f"{taken} exists already, and nothing was written. Choose a new folder."
            )
    first, last = (", ".join(roster.rows[end]) for end in (0, -1))
    print(
        f"{count(len(roster.rows), 'student')}, known by {roster.headings[0]}: from {first} to {last}.",
        flush=True,
    )

    students, notebooks = [], {}
    with progress("Dealing", len(roster.rows)) as tick, silenced():
        for student, table in dealt(roster.rows, options.topics):
            students.append(student)
            file = folder / key.NOTEBOOKS / f"{student.file}.ipynb"
            notebooks[file] = notebook_for(student, table)
            tick()
    dealt_key = key.Key(roster.headings, students, export=roster.export)
    write_all({**notebooks, folder / key.FILE: dealt_key.as_json()})
    print(
        f"Give each their own notebook from {folder / key.NOTEBOOKS}. Keep {folder / key.FILE} to yourself."
    )
