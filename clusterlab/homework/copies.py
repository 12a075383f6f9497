"""Written answers that are nearly the same. They are only listed, for the teacher to judge."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from clusterlab.arrays import Floats
from clusterlab.homework.marking import MarkedWork
from clusterlab.homework.notebook import CLEANING, CONCLUSIONS, WRITTEN

PHRASE = 3  # words. Changing one word in ten leaves about three quarters of such phrases
MIN_SHARED = 20  # phrases. Honest students often write one or two sentences alike
MIN_SHARE = 0.5  # of the phrases of the shorter answer
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[.,]\d+)?")

Phrase = tuple[str, ...]


class Copies(NamedTuple):
    students: list[str]
    share: float  # of the most similar pair among them

    def others_than(self, student: str) -> list[str]:
        """Empty, unless that student is one of these."""
        others = [each for each in self.students if each != student]
        return others if student in self.students else []


def copies_among(works: Sequence[MarkedWork], scheme: Sequence[str]) -> list[Copies]:
    """Words that we gave the students do not count: those of the questions, and of `assess`."""
    in_every_notebook = phrases_in("\n".join([CLEANING, CONCLUSIONS, WRITTEN, *scheme]))
    own = {}
    for work in works:
        student = work.student
        given = "\n".join([*(task.prompt for task in student.tasks), *student.verdicts])
        own[student.id] = phrases_in(work.written) - in_every_notebook - phrases_in(given)
    return possible_copies(own)


def phrases_in(text: str) -> set[Phrase]:
    """Numbers and the names of rows all count as one word, since a copier changes those first."""
    words = ["#" if re.search(r"\d", word) else word for word in WORD.findall(text.casefold())]
    return {tuple(words[start : start + PHRASE]) for start in range(len(words) - PHRASE + 1)}


def possible_copies(phrases: Mapping[str, set[Phrase]]) -> list[Copies]:
    """`phrases` has each student's own phrases. The most similar answers come first."""
    students = [student for student, own in phrases.items() if len(own) >= MIN_SHARED]
    if len(students) < 2:
        return []
    shared = _shared_counts([phrases[student] for student in students])
    lengths = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    shares = shared / np.minimum.outer(lengths, lengths)
    alike = (shared >= MIN_SHARED) & (shares >= MIN_SHARE)

    _, labels = connected_components(alike, directed=False)
    found = []
    for label in np.unique(labels[alike.any(axis=1)]):
        rows = np.flatnonzero(labels == label)
        highest = (shares * alike)[rows].max()
        found.append(Copies([students[row] for row in rows], float(highest)))
    return sorted(found, key=lambda copies: -copies.share)


def _shared_counts(answers: list[set[Phrase]]) -> Floats:
    """How many phrases each two answers have in common."""
    numbers: dict[Phrase, int] = {}
    columns = [numbers.setdefault(phrase, len(numbers)) for each in answers for phrase in each]
    starts = np.cumsum([0, *map(len, answers)])
    has_phrase = csr_array((np.ones(len(columns)), columns, starts))
    return (has_phrase @ has_phrase.T).toarray()
