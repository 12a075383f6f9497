"""A tree in the forms that other programs read."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints, frozen

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Hclust:
    """As in R: -i is row i, +m is the cluster that merge m made, and counting starts at 1."""

    merge: Ints
    height: Floats
    order: Ints
    labels: tuple[str, ...]

    def __repr__(self) -> str:
        columns = {"[,1]": self.merge[:, 0], "[,2]": self.merge[:, 1], "height": self.height}
        rows = [f"[{m + 1},]" for m in range(len(self.height))]
        return pd.DataFrame(columns, rows).to_string(max_rows=40)


def sides(tree: "Tree") -> Ints:
    """R and SciPy put the lower node first. Doing so for a core would shuffle its levels."""
    return tree.children if tree._family.keeps_order else np.sort(tree.children)


def to_hclust(tree: "Tree") -> Hclust:
    n, nodes = len(tree), sides(tree)
    merge = np.where(nodes < n, -nodes - 1, nodes - n + 1)
    # R draws the first column on the left, so `order` has to follow `merge`.
    order, waiting = [], [n - 1]
    while waiting:
        entry = waiting.pop()
        if entry < 0:
            order.append(-entry)
        else:
            waiting.extend(merge[entry - 1, ::-1])
    labels = tuple(map(str, tree.names))
    return Hclust(frozen(merge), tree.heights, frozen(np.array(order)), labels)


def to_newick(tree: "Tree") -> str:
    text = {row: _newick_label(str(name)) for row, name in enumerate(tree.names)}
    heights = np.concatenate([np.zeros(len(tree)), tree.heights])
    for node, children in enumerate(tree.children.tolist(), len(tree)):
        branches = (f"{text.pop(c)}:{(heights[node] - heights[c]) / 2:.12g}" for c in children)
        text[node] = f"({','.join(branches)})"
    return text.popitem()[1] + ";"


def _newick_label(name: str) -> str:
    # Unquoted, an underscore would be read as a space.
    if re.fullmatch(r"[A-Za-z0-9.-]+", name):
        return name
    return "'" + name.replace("'", "''") + "'"
