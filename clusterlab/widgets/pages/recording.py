"""Recording the scenes that a widget can reach, the most useful first."""

import heapq
import itertools
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from clusterlab import progress
from clusterlab.errors import InputError
from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.moves import (
    LINE_GESTURES,
    Gesture,
    Route,
    for_a_page,
    identity,
    moves,
    numbers_on_the_way,
    settings_of,
)
from clusterlab.widgets.states.base import ANY_PANEL, Download, State
from clusterlab.widgets.states.scene import Scene

SECONDS = 5.0
KILOBYTES = 800
MAX_UNPACKED = 20 * 2**20  # which the page has to inflate before it can show anything
GROWING = 0.7  # the share of the tries spent on new scenes. The rest link those that there are
CHEAP = ("forward", "back", "finish", "step", "usual", "untangle")  # so every one is linked
LEFT_BY_A_CLICK = ("selected", "feedback")  # fields that make no difference to the next gesture


def tries_in(seconds: float, specimens: int) -> int:
    """About as many as a laptop makes in that time. A count, so that every computer records the same."""
    milliseconds = 6 + specimens / 15 + (specimens / 80) ** 2
    return int(min(1000 * seconds / milliseconds, 10**6))


@dataclass
class Node:
    state: State
    scene: Scene
    parts: tuple[int, ...]  # its JSON, then each of its arrays
    # For each gesture: another node's number, a refusal's words, or where the phenon line goes.
    edges: dict[int, Any]
    settings: dict[str, Any]  # by which a page finds the nearest scene to one that it lacks
    unseen: int  # the same for states that differ only in those, and in what was clicked
    kin: int  # the first node that differs only in what was clicked. Its edges serve this one too


class Recording:
    """It always has the first scene and the `routes`, and spreads out from those while it may."""

    def __init__(
        self,
        state: State,
        seconds: float = SECONDS,
        kilobytes: float = KILOBYTES,
        routes: Iterable[Route] = (),
    ) -> None:
        self.nodes: list[Node] = []
        self.gestures: dict[str, int] = {}
        self.parts: dict[bytes, int] = {}
        self._known: dict[Any, tuple[int, State]] = {}  # held, so that their ids stay their own
        self._pictured: dict[tuple[int, ...], int] = {}
        self._unseen: dict[Any, int] = {}
        self._kin: dict[Any, int] = {}
        self._queue: list[tuple[float, int, int, Gesture]] = []
        self._turn = itertools.count()
        self._zip = zlib.compressobj()
        self._zipped = bytearray()
        self._unpacked = 0

        self._add(state, 0)
        with progress.silenced():
            for route in routes:
                self._walk(route)
        self._spread(tries_in(seconds, len(self.nodes[0].scene.plate.names)), kilobytes)
        self._link_cheap()

    def _walk(self, route: Route) -> None:
        """Each step from wherever the one before may have led, and from the start, as if it were skipped to."""
        reached = {0}
        for depth, step in enumerate(map(tuple, route), 1):
            self._take(0, step, 0.5 * depth)
            reached = {
                end for start in sorted(reached) for end in self._take(start, step, 0.5 * depth)
            }
            for start in sorted(reached) if len(step) == 1 else ():
                self._go_round(start, step[0], 0.5 * depth)
            if not reached:
                raise InputError(f"There is no {list(step)} at step {depth} of the route {route}.")

    def _go_round(self, number: int, name: str, cost: float) -> None:
        """A learner tries a menu's choices one after another, with no return to the first."""
        controls = self.nodes[number].scene.controls
        if any((each.name, each.kind) == (name, "menu") for each in controls):
            self._take(number, (name,), cost)

    def _take(self, number: int, step: Gesture, cost: float) -> set[int]:
        """Where it leads. A step that has no values stands for each that its control offers."""
        node, ends = self.nodes[number], set()
        offered = [gesture for _, gesture in moves(node.state, node.scene)]
        if any(gesture[0] == step[0] for gesture in offered):
            for passed in numbers_on_the_way(node.scene, step):
                self._follow(number, passed, cost, growing=True)
                offered.append(passed)
        for gesture in offered:
            if all(
                part in (wanted, ANY_PANEL) for part, wanted in zip(gesture, step, strict=False)
            ) and len(gesture) >= len(step):
                self._follow(number, gesture, cost, growing=True)
                edge = node.edges[self._number(gesture)]
                ends.add(edge if isinstance(edge, int) else number)
        # Setting a control to what it shows already leads nowhere, and nor does a line that is free.
        stays = any(each.name == step[0] and each.kind != "button" for each in node.scene.controls)
        shown = any((each.name, each.value) == step for each in node.scene.controls)
        stays = stays or (
            step[0] == "select" and not ends
        )  # nor a click that only lights something up
        return ends | {number} if stays and (len(step) == 1 or shown or not ends) else ends

    def _spread(self, tries: int, kilobytes: float) -> None:
        with progress.progress("Recording", tries) as tick, progress.silenced():
            for tried in range(tries):
                if not self._queue:
                    break
                roomy = len(self._zipped) < 900 * kilobytes and self._unpacked < MAX_UNPACKED
                cost, _, number, gesture = heapq.heappop(self._queue)
                self._follow(number, gesture, cost, growing=roomy and tried < GROWING * tries)
                tick()

    def _link_cheap(self) -> None:
        for number, node in enumerate(self.nodes):
            line, cheap = node.scene.line, [*CHEAP]
            if line and node.state.RESHAPES:
                cheap.append("k")
            elif line and not line.reshapes:
                cheap.append("snap")
            for _, gesture in moves(node.state, node.scene):
                if gesture[0] in cheap:
                    self._follow(number, gesture, 0, growing=False)

    def _follow(self, number: int, gesture: Gesture, cost: float, growing: bool) -> None:
        node = self.nodes[number]
        if self._number(gesture) in node.edges:
            return
        line = node.scene.line
        result: Any
        try:
            state = node.state.after(*gesture)
            if isinstance(state, Download):
                return
            if gesture[0] in LINE_GESTURES and line and not line.reshapes:
                result = vars(state.phenon_line() or line)
            elif (known := self._known.get(self._identity(state))) is not None:
                result = known[0]
            elif growing:
                result = self._add(state, cost)
                self._add_way_back(result, node, gesture[0])
            else:
                return
        except InputError as refusal:
            result = refusal.problem
        node.edges[self._number(gesture)] = result

    @staticmethod
    def _identity(state: State) -> Any:
        line = state.phenon_line()
        return identity(state), line.k if line and line.reshapes else None

    def _add(self, state: State, cost: float) -> int:
        scene = for_a_page(state.whole_scene())
        parts = tuple(map(self._part, transport.pieces(scene)))
        if parts not in self._pictured:
            number = self._pictured[parts] = len(self.nodes)
            self.nodes.append(node := self._node(state, scene, parts))
            for step, gesture in moves(state, scene) if node.kin == number else ():
                self._number(gesture)
                self._plan(cost + step, number, gesture)
        self._known[self._identity(state)] = self._pictured[parts], state
        return self._pictured[parts]

    def _node(self, state: State, scene: Scene, parts: tuple[int, ...]) -> Node:
        settings = settings_of(scene)
        fields = [name.removeprefix("left_").removeprefix("right_") for name in settings]
        hidden = identity(state, but_for=[*fields, *LEFT_BY_A_CLICK])
        unseen = self._unseen.setdefault(hidden, len(self._unseen))
        k = scene.line.k if scene.line and scene.line.reshapes else None
        kin = self._kin.setdefault((unseen, _as_json(settings), k), len(self.nodes))
        return Node(state, scene, parts, {}, settings, unseen, kin)

    def _add_way_back(self, number: int, origin: Node, name: str) -> None:
        """So that no recorded choice is a dead end."""
        for control in origin.scene.controls:
            if control.name == name and control.kind != "button":
                self._plan(0, number, (name, control.value))

    def _plan(self, cost: float, number: int, gesture: Gesture) -> None:
        heapq.heappush(self._queue, (cost, next(self._turn), number, gesture))

    def _number(self, gesture: Gesture) -> int:
        return self.gestures.setdefault(_as_json(gesture), len(self.gestures))

    def _part(self, content: bytes) -> int:
        if content not in self.parts:
            self.parts[content] = len(self.parts)
            self._zipped += self._zip.compress(content) + self._zip.flush(zlib.Z_SYNC_FLUSH)
            self._unpacked += len(content)
        return self.parts[content]

    def packed(self) -> bytes:
        """Deflated: the parts end to end, an index in JSON, and the index's length in four bytes."""
        nodes = [
            {
                "parts": node.parts,
                "edges": node.edges,
                "picks": bool(node.state.clicks()),
                "settings": node.settings,
                "unseen": node.unseen,
                "kin": node.kin,
            }
            for node in self.nodes
        ]
        sizes = [len(part) for part in self.parts]
        index = _as_json({"sizes": sizes, "gestures": list(self.gestures), "nodes": nodes}).encode()
        ending = self._zip.copy()
        tail = ending.compress(index + len(index).to_bytes(4, "little")) + ending.flush()
        return bytes(self._zipped) + tail


def _as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=lambda number: number.item())
