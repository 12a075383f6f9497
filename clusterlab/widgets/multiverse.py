"""Every reasonable analysis of one table, at once."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import LESSON_SIZED
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.evidence.multiverse import (
    FACTORS,
    MAX_COMPARED_ROWS,
    Choice,
    Clustering,
    Consensus,
    defensible,
)
from clusterlab.notices import progress
from clusterlab.plots.layouts.evidence import (
    analysis_bars,
    effect_bars,
    together_matrix,
    wanderer_bars,
)
from clusterlab.plots.layouts.maps import colouring_of, specimen_map
from clusterlab.plots.layouts.trees import dendrogram, with_strip
from clusterlab.plots.panels import Invitation, Panel, Picture
from clusterlab.prose.code import Call, Namer, as_text, as_usual
from clusterlab.prose.words import count
from clusterlab.reading.column_roles import kind_of
from clusterlab.reading.kinds import KINDS, Kind
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data, Distances
from clusterlab.tables.grouping import ByNearest, Grouping
from clusterlab.tables.groups import found_in
from clusterlab.tables.variables import measured_columns
from clusterlab.trees.hierarchy import Method
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import Download, State, gesture, setting
from clusterlab.widgets.states.scene import (
    Control,
    PageControls,
    Scene,
    button,
    heading,
    new_row,
    number,
    toggle,
)

MAX_GROUPS = 10
PICTURE = 290  # pixels for the analysis that is shown
PROJECTED = Picture(
    panels={},
    grid=[
        ["together", "effects", "analyses", "shown"],
        ["together", "wanderers", "analyses", "shown"],
    ],
    widths=[7, 6, 4, 5],
    heights=[160, 170],
)
BAR = 12  # pixels for each analysis
NO_EVIDENCE = (
    "Agreement among analyses is no evidence of clusters: they can all divide a gradient, or random data, in "
    "the same place. For evidence, use cl.assess."
)


def _key(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


@lru_cache(maxsize=2)
def _run(choices: tuple[Choice, ...], k: int) -> dict[str, Clustering]:
    found = {}
    with progress("Trying every analysis", len(choices)) as tick:
        for choice in choices:
            with suppress(InputError):  # too few different observations for this method
                is_small = len(choice.distances) <= LESSON_SIZED
                found[", ".join(choice.names)] = choice.run(k, exactly=is_small)
            tick()
    return found


def _ticked(choices: tuple[Choice, ...], k: int, without: tuple[str, ...]) -> dict[str, Clustering]:
    everything = _run(choices, k)
    return {
        title: each for title, each in everything.items() if not {*each.choice.names} & {*without}
    }


@lru_cache(maxsize=2)  # it stays the same while one analysis after another is shown
def _consensus(choices: tuple[Choice, ...], k: int, without: tuple[str, ...]) -> Consensus:
    found = _ticked(choices, k, without).values()
    factors = pd.DataFrame([each.choice.names for each in found], columns=FACTORS)
    numbers = np.array([each.numbers for each in found])
    return Consensus(factors, numbers, choices[0].distances.names, k)


class Multiverse(State):
    source: Source
    kind: str
    choices: tuple[Choice, ...]
    k: int = setting(3, "The number of clusters that every analysis makes.")
    without: tuple[str, ...] = setting((), "The scalings, metrics and methods that are left out.")
    analysis: str | None = setting(None, "The one on show, as named in `.analyses`, or None.")

    @cached_property
    def options(self) -> list[list[str]]:
        """For each factor."""
        by_factor = zip(*(choice.names for choice in self.choices), strict=True)
        return [list(dict.fromkeys(names)) for names in by_factor]

    @property
    def ticks(self) -> dict[str, str]:
        """Each option, by the name of its control."""
        return {f"use_{_key(name)}": name for names in self.options for name in names}

    @property
    def most_clusters(self) -> int:
        return min(MAX_GROUPS, len(self.source.names) - 1)

    @cached_property
    def found(self) -> Mapping[str, Clustering]:
        return _ticked(self.choices, self.k, self.without)

    @property
    def consensus(self) -> Consensus:
        return _consensus(self.choices, self.k, self.without)

    @cached_property
    def groups(self) -> pd.Series:
        return found_in(self.choices[0].distances, self.grouping.numbers)

    @cached_property
    def grouping(self) -> Grouping:
        if self.analysis:
            choice = self.found[self.analysis].choice
            return self.source.for_user(choice.grouping(self.k), choice.distances.recipe)
        words = (
            f"The observations that {len(self.found)} analyses most often put together "
            f"were divided into {count(self.k, 'cluster')}."
        )
        d, numbers = self.choices[0].distances, self.consensus.groups
        return Grouping(numbers, d, ByNearest(d.points, numbers, words, self._call()))

    def validated(self, old: Self, given: Collection[str]) -> Self:
        k = whole_number("The number of clusters", self.k, 2, self.most_clusters)
        known = {_key(name): name for name in self.ticks.values()}
        typed = [self.without] if isinstance(self.without, str) else self.without
        without = {known[choose("choice", _key(str(name)), known)] for name in typed}
        state = replace(self, k=k, without=tuple(sorted(without)))
        if len(state.found) < 2:
            raise InputError(
                f"That leaves {len(state.found)} of the analyses, so there is nothing to compare."
            )
        if self.analysis is None or self.analysis in state.found:
            return state
        if "analysis" in given:
            raise InputError(f"There is no analysis {self.analysis!r}.", "`.analyses` lists them.")
        return replace(state, analysis=None)

    def page_controls(self) -> list[PageControls]:
        ticks = map(PageControls, self.ticks)
        return [PageControls("analysis", "usual"), *ticks, PageControls("k", values=range(2, 6))]

    def after(self, name: str, *values: object) -> Self | Download[Self]:
        """Each choice has a tick of its own."""
        if name not in self.ticks:
            return super().after(name, *values)
        others = [each for each in self.without if each != self.ticks[name]]
        return self.set(without=others if values[0] else [*others, self.ticks[name]])

    @gesture
    def usual(self) -> Self:
        return self.set(analysis=None)

    def python(self, name: Namer) -> str:
        if self.analysis:
            return self.code_of(self.found[self.analysis], name)
        return self._call().groups(name(self.source.data, "table"))

    def standard_python(self, name: Namer) -> str:
        if not self.analysis:
            return "# Click an analysis to see its code."
        table = self.source.array_code(name, self.grouping.distances.recipe)
        return as_text(self.grouping.procedure.standard_script(table))

    def code_of(self, outcome: Clustering, name: Namer) -> str:
        return outcome.groups_code(self.source.expression(name, outcome.choice.distances.recipe))

    def _call(self) -> Call:
        keywords: dict[str, object] = {"k": self.k, "kind": self.kind}
        if self.without:
            keywords["without"] = list(self.without)
        return Call("multiverse", keywords=keywords)

    def scene(self) -> Scene:
        consensus, names = self.consensus, self.source.names
        panels: dict[str, Panel] = {
            "together": together_matrix(consensus, names),
            "effects": effect_bars(consensus),
            "wanderers": wanderer_bars(consensus, names),
            "analyses": analysis_bars(consensus, list(self.found), self.analysis),
            "shown": self._shown(),
        }
        effects = consensus.effects
        most = f" · the {effects.index[0]} matters most" if effects.any() else ""
        return Scene(
            controls=self._controls(),
            picture=Picture(
                panels=panels,
                grid=[
                    ["together", "effects"],
                    ["together", "wanderers"],
                    ["analyses", "."],
                    ["analyses", "shown"],
                    ["analyses", "."],
                ],
                widths=[4, 3],
                heights=[140, 190, *self._heights_beside_bars()],
                names=names,
                grouping=colouring_of(self.groups, self.source.index),
                projected=PROJECTED,
            ),
            status=f"{len(self.found)} analyses give {count(consensus.answers, 'different answer')}{most}",
            feedback=self._choice_in_words(),
            explanation=[NO_EVIDENCE, *self.source.notes(self.choices[0].distances.recipe)],
            hint=Invitation(
                "Point at a cell, or click a bar among the analyses.",
                "analysis",
                otherwise="Point at a cell for its value.",
            ),
        )

    def _choice_in_words(self) -> str:
        if not self.analysis:
            return ""
        chosen = f"You chose {self.analysis}."
        return Invitation(f"{chosen} For its code, press Python.", "python", otherwise=chosen)

    def _heights_beside_bars(self) -> list[int]:
        """Above the picture, its own, and below it. It is level with its bar, and so in view."""
        room = max(2, 60 + BAR * len(self.found) - PICTURE)
        above = 1
        if self.analysis:
            rank = self.consensus.ranking.index(list(self.found).index(self.analysis))
            above = min(max(1, BAR * rank - PICTURE // 3), room - 1)
        return [above, PICTURE, room - above]

    def _controls(self) -> list[Control]:
        controls = [
            number("k", "Clusters", self.k, 2, self.most_clusters),
            button("usual", "Consensus clusters", enabled=bool(self.analysis)),
        ]
        for factor, names in zip(FACTORS, self.options, strict=True):
            ticks = [toggle(f"use_{_key(name)}", name, name not in self.without) for name in names]
            if len(ticks) > 1:
                controls += [new_row()] if factor != "metric" else []  # its few ticks share a row
                controls += [heading(factor.capitalize()), *ticks]
        return controls

    def _shown(self) -> Panel:
        if not self.analysis:
            return replace(specimen_map(self.choices[0].distances), title="The consensus clusters")
        choice = self.found[self.analysis].choice
        if isinstance(choice.method, Method):
            tree = dendrogram(choice.tree)
            shown = with_strip(tree, colouring_of(self.groups, self.source.index))
            return replace(shown, title=self.analysis)
        return replace(specimen_map(choice.distances), title=self.analysis)


class MultiverseWidget(Widget[Multiverse]):
    """Every reasonable analysis of one table. `multiverse` makes one.

    Attributes
    ----------
    analyses : DataFrame
        A row for each, with its choices, its agreement with the consensus clusters, and its Python.
    together : DataFrame
        For each two observations, the share of the analyses that put them in one cluster.
    groups : Series
        The consensus clusters or, if one has been clicked, that analysis's.
    grouping : Grouping
        The same clusters, with how they were made.
    """

    @property
    def analyses(self) -> pd.DataFrame:
        """A row for each, with its choices, its agreement with the consensus clusters, and its Python."""
        state = self.state
        codes = [state.code_of(outcome, as_usual) for outcome in state.found.values()]
        table = state.consensus.choices.assign(agreement=state.consensus.agreements, python=codes)
        return table.set_axis(pd.Index(list(state.found), name="analysis"))

    @property
    def together(self) -> pd.DataFrame:
        """For each two observations, the share of the analyses that put them in one cluster."""
        names = self.state.source.index
        return pd.DataFrame(self.state.consensus.together, names, names, copy=True)

    @property
    def groups(self) -> pd.Series:
        """The consensus clusters or, if one has been clicked, that analysis's."""
        return self.state.groups.copy()

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        return self.state.grouping


@with_shared_help
def multiverse(
    table: Data, k: int = 3, *, kind: str | None = None, without: Sequence[str] = ()
) -> MultiverseWidget:
    """Run every reasonable analysis of a table, and see how far the clusters depend on the choices.

    Lesson 17 teaches it. Agreement among analyses is no evidence of clusters: `assess` tests that.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation, and at most 1,000. Columns of text are left out, unless
        there are gaps or no numbers, which call for Gower's distance.
    k : int
        The number of clusters, from 2 to 10.
    kind : str, optional
        "measurements", "counts" or "core". By default it is judged as `read_table` would.
    without : list of str
        Choices to tick off, such as ["single", "shape"].

    Returns
    -------
    MultiverseWidget
        With `.analyses`, `.together` and `.groups`.

    See Also
    --------
    assess : Tests whether a table has separate clusters.
    compare : Shows two dendrograms side by side.

    Examples
    --------
    >>> every = cl.multiverse(cl.datasets.trilobites(), k=3)
    >>> every.analyses.scaling.unique().tolist()
    ['raw', 'standardized', 'log', 'shape']
    """
    source = Source(table, "The multiverse", MAX_COMPARED_ROWS)
    if len(source.names) < 3:
        raise InputError("With under three observations, every analysis gives the same clusters.")
    data = table if isinstance(table, Distances) else measured_columns(source.frame)
    chosen = choose("kind of table", kind, KINDS) if kind else None
    found = Kind(chosen or "measurements")
    if isinstance(data, pd.DataFrame):
        found = kind_of(data, chosen)
    choices = tuple(defensible(data, counts=found.abundances, in_order=found.name == "core"))
    if len(choices) < 2:
        raise InputError(
            "Only one analysis suits this table, so there is nothing to choose between."
        )
    state = Multiverse(source=source, kind=found.name, choices=choices)
    return MultiverseWidget(state.set(k=k, without=without))
