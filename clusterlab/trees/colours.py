"""Which colour each branch of a tree has, so that its clusters look the same in every picture."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from clusterlab.arrays import Floats, Ints
from clusterlab.trees.nodes import Nodes

MAX_MATCHED = 12  # colours. With more clusters, the eye cannot follow one


def node_colours(tree: Nodes, cores: Floats | None, first_colours: Sequence[int]) -> Ints:
    """At each split the larger part keeps its colour, so colours hold as the line moves."""
    sizes = tree.sizes.tolist()
    floors = [0.0] * len(tree) if cores is None else cores.tolist()  # below which it is noise
    sides = [(a, b) if sizes[a] >= sizes[b] else (b, a) for a, b in tree.children.tolist()]
    for larger, _ in sides:  # a colour lasts as long as the leaf that its larger parts lead to
        floors.append(floors[larger])

    colours = [0] * len(sizes)
    ends = [floors[-1]]  # for each colour, the height below which its cluster is no more
    for merge in reversed(range(len(sides))):
        larger, smaller = sides[merge]
        colours[larger] = colours[len(tree) + merge]
        height = tree.levels[merge]
        if cores is None:
            colours[smaller] = len(sides) - merge
        elif floors[smaller] < height:  # otherwise it is never a cluster, and stays grey
            free = next((colour for colour, end in enumerate(ends) if end >= height), len(ends))
            ends[free : free + 1] = [floors[smaller]]
            colours[smaller] = free
    palette = np.arange(len(colours))
    palette[: len(first_colours)] = first_colours
    return palette[colours]


def matching_palette(own: Ints, shown: Ints) -> tuple[int, ...]:
    """What to use for each of a tree's own colours, so that most rows keep the colour that is shown.

    Both give each row's colour, which is negative for noise.
    """
    size = 1 + max(own.max(), shown.max())
    if not 1 < size <= MAX_MATCHED:
        return ()
    in_both = (own >= 0) & (shown >= 0)
    shared = np.eye(size) / (2 * size)  # of equally good choices, change nothing
    np.add.at(shared, (own[in_both], shown[in_both]), 1)
    palette = linear_sum_assignment(shared, maximize=True)[1].tolist()
    return () if palette == sorted(palette) else tuple(palette)
