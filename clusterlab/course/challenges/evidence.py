"""Challenges on tests and stability, for lessons 09, 14 and 17."""

from numbers import Real

import numpy as np

import clusterlab as cl
from clusterlab.arrays import Floats
from clusterlab.course.exercise import Hint, Praise, close, examined_by, function_from
from clusterlab.course.pictures import clusters_picture

LEVEL = 0.05  # of significance
ROWS = 60  # enough to show clusters, and quick to test
P_TOLERANCE = 0.08  # over three standard errors of a p from 199 shuffles


def _one_cloud(seed: int, slopes: list[float]) -> Floats:
    """Normal, with correlated variables."""
    rng = np.random.default_rng(seed)
    size = rng.normal(size=(ROWS, 1))
    return 30 + size * slopes + rng.normal(size=(ROWS, len(slopes)))


def _two_clouds(seed: int, offset: list[float]) -> Floats:
    rng = np.random.default_rng(seed)
    side = np.repeat([[0], [1]], ROWS // 2, axis=0)
    return 30 + side * offset + rng.normal(size=(ROWS, len(offset)))


def fair_test(answer: object) -> Praise:
    test = function_from(answer)

    def p_of(table: Floats) -> float:
        try:
            p = test(table)
        except ValueError as error:
            raise Hint(
                f"Your test stopped with: {error}. If you use `np.cov`, it needs the variables "
                "as rows, so give it `table.T`."
            ) from error
        if isinstance(p, bool) or not isinstance(p, Real) or not 0 <= float(p) <= 1:
            raise Hint("`cluster_test` must return a p-value, which is one number from 0 to 1.")
        return float(p)

    # Each is ordinary for a fair null model, and extreme if the correlations or the spreads differ.
    correlated = _one_cloud(1, [6, 5]), _one_cloud(3, [6, -6, 5])
    for table in (*correlated, correlated[0] / 10, _one_cloud(1, [20, 0])):
        if (p := p_of(table)) <= LEVEL:
            raise Hint(
                f"Your test gives p = {p:.2f} for this table, which has no clusters. So the "
                "table differs from your reference data sets in some other way. Plot one of them.",
                clusters_picture(table, np.ones(ROWS, int), f"No clusters, but p = {p:.2f}"),
            )
    in_one_column = _two_clouds(2, [0, 10, *[0] * 18])  # clear, although its score is low
    for table in (_two_clouds(0, [9, -9, 4]), in_one_column, _two_clouds(1, [10, 8])):
        p = p_of(table)
        halves = np.repeat([1, 2], ROWS // 2)
        picture = clusters_picture(table, halves, f"Two clusters, and p = {p:.2f}")
        if p > LEVEL:
            raise Hint(
                f"Your test misses these two clear clusters: it gives p = {p:.2f}. Do your "
                "reference data sets still have the clusters? Do they match this table's spreads, "
                "in every column? Do you count those that score at least as high as the table?",
                picture,
            )
    return Praise(
        "Your test finds separate clusters, and correlated variables alone do not mislead it.",
        picture,
    )


def own_permanova(answer: object) -> str:
    test = function_from(answer)
    # The groups have unequal sizes. The first p is near 0.15, and the second is the smallest.
    for seed, sizes, shift in ((3, [4, 6, 9], 0), (1, [7, 11], 3)):
        labels = np.repeat(["heavy", "light", "none"][: len(sizes)], sizes)
        table = np.random.default_rng(seed).normal(size=(len(labels), 3))
        table[labels == "heavy"] += shift
        distances = cl.distances(table, "manhattan")
        result = test(distances.square(), labels)
        if not isinstance(result, tuple | list | np.ndarray) or np.shape(result) != (2,):
            raise Hint("Return two numbers, as in `return f, p`.")
        f, p = map(float, result)
        _examine_f(f, distances.square(), labels)
        _examine_p(p, cl.permanova(distances, labels).p_value)
    return "Your F and p agree with cl.permanova. You needed only the distances and the labels."


def _examine_f(f: float, d: Floats, labels: np.ndarray) -> None:
    rows, groups = len(labels), len(set(labels))
    degrees = (rows - groups) / (groups - 1)

    def ratio(d: Floats) -> float:
        """Of the sums of squares between and within the groups."""
        return float(cl.permanova(cl.Distances.from_square(d), labels).f / degrees)

    if close(f, ratio(d) * degrees, 0.01):
        return
    if close(f, ratio(np.sqrt(d)) * degrees, 0.01):
        raise Hint("Your F uses the distances as they are. A sum of squares needs their squares.")
    if close(f, ratio(d), 0.01):
        raise Hint("Your sums of squares are right. Divide each by its degrees of freedom.")
    raise Hint(
        f"For {rows} observations in {groups} groups of unequal sizes, your F is {f:.2f}, but it "
        f"should be {ratio(d) * degrees:.2f}. Print your total, within and between sums of "
        "squares. Is each group's sum divided by the size of that group? Return F before p."
    )


def _examine_p(p: float, right: float) -> None:
    if p == 0:
        raise Hint("Your F is right, but p cannot be 0. Count the real labels as one more shuffle.")
    if close(p, right, min(P_TOLERANCE, 20 * right)):
        return
    if p > 0.99:
        raise Hint(
            "Your F is right, but every shuffle reaches it. Calculate F from the shuffled "
            "labels, and leave the distances in their order."
        )
    if close(p, 1 - right, P_TOLERANCE):
        raise Hint("Your F is right, but you count the shuffles that have a smaller F.")
    raise Hint(
        f"Your F is right, but your p is {p:.3f}, and it should be about {right:.3f}. "
        "It must be a proportion of 999 different shuffles and the real labels."
    )


def stable_observations(answer: object) -> str:
    stability = function_from(answer)

    def scores_of(labels: np.ndarray) -> Floats:
        scores = np.asarray(stability(labels), float)
        if scores.shape != (len(labels),):
            raise Hint("Return one score for each observation, which is a row of `labels`.")
        return scores

    agreeing = np.tile(np.repeat([0, 1, 2], [6, 5, 6])[:, None], 6)
    if not close(scores_of(agreeing), np.ones(len(agreeing))):
        raise Hint("If all the analyses are identical, every observation must score 1.")
    if (lowest := scores_of(_renumbered(agreeing)).min()) < 1 - 1e-6:
        raise Hint(
            "We gave your function six analyses that all found exactly the same three clusters. "
            f"Every observation should score 1, but the lowest score was {lowest:.2f}."
        )
    # Moving the first row, or changing which cluster is largest, upsets a simple renumbering.
    for row, other_cluster in ((14, 1), (0, 1), (8, 2)):
        labels = agreeing.copy()
        labels[row, 3:] = other_cluster
        scores = scores_of(_renumbered(labels))
        if not scores[row] < np.delete(scores, row).min():
            raise Hint(
                f"In our test, only the observation in row {row} changes cluster, so it should "
                f"score less than all the others. It scores {scores[row]:.2f}, and the lowest "
                f"of the others is {np.delete(scores, row).min():.2f}. Compare the members of "
                "the clusters, and not their order or their size."
            )
    return "Your score depends on which observations are together, and not on the cluster numbers."


def _renumbered(labels: np.ndarray) -> np.ndarray:
    """The same three clusters, with other numbers in each analysis."""
    return (labels + np.arange(labels.shape[1])) % 3


CHECKS = examined_by(fair_test, own_permanova, stable_observations)
