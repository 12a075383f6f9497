"""The merge stepper: matrix, points and growing tree, one merge at a time."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, yes_or_no
from clusterlab.plots.layouts.runs import merge_stage, split_stage
from clusterlab.plots.panels import Invitation
from clusterlab.prose.code import NO_STANDARD_CODE, Namer, as_text
from clusterlab.prose.words import count
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.groups import by_first_appearance, found_in
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import position
from clusterlab.tables.own_functions import taking_method
from clusterlab.trees import narration
from clusterlab.trees.agglomerative import Linkage
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.hierarchy import LinkageChoice, Method
from clusterlab.trees.methods import for_any_order
from clusterlab.widgets.base.widget import TreeWidget
from clusterlab.widgets.states.base import Click, gesture, setting
from clusterlab.widgets.states.scene import NOTHING, PageControls, Scene, toggle
from clusterlab.widgets.states.tree_states import TreeState
from clusterlab.widgets.stepper import PLAYER, StepperState, StepperWidget

MAX_ROWS = 200


class TreeStepper(TreeState, StepperState):
    """`step` is the number of merges, or splits, made so far."""

    predict: bool = setting(False, "Whether you pick each merge yourself.")

    def methods(self) -> Mapping[str, Method]:
        return for_any_order()

    @property
    def last_step(self) -> int:
        return len(self.source.names) - 1

    @property
    def k(self) -> int:
        """The number of clusters at this step."""
        return self.step + 1 if self.tree.method.top_down else len(self.tree) - self.step

    @property
    def groups(self) -> pd.Series:
        tree = self.tree
        if tree.method.places_everyone:
            return cut_into(tree, self.k).grouping.groups
        # A cut of a density tree leaves out the noise, but on screen every observation has a cluster.
        return found_in(tree.distances, by_first_appearance(tree.nodes_after(self.step)))

    @property
    def grouping(self) -> Grouping:
        if self.tree.method.places_everyone:
            return cut_into(self.tree, self.k).grouping
        return self.grouping_so_far("a density tree", self.distances)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = super().validated(old, given).at_step(self.step)
        return replace(state, predict=yes_or_no("predict", self.predict), selected=NOTHING)

    def python(self, name: Namer) -> str:
        return self.tree_code(name) + (f".steps[{self.step - 1}]" if self.step else ".distances")

    def standard_python(self, name: Namer) -> str:
        """With the clusters that there are after this step."""
        if not isinstance(self.tree.method, Linkage):
            return NO_STANDARD_CODE
        script = cut_into(self.tree, self.k).standard_script(self.array_code(name))
        merges = f"merges = Z[:{self.step}]  # each row has two clusters, a height and a size"
        return as_text(script and script.then(merges))

    def scene(self) -> Scene:
        tree, step, splits = self.tree, self.step, self.tree.method.top_down
        stage = split_stage if splits else merge_stage
        narrate = narration.after_split if splits else narration.after_merge
        explanation, working = narrate(tree, step)
        told, asked = narration.SPLIT_PROMPTS if splits else narration.MERGE_PROMPTS
        prompt = Invitation(asked, "select", otherwise="") if self.predict else told
        latest = tree.steps[step - 1] if step else f"No {'splits' if splits else 'merges'} yet"
        return Scene(
            controls=[
                *self.player(),
                *self.linkage_controls(),
                toggle("predict", "Let me pick", self.predict),
            ],
            picture=stage(tree, step, self.measured.map, reveal=not self.predict),
            status=f"{latest} · {count(self.k, 'cluster')}",
            explanation=[*explanation, *self.notes()],
            working=working,
            prompt="" if self.finished else prompt,
            hint="Point at a cell, an observation or a merge to find it in the other panels.",
        )

    def page_controls(self) -> list[PageControls]:
        return [PLAYER, *self.linkages_on_a_page(), PageControls("predict", "select")]

    def clicks(self) -> list[Click]:
        if not self.predict:
            return []
        groups = self.tree.nodes_after(0 if self.tree.method.top_down else self.step)
        firsts = sorted(np.unique(groups, return_index=True)[1].tolist())
        pairs = [("matrix", [i], [j]) for i, j in combinations(firsts, 2)]
        return [*pairs, ("before", [], [])]

    @gesture
    def pick(self, first: Hashable, second: Hashable) -> Self:
        """Propose that the clusters holding these two observations merge next."""
        return self._judged(position(self.tree.names, first), position(self.tree.names, second))

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        if self.predict and panel == "matrix" and second:
            return self._judged(first[0], second[0])
        if self.predict and panel == "before":
            raise InputError("That is the matrix as it was. Pick from Current distances, above it.")
        return super().select(panel, first, second)

    def _judged(self, row: int, other: int) -> Self:
        if self.finished:
            raise InputError("The tree is complete. Go back to pick again.")
        judge = self._judge_split if self.tree.method.top_down else self._judge_merge
        feedback, right = judge(row, other)
        return replace(self.set(step=self.step + 1 if right else self.step), feedback=feedback)

    def _judge_split(self, row: int, other: int) -> tuple[str, bool]:
        if row == other or self.groups.iloc[[row, other]].nunique() > 1:
            raise InputError("Pick two observations that are still in one cluster.")
        d = self.tree.distances
        distance = float(d.between(row, other))
        widest = distance >= self.tree.steps[self.step].height * (1 - ROUNDING)
        apart = f"{d.names[row]} and {d.names[other]} are {distance:.{d.decimals}f} apart"
        return narration.split_guess_feedback(apart, widest), widest

    def _judge_merge(self, row: int, other: int) -> tuple[str, bool]:
        groups = pd.factorize(self.tree.nodes_after(self.step))[0]
        i, j = sorted(groups[[row, other]])
        if i == j:
            raise InputError(
                "Those two are in one cluster already. Pick from two different clusters."
            )
        step = self.tree.steps[self.step]
        matrix = step.matrix
        distance = float(matrix.iloc[i].iloc[j])
        merged = groups[self.tree.first_rows[self.tree.children[self.step]]]
        right = np.array_equal(merged, [i, j])
        as_close = distance <= step.height * (1 + ROUNDING)
        pair = f"{matrix.index[i]} and {matrix.index[j]}"
        return narration.merge_guess_feedback(step, pair, distance, right, as_close), as_close


class TreeStepperWidget(TreeWidget[TreeStepper], StepperWidget[TreeStepper]):
    """A tree being built, one merge at a time. `step_through` makes one.

    Attributes
    ----------
    tree : Tree
        The finished tree.
    groups : Series
        Each observation's cluster at the step on screen.
    grouping : Grouping
        The same clusters, with how they were made.
    last_step : int
        Where `forward()` stops, and `finish()` goes.
    """

    def pick(self, first: Hashable, second: Hashable) -> None:
        """Propose that the clusters which hold these two observations merge next."""
        self._do("pick", first, second)


@taking_method
@with_shared_help
def step_through(
    table: Data,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
    predict: bool = False,
    neighbours: int = 5,
) -> TreeStepperWidget:
    """Build a tree one merge at a time, with the arithmetic on show.

    Lesson 02 teaches it.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation, and at most 200.
    method : str or function
        A linkage, as in `linkage`; or "divisive" or "density".
    $recipe
    step : int
        The number of merges to start after, or -1 for all.
    predict : bool
        Whether you pick each merge yourself, by a click on the matrix.
    $neighbours

    Returns
    -------
    TreeStepperWidget

    See Also
    --------
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.
    explore : Shows a dendrogram with a phenon line that you can drag.

    References
    ----------
    $cite_lance

    Examples
    --------
    >>> stepper = cl.step_through([0, 1, 3], "single")
    >>> stepper.forward()
    >>> stepper.status
    'Merge 1: #0 joins #1 at 1.000 · 2 clusters'
    """
    state = TreeStepper(source=Source(table, "The stepper", MAX_ROWS))
    options = {"metric": metric, "standardize": standardize, "transform": transform, "step": step}
    return TreeStepperWidget(
        state.set(method=method, neighbours=neighbours, predict=predict, **options)
    )
