"""The merge stepper: matrix, points and growing tree, one merge at a time."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from clusterlab.arrays import ROUNDING
from clusterlab.errors import InputError, whole_number, yes_or_no
from clusterlab.plots.layouts.stages import merge_stage, split_stage
from clusterlab.prose import narration
from clusterlab.prose.words import count
from clusterlab.tables.observations import position
from clusterlab.trees.methods import unordered
from clusterlab.widgets.machinery.base import Scene, action, setting
from clusterlab.widgets.machinery.controls import player, toggle
from clusterlab.widgets.machinery.measuring import TreeWidget
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.stepping import SteppingWidget

MOST_SPECIMENS = 200


class Stepper(TreeWidget, SteppingWidget):
    """`step` is the number of merges, or splits, made so far."""

    predict = setting(False)
    _feedback = ""
    _methods = staticmethod(unordered)

    def _compose(self) -> Scene:
        tree = self._grow()
        self._last_step = len(tree) - 1
        self.step = whole_number("step", self.step, 0, self._last_step)
        yes_or_no("predict", self.predict)
        self._keep_tree(tree)
        feedback, self._feedback, self._selected = self._feedback, "", [[], []]
        done = self.step == self._last_step
        splitting = tree.made_by.splits
        stage = split_stage if splitting else merge_stage
        plate = stage(tree, self.step, self._map, reveal=not self.predict)
        explanation, working = (narration.after_split if splitting else narration.after_merge)(
            tree, self.step
        )
        latest = (
            tree.steps[self.step - 1]
            if self.step
            else f"No {'splits' if splitting else 'merges'} yet"
        )
        return Scene(
            controls=[
                *player(self.step, self._last_step),
                self._linkage_menu(),
                toggle("predict", "Let me pick", self.predict),
            ],
            plate=plate,
            status=f"{latest} · {count(self.step + 1 if splitting else len(tree) - self.step, 'group')}",
            feedback=feedback,
            explanation=[*explanation, *self._notes()],
            working=working,
            prompt=""
            if done
            else (narration.SPLIT_PROMPTS if splitting else narration.MERGE_PROMPTS)[self.predict],
            hint="Point at a cell, a specimen or a merge to find it in the other panels.",
            code=self._tree_code() + (f".steps[{self.step - 1}]" if self.step else ".distances"),
        )

    def pick(self, first: Hashable, second: Hashable) -> None:
        """Propose that the groups holding these two specimens merge next."""
        self._judge(position(self.tree.names, first), position(self.tree.names, second))

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        if self.predict and panel == "matrix" and second and self.step < self._last_step:
            self._judge(first[0], second[0])
        else:
            super().selected(panel, first, second)

    def _judge(self, row: int, other: int) -> None:
        if self.step == self._last_step:
            raise InputError("The tree is complete. Go back to pick again.")
        judge = self._judge_split if self.tree.made_by.splits else self._judge_merge
        self._feedback, right = judge(row, other)
        self._update(step=self.step + right)

    def _judge_split(self, row: int, other: int) -> tuple[str, bool]:
        if row == other or self.tree.cut(k=self.step + 1).iloc[[row, other]].nunique() > 1:
            raise InputError("Pick two specimens that are still in one group.")
        d = self.tree.distances
        distance = float(d.between(row, other))
        widest = distance >= self.tree.steps[self.step].height * (1 - ROUNDING)
        apart = f"{d.names[row]} and {d.names[other]} are {distance:.{d.decimals}f} apart"
        return narration.of_split_pick(apart, widest), widest

    def _judge_merge(self, row: int, other: int) -> tuple[str, bool]:
        groups = self.tree.cut(k=len(self.tree) - self.step).to_numpy() - 1
        i, j = sorted(groups[[row, other]])
        if i == j:
            raise InputError("Those two are in one group already. Pick from two different groups.")
        step = self.tree.steps[self.step]
        matrix = step.matrix
        distance = float(matrix.iloc[i].iloc[j])
        merged = groups[self.tree.first_rows[self.tree.children[self.step]]]
        right = np.array_equal(merged, [i, j])
        as_close = distance <= step.height * (1 + ROUNDING)
        pair = f"{matrix.index[i]} and {matrix.index[j]}"
        return narration.of_pick(step, pair, distance, right, as_close), as_close


def step_through(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
    predict: bool = False,
) -> Stepper:
    """Build a tree one merge at a time. With `predict`, you pick each merge yourself."""
    return Stepper(
        Source(table, "The stepper", MOST_SPECIMENS),
        method=method,
        metric=metric,
        standardize=standardize,
        transform=transform,
        step=step,
        predict=predict,
    )
