"""What chance alone can draw: a tree of random numbers."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Self

from clusterlab.datasets.made_up import noise
from clusterlab.plots.panels import Panel, Plate
from clusterlab.trees.methods import Method, unordered
from clusterlab.widgets.machinery.scene import Scene, button
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import gesture
from clusterlab.widgets.machinery.tree_states import Cutting
from clusterlab.widgets.machinery.widget import Widget


class RandomTree(Cutting):
    SETTINGS = (*Cutting.SETTINGS, "seed")

    seed: int = 0

    def methods(self) -> Mapping[str, Method]:
        return unordered()

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = replace(self, source=_random_table(self.seed)) if "seed" in given else self
        return super(RandomTree, state).settled(old, given)

    def scene(self) -> Scene:
        panels: dict[str, Panel] = {"map": self.measured.map, "tree": self.dendrogram}
        names = self.source.names
        return Scene(
            controls=[button("another", "Another random table"), *self.linkage_controls()],
            plate=Plate.row(panels, 320, widths=[2, 3], names=names, grouping=self.grouping),
            line=self.phenon_line(),
            status=self.fit_text,
            hint="Both pictures show the same 20 × 3 random numbers.",
        )

    @gesture
    def another(self) -> Self:
        return self.set(seed=self.seed + 1)


def _random_table(seed: int) -> Source:
    return Source(noise(20, 3, seed), "", 20, code=f"cl.datasets.noise(20, 3, seed={seed})")


def random_tree(method: Any = "single", seed: int = 0, k: int = 3) -> Widget:
    """A table of random numbers, as a map and as a dendrogram."""
    return Widget(RandomTree(source=_random_table(seed), seed=seed).set(method=method, k=k))
