"""Artefacts: clusters that appear only because many rows share exactly the same values.

A code, a bracket or a year puts many rows at each of a few values, and a repeated row puts many at
one point. The gaps between those look like valleys. So wherever shared values could explain why two
clusters are apart, the table is assessed again without them: without the column, or without the
repeats. If the two clusters are then no longer apart, they were an artefact.

This module finds what to leave out, from the values alone. `assessment` does the assessing.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np
import pandas as pd

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.evidence.assess.row_order import Keys, scrambled, standard_order, value_ranks
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations, plain
from clusterlab.tables.recipe import RawTable, variables_in

Pair = tuple[int, int]  # the numbers of two clusters

# A column has few values, in two clusters, if its values are shared, and are either very few or
# all common. A rounded measurement has more values, and those in its tails are rare.
MIN_ROWS_PER_VALUE = 3
MAX_VALUES = 12
RARE = 1 / 2  # a value is rare below this share of the mean number of rows per value
MAX_RARE_SHARE = 0.1  # of the values

# The overlap of two distributions is 0 if they share no value, and 1 if they are the same.
MAX_OVERLAP_TO_PREDICT = 0.1  # not 0, since a few rows on a border fall on the wrong side
MAX_OVERLAP_TO_DIFFER = 0.25
# Where more columns with few values differ too, they are the evidence, as species are in a community.
MAX_OTHERS_THAT_DIFFER = 1
MAX_EXTRA_VALUES = 0.2  # that a dependent column adds, as when two customers spent the same sum
# A column with less of the difference between two centroids cannot be why they are apart. If they
# merge without it, their valley was only just deep enough, and any small change might have done it.
MIN_SHARE_OF_DIFFERENCE = 0.15
MAX_COLUMNS_TRIED = 4  # each costs a whole assessment

# Where rows are equal by coincidence, many more are equal in all columns but one. Repeats are not so.
MAX_NEAR_MISSES = 0.1  # for each pair of equal rows
MIN_REPEATED_SHARE = 1 / 3  # of a cluster's rows; fewer repeats would not have made it
# The rows of one customer may differ in a few columns, such as the date and the quantity.
MAX_VARYING_COLUMNS = 5
MIN_UNITS = 8  # such as customers; fewer may as well be the values of a label
MIN_SHARE_TOGETHER = 0.9  # of the rows share their original's cluster, if repeats made the clusters


@dataclass(frozen=True, eq=False)
class Selection:
    """The part of a table that is assessed."""

    originals: Ints  # for each row, the row that it repeats, or else itself
    labels: tuple[int, ...] = ()  # the columns whose values made clusters
    left_out: tuple[int, ...] = ()  # the same, but for the last ones if no others would be left
    varying: tuple[int, ...] = ()  # the columns in which a repeat may differ from its original

    @property
    def rows(self) -> Ints:
        return np.unique(self.originals)


@dataclass(frozen=True)
class Suspect:
    """A smaller selection, and the pairs of clusters that what it leaves out may have made."""

    selection: Selection
    pairs: list[Pair]

    def is_confirmed(self, before: Ints, after: Ints) -> bool:
        """Given each row's cluster, with what is suspected and without it."""
        labels = after.max() + 1
        for pair in self.pairs:
            one, other = (np.bincount(after[before == each], minlength=labels) for each in pair)
            if np.minimum(one / one.sum(), other / other.sum()).sum() > MAX_OVERLAP_TO_DIFFER:
                return True
        return False


@dataclass(frozen=True)
class Artefacts:
    """What was left out, by name."""

    label_columns: tuple[Hashable, ...] = ()
    value_counts: tuple[int, ...] = ()  # how many different values each of those has
    repeated_rows: int = 0
    varying_columns: tuple[Hashable, ...] = ()
    all_columns: tuple[Hashable, ...] = ()  # of the table that was checked


class ArtefactCheck:
    """A table, with its values as ranks, so that numbers and labels are treated alike."""

    def __init__(self, table: RawTable) -> None:
        self.table = table
        self.variables = variables_in(table)
        self.ranks = value_ranks(table)
        self.row_order, self.column_order = standard_order(table, self.ranks)

    def suspects(
        self, selection: Selection, numbers: Ints, sample: Ints, raw: bool
    ) -> Iterator[Suspect]:
        """`numbers` has each row's cluster, `sample` the rows that were tested, and `raw` says
        whether their raw values were."""
        rows = self.row_order[np.isin(self.row_order, selection.rows)]
        columns = self.column_order[~np.isin(self.column_order, selection.labels)]
        columns = columns[np.ptp(self.ranks, axis=0)[columns] > 0]  # a constant says nothing
        ranks = self.ranks[:, columns]

        if repeats := _repeats(ranks[rows], numbers[rows]):
            originals, varying, pairs = repeats
            fewer_rows = _merged(selection, rows, originals)
            all_varying = {*selection.varying, *columns[varying].tolist()}
            yield Suspect(replace(fewer_rows, varying=tuple(sorted(all_varying))), pairs)

        for labels, pairs in islice(self._labels(columns, sample, numbers, raw), MAX_COLUMNS_TRIED):
            all_labels = (*selection.labels, *sorted(labels.tolist()))
            smaller = replace(selection, labels=all_labels)
            if len(all_labels) < len(self.variables):
                yield Suspect(replace(smaller, left_out=all_labels), pairs)
            else:
                # Nothing would be left. So these columns stay, and each of their values counts once.
                yield Suspect(_merged(smaller, rows, _first_equal(ranks[rows])), pairs)

    def _labels(
        self, columns: Ints, rows: Ints, numbers: Ints, raw: bool
    ) -> Iterator[tuple[Ints, list[Pair]]]:
        """Which of these columns may be labels, and the pairs of clusters that they keep apart."""
        cells = np.ix_(rows, columns)
        for labels, pairs in _label_columns(self.ranks[cells], numbers[rows]).items():
            if isinstance(self.table, Observations):  # a mixed table has no centroids
                values = self.table.values[cells]
                pairs = [
                    pair for pair in pairs if _matter(labels, values, numbers[rows], pair, raw)
                ]
            if pairs:
                yield columns[list(labels)], pairs

    def artefacts(self, selection: Selection) -> Artefacts:
        names = tuple(plain(name) for name in self.variables)
        return Artefacts(
            label_columns=tuple(names[column] for column in selection.labels),
            value_counts=tuple(int(self.ranks[:, column].max()) for column in selection.labels),
            repeated_rows=len(self.ranks) - len(selection.rows),
            varying_columns=tuple(names[column] for column in selection.varying),
            all_columns=names,
        )


def _merged(selection: Selection, rows: Ints, originals: Ints) -> Selection:
    """With each of `rows` as a repeat of the one at its position in `originals`."""
    moves = np.arange(len(selection.originals))
    moves[rows] = rows[originals]
    return replace(selection, originals=moves[selection.originals])


def _label_columns(ranks: Ints, numbers: Ints) -> dict[tuple[int, ...], list[Pair]]:
    """The columns that may be labels, and the pairs of clusters that each predicts.

    Going by pairs finds clusters that are runs of values, combinations of two labels, or nested.
    """
    shared = np.flatnonzero(_count_values(ranks) * MIN_ROWS_PER_VALUE <= len(ranks))
    if not len(shared):
        return {}
    ranks = ranks[:, shared]
    clusters = np.unique(numbers[numbers > 0]).tolist()
    frequencies = _frequencies(ranks, numbers, clusters)

    predicting: dict[Pair, Flags] = {}
    differing: dict[Pair, Flags] = {}
    for pair in combinations(clusters, 2):
        one, other = frequencies[pair[0]], frequencies[pair[1]]
        overlap = np.minimum(one / one.sum(axis=0), other / other.sum(axis=0)).sum(axis=0)
        few = _has_few_values(one + other)
        predicting[pair] = few & (overlap <= MAX_OVERLAP_TO_PREDICT)
        differing[pair] = few & (overlap <= MAX_OVERLAP_TO_DIFFER)
    candidates = np.flatnonzero(np.any(list(predicting.values()), axis=0))

    found: dict[tuple[int, ...], list[Pair]] = {}
    value_counts = _count_values(ranks)
    for pair, predicts in predicting.items():
        if not predicts.any():
            continue
        finest = int(np.where(predicts, value_counts, 0).argmax())
        labels = _with_dependents(ranks, finest, candidates)
        if np.delete(differing[pair], labels).sum() <= MAX_OTHERS_THAT_DIFFER:
            found.setdefault(tuple(shared[labels].tolist()), []).append(pair)
    # Those that explain the most come first.
    return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))


def _matter(labels: tuple[int, ...], values: Floats, numbers: Ints, pair: Pair, raw: bool) -> bool:
    """Whether these columns hold enough of the difference between two centroids, on either scale."""
    one, other = (values[numbers == cluster] for cluster in pair)
    squares = (one.mean(axis=0) - other.mean(axis=0)) ** 2
    both = np.vstack([one, other])
    standardized = squares / np.where(np.ptp(both, axis=0) > 0, both.var(axis=0), np.inf)
    scales = [standardized, squares] if raw else [standardized]
    shares = [as_shares(each)[list(labels)].sum() for each in scales]
    return bool(max(shares) >= MIN_SHARE_OF_DIFFERENCE)


def _frequencies(ranks: Ints, numbers: Ints, clusters: list[int]) -> dict[int, Ints]:
    """For each cluster, how many rows have each value (down) in each column (across)."""
    # In a sample of a large table, most ranks do not occur.
    dense = pd.DataFrame(ranks).rank(method="dense").to_numpy(np.intp) - 1
    values, columns = dense.max() + 1, dense.shape[1]
    cells = dense * columns + np.arange(columns)
    frequencies = {}
    for cluster in clusters:
        counts = np.bincount(cells[numbers == cluster].ravel(), minlength=values * columns)
        frequencies[cluster] = counts.reshape(values, columns)
    return frequencies


def _has_few_values(frequencies: Ints) -> Flags:
    values = (frequencies > 0).sum(axis=0)
    rows_per_value = frequencies.sum(axis=0) / values
    rare = ((frequencies > 0) & (frequencies < RARE * rows_per_value)).sum(axis=0)
    very_few = values <= MAX_VALUES
    all_common = rare <= MAX_RARE_SHARE * values
    return (rows_per_value >= MIN_ROWS_PER_VALUE) & (very_few | all_common)


def _with_dependents(ranks: Ints, column: int, candidates: Ints) -> Ints:
    """A column, and the candidates that follow from it, as a province's area does from its code."""
    values = len(np.unique(ranks[:, column]))
    if values == 2:  # species that always occur together are still separate evidence
        return np.array([column])
    combined = ranks[:, [column]] * (ranks.max() + 1) + ranks[:, candidates]
    return candidates[_count_values(combined) <= (1 + MAX_EXTRA_VALUES) * values]


def _repeats(ranks: Ints, numbers: Ints) -> tuple[Ints, Ints, list[Pair]] | None:
    """Each row's original, the columns that may vary, and the pairs that repeats may have made."""
    compared = _columns_that_repeat(ranks)
    if compared is None:
        return None
    originals = _first_equal(ranks[:, compared])
    if (numbers == numbers[originals]).mean() < MIN_SHARE_TOGETHER:
        return None

    is_repeat = originals != np.arange(len(ranks))
    clusters = np.unique(numbers[numbers > 0]).tolist()
    repeated = {c for c in clusters if is_repeat[numbers == c].mean() >= MIN_REPEATED_SHARE}
    pairs = [pair for pair in combinations(clusters, 2) if repeated.intersection(pair)]
    varying = np.delete(np.arange(ranks.shape[1]), compared)
    return (originals, varying, pairs) if pairs else None


def _columns_that_repeat(ranks: Ints) -> Ints | None:
    """The most columns in which rows are equal too often for coincidence: half of them, at least."""
    width = ranks.shape[1]
    cells = _hashed(ranks)
    value_counts = _count_values(ranks)
    compared = np.arange(width)
    fewest = max(2, width / 2, width - MAX_VARYING_COLUMNS)

    while len(compared) >= fewest:
        keys = cells[:, compared].sum(axis=1, keepdims=True)
        [equal] = _equal_pairs(keys)
        # For each column, the pairs of rows that differ in it and in no other.
        near_misses = _equal_pairs(keys - cells[:, compared]) - equal
        beyond_chance = equal > 0 and near_misses.sum() <= MAX_NEAR_MISSES * equal
        if beyond_chance and (len(compared) == width or _are_units(keys)):
            return compared
        most_varying = np.lexsort((value_counts[compared], near_misses))[-1]
        compared = np.delete(compared, most_varying)
    return None


def _are_units(keys: Keys) -> bool:
    """Whether there are many sets of equal rows, and not just one, such as the rows of zeros."""
    sizes = np.unique(keys, return_counts=True)[1]
    return bool(len(sizes) >= MIN_UNITS and np.median(sizes) > 1)


def _hashed(ranks: Ints) -> Keys:
    """A hash of each cell's value and column. Equal rows, and no others, have equal sums."""
    return scrambled(ranks * ranks.shape[1] + np.arange(ranks.shape[1]))


def _first_equal(ranks: Ints) -> Ints:
    """For each row, the first that is equal to it."""
    _, first, which = np.unique(_hashed(ranks).sum(axis=1), return_index=True, return_inverse=True)
    return first[which]


def _equal_pairs(keys: Keys) -> Ints:
    """For each column, how many pairs of rows are equal in it."""
    positions = np.arange(len(keys))[:, None]
    run_starts = np.maximum.accumulate(np.where(_starts_a_run(keys), positions, 0), axis=0)
    return (positions - run_starts).sum(axis=0)


def _count_values(ranks: Ints) -> Ints:
    return _starts_a_run(ranks).sum(axis=0)


def _starts_a_run(cells: Ints | Keys) -> Flags:
    """Once each column is sorted, whether each cell differs from the one above it."""
    in_order = np.sort(cells, axis=0)
    return np.insert(in_order[1:] != in_order[:-1], 0, True, axis=0)
