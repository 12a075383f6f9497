"""Recording every scene that some controls can reach, in any order and any combination."""

import json
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from clusterlab.errors import InputError
from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.controls import for_a_page, gestures_of
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.scene import Gesture, Line, PageControls, Scene

GESTURES_PER_SCENE = 10  # that take as long to answer as one scene takes to draw
NO_MORE = (
    "This page has no more of these. Press Start again, or use the notebook, which has no limit."
)

Values = tuple[object, ...]  # of a gesture
Presses = tuple[int, ...]  # for each offer, how many of its limited presses have been used
Edge = str | tuple[int, Line | None]  # a refusal; or a node, and its line if that has moved


class TooMuchError(Exception):
    """The recording would take more work than it is allowed."""


@dataclass(eq=False)
class Visit:
    """One position of a widget, as it was first reached."""

    state: State

    @cached_property
    def scene(self) -> Scene:
        return self.state.whole_scene()


Answer = str | tuple[Visit, Line | None]  # as an Edge, before the nodes are numbered


class Explored:
    """What Python has answered so far. A larger recording reuses the work of a smaller one."""

    def __init__(self, opening: State) -> None:
        self.visits: dict[str, Visit] = {}
        self.answers: dict[tuple[str, str], Answer] = {}
        self.limit = inf  # on the work, in scenes
        self.opening = self._visit(opening)

    @property
    def work(self) -> float:
        return len(self.visits) + len(self.answers) / GESTURES_PER_SCENE

    def answer(self, state: State, origin: str, gesture: Gesture) -> Answer:
        key = origin, repr(gesture)
        if key not in self.answers:
            if self.work > self.limit:
                raise TooMuchError
            try:
                result = state.after(*gesture)
                assert isinstance(result, State)
                result = result.complete()  # a page cannot ask for the rest later
                visit, line = self._visit(result), result.phenon_line()
                self.answers[key] = visit, None if line == visit.scene.line else line
            except InputError as refusal:
                self.answers[key] = refusal.problem
        return self.answers[key]

    def _visit(self, state: State) -> Visit:
        return self.visits.setdefault(repr(state.position()), Visit(state))


class Recording:
    """A node for each position. It has a table of edges for each gesture's name.

    Nodes share a table where the gesture has the same results from all of them, as a menu has
    from each of its own choices.
    """

    def __init__(self, explored: Explored, offers: Sequence[PageControls]) -> None:
        self.offers = offers
        self.opening = explored.opening.scene
        self.nodes: dict[tuple[Visit, Presses], int] = {}
        self.tables: list[list[tuple[Values, Edge]]] = []
        self.tables_of: list[dict[str, int]] = []
        self._explored = explored
        self._waiting: deque[tuple[Visit, Presses]] = deque()
        self._shared: dict[tuple[str, str, Presses], int] = {}

        names = dict.fromkeys(name for each in offers for name in each.names)
        self._node(explored.opening, (0,) * len(offers))
        while self._waiting:
            visit, presses = self._waiting.popleft()
            self.tables_of.append({name: self._table(visit, presses, name) for name in names})

    def _node(self, visit: Visit, presses: Presses) -> int:
        if (visit, presses) not in self.nodes:
            self.nodes[visit, presses] = len(self.nodes)
            self._waiting.append((visit, presses))
        return self.nodes[visit, presses]

    def _table(self, visit: Visit, presses: Presses, name: str) -> int:
        state = visit.state
        if renewed := state.renewed(name, self._explored.opening.state):
            state, presses = renewed, (0,) * len(presses)
        origin = repr(state.origin(name))
        if (name, origin, presses) not in self._shared:
            self._shared[name, origin, presses] = len(self.tables)
            self.tables.append(list(self._edges(state, visit.scene, presses, name, origin)))
        return self._shared[name, origin, presses]

    def _edges(
        self, state: State, scene: Scene, presses: Presses, name: str, origin: str
    ) -> Iterator[tuple[Values, Edge]]:
        gestures = {repr(each): each for each in gestures_of(state, scene, name)}
        for gesture in gestures.values():
            values = gesture[1:]
            allowing = [i for i, each in enumerate(self.offers) if each.allows(name, values)]
            if not allowing:
                continue
            used = list(presses)
            if limit := self.offers[allowing[0]].presses:
                used[allowing[0]] += 1
            if limit and used[allowing[0]] > limit:
                yield values, NO_MORE
            elif isinstance(answer := self._explored.answer(state, origin, gesture), str):
                yield values, answer
            else:
                yield values, (self._node(answer[0], tuple(used)), answer[1])

    @cached_property
    def scenes(self) -> dict[Visit, Scene]:
        return {visit: for_a_page(visit.scene, self.offers) for visit, _ in self.nodes}

    @cached_property
    def parts(self) -> tuple[list[bytes], dict[Visit, list[int]]]:
        """Each scene's JSON and arrays. A part that many scenes share is stored once."""
        numbers: dict[bytes, int] = {}
        of_scenes = {
            visit: [numbers.setdefault(part, len(numbers)) for part in transport.pieces(scene)]
            for visit, scene in self.scenes.items()
        }
        return list(numbers), of_scenes

    @cached_property
    def packed(self) -> bytes:
        """Deflated: the parts end to end, an index in JSON, and the index's length in four bytes."""
        parts, of_scenes = self.parts
        nodes = [
            {"parts": of_scenes[visit], "tables": tables}
            for (visit, _), tables in zip(self.nodes, self.tables_of, strict=True)
        ]
        index = {"sizes": list(map(len, parts)), "nodes": nodes, "tables": self.tables}
        text = json.dumps(index, separators=(",", ":"), default=_plain).encode()
        return zlib.compress(b"".join([*parts, text, len(text).to_bytes(4, "little")]))


def _plain(value: Line | np.generic) -> object:
    return vars(value) if isinstance(value, Line) else value.item()
