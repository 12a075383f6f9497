"""k-medoids against R's pam, and the multiverse against its analyses: python -m benchmarks.choices"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans

import clusterlab as cl
from benchmarks.linkage import seconds
from clusterlab.core.kmedoids import kmedoids

PAM = (
    'x <- as.matrix(read.table("x")); cat(min(replicate(2, system.time(cluster::pam(x, 10))[[3]])))'
)


def blobs(specimens: int, groups: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    centres = 3 * random.normal(size=(groups, 5))
    return pd.DataFrame(
        40 + random.normal(size=(specimens, 5)) + centres[np.arange(specimens) % groups]
    )


def one_by_one(table: pd.DataFrame, analyses: pd.DataFrame, k: int) -> None:
    """Neither library has k-medoids, so the core's own loop stands in."""
    logs = np.log(table.to_numpy())
    scaled = {
        "raw": table.to_numpy(),
        "standardized": ((table - table.mean()) / table.std()).to_numpy(),
        "log": logs,
        "shape": logs - logs.mean(axis=1, keepdims=True),
    }
    for scaling, metric, method in analyses[["scaling", "metric", "method"]].to_numpy():
        if method == "k-means":
            KMeans(k, n_init=10, random_state=0).fit(scaled[scaling])
            continue
        d = pdist(scaled[scaling], "cityblock" if metric == "Manhattan" else "euclidean")
        if method == "k-medoids":
            list(kmedoids(squareform(d), k))
        else:
            hierarchy.fcluster(hierarchy.linkage(d, method.lower()), k, "maxclust")


def main() -> None:
    large = blobs(2000, 10)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "x"), large)
        pam = float(subprocess.check_output(["Rscript", "-e", PAM], cwd=folder))
    print(f"k-medoids takes {seconds(lambda: cl.kmedoids(large, 10)) / pam:.2f} times pam's time")

    table = blobs(1000, 3)
    analyses = cl.multiverse(table, 3).analyses
    ratio = seconds(lambda: cl.multiverse(table, 3)) / seconds(
        lambda: one_by_one(table, analyses, 3)
    )
    print(f"The multiverse takes {ratio:.2f} times its {len(analyses)} analyses")


if __name__ == "__main__":
    main()
