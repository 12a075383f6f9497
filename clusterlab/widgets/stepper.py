"""The merge stepper: matrix, points and growing tree, one merge at a time."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from clusterlab.core.arrays import ROUNDING
from clusterlab.core.errors import InputError, whole_number, yes_or_no
from clusterlab.core.observations import position
from clusterlab.core.words import count
from clusterlab.plots.stages import merge_stage
from clusterlab.widgets import narration
from clusterlab.widgets.base import Scene, action, setting
from clusterlab.widgets.controls import player, toggle
from clusterlab.widgets.measuring import TreeWidget
from clusterlab.widgets.source import Source
from clusterlab.widgets.stepping import SteppingWidget

MOST_SPECIMENS = 200


class Stepper(TreeWidget, SteppingWidget):
    """`step` is the number of merges made so far."""

    predict = setting(False)
    _feedback = ""

    def _compose(self) -> Scene:
        tree = self._grow()
        self._last_step = len(tree) - 1
        self.step = whole_number("step", self.step, 0, self._last_step)
        yes_or_no("predict", self.predict)
        self._keep_tree(tree)
        feedback, self._feedback, self._selected = self._feedback, "", [[], []]
        done = self.step == self._last_step
        plate = merge_stage(tree, self.step, self._map, reveal=not self.predict)
        explanation, working = narration.of_merge(tree, self.step)
        prompt = (
            "Your turn: which two groups merge next? Click their cell in the current matrix."
            if self.predict
            else "Next to merge: the pair with the smallest distance, ringed in the current matrix."
        )
        return Scene(
            controls=[
                *player(self.step, self._last_step),
                self._linkage_menu(),
                toggle("predict", "Let me pick", self.predict),
            ],
            plate=plate,
            status=f"{tree.steps[self.step - 1] if self.step else 'No merges yet'} · "
            + count(len(tree) - self.step, "group"),
            feedback=feedback,
            explanation=[*explanation, *self._notes()],
            working=working,
            prompt="" if done else prompt,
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
        self._feedback = narration.of_pick(step, pair, distance, right, as_close)
        self._update(step=self.step + as_close)


def step_through(
    table: Any,
    method: str = "average",
    *,
    metric: str | None = None,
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
