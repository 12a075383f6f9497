"""`clusterlab mark COURSE INBOX`: marks and feedback, without running anyone's code."""

import argparse
import json
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in
from clusterlab.homework import key, marks, older, pages
from clusterlab.homework.inbox import sorted_out, submissions_in
from clusterlab.homework.marking import script_of
from clusterlab.prose.words import count


def key_for(course: Path) -> key.Key:
    if (course / key.FILE).exists():
        return key.key_in(course)
    if not (course / older.FILE).exists():
        raise InputError(f"{course} has no key. Give the folder that `clusterlab deal` wrote.")
    migrated = older.key_from(course)
    with writing_in(course):  # so that its answers are now fixed too
        write_whole(course / key.FILE, migrated.as_json())
    return migrated


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab mark",
        description="Mark the homework that `clusterlab deal` set. No student's code is run.",
    )
    parser.add_argument("course", type=Path, help="the folder that deal wrote")
    parser.add_argument("inbox", type=Path, help="a folder or a zip of what was handed in")
    options = parser.parse_args(arguments)
    course = options.course.expanduser()
    dealt = key_for(course)
    piles, strays = sorted_out(submissions_in(options.inbox.expanduser()), dealt.students)
    scripts = [script_of(student, piles[student.id]) for student in dealt.students]
    rows, ours = marks.with_teachers(course, dealt, scripts)

    with writing_in(course / "feedback"):
        write_whole(course / marks.FILE, marks.as_csv(rows))
        write_whole(course / marks.OURS, json.dumps(ours).encode())
        write_whole(course / "teacher.html", pages.overview(scripts, rows, strays))
        for script in scripts:
            page = pages.feedback(script, rows[script.student.id])
            write_whole(course / "feedback" / f"{script.student.file}.html", page)
    problems = len(strays) + sum(len(script.problems) for script in scripts)
    print(
        f"Marked {sum(script.handed_in for script in scripts)} of {len(scripts)}, with {count(problems, 'problem')}."
    )
    print(f"Open {course / 'teacher.html'}, and enter your own marks in {course / marks.FILE}.")
