"""Which colour each branch of a tree has, so that its groups look the same in every picture."""

from typing import TYPE_CHECKING

import numpy as np

from clusterlab.arrays import Ints

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree


def node_colours(tree: "Tree") -> Ints:
    """At each split the larger part keeps its colour, so colours hold as the line moves."""
    sizes = tree.sizes.tolist()
    colours = [0] * (2 * len(tree) - 1)
    used = 0
    for split, (left, right) in enumerate(tree.children[::-1].tolist(), 1):
        larger, smaller = (left, right) if sizes[left] >= sizes[right] else (right, left)
        # A specimen that leaves a crowd is grey, and needs no colour.
        used += sizes[smaller] > 1 or tree.family.places_everyone
        colours[larger] = colours[-split]
        colours[smaller] = used
    return np.array(colours)
