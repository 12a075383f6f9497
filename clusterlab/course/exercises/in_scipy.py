"""Checks for the exercises in SciPy, at the ends of lessons 01 to 05 and 12."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, expect, labels_for

FIVE, TWENTY = cl.datasets.five_trilobites(), cl.datasets.trilobites()
ROUNDED = 0.006  # an answer may be rounded to two decimal places


def scipy_linkage(answer: Any) -> str:
    right, single = (cl.linkage(FIVE, method).to_scipy() for method in ("complete", "single"))
    if np.shape(answer) != right.shape:
        raise Hint("Give the array that SciPy's `linkage` returns for `five`. It has four rows.")
    mistakes = [(single[:, 2], 'That is single linkage, the default. Add "complete".')]
    of_square = cl.linkage(cl.distances(FIVE).square() + 1, "complete")  # + 1 changes no distance
    mistakes += [(of_square.heights, "SciPy took your square matrix for a table. Give it `five`.")]
    mistakes += [
        (cl.linkage(FIVE, "ward").heights, 'That is still Ward\'s linkage. Use "complete".')
    ]
    otherwise = 'Your heights are {got}. Give `linkage` the table `five`, and then "complete".'
    expect(np.asarray(answer)[:, 2], right[:, 2], otherwise, mistakes, ROUNDED)
    return "The last row merges clusters 6 and 7, which the second and third rows made."


def scipy_cut(answer: Any) -> str:
    labels = labels_for(answer, TWENTY, "`fcluster`")
    if len(set(labels)) == 15:
        raise Hint('That gives 15 clusters. For a height, use criterion="distance".')
    if len(set(labels)) == 1:
        raise Hint('That gives one cluster. Without criterion="distance", 15 is not a height.')
    if cl.agreement(labels, list(cl.linkage(TWENTY).cut(height=15))).adjusted_rand < 1:
        raise Hint(
            f"That gives {len(set(labels))} clusters, which are not those of `Z` at height 15."
        )
    return "The line at height 15 gives four clusters."


def scipy_cophenet(answer: Any) -> str:
    if isinstance(answer, tuple):
        raise Hint("`cophenet` returns two things. Take the first, with [0].")
    if np.size(answer) > 1:
        raise Hint(
            "Those are the cophenetic distances. With the observed distances too, `cophenet` first returns r."
        )
    right, average = (cl.linkage(TWENTY, m).cophenetic_correlation for m in ("complete", "average"))
    mistakes = [(average, 'That is r for average linkage. Use "complete".')]
    otherwise = "Your answer gives {got}. Give `cophenet` the linkage matrix and `observed`."
    expect(answer, right, otherwise, mistakes, ROUNDED)
    return "That is lower than for average linkage."


def scipy_compare(answer: Any) -> str:
    if np.shape(answer) == (2, 2):
        raise Hint("`np.corrcoef` returns a matrix. Take the element [0, 1].")
    average, ward = (cl.linkage(TWENTY, m).cophenetic().condensed for m in ("average", "ward"))
    right = np.corrcoef(average, ward)[0, 1]
    single = cl.linkage(TWENTY, "single").cophenetic().condensed
    mistakes = [
        (np.corrcoef(average, single)[0, 1], 'That is for single linkage. Build a "ward" tree.'),
        (1, "That compares a tree with itself. Take the element [0, 1], of two different trees."),
    ]
    otherwise = "Your answer gives {got}. Compare the cophenetic distances of the two trees."
    expect(answer, right, otherwise, mistakes, ROUNDED)
    return "Ward's tree agrees less with average linkage than single linkage does."


# fmt: off
CHECKS = {
    "scipy_distances": Exercise(
        pdist(FIVE, "cityblock"),
        [(pdist(FIVE), 'Those are Euclidean distances, the default. Add "cityblock".'),
         (squareform(pdist(FIVE, "cityblock")), "Those are the right distances. Give them flat, without squareform."),
         (pdist(FIVE / FIVE.std(ddof=0), "cityblock"), "Those are for the standardized table. Use `five`.")],
        'Give the flat array of ten distances that `pdist` returns for `five` and "cityblock".',
        praise="The second number, 10.31, is from Acaste to Phacops: 4.09 + 1.80 + 4.42.",
    ),
    "scipy_linkage": Exercise(examine=scipy_linkage),
    "scipy_cut": Exercise(examine=scipy_cut),
    "scipy_cophenet": Exercise(examine=scipy_cophenet),
    "scipy_compare": Exercise(examine=scipy_compare),
    "scipy_own_metric": Exercise(
        pdist(FIVE, "chebyshev"),
        [(pdist(FIVE), "Those are Euclidean distances. Pass your function as the second argument."),
         (pdist(TWENTY, "chebyshev"), "Those are for all twenty trilobites. Use `five`."),
         (squareform(pdist(FIVE, "chebyshev")), "Those are the right distances. Give them flat, without squareform.")],
        "Give `pdist` the table `five`, and then the function, with no quotes and no brackets.",
        praise='SciPy also has this metric built in, as "chebyshev", which is much faster.',
    ),
}
