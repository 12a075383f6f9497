"""What goes back to the course site: a file of marks, and for Moodle a zip of feedback."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence

from clusterlab.homework.key import Export, Key
from clusterlab.homework.marks import StudentResult, as_cell, csv_text
from clusterlab.homework.owners import StudentFiles
from clusterlab.homework.roster import WORKSHEET_DATE

FILE = "gradebook.csv"
MOODLE_FILE = "feedback-for-moodle.zip"
# Moodle finds the student by the number in such a name: of a folder, or at the start of a file's.
MOODLE_NAME = re.compile(r"(?:^|/)([^/_]*_\d+_assignsubmission_[a-z]+)(_?/|_)")
MOODLE_ADVICE = (
    f"If you upload {FILE} to Moodle a second time, or after the feedback files, tick "
    '"Allow updating records that have been modified more recently in Moodle than in the '
    'spreadsheet". Otherwise Moodle skips those students.'
)
ZIP_DATE = (2020, 1, 1, 0, 0, 0)  # fixed, so that the same feedback gives the same file


def gradebook(key: Key, results: Sequence[StudentResult]) -> bytes:
    export = key.export or _export_from_names(key)
    place = export.headings.index(export.marks_heading)
    lines = [export.headings]
    for cells, result in zip(export.rows, results, strict=True):
        if result.has_marks:  # Canvas would post a blank over the grade that it has already
            lines.append([*cells[:place], as_cell(result.total), *cells[place + 1 :]])
    return csv_text(lines).encode("utf-8", "replace")


def advice(key: Key) -> list[str]:
    """On what the course site needs, beyond the file."""
    is_worksheet = key.export and WORKSHEET_DATE in key.export.headings
    return [MOODLE_ADVICE] if is_worksheet else []


def _export_from_names(key: Key) -> Export:
    """Earlier releases kept only the ID and the names. Canvas needs no more, if they are in its order."""
    if key.headings == ["ID", "Student"]:
        rows = [[student.row[1], student.id, ""] for student in key.students]
        return Export.with_marks_column(["Student", "ID", "Section"], rows)
    return Export.with_marks_column(key.headings, [student.row for student in key.students])


def moodle_zip(files_of: Mapping[str, StudentFiles], pages: Mapping[str, bytes]) -> bytes | None:
    """None if nothing came from Moodle. A folder that may be another student's gets no page."""
    owners: dict[str, set[str]] = {}
    for student, files in files_of.items():
        for found in filter(None, map(MOODLE_NAME.search, files.paths)):
            owners.setdefault(found[1] + found[2], set()).add(student)
    if not owners:
        return None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for start, (student, *others) in owners.items():
            if not others:
                member = zipfile.ZipInfo(f"{start}feedback.html", ZIP_DATE)
                archive.writestr(member, pages[student], zipfile.ZIP_DEFLATED)
    return content.getvalue()
