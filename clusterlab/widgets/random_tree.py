"""What chance alone can draw: a tree of random numbers."""

from typing import Any

from clusterlab.datasets.made_up import noise
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Plate
from clusterlab.prose.words import rounded
from clusterlab.trees.methods import unordered
from clusterlab.widgets.machinery.base import Scene, action, setting
from clusterlab.widgets.machinery.controls import button
from clusterlab.widgets.machinery.phenon import PhenonWidget
from clusterlab.widgets.machinery.source import Source


class RandomTree(PhenonWidget):
    seed = setting(0)
    _methods = staticmethod(unordered)
    _data_settings = ("seed",)

    def _compose(self) -> Scene:
        self._source = Source(
            noise(20, 3, self.seed), "", 20, code=f"cl.datasets.noise(20, 3, seed={self.seed})"
        )
        self._grow_and_cut()
        return Scene(
            controls=[button("another", "Another random table"), self._linkage_menu()],
            plate=Plate(
                panels={"map": self._map, "tree": dendrogram(self.tree, self.k, self.cut_height)},
                grid=[["map", "tree"]],
                widths=[2, 3],
                heights=[320],
                names=self._source.names,
            ),
            status=f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}",
            hint="Both pictures show the same 20 × 3 random numbers.",
            code=self._tree_code(),
        )

    @action
    def another(self) -> None:
        self.seed += 1


def random_tree(method: Any = "single", seed: int = 0, k: int = 3) -> RandomTree:
    """A table of random numbers, as a map and as a dendrogram."""
    return RandomTree(Source(noise(), "", 20), method=method, seed=seed, k=k)
