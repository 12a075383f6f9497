"""Two trees of the same observations, face to face."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any, ClassVar, Self  # noqa: TID251 (for input that is not yet checked)

import numpy as np

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Axis, Invitation, Panel, Path, Picture, Scatter
from clusterlab.prose.code import NO_STANDARD_CODE, Namer, Script
from clusterlab.prose.words import labels, rounded
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data
from clusterlab.trees.agglomerative import linkage_script
from clusterlab.trees.cophenetic import correlation_between
from clusterlab.trees.hierarchy import Hierarchy, LinkageChoice
from clusterlab.trees.nodes import shared_merges, untangling
from clusterlab.trees.tree import Tree, as_tree
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import Click, Position, State, gesture
from clusterlab.widgets.states.scene import NOTHING, Control, PageControls, Scene, button, new_row
from clusterlab.widgets.states.tree_states import TreeState

MAX_ROWS = 500
SIDES = ("left", "right")


class Comparison(State):
    SETTINGS: ClassVar[Mapping[str, str]] = {
        f"{side}_{name}": f"The {side} tree's `{name}`, as in `explore`."
        for side in SIDES
        for name in TreeState.SETTINGS
    }

    sides: Mapping[str, TreeState]
    rotations: Mapping[str, frozenset[int]] = field(default_factory=dict)

    def value_of(self, name: str) -> object:
        side, _, setting = name.partition("_")
        return self.sides[side].value_of(setting)

    def set(self, **given: Any) -> Self:
        sides, rotations = dict(self.sides), dict(self.rotations)
        for side in SIDES:
            names = [name for name in TreeState.SETTINGS if f"{side}_{name}" in given]
            if own := {name: given[f"{side}_{name}"] for name in names}:
                sides[side], rotations[side] = sides[side].set(**own), frozenset()
        return replace(self, sides=sides, rotations=rotations).untangle()

    def python(self, name: Namer) -> str:
        return "\n".join(f"{side} = {self.sides[side].tree_code(name)}" for side in SIDES)

    def standard_python(self, name: Namer) -> str:
        both = Script([], [])
        for side, state in self.sides.items():
            script = linkage_script(state.tree, state.array_code(name), into=f"Z_{side}")
            script = script or Script([], [NO_STANDARD_CODE])
            both = both.then(f"# The {side} tree:", *script.lines, imports=script.imports)
        return str(both)

    def scene(self) -> Scene:
        left, right = (self._drawn(side) for side in SIDES)
        n, shared = len(left), shared_merges(left, right)
        differ = left.distances.description != right.distances.description

        def half(tree: Hierarchy, other: Hierarchy, side: str) -> Panel:
            title = f"{tree.title} · {tree.distances.description}" if differ else tree.title
            marked = shared_merges(tree, other)
            return replace(dendrogram(tree), title=title, root=side, marked=marked)

        ends = np.column_stack([left.starts[:n], right.starts[:n]])
        lines = [Path(np.column_stack([(0, 1), each]), row=row) for row, each in enumerate(ends)]
        across, down = Axis("", 0, 1), Axis("", n - 0.5, -0.5)
        panels = {
            "left": half(left, right, "left"),
            "links": Scatter(title="", x=across, y=down, points=np.empty((0, 2)), paths=lines),
            "right": half(right, left, "right"),
        }
        names = labels(left.names)
        menus = [*self._controls("left"), new_row(), *self._controls("right")]
        notes = [note for side in self.sides.values() for note in side.notes()]
        return Scene(
            controls=[*menus, button("untangle", "Untangle")],
            picture=Picture.row(panels, 385, widths=[5, 1, 5], names=names, stacks=False),
            status=f"The trees share {len(shared)} of {n - 2} clusters (dots) · "
            f"their distances correlate at {rounded(correlation_between(left, right))}",
            explanation=list(dict.fromkeys(notes)),
            hint=Invitation(
                "Click a merge to rotate it. Point at a leaf to follow it across.",
                "select",
                otherwise="Point at a leaf to follow it across.",
            ),
        )

    def _controls(self, side: str) -> list[Control]:
        controls = self.sides[side].tree_controls()
        return [replace(c, name=f"{side}_{c.name}", label=f"{c.label} ({side})") for c in controls]

    def _drawn(self, side: str) -> Hierarchy:
        return self.sides[side].tree.rotated(self.rotations[side])

    def page_controls(self) -> list[PageControls]:
        methods = self.sides["left"].linkages_on_a_page()[-1].values
        return [
            PageControls("right_method", values=methods),
            PageControls("right_standardize"),
            PageControls("select", presses=2),
            PageControls("untangle"),
            PageControls("right_transform"),
            PageControls("left_method", values=methods),
        ]

    def position(self) -> Position:
        return super().position() | {side: sorted(self.rotations[side]) for side in SIDES}

    def origin(self, name: str) -> Position:
        """Every gesture but a click sets the right tree's rotations afresh."""
        return super().origin(name) | ({} if name == "select" else {"right": None})

    def clicks(self) -> list[Click]:
        merges = []
        for side, growing in self.sides.items():
            for children in growing.tree.children:
                first, second = sorted(growing.tree.rows_of(child).tolist() for child in children)
                merges.append((side, first, second))
        return merges

    @gesture
    def untangle(self) -> Self:
        """Rotate the right tree to follow the left, unless its order is the point."""
        left, right = self._drawn("left"), self.sides["right"].tree
        turns = () if right.method.keeps_order else untangling(right, left.starts[: len(left)])
        return replace(self, rotations={**self.rotations, "right": frozenset(turns)}, feedback="")

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        if panel not in SIDES or not second:
            return super().select(panel, first, second)
        tree, rows = self._drawn(panel), sorted(first + second)
        merges = {m for m in range(len(tree) - 1) if tree.rows_of(len(tree) + m).tolist() == rows}
        if not merges:
            raise InputError("That merge was in the tree before this one. Try again.")
        old, new = tree.cophenetic(), tree.rotated(merges).cophenetic()
        change = abs(new.condensed - old.condensed).max()
        feedback = (
            f"Rotated. Some leaves have new neighbours, but the largest change in any "
            f"pair's joining height is {change:g}: it is the same tree."
        )
        rotations = {**self.rotations, panel: self.rotations[panel] ^ merges}
        return replace(self, rotations=rotations, selected=NOTHING, feedback=feedback)


class ComparisonWidget(Widget[Comparison]):
    """Two trees of the same observations, face to face. `compare` makes one.

    Attributes
    ----------
    left, right : Tree
    """

    @property
    def left(self) -> Tree:
        """The tree on the left."""
        return as_tree(self.state.sides["left"].tree)

    @property
    def right(self) -> Tree:
        """The tree on the right."""
        return as_tree(self.state.sides["right"].tree)

    def untangle(self) -> None:
        """Rotate the right tree's merges so that its leaves follow the left's."""
        self._do("untangle")


@with_shared_help
def compare(
    table: Data,
    left: LinkageChoice | dict[str, object] = "average",
    right: LinkageChoice | dict[str, object] = "single",
) -> ComparisonWidget:
    """Set two trees side by side, to see what a choice changes.

    Lesson 05 teaches it.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation.
    left, right : str, function or dict
        A linkage, as in `linkage`; or a dict with any of "method", "metric", "standardize",
        "transform" and "neighbours".

    Returns
    -------
    ComparisonWidget
        Its `.left` and `.right` are the two trees.

    See Also
    --------
    agreement : Compares two clusterings of the same observations.
    multiverse : Compares many reasonable analyses of one table.

    References
    ----------
    $cite_sokal

    Examples
    --------
    >>> both = cl.compare(cl.datasets.trilobites(), "ward", {"standardize": True})
    >>> both.left.method, both.right.method
    ('ward', 'average')
    """
    settings: dict[str, object] = {}
    for side, given in zip(SIDES, (left, right), strict=True):
        options = given if isinstance(given, dict) else {"method": given}
        if unknown := set(options) - set(TreeState.SETTINGS):
            raise InputError(
                f"Unknown option {unknown.pop()!r}. A tree takes: {', '.join(TreeState.SETTINGS)}."
            )
        settings[f"{side}_method"] = "average"
        settings |= {f"{side}_{name}": value for name, value in options.items()}
    start = TreeState(source=Source(table, "Comparing trees", MAX_ROWS))
    return ComparisonWidget(Comparison(sides=dict.fromkeys(SIDES, start)).set(**settings))
