"""Every public function, and `clusterlab report`: python -m benchmarks.everything [name ...]

Each is timed against a peer, in CPU seconds on one thread. A widget's peer is the computing and the
matplotlib figure that would stand in for it, and a command's is a script.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.sparse import eye_array
from scipy.spatial.distance import pdist, squareform
from sklearn import cluster, decomposition, metrics, mixture
from threadpoolctl import threadpool_limits

import clusterlab as cl

K, VARIABLES, SMALL = 5, 7, 90
LONG_ENOUGH = 0.15  # seconds of repeats, of which the quickest counts
MIN_REPEATS = 3  # since a first call also pays for memory that is new to the process
PUBLIC: list[str] = cl.__all__  # type: ignore[attr-defined]
NOT_TIMED = {"datasets", *(name for name in PUBLIC if name[0].isupper())}  # those are types
SCRIPT = """
import sys, pandas, matplotlib.pyplot as plt, scipy.cluster.hierarchy as h
h.dendrogram(h.linkage(pandas.read_csv(sys.argv[1], index_col=0), "ward"))
plt.savefig(sys.argv[1] + ".svg")
"""


@dataclass
class Sample:
    """Positive, skewed clusters of unequal sizes, recorded to three decimals."""

    rows: int
    folder: Path

    @cached_property
    def labels(self) -> Any:
        return np.random.default_rng(5).choice(K, self.rows, p=[0.35, 0.25, 0.2, 0.1, 0.1])

    @cached_property
    def table(self) -> pd.DataFrame:
        random = np.random.default_rng(6)
        centres = random.uniform(5, 15, (K, VARIABLES))
        values = centres[self.labels] + random.gamma(3, size=(self.rows, VARIABLES))
        names = [f"row {row}" for row in range(self.rows)]
        return pd.DataFrame(values.round(3), names).add_prefix("x")

    @cached_property
    def csv(self) -> str:
        self.table.to_csv(path := self.folder / "table.csv")
        return str(path)

    @cached_property
    def matrix_csv(self) -> str:
        matrix = pd.DataFrame(squareform(pdist(self.table)), self.table.index, self.table.index)
        matrix.round(4).to_csv(path := self.folder / "matrix.csv")
        return str(path)


Work = Callable[[Sample], Any]


@dataclass
class Case:
    name: str
    large: int  # rows
    ours: Work
    peer_name: str
    peer: Work | str  # a string is R, in terms of the table x and the labels g


def tree(s: Sample, method: str = "average") -> Any:
    return hierarchy.linkage(s.table, method)


def resampled_trees(s: Sample, count: int) -> None:
    values, random = s.table.to_numpy(), np.random.default_rng(0)
    for _ in range(count):
        hierarchy.linkage(values[:, random.integers(VARIABLES, size=VARIABLES)], "average")


def dendrogram(s: Sample) -> None:
    figure = Figure()
    hierarchy.dendrogram(tree(s), ax=figure.subplots(), no_labels=True)
    figure.savefig(io.BytesIO())


def kmeans(s: Sample) -> Any:
    return cluster.KMeans(K, n_init=10, random_state=0).fit(s.table)


def neighbours_only(s: Sample) -> None:
    """Ward's method, in which each row may merge only with the next. It gives the same tree as CONISS."""
    cluster.ward_tree(s.table, connectivity=eye_array(s.rows, k=1, format="csr"))


def scatter(s: Sample) -> None:
    figure = Figure()
    figure.subplots().scatter(s.table.x0, s.table.x1, c=kmeans(s).labels_)
    figure.savefig(io.BytesIO())


def dunn(s: Sample) -> float:
    apart, same = pdist(s.table), pdist(s.labels[:, None]) == 0
    return apart[~same].min() / apart[same].max()


def python(*arguments: str) -> None:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | one_thread
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)


def report(s: Sample) -> None:
    python("-m", "clusterlab", "report", s.csv, "-o", str(s.folder / "report.html"), "--overwrite")


def given_table(name: str, *arguments: object) -> Work:
    return lambda s: getattr(cl, name)(s.table, *arguments)


def given_labels(function: Callable[..., object]) -> Work:
    return lambda s: function(s.table, s.labels)


# The largest table that each widget is timed on.
TREE_WIDGETS = {
    "compare": 500, "explore": 2000, "heat_map": 2000, "how_many": 1000, "lineup": 500,
    "measure": 200, "multiverse": 500, "shake": 200, "show_distortion": 200, "step_through": 200,
    "stratigraphy": 300,
}  # fmt: skip
PARTITION_WIDGETS = {"step_kmeans": 2000, "step_kmedoids": 500, "step_mixture": 2000}
# fmt: off
CASES = [
    Case("agreement", 100_000, lambda s: cl.agreement(s.labels, s.labels[::-1]),
         "adjusted_rand_score", lambda s: metrics.adjusted_rand_score(s.labels, s.labels[::-1])),
    Case("assess", 500, given_table("assess"), "200 SciPy trees", partial(resampled_trees, count=200)),
    Case("bootstrap", 500, given_table("bootstrap", "average", 200),
         "200 SciPy trees", partial(resampled_trees, count=200)),
    Case("calinski_harabasz", 8000, given_labels(cl.calinski_harabasz),
         "scikit-learn", given_labels(metrics.calinski_harabasz_score)),
    Case("coniss", 1000, given_table("coniss"), "scikit-learn", neighbours_only),
    Case("density", 3000, given_table("density"),
         "HDBSCAN", lambda s: cluster.HDBSCAN(copy=True).fit(s.table)),
    Case("distances", 3000, given_table("distances"), "pdist", lambda s: pdist(s.table)),
    Case("divisive", 700, given_table("divisive"), "R's diana", "cluster::diana(x)"),
    Case("dunn", 3000, given_labels(cl.dunn), "pdist and NumPy", dunn),
    Case("gap_statistic", 500, given_table("gap_statistic"), "100 SciPy trees", partial(resampled_trees, count=100)),
    Case("indicators", 50_000, given_labels(cl.indicators),
         "pandas", lambda s: (s.table.groupby(s.labels).mean(), (s.table > 0).groupby(s.labels).mean())),
    Case("kmeans", 15_000, given_table("kmeans", K), "scikit-learn", kmeans),
    Case("kmedoids", 1200, given_table("kmedoids", K), "R's pam", f"cluster::pam(x, {K})"),
    Case("linkage", 3000, given_table("linkage"), "SciPy", tree),
    Case("mixture", 4000, given_table("mixture", K),
         "scikit-learn", lambda s: mixture.GaussianMixture(K, n_init=10, tol=1e-6, random_state=0).fit(s.table)),
    Case("partition", 60_000, given_table("partition", "kmeans", K), "scikit-learn", kmeans),
    Case("pcoa", 3000, given_table("pcoa"), "PCA", lambda s: decomposition.PCA().fit_transform(s.table)),
    Case("permanova", 300, given_labels(cl.permanova), "R's adonis2", "vegan::adonis2(dist(x) ~ g)"),
    Case("profile", 50_000, given_labels(cl.profile), "pandas", lambda s: s.table.groupby(s.labels).mean()),
    Case("read_distances", 600, lambda s: cl.read_distances(s.matrix_csv),
         "read_csv", lambda s: pd.read_csv(s.matrix_csv)),
    Case("read_table", 20_000, lambda s: cl.read_table(s.csv), "read_csv", lambda s: pd.read_csv(s.csv)),
    Case("review", 5000, given_labels(lambda *given: str(cl.review(*given))), "assess", given_table("assess")),
    Case("silhouette", 3000, given_labels(cl.silhouette), "scikit-learn", given_labels(metrics.silhouette_samples)),
    *(Case(name, rows, given_table(name), "a dendrogram", dendrogram) for name, rows in TREE_WIDGETS.items()),
    *(Case(name, rows, given_table(name, K), "a scatter plot", scatter) for name, rows in PARTITION_WIDGETS.items()),
    Case("workbench", 1000, lambda s: cl.workbench(s.csv), "a dendrogram", dendrogram),
    Case("noise_variables", 500, given_labels(cl.noise_variables), "a dendrogram", dendrogram),
    Case("random_tree", SMALL, lambda s: cl.random_tree(), "a dendrogram", dendrogram),
    Case("report", 1000, report, "a script", lambda s: python("-c", SCRIPT, s.csv)),
]
# fmt: on


def cpu_seconds() -> float:
    """Of this process and of those that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def quickest(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < LONG_ENOUGH or len(times) < MIN_REPEATS:
        start = cpu_seconds()
        work()
        times.append(cpu_seconds() - start)
    return min(times)


def seconds_in_r(call: str, s: Sample) -> float:
    """NaN without R. Loading R and its packages is not counted."""
    if not shutil.which("Rscript"):
        return np.nan
    code = f"""
        x <- read.csv("table.csv", row.names = 1); g <- factor(scan("labels", quiet = TRUE))
        invisible(loadNamespace("{call.split("::")[0]}"))
        runs <- 0; start <- proc.time(); used <- function() sum((proc.time() - start)[1:2])
        while (used() < {LONG_ENOUGH}) {{ {call}; runs <- runs + 1 }}
        cat(used() / runs)"""
    np.savetxt(s.folder / "labels", s.labels)
    return float(subprocess.check_output(["Rscript", "-e", code], cwd=Path(s.csv).parent))


def compared(case: Case, rows: int) -> str:
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        sample = Sample(rows, Path(folder))
        # The peer goes first, so that making the sample never counts against us.
        peer = case.peer
        theirs = (
            seconds_in_r(peer, sample) if isinstance(peer, str) else quickest(partial(peer, sample))
        )
        ours = quickest(partial(case.ours, sample))
    return f"{ours / theirs:,.2f}× ({1000 * ours:,.1f} ms)"


def main(names: list[str]) -> None:
    missing = set(PUBLIC) - NOT_TIMED - {case.name for case in CASES}
    if missing:
        print(f"Not timed yet: {', '.join(sorted(missing))}\n")
    for name in PUBLIC:
        getattr(cl, name)  # loads it, which would otherwise be timed
    print(f"| name | peer | {SMALL} rows | large table | its rows |\n|---|---|---|---|---|")
    for case in CASES:
        if case.name in names or not names:
            small, large = compared(case, SMALL), compared(case, case.large)
            print(
                f"| `{case.name}` | {case.peer_name} | {small} | {large} | {case.large:,} |",
                flush=True,
            )


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as home:
        os.environ["JPY_SESSION_NAME"] = str(Path(home, "notebook.ipynb"))  # a workbench saves here
        main(sys.argv[1:])
