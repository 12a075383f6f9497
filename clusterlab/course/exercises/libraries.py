"""Warm-ups in SciPy and scikit-learn, at the ends of lessons 01 to 13."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from clusterlab.arrays import Floats
from clusterlab.course.exercise import (
    ROUNDED,
    Exercise,
    Hint,
    answered,
    examined_by,
    expect,
    labels_for,
)

if TYPE_CHECKING:
    from sklearn.cluster import KMeans

FIVE, TWENTY = cl.datasets.five_trilobites(), cl.datasets.trilobites()

GOOD_MATCH = 0.7  # an adjusted Rand index that allows for some noise points


def scipy_linkage(answer: ArrayLike) -> str:
    right, single = (cl.linkage(FIVE, method).to_scipy() for method in ("complete", "single"))
    if np.shape(answer) != right.shape:
        raise Hint("Give the array that SciPy's `linkage` returns for `five`. It has four rows.")
    of_square = cl.linkage(cl.distances(FIVE).square() + 1, "complete")  # + 1 changes no distance
    mistakes = [
        (single[:, 2], 'That is single linkage, the default. Add "complete".'),
        (of_square.heights, "SciPy took your square matrix for a table. Give it `five`."),
        (cl.linkage(FIVE, "ward").heights, 'That is still Ward\'s linkage. Use "complete".'),
    ]
    otherwise = 'Your heights are {got}. Give `linkage` the table `five`, and then "complete".'
    expect(np.asarray(answer)[:, 2], right[:, 2], otherwise, mistakes, ROUNDED)
    return "The last row merges clusters 6 and 7, which the second and third rows made."


def scipy_cut(answer: object) -> str:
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


def scipy_cophenet(answer: ArrayLike) -> str:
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


def scipy_compare(answer: ArrayLike) -> str:
    if np.shape(answer) == (2, 2):
        raise Hint("`np.corrcoef` returns a matrix. Take the element [0, 1].")
    average, ward, single = (
        cl.linkage(TWENTY, method).cophenetic().condensed
        for method in ("average", "ward", "single")
    )
    right = np.corrcoef(average, ward)[0, 1]
    mistakes = [
        (np.corrcoef(average, single)[0, 1], 'That is for single linkage. Build a "ward" tree.'),
        (1, "That compares a tree with itself. Take the element [0, 1], of two different trees."),
    ]
    otherwise = "Your answer gives {got}. Compare the cophenetic distances of the two trees."
    expect(answer, right, otherwise, mistakes, ROUNDED)
    return "Ward's tree agrees less with average linkage than single linkage does."


def scipy_jaccard(answer: ArrayLike) -> str:
    if np.shape(answer) == (3, 3):
        answer = np.asarray(answer)[np.triu_indices(3, 1)]
    if np.shape(answer) == (6,):
        raise Hint("Those are distances between the four species. The ponds must be the rows.")
    slips = [
        ([1, 1, 1], "Different counts were treated as a mismatch. Use ponds > 0."),
        ([1, 0, 0], "Those are similarities. pdist already gives distances."),
        ([0, 2, 2], 'Those are Euclidean distances. Give pdist the metric "jaccard" too.'),
    ]
    otherwise = "Your answer gives {got}. Two ponds with the same species have a distance of 0."
    expect(answer, [0, 1, 1], otherwise, slips)
    return "The two reed ponds have the same species, and the bog shares none of them."


def _penguins() -> pd.DataFrame:
    return cl.datasets.penguins().drop(columns="species")


def _fitted_to(model: "KMeans", table: pd.DataFrame) -> bool:
    """Whether the model's inertia is that of its clusters in this table."""
    if (len(model.labels_), model.n_features_in_) != table.shape:
        return False
    centroids = table.groupby(model.labels_).transform("mean")
    return bool(np.isclose(model.inertia_, ((table - centroids) ** 2).to_numpy().sum()))


def sklearn_kmeans(answer: "KMeans") -> str:
    if isinstance(answer, cl.KMeans):
        raise Hint("That is clusterlab's k-means. Use scikit-learn's KMeans here.")
    if not hasattr(answer, "n_init"):
        raise Hint("Give the KMeans model itself, which .fit returns, and not its labels.")
    if not hasattr(answer, "labels_"):
        raise Hint("The model has not been fitted. Add .fit(trilobites).")
    if answer.n_clusters != 4:
        raise Hint(f"That model has {answer.n_clusters} clusters. Use n_clusters=4.")
    if not _fitted_to(answer, TWENTY):
        raise Hint(
            "That model was fitted to other values. "
            "Fit it to `trilobites`, with all its rows and columns, and with no scaling."
        )
    if answer.n_init == "auto" or answer.n_init < 50:
        raise Hint("That makes too few starts. Add n_init=50.")
    return f"The inertia is {answer.inertia_:.1f}. It is lower than with three clusters."


def sklearn_silhouettes(answer: object) -> str:
    if not isinstance(answer, dict) or set(answer) != {2, 3, 4, 5}:
        raise Hint("Give the dict `scores`, with a number for each k from 2 to 5.")
    table = _penguins()
    clusterings = [cl.kmeans(table, k, standardize=True).groups for k in sorted(answer)]
    right, raw = (
        [cl.silhouette(table, each, standardize=option).mean() for each in clusterings]
        for option in (True, False)
    )
    values = [answered(answer[k]) for k in sorted(answer)]
    if any(np.ndim(value) for value in values):
        raise Hint("Store one number for each k: the mean of the observations' silhouettes.")
    if len(set(values)) == 1:
        raise Hint("All four scores are equal. Use the `labels` that the loop makes for each k.")
    mistakes = [(raw, "Those are for the raw table. Score the same table that was clustered, `X`.")]
    otherwise = "Yours are {got}. Use metrics.silhouette_score(X, labels)."
    expect(values, right, otherwise, mistakes, 0.02)
    return "The silhouette is highest at k = 2, as it was for Ward's linkage."


def sklearn_probabilities(answer: Floats) -> str:
    table = _penguins()
    if np.shape(answer) == (3,):
        raise Hint("That is one number for each component. Use axis=1, to search each row.")
    if np.shape(answer) == (len(table), 3):
        raise Hint("That is all three probabilities of each penguin. Keep the highest in each row.")
    if np.shape(answer) == (len(table),) and set(answer) == {0, 1, 2}:
        raise Hint("Those are the numbers of the components. Give their probabilities.")
    right = cl.mixture(table, 3).probabilities.max(axis=1)
    otherwise = "You gave {got}. Give the highest value in each row of model.predict_proba(X)."
    expect(answer, right, otherwise, (), 0.02)
    return "Five of them are below 0.8, as in the table above."


def sklearn_hdbscan(answer: object) -> str:
    table = cl.datasets.simulated("unequal")
    if hasattr(answer, "fit_predict"):
        raise Hint("That is the model. Give the labels, which its `fit_predict` returns.")
    labels = labels_for(answer, table, "`fit_predict(unequal)`")
    if cl.agreement(labels, list(table.made_as)).adjusted_rand < GOOD_MATCH:
        raise Hint(
            "Those are not the two clusters. The small one has ten points, "
            "so use HDBSCAN with min_cluster_size=5."
        )
    return "HDBSCAN found both clusters, although their densities are very different."


# fmt: off
CHECKS = {
    **examined_by(scipy_linkage, scipy_cut, scipy_cophenet, scipy_compare, scipy_jaccard),
    **examined_by(sklearn_kmeans, sklearn_silhouettes, sklearn_probabilities, sklearn_hdbscan),
    "scipy_distances": Exercise(
        pdist(FIVE, "cityblock"),
        [(pdist(FIVE), 'Those are Euclidean distances, the default. Add "cityblock".'),
         (squareform(pdist(FIVE, "cityblock")), "Those are the right distances. Give them flat, without squareform."),
         (pdist(FIVE / FIVE.std(ddof=0), "cityblock"), "Those are for the standardized table. Use `five`.")],
        'Give the flat array of ten distances that `pdist` returns for `five` and "cityblock".',
        praise="The second number, 10.31, is from Acaste to Phacops: 4.09 + 1.80 + 4.42.",
    ),
    "scipy_own_metric": Exercise(
        pdist(FIVE, "chebyshev"),
        [(pdist(FIVE), "Those are Euclidean distances. Pass your function as the second argument."),
         (pdist(TWENTY, "chebyshev"), "Those are for all twenty trilobites. Use `five`."),
         (squareform(pdist(FIVE, "chebyshev")), "Those are the right distances. Give them flat, without squareform.")],
        "Give `pdist` the table `five`, and then the function, with no quotes and no brackets.",
        praise='SciPy also has this metric built in, as "chebyshev", which is much faster.',
    ),
}
