"""Checks for lessons 18 and 19."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, answered, expect, labels_for

STARTS = 50  # as the lesson asks, which is enough to find the best three clusters every time
KOREA_1967 = (57.7, 2029)  # life expectancy, and GDP per person
DIGITS = 1797
CONVERGED = 0.995  # of the rows are nearest to their own centroid, even if KMeans stopped early


def _features() -> pd.DataFrame:
    countries = cl.datasets.countries()
    return countries[["life_expectancy"]].assign(log_gdp=np.log10(countries.gdp_per_person))


def _scaled(rows: pd.DataFrame) -> pd.DataFrame:
    """As StandardScaler does it."""
    features = _features()
    return (rows - features.mean()) / features.std(ddof=0)


@cache
def _fit() -> cl.KMeans:
    return cl.kmeans(_scaled(_features()), 3, restarts=STARTS)


def country_features(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame) or list(answer) != ["life_expectancy", "log_gdp"]:
        raise Hint("Give a table with two columns: life_expectancy and log_gdp.")
    answered(answer.log_gdp.iloc[0])
    right = _features().log_gdp
    mistakes = [
        (10**right, "Those are the values in dollars. Take their np.log10."),
        (right * np.log(10), "That is the natural logarithm. It would work too, but use np.log10."),
    ]
    expect(answer.log_gdp, right, 'Use np.log10(countries["gdp_per_person"]).', mistakes)
    return "A step of 1 in log_gdp now means ten times as much."


def country_pipeline(function: Any) -> str:
    model = answered(function(4))
    steps = [step for _, step in getattr(model, "steps", [])]
    if [type(step).__name__ for step in steps] != ["StandardScaler", "KMeans"]:
        raise Hint("Return make_pipeline with two steps: first StandardScaler(), then KMeans(...).")
    if steps[1].n_clusters != 4:
        raise Hint("Pass `k` on to KMeans, so that the function works for any k.")
    if steps[1].n_init == "auto" or steps[1].n_init < STARTS:
        raise Hint(f"That makes too few starts. Give KMeans n_init={STARTS}.")
    return "You can now fit this pipeline as if it were one model."


def country_scores(function: Any) -> str:
    inertia, silhouette = map(answered, answered(function(_features(), 3)))
    groups = _fit().groups
    otherwise = "For k = 3 your inertia is {got}. Fit make_model(k), and use model[-1].inertia_."
    expect(inertia, _fit().within_ss, otherwise, (), 0.5)
    raw = cl.silhouette(_features(), groups).mean()
    mistakes = [
        (raw, "That silhouette is for the unscaled table. Use model[0].transform(features).")
    ]
    otherwise = "For k = 3 your silhouette is {got}. Give it the scaled table and the labels."
    expect(
        silhouette, cl.silhouette(_scaled(_features()), groups).mean(), otherwise, mistakes, 0.01
    )
    return f"For k = 3, the inertia is {inertia:.0f} and the silhouette is {silhouette:.2f}."


def country_ward(answer: Any) -> str:
    right, raw = (
        cl.agreement(_fit().groups, cl.linkage(table, "ward").cut(k=3)).adjusted_rand
        for table in (_scaled(_features()), _features())
    )
    mistakes = [(raw, "Ward's linkage had the unscaled table. Use model[0].transform(features).")]
    otherwise = 'Your answer gives {got}. Give `linkage` the argument "ward", and use 3 clusters.'
    expect(answer, right, otherwise, mistakes, 0.01)
    return f"The adjusted Rand index is {right:.2f}."


def country_profiles(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame) or "gdp_per_person" not in answer:
        raise Hint(
            "Give a table in the original units, with a row for each cluster. Use `numbers`."
        )
    by_cluster = cl.datasets.countries().gdp_per_person.groupby(_fit().groups)
    mistakes = [(sorted(by_cluster.mean()), "Those are the means. For skewed data, use .median().")]
    otherwise = "Your medians of GDP are {got}. Use numbers.groupby(labels).median()."
    expect(sorted(answer.gdp_per_person), sorted(by_cluster.median()), otherwise, mistakes, 1)
    return "To see the table, run `profiles` in a cell of its own."


def country_continents(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame) or "Asia" not in answer:
        raise Hint("Give a table with a column for each continent. Put `labels` first.")
    right = pd.crosstab(_fit().groups, cl.datasets.countries().continent)
    otherwise = "Your counts for Asia are {got}. Use the three k-means clusters."
    expect(sorted(answer.Asia), sorted(right.Asia), otherwise)
    return "To see the table, run `counts` in a cell of its own."


def country_distances(answer: Any) -> str:
    def to_centroids(life_expectancy: float, log_gdp: float) -> Any:
        row = _scaled(pd.DataFrame({"life_expectancy": [life_expectancy], "log_gdp": [log_gdp]}))
        return np.sort(np.linalg.norm(_fit().centres.to_numpy() - row.to_numpy(), axis=1))

    if np.size(answer) != 3:
        raise Hint("Give three distances, from model.transform(new). `predict` gives only a label.")
    years, dollars = KOREA_1967
    right = to_centroids(years, np.log10(dollars))
    mistakes = [
        (to_centroids(years, dollars), "Take the logarithm, as in step 1: use np.log10(2029).")
    ]
    otherwise = "Your distances are {got}. Use make_model(3).fit(features), and np.log10(2029)."
    expect(np.sort(np.ravel(answer)), right, otherwise, mistakes, 0.02)
    return f"The smallest is {right[0]:.2f}. model.predict(new) gives the label of that centroid."


def digit_components(answer: Any) -> str:
    from sklearn.datasets import load_digits  # slow to load

    reduced, labels = map(answered, answer)
    if np.shape(reduced) != (DIGITS, 10):
        raise Hint("`reduced` must have ten columns. Use PCA(10).fit_transform(pixels).")
    digits = load_digits().target
    match = cl.agreement(labels_for(labels, digits, "`fit_predict`"), digits).adjusted_rand
    if len(set(labels)) != 10 or match < 0.5:
        raise Hint("Find ten clusters in `reduced`, with KMeans(10, n_init=10).")
    centroids = pd.DataFrame(reduced).groupby(np.asarray(labels)).mean()
    nearest = centroids.index[cdist(reduced, centroids).argmin(axis=1)]
    if np.mean(nearest == labels) < CONVERGED:
        raise Hint("Those clusters are from another table. Fit a new KMeans to `reduced`.")
    return f"The adjusted Rand index with the true digits is {match:.2f}."


CHECKS = {
    each.__name__: Exercise(examine=each)
    for each in (
        country_features,
        country_pipeline,
        country_scores,
        country_ward,
        country_profiles,
        country_continents,
        country_distances,
        digit_components,
    )
}
