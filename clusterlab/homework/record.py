"""What a course remembers: every submission that `mark` has been given."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from clusterlab.errors import InputError
from clusterlab.homework.inbox import Submission

FILE = "submissions.json"
FORMAT = 4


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
