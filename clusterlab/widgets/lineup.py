"""The line-up: one real tree among five from tables with no clusters."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, generator
from clusterlab.evidence.assess import null_models
from clusterlab.evidence.assess.ties import jittered
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Dendrogram, Invitation, Picture
from clusterlab.prose.code import Call, Namer
from clusterlab.prose.words import labels
from clusterlab.report.source import Source
from clusterlab.tables.distances import distances
from clusterlab.tables.observations import Table
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.agglomerative import as_method
from clusterlab.trees.hierarchy import LinkageChoice, Method
from clusterlab.trees.methods import METHODS, for_any_order
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import Click, Position, gesture, setting
from clusterlab.widgets.states.scene import PageControls, Scene, button
from clusterlab.widgets.states.tree_states import RecipeState

MIN_ROWS, MAX_ROWS = 5, 1000
LETTERS = "ABCDEF"
BY_CHANCE = "✓ That is the real one. A random guess is right one time in six"
RIGHT_GUESS = Invitation(
    f"{BY_CHANCE}, so try a new line-up.", "another", otherwise=f"{BY_CHANCE}."
)


class Suspects(NamedTuple):
    trees: list[Dendrogram]
    real: str  # its letter


@lru_cache(maxsize=2)  # a guess changes no tree
def _suspects(source: Source, recipe: Recipe, method: Method, seed: int) -> Suspects:
    random, points = generator(seed), recipe.points(source.observations)
    if len(points) < MIN_ROWS:
        raise InputError(f"A line-up needs at least {MIN_ROWS} observations.")
    # Ties, or rows in order, would give the real one away.
    real = random.permutation(jittered(points.values, (), random))
    models = [null_models.by_variable(real), null_models.by_axis(real)]
    tables = [models[i % 2](random) for i in range(len(LETTERS) - 1)]
    place = int(random.integers(len(LETTERS)))
    tables.insert(place, real)
    trees = [method.build(distances(replace(points, values=table))) for table in tables]
    return Suspects([dendrogram(tree) for tree in trees], LETTERS[place])


class Lineup(RecipeState):
    source: Source
    method: LinkageChoice = setting("average", "The linkage, as in `linkage`.")
    seed: int = setting(0, "For the random numbers. Another gives a new line-up.")
    guess: str | None = setting(None, "The letter that you picked.")
    tally: tuple[bool, ...] = ()  # whether each guess so far was right

    @property
    def suspects(self) -> Suspects:
        return _suspects(self.source, self.recipe, as_method(self.method, METHODS), self.seed)

    @property
    def answer(self) -> str:
        return self.suspects.real

    def validated(self, old: Self, given: Collection[str]) -> Self:
        generator(self.seed)  # which refuses a bad one
        guess = self.guess if self.seed == old.seed else None
        tally = self.tally
        if guess is not None and "guess" in given:
            guess = choose("tree", guess, LETTERS.lower()).upper()
            tally = tally if old.guess else (*tally, guess == self.answer)
            guess = old.guess or guess  # there is no second guess
        method = as_method(self.method, METHODS).choice
        return replace(self, method=method, guess=guess, tally=tally)

    def python(self, name: Namer) -> str:
        call = Call("assess", keywords=self.recipe.options).result(self.source.expression(name))
        return f"{call}  # the same game, with more reference data sets"

    def scene(self) -> Scene:
        panels, feedback, status = {}, "", "Which tree is from the real table?"
        for letter, tree in zip(LETTERS, self.suspects.trees, strict=True):
            told = ": the real table" if letter == self.answer else ": no clusters"
            title = letter + told if self.guess else letter
            panels[letter] = replace(tree, title=title, anonymous=True, flags={})
        if self.guess:
            status = f"The real tree is {self.answer}"
            wrong = (
                f"✗ {self.guess} was made with no clusters in it. The real one is {self.answer}."
            )
            feedback = RIGHT_GUESS if self.guess == self.answer else wrong
        if self.tally:
            status += f" · {sum(self.tally)} of {len(self.tally)} right so far"
        return Scene(
            controls=[
                *(button("guess", letter, letter, enabled=not self.guess) for letter in LETTERS),
                button("another", "New line-up"),
                self.registry_menu("method", "Linkage", for_any_order()),
            ],
            picture=Picture(
                panels=panels,
                grid=[list(LETTERS[:3]), list(LETTERS[3:])],
                widths=[1, 1, 1],
                heights=[185, 185],
                stacks=False,
                names=labels(np.arange(len(self.source.names))),
            ),
            subject=str(self.seed),
            status=status,
            feedback=feedback,
            explanation=self.source.notes(),
            hint="The other five are from reference data sets. "
            "These are random tables with the same spread and correlations, but no clusters.",
        )

    def page_controls(self) -> list[PageControls]:
        return [
            PageControls("guess", "select"),
            PageControls("another", presses=4),
            PageControls("method"),
        ]

    def position(self) -> Position:
        """There is no second guess, so a guess does not replace itself as other settings do."""
        return super().position() | {"score": (self.guess, sum(self.tally), len(self.tally))}

    def clicks(self) -> list[Click]:
        return [(letter, [], []) for letter in LETTERS]

    @gesture
    def another(self) -> Self:
        return self.set(seed=self.seed + 1)

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        return self.set(guess=panel)


class LineupWidget(Widget[Lineup]):
    """One real tree among five from tables with no clusters. `lineup` makes one.

    Attributes
    ----------
    answer : str
        The letter of the real tree.
    """

    @property
    def answer(self) -> str:
        """The letter of the real tree."""
        return self.state.answer


@with_shared_help
def lineup(
    table: Table,
    method: LinkageChoice = "average",
    *,
    standardize: bool = False,
    transform: str | None = None,
    seed: int = 0,
) -> LineupWidget:
    """Try to pick your table's tree from among five of similar tables that have no clusters.

    Lesson 09 teaches it. If you cannot, the tree is no evidence of clusters.

    Parameters
    ----------
    $table
    $linkage
    $standardize
    $transform
    $seed

    Returns
    -------
    LineupWidget

    See Also
    --------
    assess : Tests whether a table has separate clusters.
    random_tree : Shows the dendrogram of random data.

    References
    ----------
    $cite_buja

    Examples
    --------
    >>> game = cl.lineup(cl.datasets.trilobites())
    >>> game.answer in "ABCDEF"
    True
    """
    state = Lineup(source=Source(table, "A line-up", MAX_ROWS))
    state = state.set(method=method, standardize=standardize, transform=transform, seed=seed)
    return LineupWidget(state)
