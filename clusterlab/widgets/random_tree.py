"""What chance alone can draw: a tree of random numbers."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Self

from clusterlab.datasets.made_up import noise
from clusterlab.docstrings import with_shared_help
from clusterlab.plots.panels import Panel, Picture
from clusterlab.report.source import Source
from clusterlab.trees.hierarchy import LinkageChoice, Method
from clusterlab.trees.methods import for_any_order
from clusterlab.widgets.base.widget import CutWidget
from clusterlab.widgets.states.base import gesture, setting
from clusterlab.widgets.states.scene import PageControls, Scene, button
from clusterlab.widgets.states.tree_states import CutState


class RandomTree(CutState):
    seed: int = setting(0, "For the random numbers. Another gives a new table.")

    def methods(self) -> Mapping[str, Method]:
        return for_any_order()

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = replace(self, source=_random_table(self.seed)) if "seed" in given else self
        return super(RandomTree, state).validated(old, given)

    def scene(self) -> Scene:
        panels: dict[str, Panel] = {"map": self.measured.map, "tree": self.dendrogram}
        names = self.source.names
        return Scene(
            controls=[button("another", "Another random table"), *self.linkage_controls()],
            picture=Picture.row(panels, 320, widths=[2, 3], names=names, grouping=self.colouring),
            line=self.phenon_line(),
            status=self.fit_text,
            hint="Both pictures show the same 20 × 3 random numbers.",
        )

    def page_controls(self) -> list[PageControls]:
        line = PageControls("k", values=[self.k], unlimited=True)
        return [line, PageControls("another", presses=12), *self.linkages_on_a_page()]

    @gesture
    def another(self) -> Self:
        return self.set(seed=self.seed + 1)


def _random_table(seed: int) -> Source:
    return Source(noise(20, 3, seed), "", 20, code=f"cl.datasets.noise(20, 3, seed={seed})")


class RandomTreeWidget(CutWidget[RandomTree]):
    """A table of random numbers, as a PCA plot and as a tree. `random_tree` makes one.

    Attributes
    ----------
    tree : Tree
    groups : Series
    """


@with_shared_help
def random_tree(method: LinkageChoice = "single", seed: int = 0, k: int = 3) -> RandomTreeWidget:
    """See what chance alone can draw: a tree of 20 rows of random numbers.

    Lesson 09 teaches it.

    Parameters
    ----------
    $linkage
    $seed
    k : int
        The number of clusters to start with.

    Returns
    -------
    RandomTreeWidget

    See Also
    --------
    lineup : Hides the real dendrogram among those of reference data sets.
    assess : Tests whether a table has separate clusters.

    Examples
    --------
    >>> cl.random_tree("ward", k=3).groups.nunique()
    3
    """
    state = RandomTree(source=_random_table(seed), seed=seed)
    return RandomTreeWidget(state.set(method=method, k=k))
