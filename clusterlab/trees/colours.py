"""Which colour each branch of a tree has, so that its groups look the same in every picture."""

from typing import TYPE_CHECKING

import numpy as np

from clusterlab.arrays import Ints

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree


def node_colours(tree: "Tree") -> Ints:
    """At each split the larger part keeps its colour, so colours hold as the line moves."""
    sizes, floors = tree.sizes.tolist(), tree._floors.tolist()
    sides = [(a, b) if sizes[a] >= sizes[b] else (b, a) for a, b in tree.children.tolist()]
    for larger, _ in sides:  # a colour lasts as long as the leaf that its larger parts lead to
        floors.append(floors[larger])

    colours = [0] * len(sizes)
    ends = [floors[-1]]  # for each colour, the height below which its group is no more
    for merge in reversed(range(len(sides))):
        larger, smaller = sides[merge]
        colours[larger] = colours[len(tree) + merge]
        height = tree._levels[merge]
        if tree._family.places_everyone:
            colours[smaller] = len(sides) - merge
        elif floors[smaller] < height:  # otherwise it is never a group, and stays grey
            free = next((colour for colour, end in enumerate(ends) if end >= height), len(ends))
            ends[free : free + 1] = [floors[smaller]]
            colours[smaller] = free
    return np.array(colours)
