"""What was handed in, and the course's record of it.

Files are only read, and a zip is never unpacked to disk.
"""

import io
import json
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import IO, Self

from clusterlab.errors import InputError
from clusterlab.homework.notebook import TICKET

MB = 2**20
MAX_BYTES = 25 * MB  # of one file. A notebook full of figures has a tenth of that
MAX_IN_A_STUDENTS_ZIP = 200  # files
LEFTOVERS = re.compile(r"(^|/)(\.|__MACOSX/|index\.html$|desktop\.ini$|Thumbs\.db$)")
UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError)


FILE = "submissions.json"
FORMAT = 4

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Submission:
    path: str
    changed: float  # the file's date, in seconds
    ticket: str = ""
    cells: list[list[str]] = field(default_factory=list)  # each one's type and text
    fault: str = ""
    batch: int = 0  # the run of `mark` that first saw it

    @cached_property
    def digest(self) -> str:
        """The same for the same work, whatever its name, its date and its outputs."""
        return sha256(json.dumps([self.ticket, self.cells, self.fault]).encode()).hexdigest()


def submissions_in(inbox: Path, ours: Collection[Path]) -> list[Submission]:
    """From a folder, a zip or one notebook. `ours` are the course's own files and folders."""
    if not inbox.exists():
        raise InputError(f"There is no file or folder called {inbox}.")
    if inbox.is_file():
        return _in_file(inbox)
    skipped = {path.resolve() for path in ours}
    found: list[Submission] = []
    for file in sorted(inbox.rglob("*")):
        whole_path = file.resolve()
        if file.is_file() and skipped.isdisjoint([whole_path, *whole_path.parents]):
            found += _on_disk(file, file.relative_to(inbox).as_posix())
    return found


def _in_file(file: Path) -> list[Submission]:
    if file.suffix.lower() == ".ipynb":
        return _on_disk(file, file.name)
    try:
        with zipfile.ZipFile(file) as archive:
            return list(_members(archive, "", zips_to_open=1))
    except UNREADABLE as error:
        raise InputError(f"{file} is not a folder, a zip or a notebook: {error}") from None


def _on_disk(file: Path, path: str) -> list[Submission]:
    return list(_opened(path, file.stat().st_mtime, partial(io.FileIO, file), zips_to_open=2))


def _members(archive: zipfile.ZipFile, prefix: str, zips_to_open: int) -> Iterator[Submission]:
    for member in archive.infolist():
        if not member.is_dir():
            changed = time.mktime((*member.date_time, 0, 0, -1))
            opener = partial(archive.open, member)
            yield from _opened(prefix + member.filename, changed, opener, zips_to_open)


def _opened(path: str, changed: float, opener: Opener, zips_to_open: int) -> Iterator[Submission]:
    """Two zips may be opened: the course site's, and then a student's inside it."""
    if LEFTOVERS.search(re.sub(r"(^|/)\.\.?(?=/)", "", path)):
        return
    is_zip = path.lower().endswith(".zip")
    try:
        with opener() as file:
            if is_zip and zips_to_open == 2:  # on disk, so it may be of any size
                with zipfile.ZipFile(file) as archive:
                    yield from _members(archive, f"{path}/", zips_to_open=1)
                return
            content = file.read(MAX_BYTES + 1)
        if is_zip and zips_to_open and len(content) <= MAX_BYTES:
            yield from _in_students_zip(path, changed, content)
            return
    except UNREADABLE as error:
        yield Submission(path, changed, fault=f"it cannot be opened ({error})")
        return
    yield _notebook(path, changed, content)


def _in_students_zip(path: str, changed: float, content: bytes) -> Iterator[Submission]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if len(archive.infolist()) > MAX_IN_A_STUDENTS_ZIP:
            yield Submission(path, changed, fault=f"it holds over {MAX_IN_A_STUDENTS_ZIP} files")
        else:
            yield from _members(archive, f"{path}/", zips_to_open=0)


def _notebook(path: str, changed: float, content: bytes) -> Submission:
    found = re.search(TICKET.encode() + rb"([0-9a-f]{16})", content)
    ticket = found[1].decode() if found else ""
    if len(content) > MAX_BYTES:
        return Submission(path, changed, ticket, fault=f"it is over {MAX_BYTES // MB} MB")
    try:
        cells = [
            [str(cell["cell_type"]), "".join(cell["source"])]
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Submission(path, changed, ticket, fault="it is not a notebook, or it was cut short")
    return Submission(path, changed, ticket, cells)


@dataclass(frozen=True)
class EarlierMarks:
    """What is known of work that was marked when the course did not keep its notebook."""

    marks: Mapping[str, float | None]
    when: float
    typed: Mapping[str, str] = field(default_factory=dict)
    reasons: Mapping[str, str] = field(default_factory=dict)
    written: str = ""


@dataclass(frozen=True)
class Record:
    """Every submission that `mark` has been given."""

    submissions: list[Submission] = field(default_factory=list)
    earlier: Mapping[str, EarlierMarks] = field(default_factory=dict)  # by each student's ID

    def plus(self, given: Iterable[Submission]) -> Self:
        """A file that has been seen before keeps its date, so a fresh download never makes it newer.

        The same work under another name has been handed in again, and so it has a new date.
        """
        batch = 1 + max((each.batch for each in self.submissions), default=0)
        kept = {(each.digest, each.path): each for each in self.submissions}
        for each in given:
            same_files = (old for old in self.submissions if _is_the_same_file(old, each))
            first = next(same_files, None) or replace(each, batch=batch)
            kept.setdefault((each.digest, each.path), replace(first, path=each.path))
        return replace(self, submissions=list(kept.values()))

    def as_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}).encode()


def _is_the_same_file(old: Submission, new: Submission) -> bool:
    """Though it may now be inside a zip or another folder."""
    one, other = f"/{old.path}", f"/{new.path}"
    return old.digest == new.digest and (one.endswith(other) or other.endswith(one))


def record_in(course: Path) -> Record:
    file = course / FILE
    if not file.exists():
        return Record()
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] <= FORMAT:
            earlier = {student: EarlierMarks(**each) for student, each in stored["earlier"].items()}
            return Record([Submission(**each) for each in stored["submissions"]], earlier)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{file} is damaged. Restore it, or delete it and mark all the submissions again."
        ) from None
    raise InputError(f"{file} is from a newer clusterlab. Upgrade to mark this course.")
