"""k-means on a large table, against scikit-learn: python -m benchmarks.kmeans"""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans

import clusterlab as cl
from benchmarks.linkage import cpu_seconds

SPECIMENS, VARIABLES, GROUPS, STARTS = 100_000, 10, 8, 10
SPREADS = {
    "clusters far apart": 5,
    "clusters that touch": 1.5,
    "clusters that overlap": 0.7,
    "no clusters": 0,
}


def main() -> None:
    print("| table | times scikit-learn's time | sum of squares, over its |\n|---|---|---|")
    for name, spread in SPREADS.items():
        random = np.random.default_rng(1)
        centres = spread * random.normal(size=(GROUPS, VARIABLES))
        table = centres[np.arange(SPECIMENS) % GROUPS] + random.normal(size=(SPECIMENS, VARIABLES))
        ours, theirs = (
            partial(cl.kmeans, table, GROUPS, restarts=STARTS),
            KMeans(GROUPS, n_init=STARTS, random_state=0),
        )
        ratio = cpu_seconds(ours, 2) / cpu_seconds(partial(theirs.fit, table), 2)
        print(f"| {name} | {ratio:.1f} | {ours().within_ss / theirs.inertia_:.4f} |", flush=True)


if __name__ == "__main__":
    main()
