"""`clusterlab mark COURSE INBOX`: marks and feedback, without running anyone's code."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.files import write_all
from clusterlab.homework import format_2, gradebook, key, marks, pages, record, recovery
from clusterlab.homework.inbox import submissions_in
from clusterlab.homework.marking import script_of
from clusterlab.homework.owners import sorted_out
from clusterlab.prose.words import count, listing

OUR_FILES = (
    *(key.FILE, key.NOTEBOOKS, format_2.FILE, record.FILE, recovery.AUTOMATIC),
    *(marks.FILE, gradebook.FILE, gradebook.MOODLE_FILE, pages.OVERVIEW, pages.FEEDBACK),
)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab mark",
        description="Mark the homework that `clusterlab deal` set. No student's code is run. "
        "The course remembers all that it has been given, and keeps what you enter in marks.csv.",
    )
    parser.add_argument("course", type=Path, help="the folder that deal wrote")
    parser.add_argument("inbox", type=Path, nargs="*", help="folders, zips or notebooks to add")
    options = parser.parse_args(arguments)
    course = options.course.expanduser()
    results, unowned = mark(course, [inbox.expanduser() for inbox in options.inbox])

    marked = sum(result.script.handed_in for result in results)
    print(f"The course has marks for {marked} of {count(len(results), 'student')}.")
    counts = {
        "Students with work for you to mark": sum(bool(result.waiting) for result in results),
        "Students with a possible copy": sum(bool(result.script.doubts) for result in results),
        "Other problems": len(unowned) + sum(len(result.script.faults) for result in results),
    }
    for what, number in counts.items():
        if number:
            print(f"{what}: {number}.")
    if moved := [result.script.student.id for result in results if result.moved]:
        print(
            f"Marks that you typed over ours were moved to the override columns: {listing(moved)}."
        )
    print(f"Open {course / pages.OVERVIEW}, and enter your own marks in {course / marks.FILE}.")


def mark(course: Path, inboxes: Sequence[Path]) -> tuple[list[marks.StudentResult], list[str]]:
    """Each student's result, and a line on each file or row that is nobody's."""
    dealt = _key_for(course)
    kept = record.record_in(course)
    known = sorted_out(kept.submissions, dealt.students)[0]
    with_notebooks = {student for student, pile in known.items() if pile.notebooks}
    sheet = marks.sheet_in(course, dealt)
    sheet, kept = recovery.recovered(course, dealt, sheet, kept, with_notebooks)
    for inbox in inboxes:
        kept = kept.plus(submissions_in(inbox, [course / name for name in OUR_FILES]))

    piles, unowned = sorted_out(kept.submissions, dealt.students)
    for row in sheet.other_rows:
        first_cell = next(filter(None, row.values()))
        unowned.append(f"In {marks.FILE}, the row that starts with {first_cell!r} is no student's.")
    results = []
    for student in dealt.students:
        script = script_of(student, piles[student.id], kept.earlier.get(student.id))
        results.append(marks.result_of(script, sheet))

    # In this order, even a power cut between two files loses nothing.
    files: dict[Path, bytes | None] = {}
    if not (course / key.FILE).exists():
        files[course / key.FILE] = dealt.as_json()  # so that 0.2.0's answers are now fixed too
    files[course / record.FILE] = kept.as_json()
    files[course / marks.FILE] = marks.as_csv(dealt, results, sheet)
    files[course / gradebook.FILE] = gradebook.gradebook(dealt, results)
    files[course / pages.OVERVIEW] = pages.overview(results, unowned)
    feedback = {result.script.student.id: pages.feedback(result) for result in results}
    files |= {pages.feedback_file(course, each): feedback[each.id] for each in dealt.students}
    files[course / gradebook.MOODLE_FILE] = gradebook.moodle_zip(piles, feedback)
    files[course / recovery.AUTOMATIC] = None
    write_all(files)
    return results, unowned


def _key_for(course: Path) -> key.Key:
    if (course / key.FILE).exists():
        return key.key_in(course)
    if (course / format_2.FILE).exists():
        return format_2.key_from(course)
    raise InputError(f"{course} has no key. Give the folder that `clusterlab deal` wrote.")
