import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA

import clusterlab as cl

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

RAW = cl.datasets.penguins().drop(columns="species")
RANDOM = np.random.default_rng(3)


def scaled(table):
    return (table - table.mean()) / table.std()


def three(table):
    return KMeans(3, n_init=10, random_state=0).fit_predict(table)


def mistyped():
    table = RAW.copy()
    table.iloc[7, 0] *= 100
    return table


@pytest.mark.parametrize(
    ("table", "words", "lesson"),
    [
        (RAW, "'body_mass_g' has 100% of the variance", "01"),
        (scaled(RAW.assign(v=RANDOM.permutation(342))), "'v' seems to be an identifier", "20"),
        (scaled(RAW.assign(bird_id=RANDOM.random(342))), "'bird_id' seems to be an ident", "20"),
        (scaled(RAW.assign(v=RANDOM.integers(5, size=342))), "'v' seems to be a code", "20"),
        (scaled(mistyped()), f"has only 1 observation: {RAW.index[7]}.", "20"),
    ],
)
def test_each_mistake_is_named_with_its_lesson(table, words, lesson):
    [problem] = cl.review(table, three(table)).problems
    assert words in problem
    assert f"(lesson {lesson})" in problem


def test_labels_in_another_order_are_not_described():
    table = scaled(RAW)
    found = cl.review(
        table.sort_values("bill_length_mm").sample(frac=1, random_state=0), three(table)
    )
    assert "do not fit these rows" in found.problems[0]
    assert "silhouette" not in str(found)


@pytest.mark.parametrize(
    "table",
    [
        scaled(RAW),
        scaled(RAW).to_numpy(),
        PCA(2).fit_transform(scaled(RAW)),
        scaled(RAW).join(pd.get_dummies(pd.Series(RANDOM.choice(list("abc"), 342), RAW.index))),
        scaled(RAW.assign(eggs=RANDOM.poisson(2, 342))),
    ],
    ids=["standardized", "array", "components", "one-hot", "a count"],
)
def test_a_sound_analysis_has_no_problem(table):
    found = cl.review(table, three(table))
    assert found.problems == ()
    assert "none of the usual mistakes" in str(found)


def test_rings_fit_their_labels_although_their_silhouette_is_low():
    rings = cl.datasets.simulated("rings")[["x", "y"]]
    found = cl.review(rings, AgglomerativeClustering(linkage="single").fit_predict(rings))
    assert found.problems == ()
    assert "segmentation into" not in str(found)


def test_clusters_keep_the_learners_labels_and_sizes():
    table = scaled(RAW)
    labels = np.array(["<b>", "big", "small"])[three(table)]
    found = cl.review(table, labels)
    for name, size in pd.Series(labels).value_counts().items():
        assert f"Cluster {name} ({size} observations)" in str(found)
    assert "Cluster &lt;b&gt;" in found._account._repr_html_()


@pytest.mark.parametrize("index", [RAW.index, range(342), RANDOM.permutation(342), ["a"] * 342])
@pytest.mark.parametrize("k", [3, 15])
def test_it_is_drawn_whatever_the_rows_are_called(index, k):
    table = scaled(RAW).set_axis(index)
    figure = cl.review(table, KMeans(k, random_state=0).fit_predict(table)).plot()
    assert len(figure.axes) == 2


def test_slices_of_one_cloud_are_a_segmentation():
    cloud = np.random.default_rng(0).normal(size=(200, 3))
    assert "segmentation into 3 parts" in str(cl.review(cloud, three(cloud)))


@pytest.mark.parametrize(
    ("labels", "words"), [([0, 1] * 100, "342 rows, but there are 200"), ([0] * 342, "1 cluster")]
)
def test_labels_that_cannot_be_reviewed_are_refused(labels, words):
    with pytest.raises(cl.InputError, match=words):
        cl.review(RAW, labels)


def test_the_table_from_before_preparation_is_refused():
    with pytest.raises(cl.InputError, match="exactly as it was clustered"):
        cl.review(cl.datasets.penguins(), three(RAW))


def test_it_says_which_clusters_are_separate_if_the_learners_are_not():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 2)), columns=["a", "b"])
    table.loc[100:, "b"] += 9
    assert "have 100 and 50 observations, and differ most in 'b'." in str(
        cl.review(scaled(table), three(scaled(table)))
    )
