"""Numbers that lessons 18 and 19 quote, but that no cell of theirs prints."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import StandardScaler

import clusterlab as cl
from tests.course.test_lessons import LESSONS


def prose(lesson):
    return "\n".join(cell.source for cell in LESSONS[lesson].cells if cell.cell_type == "markdown")


def features_of(countries):
    return np.column_stack([countries.life_expectancy, np.log10(countries.gdp_per_person)])


def test_lesson_18():
    text, countries = prose("18_complete_analysis.ipynb"), cl.datasets.countries()
    scaler = StandardScaler()
    scaled = scaler.fit_transform(features_of(countries))
    fits = {k: KMeans(k, n_init=50, random_state=0).fit(scaled) for k in range(2, 7)}
    assert " | ".join(f"{fit.inertia_:.0f}" for fit in fits.values()) in text
    assert " | ".join(f"{silhouette_score(scaled, f.labels_):.2f}" for f in fits.values()) in text

    labels = fits[3].labels_
    ward = fcluster(linkage(scaled, "ward"), 3, "maxclust")
    assert f"index is {adjusted_rand_score(labels, ward):.2f}" in text
    for _, rows in countries.groupby(labels):
        years, dollars = rows.life_expectancy.median(), rows.gdp_per_person.median()
        assert f"| {len(rows)} | {years:.0f} years | {dollars:,.0f} dollars |" in text

    low, middle, high = fits[3].cluster_centers_[:, 1].argsort()
    counts = pd.crosstab(labels, countries.continent)
    assert f"{counts.Africa[low]} are in Africa" in text
    assert f"Asia has {counts.Asia[low]}, {counts.Asia[middle]} and {counts.Asia[high]}" in text

    korea = pd.concat([cl.datasets.countries(year).loc[["Korea, Rep."]] for year in (1967, 2007)])
    then = korea.iloc[0]
    assert f"of {then.life_expectancy:.1f} years" in text
    assert f"of {then.gdp_per_person:,.0f} dollars" in text
    assert fits[3].predict(scaler.transform(features_of(korea))).tolist() == [low, high]
    assert cl.assess(scaled).kind == "gradient"


def test_lesson_19():
    text, (pixels, digits) = prose("19_high_dimensional_data.ipynb"), load_digits(return_X_y=True)

    def match(table):
        return adjusted_rand_score(digits, KMeans(10, n_init=10, random_state=0).fit_predict(table))

    assert f"fall to about {match(StandardScaler().fit_transform(pixels)):.1f}" in text
    assert f"ARI is about {match(PCA(2).fit_transform(pixels)):.1f}" in text
    assert match(PCA(10).fit_transform(pixels)) == pytest.approx(match(pixels), abs=0.05)

    explained = PCA().fit(pixels).explained_variance_ratio_.cumsum()
    assert (
        f"only {explained[1]:.0%} of the variance, and {(explained < 0.8).sum() + 1} expl" in text
    )

    penguins = cl.datasets.penguins()
    raw, reduced = (
        cl.noise_variables(penguins, "species", pca=pca).scores for pca in (False, True)
    )
    assert f"rises from {raw[200]:.2f} to {reduced[200]:.2f}" in text
    assert f"is {reduced[0]:.2f}, but it was {raw[0]:.2f}" in text
