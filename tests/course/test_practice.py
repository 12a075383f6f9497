"""Every answer is held to SciPy or scikit-learn, and every printed sum to the numbers before it."""

import math
import re
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cityblock, euclidean, squareform
from scipy.stats import zscore
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import pairwise_distances, silhouette_samples

from clusterlab.commands import launch
from clusterlab.practice.problem import written
from clusterlab.practice.sheet import TOPICS, problem, sheet

SEEDS = range(25)
NUMBER = r"(?<![\w.])\d+(?:\.\d+)?"
COUNTS = {1, 2, 3, 4, 5}  # of observations, which a student counts and does not copy


def letters(table, chosen):
    return ", ".join(np.array(table.index)[chosen])


def distances(made):
    raw, z = made.table.to_numpy(), zscore(made.table.to_numpy(), ddof=1)
    length, mass = raw.T
    assert f"mean of {mass.mean():g} and an SD of {mass.std(ddof=1):g}." in made.parts[2].question
    pair = raw[:2]
    return [
        euclidean(*pair),
        cityblock(*pair),
        length.mean(),
        length.std(ddof=1),
        euclidean(*z[:2]),
    ]


def linkage(made, method):
    z = hierarchy.linkage(squareform(made.table), method)
    labels = hierarchy.fcluster(z, 2, "maxclust")
    return [*z[:, 2], letters(made.table, labels == labels[0])]


def dendrogram(made):
    z = hierarchy.linkage(made.tree.distances.condensed, "single")
    assert (z[:, 2] % 1 == 0).all()
    labels = hierarchy.fcluster(z, float(re.search(NUMBER, made.parts[0].question)[0]), "distance")
    with_a = letters(made.tree.distances.to_frame(), labels == labels[0])
    return [labels.max(), with_a, len(z) - np.diff(z[:, 2]).argmax()]


def cophenetic(made):
    observed = squareform(made.table)
    implied = hierarchy.cophenet(hierarchy.linkage(observed, "complete"))
    errors = abs(implied - observed)
    return [*implied, ", ".join(list(combinations("ABCD", 2))[errors.argmax()]), errors.max()]


def kmeans(made):
    points, answers = made.table.to_numpy(float), []
    centroids = points[:2]
    for _ in range(2):
        in_first = pairwise_distances(points, centroids).argmin(axis=1) == 0
        model = KMeans(2, init=centroids, n_init=1, max_iter=1).fit(points)
        centroids = model.cluster_centers_
        answers += [letters(made.table, in_first), *centroids.ravel()]
    return [*answers, model.inertia_]


def silhouette(made):
    x, labels = made.table.to_numpy()
    scores, apart, answers = silhouette_samples(x[:, None], labels), abs(x - x[:, None]), []
    for row in (2, 4):
        b = min(apart[row, labels == other].mean() for other in (1, 3))
        answers += [apart[row, labels == 2].sum() / 2, b, scores[row]]
    return answers


def dbscan(made):
    table = made.table.T
    model = DBSCAN(2.5, min_samples=3).fit(table)
    core, noise = np.isin(range(len(table)), model.core_sample_indices_), model.labels_ < 0
    return [
        *(letters(table, rows) for rows in (core, ~core & ~noise, noise)),
        max(model.labels_) + 1,
    ]


INDEPENDENT = {
    f.__name__: f for f in (distances, dendrogram, cophenetic, kmeans, silhouette, dbscan)
}


def worked_out(expression):
    python = expression.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    return eval(re.sub(r"\|(.+?)\|", r"abs(\1)", python), {"sqrt": math.sqrt})


def numbers_in(text):
    return set(map(float, re.findall(NUMBER, text)))


@pytest.mark.parametrize("topic", TOPICS)
def test_answers_are_right_and_each_line_follows_from_what_is_printed(topic):
    for seed in SEEDS:
        made = problem(topic, seed)
        right = INDEPENDENT[topic](made) if topic in INDEPENDENT else linkage(made, topic)
        answers = [value for part in made.parts for value in part.answers.values()]
        assert answers == pytest.approx(right)

        printed, sums = COUNTS | numbers_in(made.given), 0
        printed |= set(made.table.to_numpy().ravel()) if made.table is not None else set()
        printed |= set(made.tree.heights) if made.tree else set()
        for part in made.parts:
            printed |= numbers_in(part.question)
            for line in part.working:
                if found := re.fullmatch(r".+?: (.+) = (\S+)", line):
                    assert numbers_in(found[1]) <= printed, line
                    assert abs(worked_out(found[1]) - worked_out(found[2])) < 0.00501, line
                    sums += 1
                elif line.startswith("Merge"):
                    assert float(line.rpartition(" ")[2]) in printed, line
                printed |= numbers_in(line)
            shown = [v for v in part.answers.values() if isinstance(v, float)]
            assert numbers_in(" ".join(map(written, shown))) <= printed
        merges = [line for part in made.parts for line in part.working if line.startswith("Merge")]
        assert len(merges) == (0 if topic in INDEPENDENT else len(made.table) - 1)
        assert sums or topic == "dbscan"


def test_a_seed_always_gives_the_same_sheet():
    assert sheet(3, ["single", "kmeans"]) == sheet(3, ["single", "kmeans"])
    assert sheet(3, ["kmeans"]) != sheet(4, ["kmeans"]).replace("sheet 4", "sheet 3")
    # A teacher may have printed it with another version.
    assert problem("silhouette", 1).table.loc["x"].tolist() == [3, 5, 6, 11, 17, 19, 22]


def test_the_command_keeps_a_file_that_is_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = ["practice", "--seed", "7", "--topics", "dbscan", "--each", "2"]
    launch.main(command)
    assert (tmp_path / "practice-7.html").read_text("utf-8").count("<details>") == 2
    with pytest.raises(SystemExit, match="exists already"):
        launch.main(command)
    with pytest.raises(SystemExit, match="print it from a browser"):
        launch.main(["practice", "sheet.pdf"])
