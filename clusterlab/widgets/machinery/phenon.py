"""A tree with a phenon line that the browser moves without waiting for Python."""

from dataclasses import replace

import pandas as pd
import traitlets

from clusterlab.errors import whole_number
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import Plate
from clusterlab.prose.words import count
from clusterlab.trees import cuts
from clusterlab.widgets.machinery.base import action, setting
from clusterlab.widgets.machinery.measuring import TreeWidget


class PhenonWidget(TreeWidget):
    """Its plate has a dendrogram named "tree". The line's height and k follow each other."""

    k = setting()
    cut_height = setting()
    follows_line = False  # whether the scene needs Python to catch up with a new k
    _line = traitlets.Dict().tag(sync=True)
    _moves = 0  # the browser's count at the last move heard: it ignores answers to earlier ones

    @property
    def groups(self) -> pd.Series:
        """The groups on screen."""
        return self.tree.cut(k=self.k)

    @property
    def status(self) -> str:
        height = f"{self.cut_height:.{max(0, self.distances.decimals - 1)}f}"
        return f"{count(self.k, 'group')} at height {height} · {self.scene.status}"

    @property
    def code(self) -> str:
        return f"{self.scene.code}.cut(k={self.k})"

    @action
    def snap(self, rule: str) -> None:
        """Put the line where "greatest_gap" or "first_long_gap" puts it."""
        k = cuts.k_by_rule(self.tree.levels, rule)
        self._update(k=k, cut_height=cuts.height_for_k(self.tree.levels, k))

    def _grow_and_cut(self) -> None:
        """A new height sets k. Otherwise k holds, and the line moves to give it."""
        tree, k, height = self._grow(), self.k, self.cut_height
        if height is not None and self._changed("cut_height"):
            k = cuts.k_at_height(tree.levels, height)
        elif self._changed("k", "cut_height") or tree is not self.tree:
            k = whole_number(
                "The number of groups", cuts.first_k(tree.levels) if k is None else k, 1, len(tree)
            )
            height = cuts.height_for_k(tree.levels, k)
        self._keep_tree(tree)
        self.k, self.cut_height = k, float(height)
        tie = f"A tie chose these {k} groups: no level line gives {k}."
        note = "" if cuts.k_at_height(tree.levels, height) == k else tie
        self._announce_line(note)

    def _announce_line(self, note: str = "") -> None:
        height = min(self.cut_height, 1e300)
        self._line = {"k": self.k, "height": height, "note": note, "moves": self._moves}

    @action
    def move_line(self, k: int, height: float, moves: int) -> None:
        """The browser has repainted already. Only the traits need to catch up."""
        self._moves, height = max(self._moves, moves), float(height)  # each view counts its own
        if cuts.k_at_height(self.tree.levels, height) != k:  # dragged on a tree since replaced
            self._update(k=min(k, len(self.tree)), cut_height=None)
        elif self.follows_line and k != self.k:
            self._update(k=k, cut_height=height)
        else:
            with self._quietly():
                self.k, self.cut_height = k, height
                self._accept()
            self._announce_line()

    def _plate(self) -> Plate:
        plate = self.scene.plate
        panels = {**plate.panels, "tree": dendrogram(self.tree, self.k, self.cut_height)}
        return replace(plate, panels=panels, grouping=tree_grouping(self.tree, self.k))
