"""Each kind of tree, and its cut, in SciPy and scikit-learn."""

from typing import TYPE_CHECKING

from clusterlab.arrays import ROUNDING
from clusterlab.prose.python import Script
from clusterlab.tables.standard_code import distances_script, scaling_script

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree

TIES = (
    "# Some distances are tied. The library may break a tie differently, and give other clusters."
)
TINY_RADIUS = 1e-300  # DBSCAN refuses a radius of 0


def linkage_script(tree: "Tree", table: str, into: str = "Z") -> Script | None:
    """It leaves the linkage matrix in a variable."""
    script, method = distances_script(tree.distances, table), tree._made_by.scipy
    if not (script and method):
        return None
    return script.then(
        *_on_ties(tree),
        f'{into} = linkage(distances, "{method}")',
        imports=[("scipy.cluster.hierarchy", "linkage")],
    )


def merged(tree: "Tree", k: int, height: float, table: str) -> Script | None:
    lines = [f'labels = fcluster(Z, {k}, "maxclust")']
    if len(tree.inversions) or tree._k_at(tree._height_for(k)) != k:
        lines = [
            "# The heights do not always rise, so cut by the order of the merges.",
            f'labels = fcluster(Z, {k}, "maxclust_monocrit", monocrit=np.arange(len(Z), dtype=float))',
        ]
    script = linkage_script(tree, table)
    return script and script.then(*lines, imports=[("scipy.cluster.hierarchy", "fcluster")])


def divided(tree: "Tree", k: int, height: float, table: str) -> None:
    """Neither library has DIANA."""


def by_density(tree: "Tree", k: int, height: float, table: str) -> Script | None:
    radius = f"{max(height * (1 + ROUNDING), TINY_RADIUS):.12g}"
    script = distances_script(tree.distances, table)
    return script and script.then(
        f'model = DBSCAN(eps={radius}, min_samples={tree._made_by.neighbours}, metric="precomputed")',
        "labels = model.fit_predict(squareform(distances))",
        "# DBSCAN adds the border points to the clusters. To leave them as noise:",
        "is_core = np.isin(np.arange(len(labels)), model.core_sample_indices_)",
        "labels[~is_core] = -1",
        imports=[
            ("scipy.spatial.distance", "squareform"),
            ("sklearn.cluster", "DBSCAN"),
        ],
    )


def zoned(tree: "Tree", k: int, height: float, table: str) -> Script | None:
    points = tree.distances._euclidean_points
    script = scaling_script(points, table) if points else None
    return script and script.then(
        *_on_ties(tree),
        "neighbours = np.eye(len(X), k=1)  # each level may merge only with the next",
        f'model = AgglomerativeClustering({k}, linkage="ward", connectivity=neighbours)',
        "labels = model.fit_predict(X)",
        imports=[("sklearn.cluster", "AgglomerativeClustering")],
    )


def _on_ties(tree: "Tree") -> list[str]:
    return [TIES] if tree.tied.any() else []
