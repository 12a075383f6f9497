"""The questions on each topic, with the answers that are accepted and the likely mistakes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.homework.key import Task

ROWS = 70  # enough for every kind of verdict
LABELS = ("lot", "drawer", "accession", "tray", "batch", "register", "cabinet", "voucher", "box")
WARD_CLUSTERS = 6  # more than any table really has, so that their sizes cannot be guessed
KMEANS_CLUSTERS = 3
# An answer may be wrong by one in the last decimal place that is asked for.
TOLERANCES = {1: 0.151, 2: 0.0151, 3: 0.00151}
NOT_STANDARDIZED = "the table was not standardized"
STANDARDIZING = (
    "from sklearn.preprocessing import StandardScaler\nX = StandardScaler().fit_transform(clean)"
)

Work = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class DealtTable:
    """Every table has two problems: a column of catalogue numbers, and a misplaced decimal point."""

    mystery: Mystery
    table: pd.DataFrame
    label: str  # the heading of the catalogue numbers
    mistyped: str

    @classmethod
    def of(cls, seed: int) -> "DealtTable":
        mystery, random = made(seed, ROWS), np.random.default_rng([seed, 1])
        table, label = mystery.mended.copy(), str(random.choice(LABELS))
        mistyped, column = str(random.choice(table.index)), str(random.choice(table.columns))
        table.loc[mistyped, column] = round(10 * table[column][mistyped], 1)
        numbers = random.choice([200, 5200], ROWS) + random.choice(700, ROWS, replace=False)
        table.insert(int(random.integers(table.shape[1] + 1)), label, numbers)
        return cls(mystery, table, label, mistyped)

    @property
    def shortened(self) -> pd.DataFrame:
        return self.mystery.mended.drop(self.mistyped)

    @property
    def clean_tables(self) -> dict[str, pd.DataFrame]:
        return {
            f"with {self.mistyped} left out": self.shortened,
            f"with {self.mistyped} corrected": self.mystery.mended,
        }

    @property
    def cleaning(self) -> str:
        return f'clean = table.drop(index="{self.mistyped}", columns="{self.label}")'

    def solved(
        self, task: Task, right: Mapping[str, Work], wrong: Mapping[str, Work] | None = None
    ) -> Task:
        """With the answer by each right method and each wrong one, however the table was cleaned."""
        tables = self.clean_tables
        accepted = {
            f"{way}{method}": work(table)
            for way, table in tables.items()
            for method, work in right.items()
        }
        with_numbers = [each.assign(lot=self.table[self.label]) for each in tables.values()]
        unclean = {
            "the column of catalogue numbers was left in": [self.table, *with_numbers],
            "the misplaced decimal point was left in": [self.table.drop(columns=self.label)],
        }
        mistakes = [
            (work(table), cause)
            for cause, each in unclean.items()
            for table in each
            for work in right.values()
        ]
        mistakes += [
            (work(table), cause)
            for cause, work in (wrong or {}).items()
            for table in tables.values()
        ]
        return replace(
            task,
            accepted=list(accepted.values()),
            ways=list(accepted),
            slips=mistakes,
            code=f"{self.cleaning}\n{task.code}",
        )


def is_fair(task: Task) -> bool:
    """Whether no listed mistake could earn the marks, even after rounding."""
    return all(
        abs(wrong - right) > 2 * task.tolerance
        for wrong, _ in task.slips
        for right in task.accepted
    )


def cleaning_tasks(dealt: DealtTable) -> list[Task]:
    return [
        Task(
            "not_measured",
            1,
            "Which column is not a measurement? Type its heading, in quotes.",
            [dealt.label],
            code='next(heading for heading in table if not heading.endswith("_mm"))',
            lesson="11",
        ),
        Task(
            "mistyped",
            1,
            "Which observation has a misplaced decimal point? Type its name, in quotes.",
            [dealt.mistyped],
            code=f'lengths = table.drop(columns="{dealt.label}")\n'
            "(lengths / lengths.median()).max(axis=1).idxmax()",
            lesson="11",
        ),
    ]


def tree_tasks(dealt: DealtTable, rows: Sequence[str]) -> list[Task]:
    def height(table: pd.DataFrame, method: str = "average", standardize: bool = False) -> float:
        return float(cl.linkage(table, method, standardize=standardize).heights[-1])

    def cluster_size(table: pd.DataFrame, standardize: bool = True) -> int:
        clusters = cl.linkage(table, "ward", standardize=standardize).cut(k=WARD_CLUSTERS)
        return int((clusters == clusters[rows[0]]).sum())

    asking_height = Task(
        "height",
        2,
        "Build the dendrogram by average linkage, with Euclidean distances and without "
        "standardizing. What is the height of its last merge, to two decimal places?",
        tolerance=TOLERANCES[2],
        code='from scipy.cluster.hierarchy import linkage\nlinkage(clean, "average")[-1, 2]',
        lesson="02",
    )
    asking_size = Task(
        "cluster_size",
        1,
        f"Standardize, use Ward's linkage, and cut the dendrogram into {WARD_CLUSTERS} clusters. "
        f"How many observations are in the cluster of {rows[0]}, including {rows[0]} itself?",
        code=f"{STANDARDIZING}\nfrom scipy.cluster.hierarchy import fcluster, linkage\n"
        f'labels = fcluster(linkage(X, "ward"), {WARD_CLUSTERS}, criterion="maxclust")\n'
        f'(labels == labels[clean.index.get_loc("{rows[0]}")]).sum()',
        lesson="03",
    )
    wrong_heights: dict[str, Work] = {
        "that is for single linkage, which is SciPy's default": partial(height, method="single"),
        "the table was standardized": partial(height, standardize=True),
    }
    unscaled = {NOT_STANDARDIZED: partial(cluster_size, standardize=False)}
    return [
        dealt.solved(asking_height, {"": height}, wrong_heights),
        dealt.solved(asking_size, {"": cluster_size}, unscaled),
    ]


def kmeans_tasks(dealt: DealtTable, rows: Sequence[str]) -> list[Task]:
    """The initial centroids are given, so that every library reaches the same solution."""
    starts = list(rows[:KMEANS_CLUSTERS])

    def fit(table: pd.DataFrame, standardize: bool) -> cl.KMeans:
        return cl.kmeans(table, KMEANS_CLUSTERS, start=starts, standardize=standardize)

    def inertia(table: pd.DataFrame, standardize: bool = True) -> float:
        return fit(table, standardize).within_ss

    def sklearn_inertia(table: pd.DataFrame) -> float:
        return inertia(table) * len(table) / (len(table) - 1)

    def silhouette(table: pd.DataFrame, fitted: bool = True, scored: bool = True) -> float:
        return float(cl.silhouette(table, fit(table, fitted).groups, standardize=scored).mean())

    fitting = (
        f"{STANDARDIZING}\nfrom sklearn.cluster import KMeans\n"
        f"starts = X[clean.index.get_indexer({starts!r})]\n"
        f"model = KMeans({KMEANS_CLUSTERS}, init=starts, n_init=1).fit(X)"
    )
    asking_inertia = Task(
        "inertia",
        2,
        f"Standardize, and run k-means with k = {KMEANS_CLUSTERS}. Use the rows {', '.join(starts)} "
        "as the initial centroids. What is the within-cluster sum of squares (the inertia), to one "
        "decimal place? In clusterlab, give the list of those names as `start`. In scikit-learn, "
        "give their standardized rows as `init`.",
        tolerance=TOLERANCES[1],
        code=f"{fitting}\nmodel.inertia_",
        lesson="06",
    )
    asking_silhouette = Task(
        "silhouette",
        1,
        "What is the mean silhouette of those k-means clusters in the standardized table, "
        "to three decimal places?",
        tolerance=TOLERANCES[3],
        code=f"{fitting}\nfrom sklearn.metrics import silhouette_score\n"
        "silhouette_score(X, model.labels_)",
        lesson="07",
    )
    scalers: dict[str, Work] = {
        ", and StandardScaler's SD (n)": sklearn_inertia,
        ", and clusterlab's SD (n − 1)": inertia,
    }
    wrong_silhouettes: dict[str, Work] = {
        NOT_STANDARDIZED: partial(silhouette, fitted=False, scored=False),
        "the clusters were scored in the raw table": partial(silhouette, scored=False),
    }
    return [
        dealt.solved(
            asking_inertia, scalers, {NOT_STANDARDIZED: partial(inertia, standardize=False)}
        ),
        dealt.solved(asking_silhouette, {"": silhouette}, wrong_silhouettes),
    ]


def conclusion_task(dealt: DealtTable, conclusions: Collection[str]) -> Task:
    return Task(
        "conclusion",
        2,
        "What does the evidence support? Look at the measurements, and also at their shapes "
        "(the shape transform of lesson 01).",
        sorted(conclusions),
        code=f'{dealt.cleaning}\ncl.assess(clean), cl.assess(clean, transform="shape")',
        lesson="09",
    )
