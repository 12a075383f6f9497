"""Whose each submission is. A notebook's ticket decides, and a name in its path can only raise a doubt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from clusterlab.homework.key import Student
from clusterlab.homework.submissions import Submission

MIN_TELLING_ID = 4  # characters. A shorter number is more likely a copy's, as in "homework (2)"


@dataclass
class StudentFiles:
    """All that concerns one student."""

    notebooks: list[Submission] = field(default_factory=list)  # those that can be marked
    doubted: list[Submission] = field(default_factory=list)  # those of them that may be copies
    paths: list[str] = field(default_factory=list)  # of every file that is plainly theirs
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Identity:
    """What a course site may put in a path, to say who handed a file in."""

    id: list[str]
    name: frozenset[str]

    def strength_in(self, words: Sequence[str], spaced: str) -> int:
        """The number of letters that match, so that Ana Maria Garcia outweighs Ana Garcia."""
        by_id = self.id if self.id and f" {' '.join(self.id)} " in spaced else []
        by_name = self.name if len(self.name) > 1 and self.name.issubset(words) else ()
        return sum(map(len, {*by_id, *by_name}))


def by_owner(
    submissions: Sequence[Submission], students: Sequence[Student]
) -> tuple[dict[str, StudentFiles], list[str]]:
    """The files of each student, by their ID, and a line on each file that is nobody's."""
    files_of = {student.id: StudentFiles() for student in students}
    by_ticket = {student.ticket: student for student in students if student.ticket}
    identities = {
        student.id: Identity(_words(student.id), frozenset(_words(" ".join(student.row[1:]))))
        for student in students
    }
    unowned = []
    for each in submissions:
        holder = by_ticket.get(each.ticket)
        # The name that a notebook was dealt under says nothing about who handed it in.
        named = _best_named(each.path.replace(holder.file, "") if holder else each.path, identities)
        if not holder and len(named) != 1:
            unowned.append(f"{each.path}: {each.fault or 'nothing says whose it is'}.")
            continue
        owner = holder.id if holder else next(iter(named))
        files = files_of[owner]
        senders = [other for other, strength in named.items() if strength >= MIN_TELLING_ID]
        doubted = bool(senders) and owner not in named
        if doubted:
            doubt = (
                f"{each.path} was dealt to {owner}, but its path names {' or '.join(senders)}. "
                "It may be a copy."
            )
            for student in (owner, *senders):
                files_of[student].doubts.append(doubt)
        else:
            files.paths.append(each.path)

        if each.fault:
            files.faults.append(f"{each.path}: {each.fault}.")
        elif by_ticket and not holder:
            files.faults.append(f"{each.path} is not a notebook that was dealt to this class.")
        else:
            files.notebooks.append(each)
            if doubted:
                files.doubted.append(each)
    return files_of, unowned


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _best_named(path: str, identities: Mapping[str, Identity]) -> dict[str, int]:
    """The students whom the path names most fully, with the strength of that."""
    words = _words(path)
    spaced = f" {' '.join(words)} "
    strengths = {student: each.strength_in(words, spaced) for student, each in identities.items()}
    best = max(strengths.values())
    if best == 0:
        return {}
    return {student: best for student, strength in strengths.items() if strength == best}
