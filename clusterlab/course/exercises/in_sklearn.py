"""Checks for the exercises in scikit-learn, at the ends of lessons 06 to 13."""

from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, answered, expect, labels_for

TWENTY = cl.datasets.trilobites()
GOOD_MATCH = 0.7  # an adjusted Rand index that allows for some noise points


def _penguins() -> Any:
    return cl.datasets.penguins().drop(columns="species")


def _fitted_to(model: Any, table: pd.DataFrame) -> bool:
    """Whether the model's inertia is that of its clusters in this table."""
    if (len(model.labels_), model.n_features_in_) != table.shape:
        return False
    centroids = table.groupby(model.labels_).transform("mean")
    return bool(np.isclose(model.inertia_, ((table - centroids) ** 2).to_numpy().sum()))


def sklearn_kmeans(answer: Any) -> str:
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
    if any(np.ndim(value) for value in values):
        raise Hint("Store one number for each k: the mean of the observations' silhouettes.")
    if len(set(values)) == 1:
        raise Hint("All four scores are equal. Use the `labels` that the loop makes for each k.")
    mistakes = [(raw, "Those are for the raw table. Score the same table that was clustered, `X`.")]
    expect(
        values, right, "Yours are {got}. Use metrics.silhouette_score(X, labels).", mistakes, 0.02
    )
    return "The silhouette is highest at k = 2, as it was for Ward's linkage."


def sklearn_probabilities(answer: Any) -> str:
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


def sklearn_hdbscan(answer: Any) -> str:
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


CHECKS = {
    "sklearn_kmeans": Exercise(examine=sklearn_kmeans),
    "sklearn_silhouettes": Exercise(examine=sklearn_silhouettes),
    "sklearn_probabilities": Exercise(examine=sklearn_probabilities),
    "sklearn_hdbscan": Exercise(examine=sklearn_hdbscan),
}
