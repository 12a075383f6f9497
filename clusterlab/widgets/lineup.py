"""The line-up: one real tree among five from tables with no groups."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from clusterlab.arrays import frozen
from clusterlab.errors import InputError, choose, generator
from clusterlab.evidence import decoys
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Plate
from clusterlab.prose.words import labels
from clusterlab.tables.distances import distances
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.methods import as_method, unordered
from clusterlab.widgets.machinery.base import Scene, Widget, action, setting
from clusterlab.widgets.machinery.controls import button
from clusterlab.widgets.machinery.source import Source

MOST_SPECIMENS = 1000
LETTERS = ascii_uppercase[:6]


class Lineup(Widget):
    """`.answer` is the letter of the real tree."""

    method = setting("average")
    seed = setting(0)
    guess = setting()

    def __init__(self, source: Source, recipe: Recipe, **settings: Any) -> None:
        self._source, self._points = source, recipe.points(source.observations)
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
            real = random.permutation(decoys.dithered(self._points.values, random))
            models = [decoys.by_variable(real), decoys.by_axis(real)]
            tables = [models[i % 2](random) for i in range(len(LETTERS) - 1)]
            tables.insert(place := int(random.integers(len(LETTERS))), real)
            points = (replace(self._points, values=frozen(table)) for table in tables)
            self._trees = [as_method(self.method).build(distances(table)) for table in points]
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
                self._menu("method", "Linkage", unordered()),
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


def lineup(
    table: Any,
    method: Any = "average",
    *,
    standardize: bool = False,
    transform: str | None = None,
    seed: int = 0,
) -> Lineup:
    """Pick the table's tree from among five of similar tables that have no groups."""
    return Lineup(
        Source(table, "A line-up", MOST_SPECIMENS),
        Recipe.of(None, standardize, transform),
        method=method,
        seed=seed,
    )
