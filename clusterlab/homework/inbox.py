"""What was handed in, and whose it is. Files are only read, and a zip is never unpacked to disk."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from clusterlab.errors import InputError
from clusterlab.homework.key import Student
from clusterlab.homework.sheet import TICKET

MOST_BYTES = 25 * 2**20  # of one file. A notebook full of figures has a tenth of that
MOST_IN_A_ZIP = 20  # files, in one that a student handed in
LEFTOVERS = re.compile(r"(^|/)(\.|__MACOSX/|index\.html$|desktop\.ini$|Thumbs\.db$)")
UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError)


@dataclass(frozen=True)
class Submission:
    path: str
    changed: Any  # when, in a form that can be compared with others from the same inbox
    ticket: str = ""
    cells: list[tuple[str, str]] = field(default_factory=list)  # each one's type and text
    fault: str = ""


def submissions_in(inbox: Path) -> list[Submission]:
    if inbox.is_dir():
        files = {
            file.relative_to(inbox).as_posix(): file
            for file in sorted(inbox.rglob("*"))
            if file.is_file()
        }
        return [
            each
            for path, file in files.items()
            for each in _opened(path, file.stat().st_mtime, partial(io.FileIO, file))
        ]
    try:
        with zipfile.ZipFile(inbox) as archive:
            return [
                each
                for name, opener, changed in _members(archive)
                for each in _opened(name, changed, opener)
            ]
    except UNREADABLE as error:
        raise InputError(
            f"{inbox} is neither a folder nor a zip that can be read: {error}"
        ) from None


def _members(archive: zipfile.ZipFile) -> list[tuple[str, Callable[[], IO[bytes]], Any]]:
    files = [each for each in archive.infolist() if not each.is_dir()]
    return [(each.filename, partial(archive.open, each), each.date_time) for each in files]


def _opened(
    path: str, changed: Any, opener: Callable[[], IO[bytes]], outer: bool = True
) -> Iterator[Submission]:
    if LEFTOVERS.search(re.sub(r"(^|/)\.\.?(?=/)", "", path)):
        return
    try:
        with opener() as file:
            content = file.read(MOST_BYTES + 1)
        if outer and len(content) <= MOST_BYTES and path.lower().endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for name, inner, _ in _members(archive)[:MOST_IN_A_ZIP]:
                    yield from _opened(f"{path}/{name}", changed, inner, outer=False)
            return
    except UNREADABLE as error:
        yield Submission(path, changed, fault=f"it cannot be opened ({error})")
        return
    yield _notebook(path, changed, content)


def _notebook(path: str, changed: Any, content: bytes) -> Submission:
    found = re.search(TICKET.encode() + rb"([0-9a-f]{16})", content)
    ticket = found[1].decode() if found else ""
    if len(content) > MOST_BYTES:
        return Submission(path, changed, ticket, fault=f"it is over {MOST_BYTES // 2**20} MB")
    try:
        cells = [
            (str(cell["cell_type"]), "".join(cell["source"]))
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Submission(path, changed, ticket, fault="it is not a notebook, or it was cut short")
    return Submission(path, changed, ticket, cells)


@dataclass
class Pile:
    """All that concerns one student."""

    notebooks: list[Submission] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def sorted_out(
    submissions: list[Submission], students: list[Student]
) -> tuple[dict[str, Pile], list[str]]:
    """A pile for each student's ID, and a line on each file that is nobody's."""
    piles, strays = {student.id: Pile() for student in students}, []
    by_ticket = {student.ticket: student for student in students if student.ticket}
    words = {
        student.id: (_words(student.id), _words(" ".join(student.row[1:]))) for student in students
    }
    for each in submissions:
        named = _named_in(each.path, words)
        holder = by_ticket.get(each.ticket)
        owner = holder.id if holder else named[0] if len(named) == 1 else None
        senders = [other for other in named if other != owner]
        if owner is None:
            strays.append(
                f"{each.path}: {each.fault or 'nothing in it, or in its name, says whose it is'}."
            )
        elif holder and len(senders) == 1 and _is_sent_by(senders[0], each.path, words):
            piles[senders[0]].problems.append(
                f"{each.path} is the notebook that was dealt to {owner}."
            )
        elif each.fault:
            piles[owner].problems.append(f"{each.path}: {each.fault}.")
        elif by_ticket and not holder:
            piles[owner].problems.append(
                f"{each.path} is not a notebook that was dealt to this class."
            )
        else:
            piles[owner].notebooks.append(each)
    return piles, strays


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _named_in(path: str, words: dict[str, tuple[list[str], list[str]]]) -> list[str]:
    """The students whose ID, or whose whole name, a course site has put in the path."""
    parts = _words(path)
    spaced, present = f" {' '.join(parts)} ", set(parts)
    return [
        student
        for student, (own_id, name) in words.items()
        if (own_id and f" {' '.join(own_id)} " in spaced)
        or (len(name) > 1 and present.issuperset(name))
    ]


def _is_sent_by(student: str, path: str, words: dict[str, tuple[list[str], list[str]]]) -> bool:
    """A short number in a path is more likely a copy's, as in "homework (2)", than an ID."""
    own_id, name = words[student]
    return len("".join(own_id)) > 3 or (len(name) > 1 and set(_words(path)).issuperset(name))
