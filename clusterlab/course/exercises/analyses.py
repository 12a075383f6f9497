"""Warm-ups on the steps of a whole analysis, for lessons 18 and 19."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.arrays import Floats, Ints
from clusterlab.course.exercise import (
    NOT_CALLED,
    Hint,
    answered,
    close,
    examined_by,
    expect,
    function_from,
    labels_for,
)

STARTS = 50  # as the lesson asks, which is enough to find the best three clusters every time
KOREA_1967 = (57.7, 2029)  # life expectancy, and GDP per person
DIGITS = 1797
KEPT_BY_TEN = (0.7, 0.8)  # the share of the pixels' variance that ten components have
CONVERGED = 0.995  # of the rows are nearest to their own centroid, even if KMeans stopped early


def _features() -> pd.DataFrame:
    countries = cl.datasets.countries()
    return countries[["life_expectancy"]].assign(log_gdp=np.log10(countries.gdp_per_person))


def _scaled(rows: pd.DataFrame) -> pd.DataFrame:
    """As StandardScaler does it."""
    features = _features()
    return (rows - features.mean()) / features.std(ddof=0)


@cache
def _fit(k: int = 3) -> cl.KMeans:
    return cl.kmeans(_scaled(_features()), k, restarts=STARTS)


def country_features(answer: object) -> str:
    if not isinstance(answer, pd.DataFrame) or set(answer) != {"life_expectancy", "log_gdp"}:
        raise Hint("Give a table with two columns: life_expectancy and log_gdp.")
    answered(answer.log_gdp.iloc[0])
    right = _features().log_gdp
    mistakes = [
        (10**right, "Those are the values in dollars. Take their np.log10."),
        (right * np.log(10), "That is the natural logarithm. It would work too, but use np.log10."),
        (np.log10(cl.datasets.countries().population), "That is the logarithm of the population."),
    ]
    expect(answer.log_gdp, right, 'Use np.log10(countries["gdp_per_person"]).', mistakes)
    return "A step of 1 in log_gdp now means ten times as much."


def country_pipeline(answer: object) -> str:
    make_model = function_from(answer)
    for k in (4, 2):
        steps = [step for _, step in getattr(make_model(k), "steps", [])]
        if any(isinstance(step, type) for step in steps):
            raise Hint("Each step needs brackets after its name, as in StandardScaler().")
        names = [type(step).__name__ for step in steps]
        if names == ["KMeans", "StandardScaler"]:
            raise Hint("The steps are in the wrong order. The table must be scaled first.")
        if names != ["StandardScaler", "KMeans"]:
            raise Hint(
                "Return make_pipeline with two steps: first StandardScaler(), then KMeans(...)."
            )
        if steps[1].n_clusters != k:
            raise Hint("Pass `k` on to KMeans, so that the function works for any k.")
        if steps[1].n_init == "auto" or steps[1].n_init < STARTS:
            raise Hint(f"That makes too few starts. Give KMeans n_init={STARTS}.")
    return "You can now fit this pipeline as if it were one model."


def country_scores(answer: object) -> str:
    results = {k: _scores_from(answer, k) for k in (3, 2)}
    if close(results[3], results[2]):
        raise Hint("Your scores are the same for k = 2 and for k = 3. Pass `k` on to make_model.")
    for k, (inertia, silhouette) in results.items():
        fit = _fit(k)
        right, raw = (
            cl.silhouette(table, fit.groups).mean() for table in (_scaled(_features()), _features())
        )
        swapped = [(right, "The two scores are in the wrong order. Return the inertia first.")]
        otherwise = f"For k = {k} your inertia is {{got}}. Take it from the last step of your fitted pipeline."
        expect(inertia, fit.within_ss, otherwise, swapped, 0.5)
        unscaled = "That silhouette is for the unscaled table. Use model[0].transform(features)."
        otherwise = (
            f"For k = {k} your silhouette is {{got}}. Give it the scaled table and the labels."
        )
        expect(silhouette, right, otherwise, [(raw, unscaled)], 0.01)
    inertia, silhouette = results[3]
    return f"For k = 3, the inertia is {inertia:.0f} and the silhouette is {silhouette:.2f}."


def _scores_from(answer: object, k: int) -> tuple[float, float]:
    try:
        scores = function_from(answer)(_features(), k)
    except AttributeError as error:  # scikit-learn's NotFittedError is one too
        if "'KMeans' object has no attribute" in str(error) or "not fitted" in str(error):
            raise Hint("The model has not been fitted yet. Add .fit(features).") from None
        raise
    if np.shape(scores) != (2,):
        raise Hint("Return two numbers: the inertia, and then the mean silhouette.")
    return scores[0], scores[1]


def country_ward(answer: object) -> str:
    scaled = _scaled(_features())
    right, raw, by_height, single = (
        cl.agreement(_fit().groups, clusters).adjusted_rand
        for clusters in (
            cl.linkage(scaled, "ward").cut(k=3),
            cl.linkage(_features(), "ward").cut(k=3),
            cl.linkage(scaled, "ward").cut(height=3),
            cl.linkage(scaled, "single").cut(k=3),
        )
    )
    by_count = 'Without criterion="maxclust", `fcluster` does not take 3 as a number of clusters.'
    mistakes = [
        (raw, "Ward's linkage had the unscaled table. Use model[0].transform(features)."),
        (by_height, by_count),
        (single, 'That is single linkage. Add "ward".'),
    ]
    if close(answer, 0):  # with no criterion, every country is in one cluster
        raise Hint(by_count)
    otherwise = "Your answer gives {got}. Compare k-means' three clusters with Ward's three."
    expect(answer, right, otherwise, mistakes, 0.01)
    return f"The adjusted Rand index is {right:.2f}."


def country_profiles(answer: object) -> str:
    if callable(answer):
        raise Hint(NOT_CALLED.replace("mean", "median"))
    if hasattr(answer, "ngroups"):
        raise Hint("The rows are grouped. Now ask for the median of each group.")
    if not isinstance(answer, pd.DataFrame) or "gdp_per_person" not in answer:
        raise Hint(
            "Give a table in the original units, with a row for each cluster. Use `numbers`."
        )
    by_cluster = cl.datasets.countries().gdp_per_person.groupby(_fit().groups)
    mistakes = [(sorted(by_cluster.mean()), "Those are the means. For skewed data, use .median().")]
    otherwise = "Your medians of GDP are {got}. Group the rows by the three k-means labels."
    expect(sorted(answer.gdp_per_person), sorted(by_cluster.median()), otherwise, mistakes, 1)
    return "To see the table, run `profiles` in a cell of its own."


def country_continents(answer: object) -> str:
    if not isinstance(answer, pd.DataFrame) or "Asia" not in answer:
        raise Hint("Give a table with a column for each continent. Put `labels` first.")
    if "All" in answer:
        raise Hint("The table has totals too. Leave out margins=True.")
    if answer.to_numpy().max() <= 1:
        raise Hint("Those are shares. Leave out `normalize`, to count the countries.")
    right = pd.crosstab(_fit().groups, cl.datasets.countries().continent)
    otherwise = "Your counts for Asia are {got}. Use the three k-means clusters."
    expect(sorted(answer.Asia), sorted(right.Asia), otherwise)
    return "To see the table, run `counts` in a cell of its own."


def country_distances(answer: ArrayLike) -> str:
    def to_centroids(life_expectancy: float, log_gdp: float) -> Floats:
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


def digit_components(answer: tuple[Floats, Ints]) -> str:
    from sklearn.datasets import load_digits  # slow to load

    reduced, labels = answered(answer[0]), answered(answer[1])
    if np.shape(reduced) != (DIGITS, 10):
        raise Hint("`reduced` must have ten columns. Use PCA(10).fit_transform(pixels).")
    pixels, digits = load_digits(return_X_y=True)
    kept = np.var(reduced, axis=0).sum() / pixels.var(axis=0).sum()
    if np.array_equal(reduced, pixels[:, :10]):
        raise Hint("Those are the first ten pixels. Use the first ten principal components.")
    if not KEPT_BY_TEN[0] < kept < KEPT_BY_TEN[1]:
        raise Hint("These components are from a rescaled table. Give PCA the pixels as they are.")
    match = cl.agreement(labels_for(labels, digits, "`fit_predict`"), digits).adjusted_rand
    if len(set(labels)) != 10 or match < 0.5:
        raise Hint("Find ten clusters in `reduced`, with KMeans(10, n_init=10).")
    centroids = pd.DataFrame(reduced).groupby(np.asarray(labels)).mean()
    nearest = centroids.index[cdist(reduced, centroids).argmin(axis=1)]
    if np.mean(nearest == labels) < CONVERGED:
        raise Hint("Those clusters are from another table. Fit a new KMeans to `reduced`.")
    return f"The adjusted Rand index with the true digits is {match:.2f}."


CHECKS = examined_by(
    country_features,
    country_pipeline,
    country_scores,
    country_ward,
    country_profiles,
    country_continents,
    country_distances,
    digit_components,
)
