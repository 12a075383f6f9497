"""Fitting a tree, with its names, to the paper that it will be printed on."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clusterlab.plots.panels import Dendrogram, Known, Picture

CM = 1 / 2.54  # sizes are in inches
NAME_PITCH = 7.6 / 72  # from one name to the next, in the smallest lettering
LETTER = 4.3 / 72  # the usual width of a letter at that size
LONGEST_NAME = 30  # letters; the middle of a longer name gives way to the tree
FRAME = 1.0  # taken by a title, an axis and a caption
LEAST_TREE = 1.5  # from the leaves to the root
UPRIGHT_HEIGHT = 3.2  # before the names
KNOWN_ROW = 0.25  # for each kind of known group under the leaves


class Paper(NamedTuple):
    title: str
    width: float
    height: float  # at most


PAPERS = {
    "column": Paper("One column, 8.5 cm", 8.5 * CM, 24 * CM),
    "page": Paper("A page, 17 cm", 17 * CM, 24 * CM),
    "slide": Paper("A slide, 25 cm", 25 * CM, 14 * CM),
    "long": Paper("17 cm, as long as needed", 17 * CM, 275 * CM),
}
LIES = {"auto": "Whichever fits", "upright": "Upright", "sideways": "On its side"}


def name_length(names: Sequence[str]) -> float:
    return LETTER * min(max(map(len, names)), LONGEST_NAME)


def _columns_needed(names: Sequence[str], paper: Paper) -> int:
    """A tree on its side may run on into a second column, as text does."""
    return math.ceil(len(names) * NAME_PITCH / (paper.height - FRAME))


def names_fit(names: Sequence[str], paper: Paper, lie: str) -> bool:
    upright = len(names) * NAME_PITCH <= paper.width - FRAME
    column = max(LEAST_TREE + name_length(names), PAPERS["column"].width * 0.95)
    sideways = _columns_needed(names, paper) <= max(1, paper.width // column)
    return {"upright": upright, "sideways": sideways}.get(lie, upright or sideways)


def omitted_names_note(names: Sequence[str], paper: Paper, lie: str) -> list[str]:
    """If a printed tree will have no names: that, and what would have room."""
    if names_fit(names, paper, lie):
        return []
    problem = (
        f"The {len(names):,} names cannot be printed at this size, so the tree will have none."
    )
    if names_fit(names, paper, "sideways"):
        return [f"{problem} They fit if it lies on its side."]
    if roomy := [each.title for each in PAPERS.values() if names_fit(names, each, "auto")]:
        return [f"{problem} They fit if Printed width is “{roomy[0]}”."]
    return [f"{problem} Clusters (CSV) lists them all."]


def tree_on_paper(
    tree: Dendrogram, names: Sequence[str], known: Known | None, paper: Paper, lie: str
) -> tuple[Picture, tuple[float, float]]:
    named = names_fit(names, paper, lie)
    if lie == "auto":
        upright = tree.root == "top" and (names_fit(names, paper, "upright") or not named)
        lie = "upright" if upright else "sideways"
    names = [shortened(name) for name in names]

    if lie == "upright":
        panels = {"tree": replace(tree, root="top")}
        known_rows = 1 + len(known.labels) if known else 0  # the first is for their title
        for_names = name_length(names) if named else 0
        height = UPRIGHT_HEIGHT + for_names + KNOWN_ROW * known_rows
    else:
        parts = _columns_needed(names, paper) if named else 1
        ends = np.linspace(0, len(names), parts + 1).round().astype(int).tolist()
        panels = {
            f"tree{part}": replace(
                tree, root="right", leaves=leaves, title="continued" if part else tree.title
            )
            for part, leaves in enumerate(pairwise(ends))
        }
        for_names = math.ceil(len(names) / parts) * 1.2 * NAME_PITCH if named else 0
        height = FRAME + max(for_names, UPRIGHT_HEIGHT)
    picture = Picture.row(panels, 400, names=names, known=known)
    return picture, (paper.width, min(height, paper.height))


def shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
