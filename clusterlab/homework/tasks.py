"""The questions on each topic, with the answers that are accepted and the likely mistakes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.datasets.mysteries import Mystery, catalogue_numbers, made
from clusterlab.homework.key import Task

ROWS = 70  # enough for every kind of verdict
LABELS = ("lot", "drawer", "accession", "tray", "batch", "register", "cabinet", "voucher", "box")
WARD_CLUSTERS = 6  # more than any table really has, so that their sizes cannot be guessed
KMEANS_CLUSTERS = 3
# An answer may be wrong by one in the last decimal place that is asked for.
TOLERANCES = {1: 0.151, 2: 0.0151, 3: 0.00151}
COLUMN_LEFT_IN = "the column of catalogue numbers was left in"
ROW_LEFT_IN = "the misplaced decimal point was left in"
NOT_STANDARDIZED = "the table was not standardized"
STANDARDIZING = (
    "from sklearn.preprocessing import StandardScaler\nX = StandardScaler().fit_transform(clean)"
)

Method = Callable[[pd.DataFrame], float]  # a way to calculate an answer from a table


@dataclass(frozen=True)
class DealtTable:
    """Every table has two problems: a column of catalogue numbers, and a misplaced decimal point."""

    mystery: Mystery
    table: pd.DataFrame
    label: str  # the heading of the catalogue numbers
    mistyped: str
    mistyped_column: str

    @classmethod
    def of(cls, seed: int) -> "DealtTable":
        mystery, random = made(seed, ROWS), np.random.default_rng([seed, 1])
        table, label = mystery.mended.copy(), str(random.choice(LABELS))
        mistyped, column = str(random.choice(table.index)), str(random.choice(table.columns))
        table.loc[mistyped, column] = round(10 * table[column][mistyped], 1)
        numbers = catalogue_numbers(ROWS, random)
        table.insert(int(random.integers(table.shape[1] + 1)), label, numbers)
        return cls(mystery, table, label, mistyped, column)

    @property
    def without_mistyped(self) -> pd.DataFrame:
        return self.mystery.mended.drop(self.mistyped)

    @property
    def clean_tables(self) -> dict[str, pd.DataFrame]:
        return {
            f"with {self.mistyped} left out": self.without_mistyped,
            f"with {self.mistyped} corrected": self.mystery.mended,
        }

    @property
    def cleaning_code(self) -> str:
        return f'clean = table.drop(index="{self.mistyped}", columns="{self.label}")'

    @property
    def with_one_mistake(self) -> list[tuple[pd.DataFrame, list[str]]]:
        """A table for each of the two mistakes."""
        with_label = self.without_mistyped.assign(lot=self.table[self.label])
        return [
            (self.table.drop(columns=self.label), [ROW_LEFT_IN]),
            (with_label, [COLUMN_LEFT_IN]),
        ]

    @property
    def unclean_tables(self) -> list[tuple[pd.DataFrame, list[str]]]:
        """Each with the mistakes that give it."""
        corrected_with_label = self.mystery.mended.assign(lot=self.table[self.label])
        return [
            *self.with_one_mistake,
            (corrected_with_label, [COLUMN_LEFT_IN]),
            (self.table, [COLUMN_LEFT_IN, ROW_LEFT_IN]),
        ]

    def with_answers(self, task: Task, wrong: Mapping[str, Method]) -> Task:
        """With the answer by each right method and each wrong one, however the table was cleaned."""
        right = right_methods(task)
        accepted = {
            f"{way}{words}": method(table)
            for way, table in self.clean_tables.items()
            for words, method in right.items()
        }
        by_table = [
            (method(table), mistakes)
            for table, mistakes in self.unclean_tables
            for method in right.values()
        ]
        by_method = [
            (method(table), [mistake])
            for mistake, method in wrong.items()
            for table in self.clean_tables.values()
        ]
        by_both = [
            (method(table), [*mistakes, mistake])
            for mistake, method in wrong.items()
            for table, mistakes in self.unclean_tables
        ]
        return replace(
            task,
            accepted=list(accepted.values()),
            ways=list(accepted),
            slips=[(answer, mistakes[0]) for answer, mistakes in [*by_table, *by_method]],
            follow_ups=[*by_table, *by_method, *by_both],
            code=f"{self.cleaning_code}\n{task.code}",
        )


def height(table: pd.DataFrame, method: str = "average", standardize: bool = False) -> float:
    return float(cl.linkage(table, method, standardize=standardize).heights[-1])


def cluster_size(table: pd.DataFrame, rows: list[str], standardize: bool = True) -> int:
    clusters = cl.linkage(table, "ward", standardize=standardize).cut(k=WARD_CLUSTERS)
    return int(clusters.isin(clusters.reindex(rows)).sum())


def inertia(table: pd.DataFrame, rows: list[str], standardize: bool = True) -> float:
    return cl.kmeans(table, len(rows), start=rows, standardize=standardize).within_ss


def sklearn_inertia(table: pd.DataFrame, rows: list[str]) -> float:
    return inertia(table, rows) * len(table) / (len(table) - 1)


def silhouette(
    table: pd.DataFrame,
    rows: list[str],
    standardize_to_fit: bool = True,
    standardize_to_score: bool = True,
) -> float:
    clusters = cl.kmeans(table, len(rows), start=rows, standardize=standardize_to_fit).groups
    return float(cl.silhouette(table, clusters, standardize=standardize_to_score).mean())


def right_methods(task: Task) -> dict[str, Method]:
    """By how the feedback names each. A question that is not a calculation has none."""
    methods: dict[str, dict[str, Method]] = {
        "height": {"": height},
        "cluster_size": {"": partial(cluster_size, rows=task.rows)},
        "inertia": {
            ", and StandardScaler's SD (n)": partial(sklearn_inertia, rows=task.rows),
            ", and clusterlab's SD (n − 1)": partial(inertia, rows=task.rows),
        },
        "silhouette": {"": partial(silhouette, rows=task.rows)},
    }
    return methods.get(task.name, {})


def is_fair(task: Task) -> bool:
    """Whether no listed mistake could earn the marks, even after rounding."""
    return all(
        abs(np.subtract(wrong, right)) > 2 * task.tolerance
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
            code="is_whole = (table == table.round()).all()\n"
            "never_repeats = table.nunique() == len(table)\n"
            "(is_whole & never_repeats).idxmax()",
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
        rows=[rows[0]],
    )
    wrong_heights: dict[str, Method] = {
        "that is for single linkage, which is SciPy's default": partial(height, method="single"),
        "the table was standardized": partial(height, standardize=True),
    }
    unscaled = {NOT_STANDARDIZED: partial(cluster_size, rows=asking_size.rows, standardize=False)}
    return [
        dealt.with_answers(asking_height, wrong_heights),
        dealt.with_answers(asking_size, unscaled),
    ]


def kmeans_tasks(dealt: DealtTable, rows: Sequence[str]) -> list[Task]:
    """The initial centroids are given, so that every library reaches the same solution."""
    starts = list(rows[:KMEANS_CLUSTERS])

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
        rows=starts,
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
        rows=starts,
    )
    scoring = partial(silhouette, rows=starts)
    wrong_silhouettes: dict[str, Method] = {
        NOT_STANDARDIZED: partial(scoring, standardize_to_fit=False, standardize_to_score=False),
        "the clusters were scored in the raw table": partial(scoring, standardize_to_score=False),
    }
    unscaled = {NOT_STANDARDIZED: partial(inertia, rows=starts, standardize=False)}
    return [
        dealt.with_answers(asking_inertia, unscaled),
        dealt.with_answers(asking_silhouette, wrong_silhouettes),
    ]


def conclusion_task(dealt: DealtTable, conclusions: Collection[str]) -> Task:
    return Task(
        "conclusion",
        2,
        "What does the evidence support? Look at the measurements, and also at their shapes "
        "(the shape transform of lesson 01).",
        sorted(conclusions),
        code=f'{dealt.cleaning_code}\ncl.assess(clean), cl.assess(clean, transform="shape")',
        lesson="09",
    )
