"""Warm-ups on k-means, mixtures, density and k-medoids, for lessons 06 to 08, 13 and 16."""

from statistics import mean

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab import agreement, datasets, kmeans, linkage
from clusterlab.arrays import Floats
from clusterlab.course.exercise import SHOULD_BE, Exercise, Hint, examined_by, expect
from clusterlab.tables.grouping import Fit


def species_match(answer: object) -> str:
    if isinstance(answer, pd.Series | pd.DataFrame | Fit):
        given = "a table" if isinstance(answer, pd.DataFrame) else "the clusters"
        raise Hint(
            f'That is {given}. `match` should be cl.agreement(your clusters, penguins["species"]).'
        )
    penguins = datasets.penguins()
    table = penguins.drop(columns="species")
    scaled, raw, ward = (
        agreement(clusters, penguins.species).adjusted_rand
        for clusters in (
            kmeans(table, 3, standardize=True).groups,
            kmeans(table, 3, standardize=False).groups,
            linkage(table, "ward", standardize=True).cut(k=3),
        )
    )
    mistakes = [
        (
            raw,
            "That is for the raw table, in which body mass dominates the distances. Standardize.",
        ),
        (ward, "That is the result of Ward's linkage. Make new clusters with cl.kmeans."),
    ]
    otherwise = "Your index is {got}. Check that k is 3, and that you compare with the species."
    expect(getattr(answer, "adjusted_rand", answer), scaled, otherwise, mistakes, 0.02)
    return (
        f"The adjusted Rand index is {scaled:.2f}, which is lower than with Ward's linkage. "
        "Run `match` in a cell of its own to see which species it mixes."
    )


def _margin(own: Floats, other: Floats) -> float:
    return float(mean(other) - mean(own))


BRACKETS = "Python divides first. Put brackets around the subtraction."
LARGER = "Divide by the larger of a and b, whichever that is."
RADII = np.array([9.0, 0.0, 7.0, 4.0, 2.0, 1.5])
# fmt: off
CHECKS = {
    **examined_by(species_match),
    "assign": Exercise(
        lambda *both: cdist(*both).argmin(axis=1),
        [(lambda *both: cdist(*both).argmax(axis=1), "That is the farthest centroid. Use argmin."),
         (lambda *both: cdist(*both).argmin(axis=0), "That is each centroid's nearest point. Search along axis=1."),
         (lambda *both: cdist(*both).min(axis=1), "Those are the distances. argmin gives the smallest's position.")],
        "Expected one centroid's position for each point, {right}, but got {got}.",
        inputs=[(np.array([(0.0, 0), (1, 1), (8, 0), (4, 7), (9, 2)]), np.array([(9.0, 1), (0, 1), (5, 6)])),
                (np.array([(7.0, 7), (0, 1), (6, 8)]), np.array([(0.0, 0), (8, 8)]))],
        praise="That is one of the two steps. The challenge asks for the whole algorithm.",
    ),
    "silhouette": Exercise(
        lambda own, other: _margin(own, other) / max(mean(own), mean(other)),
        [(lambda own, other: _margin(other, own) / max(mean(own), mean(other)), "The sign is reversed: it is b − a."),
         (lambda own, other: mean(other) - mean(own) / max(mean(own), mean(other)), BRACKETS),
         (lambda own, other: _margin(own, other) / mean(own), LARGER),
         (lambda own, other: _margin(own, other) / mean(other), LARGER)],
        inputs=[(np.array([1.0, 3]), np.array([9.0, 11])), (np.array([4.0, 6]), np.array([1.0, 2, 3])),
                (np.array([1.0, 2, 6]), np.array([3.0, 4, 5, 12]))],
        otherwise=SHOULD_BE + "Divide b - a by the larger of a and b.",
        praise="It is negative when the other cluster is the nearer one.",
    ),
    "e_step": Exercise(
        lambda weights, densities: weights * densities / (weights @ densities),
        [(np.multiply, "Nearly. Divide by the total, so that the probabilities add up to 1."),
         (lambda weights, densities: weights * densities / len(weights),
          "Divide by the scores' sum, not by how many there are."),
         (lambda weights, densities: weights * densities / sum(densities),
          "Divide by the sum of the scores, and not by the sum of the densities."),
         (lambda _, each: each / sum(each), "The weights are missing: multiply each density by its weight.")],
        inputs=[(np.array([0.75, 0.25]), np.array([0.1, 0.2])), (np.array([0.2, 0.3, 0.5]), np.array([1, 4, 2.0]))],
        otherwise=SHOULD_BE + "Multiply the arrays, and divide by their sum.",
        praise="That is all that the E step does. Statisticians know it as Bayes' rule.",
    ),
    "core_distance": Exercise(
        lambda d, n: np.sort(d)[n - 1],
        [(lambda d, n: np.sort(d)[n], "That is one place too far. Positions count from 0."),
         (lambda d, n: np.sort(d)[n - 2], "That circle holds one observation too few."),
         (lambda d, n: np.argsort(d)[n - 1], "That is the neighbour's position. Return its distance."),
         (lambda d, n: d[n - 1], "The distances are in any order. Sort them first."),
         (lambda d, n: np.sort(d)[:n], "Those are all the nearest. Return only the last of them.")],
        inputs=[(RADII, 3), (RADII, 5), (np.array([3.0, 0, 8, 1]), 2)],
        otherwise=SHOULD_BE + "Sort the distances, and take one of them.",
        praise="A point is a core point if this distance is no larger than the radius.",
    ),
    "medoid": Exercise(
        lambda d: d.sum(axis=1).argmin(),
        [(lambda d: d.sum(axis=1).argmax(), "That is the observation that is farthest from the rest. Use argmin."),
         (lambda d: d.sum(axis=1).min(), "That is the medoid's total distance. argmin gives its position."),
         (lambda d: d.sum(axis=1), "Those are the totals. Return the position of the smallest."),
         (lambda d: d.max(axis=1).argmin(), "That has the smallest largest distance. A medoid has the smallest total."),
         (lambda d: (d**2).sum(axis=1).argmin(), "Do not square the distances. That gives an outlier more effect."),
         (lambda d: d.sum(axis=1).argmin() + 1, "Positions are counted from 0, so do not add 1."),
         (lambda d: d.argmin(), "That is always 0. You need one total for each row, from .sum(axis=1).")],
        inputs=[(abs(np.subtract.outer(places, places)),)
                for places in ([0, 1, 2, 3, 6, 12, 20], [9, 5, 0], [30, 1, 2, 8, 4])],
        otherwise="Yours gives {got}, but the medoid is at position {right}.",
        praise="No mean was needed, so it works for any distances.",
    ),
}
