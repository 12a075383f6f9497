"""Checks for the exercises in SciPy and scikit-learn, at the ends of lessons 01 to 13."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, answered, close, expect, labels_for

FIVE, TWENTY = cl.datasets.five_trilobites(), cl.datasets.trilobites()
ROUNDED = 0.006  # an answer may be rounded to two decimal places
GOOD_MATCH = 0.7  # an adjusted Rand index that allows for some noise points


def _penguins() -> Any:
    return cl.datasets.penguins().drop(columns="species")


def scipy_linkage(answer: Any) -> str:
    right, single = (cl.linkage(FIVE, method).to_scipy() for method in ("complete", "single"))
    if np.shape(answer) != right.shape:
        raise Hint("Give the array that SciPy's `linkage` returns for `five`. It has four rows.")
    mistakes = [(single[:, 2], 'That is single linkage, the default. Add "complete".')]
    otherwise = 'Your heights are {got}. Give `linkage` the table `five`, and then "complete".'
    expect(np.asarray(answer)[:, 2], right[:, 2], otherwise, mistakes, ROUNDED)
    return "The last row merges clusters 6 and 7, which the second and third rows made."


def scipy_cut(answer: Any) -> str:
    labels = labels_for(answer, TWENTY, "`fcluster`")
    if len(set(labels)) == 15:
        raise Hint('That gives 15 clusters. For a height, use criterion="distance".')
    if cl.agreement(labels, list(cl.linkage(TWENTY).cut(height=15))).adjusted_rand < 1:
        raise Hint('Those are other clusters. Cut `Z` at 15, with criterion="distance".')
    return "The line at height 15 gives four clusters."


def scipy_cophenet(answer: Any) -> str:
    if isinstance(answer, tuple):
        raise Hint("`cophenet` returns two things. Take the first, with [0].")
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
    otherwise = (
        'Your answer gives {got}. Correlate `average` with the distances of the "ward" tree.'
    )
    expect(answer, right, otherwise, (), ROUNDED)
    return "Ward's tree agrees less with average linkage than single linkage does."


def sklearn_kmeans(answer: Any) -> str:
    if not hasattr(answer, "n_clusters"):
        raise Hint("Give the KMeans model itself, and not its labels.")
    if not hasattr(answer, "labels_"):
        raise Hint("The model has not been fitted. Add .fit(trilobites).")
    if answer.n_clusters != 4 or len(answer.labels_) != len(TWENTY):
        raise Hint("Fit four clusters to `trilobites`: use n_clusters=4.")
    if answer.n_init == "auto" or answer.n_init < 50:
        raise Hint("That makes too few starts. Add n_init=50.")
    return f"The inertia is {answer.inertia_:.1f}. It is lower than with three clusters."


def sklearn_silhouettes(answer: Any) -> str:
    if not isinstance(answer, dict) or set(answer) != {2, 3, 4, 5}:
        raise Hint("Give the dict `scores`, with a number for each k from 2 to 5.")
    table = _penguins()
    clusterings = [cl.kmeans(table, k, standardize=True).groups for k in sorted(answer)]
    right, raw = (
        [cl.silhouette(table, each, standardize=option).mean() for each in clusterings]
        for option in (True, False)
    )
    values = [answered(answer[k]) for k in sorted(answer)]
    mistakes = [(raw, "Those are for the raw table. Score the same table that was clustered, `X`.")]
    expect(
        values, right, "Yours are {got}. Use metrics.silhouette_score(X, labels).", mistakes, 0.02
    )
    return "The silhouette is highest at k = 2, as it was for Ward's linkage."


def sklearn_probabilities(answer: Any) -> str:
    table = _penguins()
    if np.shape(answer) == (3,):
        raise Hint("That is one number for each component. Use axis=1, to search each row.")
    right = cl.mixture(table, 3).probabilities.max(axis=1)
    otherwise = "Give one probability for each penguin: model.predict_proba(X).max(axis=1)."
    expect(answer, right, otherwise, (), 0.02)
    return "Five of them are below 0.8, as in the table above."


def sklearn_hdbscan(answer: Any) -> str:
    table = cl.datasets.simulated("unequal")
    labels = labels_for(answer, table, "`fit_predict`")
    if cl.agreement(labels, list(table.made_as)).adjusted_rand < GOOD_MATCH:
        raise Hint("Those are not the two clusters. The small one has ten points, so use 5 to 10.")
    return "HDBSCAN found both clusters, although their densities are very different."


def scipy_jaccard(answer: Any) -> str:
    if close(answer, [1, 1, 1]):
        raise Hint("Different counts were treated as a mismatch. Use ponds > 0.")
    expect(answer, [0, 1, 1], 'Your answer gives {got}. Use pdist(ponds > 0, "jaccard").')
    return "The two reed ponds have the same species, and the bog shares none of them."


# fmt: off
CHECKS = {
    "scipy_distances": Exercise(
        pdist(FIVE, "cityblock"),
        [(pdist(FIVE), 'Those are Euclidean distances, the default. Add "cityblock".')],
        'Give the flat array of ten distances that `pdist` returns for `five` and "cityblock".',
        praise="The second number, 10.31, is from Acaste to Phacops: 4.09 + 1.80 + 4.42.",
    ),
    "scipy_linkage": Exercise(examine=scipy_linkage),
    "scipy_cut": Exercise(examine=scipy_cut),
    "scipy_cophenet": Exercise(examine=scipy_cophenet),
    "scipy_compare": Exercise(examine=scipy_compare),
    "sklearn_kmeans": Exercise(examine=sklearn_kmeans),
    "sklearn_silhouettes": Exercise(examine=sklearn_silhouettes),
    "sklearn_probabilities": Exercise(examine=sklearn_probabilities),
    "scipy_jaccard": Exercise(examine=scipy_jaccard),
    "scipy_own_metric": Exercise(
        pdist(FIVE, "chebyshev"),
        [(pdist(FIVE), "Those are Euclidean distances. Pass your function as the second argument.")],
        "Give `pdist` the table `five`, and then the function, with no quotes and no brackets.",
        praise='SciPy also has this metric built in, as "chebyshev", which is much faster.',
    ),
    "sklearn_hdbscan": Exercise(examine=sklearn_hdbscan),
}
