"""`clusterlab mark COURSE INBOX`: marks and feedback, without running anyone's code."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from clusterlab.errors import InputError
from clusterlab.files import ChangedError, write_all
from clusterlab.homework import format_2, gradebook, key, marks, pages, recovery, submissions
from clusterlab.homework.copies import copies_among
from clusterlab.homework.marking import marked_work
from clusterlab.homework.owners import by_owner
from clusterlab.homework.submissions import Submission, record_in, submissions_in
from clusterlab.prose.words import count
from clusterlab.reading.content import load

OUR_FILES = (
    *(key.FILE, key.NOTEBOOKS, format_2.FILE, submissions.FILE, recovery.AUTOMATIC),
    *(marks.FILE, gradebook.FILE, gradebook.MOODLE_FILE, pages.OVERVIEW, pages.FEEDBACK),
)
LOCK = ".mark.lock"
PATIENCE = 60  # seconds to wait for another run, which seldom takes more than a few
TRIES = 3  # if the teacher saves marks.csv during a run, it starts again


class Marking(NamedTuple):
    dealt: key.Key
    results: list[marks.StudentResult]
    unowned: list[str]  # a line on each file or row that is nobody's


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab mark",
        description="Mark the homework that `clusterlab deal` set. No student's code is run. "
        "The course remembers all that it has been given, and keeps what you enter in marks.csv.",
    )
    parser.add_argument("course", type=Path, help="the folder that deal wrote")
    parser.add_argument("inbox", type=Path, nargs="*", help="folders, zips or notebooks to add")
    parser.add_argument(
        "--follow-through",
        action="store_true",
        help="in a course that was dealt before version 0.4.0, make each mistake cost only once",
    )
    options = parser.parse_args(arguments)
    course = options.course.expanduser()
    inboxes = [inbox.expanduser() for inbox in options.inbox]
    dealt, results, unowned = mark(course, inboxes, options.follow_through)

    marked = sum(result.work.handed_in for result in results)
    print(f"The course has marks for {marked} of {count(len(results), 'student')}.")
    counts = {
        "Students with work for you to mark": sum(bool(result.waiting) for result in results),
        "Students with a possible copy": sum(
            bool(each.work.doubts or each.alike) for each in results
        ),
        "Other problems": len(unowned) + sum(len(result.work.faults) for result in results),
    }
    for what, number in counts.items():
        if number:
            print(f"{what}: {number}.")
    for result in results:
        for heading in result.moved:
            kept_under = marks.NOTES if heading == marks.STATUS else marks.override_of(heading)
            who = result.work.student.id
            print(f"What you typed for {who} under {heading} is now under {kept_under}.")
    for sentence in gradebook.advice(dealt):
        print(sentence)
    print(f"Open {course / pages.OVERVIEW}, and enter your own marks in {course / marks.FILE}.")


def mark(course: Path, inboxes: Sequence[Path], follow_through: bool = False) -> Marking:
    _key_file(course)  # before a lock is left in a folder that is no course
    ours = [course / name for name in OUR_FILES]
    given = [submissions_in(inbox, ours) for inbox in inboxes]
    with _only_run_in(course):
        for _ in range(TRIES):
            with suppress(ChangedError):
                return _marked(course, given, follow_through)
    raise InputError(f"{marks.FILE} was saved again and again during marking. Run this once more.")


@contextmanager
def _only_run_in(course: Path) -> Iterator[None]:
    lock = FileLock(course / LOCK, timeout=PATIENCE)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is marking {course}. Try again when it ends.") from None
    except OSError as error:
        raise InputError(f"Cannot write in {course}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def _marked(course: Path, given: Sequence[list[Submission]], follow_through: bool) -> Marking:
    dealt = _key_for(course)
    file = course / marks.FILE
    as_read = load(file) if file.exists() else None
    sheet = marks.sheet_from(file, as_read, dealt)
    if not sheet.is_recorded and (given or follow_through):
        # What was typed over our marks must be found before any of those marks changes.
        first = _marked(course, [], follow_through=False)
        return _with_moves_of(first, _marked(course, given, follow_through))

    record = record_in(course)
    known = by_owner(record.submissions, dealt.students)[0]
    with_notebooks = {student for student, own in known.items() if own.notebooks}
    sheet, record = recovery.recovered(course, dealt, sheet, record, with_notebooks)
    for batch in given:
        record = record.plus(batch)
    dealt = key.with_follow_ups(dealt) if follow_through else dealt

    files_of, unowned = by_owner(record.submissions, dealt.students)
    for row in sheet.other_rows:
        first_cell = next(filter(None, row.values()))
        unowned.append(f"In {marks.FILE}, the row that starts with {first_cell!r} is no student's.")
    works = [
        marked_work(each, files_of[each.id], record.earlier.get(each.id)) for each in dealt.students
    ]
    copies = copies_among(works, dealt.scheme)
    results = [marks.result_of(work, sheet, copies) for work in works]

    # In this order, even a power cut between two files loses nothing.
    files: dict[Path, bytes | None] = {}
    if follow_through or not (course / key.FILE).exists():
        files[course / key.FILE] = dealt.as_json()  # so that 0.2.0's answers are now fixed too
    files[course / submissions.FILE] = record.as_json()
    files[course / gradebook.FILE] = gradebook.gradebook(dealt, results)
    files[course / pages.OVERVIEW] = pages.overview(results, dealt.scheme, unowned, copies)
    feedback = {each.work.student.id: pages.feedback(each, dealt.scheme) for each in results}
    files |= {pages.feedback_file(course, each): feedback[each.id] for each in dealt.students}
    files[course / gradebook.MOODLE_FILE] = gradebook.moodle_zip(files_of, feedback)
    files[file] = marks.as_csv(dealt, results, sheet)
    write_all(files, as_read={file: as_read})
    with suppress(OSError):  # it is no longer read
        (course / recovery.AUTOMATIC).unlink()
    return Marking(dealt, results, unowned)


def _with_moves_of(first: Marking, second: Marking) -> Marking:
    pairs = zip(first.results, second.results, strict=True)
    return second._replace(results=[replace(new, moved=old.moved) for old, new in pairs])


def _key_for(course: Path) -> key.Key:
    is_current = _key_file(course).name == key.FILE
    return key.key_in(course) if is_current else format_2.key_from(course)


def _key_file(course: Path) -> Path:
    for file in (course / key.FILE, course / format_2.FILE):
        if file.exists():
            return file
    raise InputError(f"{course} has no key. Give the folder that `clusterlab deal` wrote.")
