"""What chance alone can draw: a tree of random numbers, and a line-up."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from clusterlab.core import nulls
from clusterlab.core.arrays import frozen
from clusterlab.core.distances import distances
from clusterlab.core.errors import InputError, choose, generator
from clusterlab.core.methods import UNORDERED, build
from clusterlab.core.scaling import prepare
from clusterlab.core.words import figure, labels
from clusterlab.data.simulated import noise
from clusterlab.plots.geometry import dendrogram
from clusterlab.plots.panels import Plate
from clusterlab.widgets.base import Scene, Widget, action, setting
from clusterlab.widgets.controls import button, menu
from clusterlab.widgets.phenon import PhenonWidget
from clusterlab.widgets.source import Source

MOST_SPECIMENS = 1000
LETTERS = ascii_uppercase[:6]


class RandomTree(PhenonWidget):
    seed = setting(0)
    _methods = UNORDERED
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
            status=f"cophenetic r = {figure(self.tree.cophenetic_correlation)}",
            hint="Both pictures show the same 20 × 3 random numbers.",
            code=self._tree_code(),
        )

    @action
    def another(self) -> None:
        self.seed += 1


class Lineup(Widget):
    """`.answer` is the letter of the real tree."""

    method = setting("average")
    seed = setting(0)
    guess = setting()

    def __init__(
        self, source: Source, standardize: bool, transform: str | None, **settings: Any
    ) -> None:
        self._source, (self._points, _) = (
            source,
            prepare(source.observations, standardize, transform),
        )
        if len(self._points) < 5:
            raise InputError("A line-up needs at least five specimens.")
        super().__init__(**settings)

    def _compose(self) -> Scene:
        self.guess = (
            None if self.guess is None else choose("tree", self.guess, LETTERS.lower()).upper()
        )
        if self._changed("method", "seed"):
            random = generator(self.seed)
            # Ties, or rows in order, would give the real one away.
            real = random.permutation(nulls.dithered(self._points.values, random))
            models = [nulls.by_variable(real), nulls.by_axis(real)]
            tables = [models[i % 2](random) for i in range(len(LETTERS) - 1)]
            tables.insert(place := int(random.integers(len(LETTERS))), real)
            points = (replace(self._points, values=frozen(table)) for table in tables)
            self._trees = [build(distances(table), self.method) for table in points]
            self.answer, self.method = LETTERS[place], self._trees[0].method
        panels = {}
        for letter, tree in zip(LETTERS, self._trees, strict=True):
            told = (
                ""
                if not self.guess
                else ": the real table"
                if letter == self.answer
                else ": no groups"
            )
            panels[letter] = replace(
                dendrogram(tree), title=letter + told, anonymous=True, flags={}
            )
        feedback = ""
        if self.guess == self.answer:
            feedback = "✓ That is the real one. A blind guess finds it one time in six, so try a new line-up."
        elif self.guess:
            feedback = (
                f"✗ {self.guess} was made with no groups in it. The real one is {self.answer}."
            )
        return Scene(
            controls=[
                *(button("guess", letter, letter, enabled=not self.guess) for letter in LETTERS),
                button("another", "New line-up"),
                menu("method", "Linkage", self.method, UNORDERED),
            ],
            plate=Plate(
                panels=panels,
                grid=[list(LETTERS[:3]), list(LETTERS[3:])],
                widths=[1, 1, 1],
                heights=[185, 185],
                stacks=False,
                names=labels(np.arange(len(self._points))),
            ),
            status=f"The real tree is {self.answer}"
            if self.guess
            else "Which tree is from the real table?",
            feedback=feedback,
            explanation=self._source.notes(),
            hint="The other five are from simulated tables with the same spread and correlations, but no groups.",
            code=f"cl.assess({self._source.expression()})  # the same game, with 198 decoys",
        )

    @action
    def another(self) -> None:
        self._update(seed=self.seed + 1, guess=None)

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        self.guess = self.guess or panel


def random_tree(method: str = "single", seed: int = 0, k: int = 3) -> RandomTree:
    """A table of random numbers, as a map and as a dendrogram."""
    return RandomTree(Source(noise(), "", 20), method=method, seed=seed, k=k)


def lineup(
    table: Any,
    method: str = "average",
    *,
    standardize: bool = False,
    transform: str | None = None,
    seed: int = 0,
) -> Lineup:
    """Pick the table's tree from among five of similar tables that have no groups."""
    return Lineup(
        Source(table, "A line-up", MOST_SPECIMENS), standardize, transform, method=method, seed=seed
    )
