"""Lays a state machine out as boxes, frames and arrows, in cells from the top left."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..model.machines import FARTHEST, Machine, State
from ..model.motions import Point
from .captions import Caption, place_captions
from .grid import Cell, Rect, Router, distance_to_route
from .placing import bounds, frames_round, nearest_free

ANY = "Any"
BOX_WIDTH, BOX_HEIGHT, HUB_HEIGHT = 10, 4, 2
ROW_GAP, COLUMN_GAP, PADDING, MARGIN = 5, 6, 3, 2
LETTER = 0.8
"""The room that a letter gets."""
LONGEST_LABEL = 24
REACH = 0.6
"""A click this near to an arrow hits it."""

Way = tuple[str, str]
"""A transition's source and target."""


class NodeKind(Enum):
    STATE = auto()
    HUB = auto()
    """Any state, or a group that cannot be a frame because it partly overlaps another."""
    MISSING = auto()
    """A name that a transition uses and nothing has."""


class Node(NamedTuple):
    kind: NodeKind
    name: str
    number: int = -1
    """Among the machine's states."""


class Pick(NamedTuple):
    """An item of one of the lists of a machine or a motion."""

    field: str
    number: int


@dataclass(frozen=True)
class Diagram:
    size: Cell
    boxes: Mapping[Node, Rect]
    frames: Mapping[str, Rect]
    """By group, the outer ones first."""
    arrows: tuple[tuple[Cell, ...], ...]
    """One for each transition."""

    def pick(self, point: Point) -> Pick | None:
        for node, rect in self.boxes.items():
            if node.kind is NodeKind.STATE and not rect.distance(point):
                return Pick("states", node.number)
        gaps = [distance_to_route(point, arrow) for arrow in self.arrows]
        return Pick("transitions", gaps.index(min(gaps))) if gaps and min(gaps) <= REACH else None

    def source_at(self, point: Point) -> str | None:
        """What a transition could start from there: a state, any state, or a group by its title."""
        spots = [(node.name, rect) for node, rect in self.boxes.items() if node.kind is not NodeKind.MISSING]
        spots += [(name, _title(name, rect)) for name, rect in self.frames.items()]
        return next((name for name, rect in spots if not rect.distance(point)), None)

    def captions(self, texts: tuple[tuple[str, ...], ...]) -> tuple[Caption | None, ...]:
        """The lines of each arrow, placed."""
        titles = (_title(name, rect) for name, rect in self.frames.items())
        return _captions(texts, self.arrows, (*self.boxes.values(), *titles), self.size)


_captions = lru_cache(maxsize=8)(place_captions)


def kept_in_place(machine: Machine, moved: int = -1, by: Cell = (0, 0)) -> Machine:
    """With each state's place stored, so that no later edit shuffles them. One of them may be `moved`."""
    boxes = {node.number: rect for node, rect in diagram_of(machine).boxes.items() if node.number >= 0}
    if moved in boxes:
        wanted = boxes.pop(moved).moved(*by)
        boxes[moved] = nearest_free(wanted, boxes.values(), -FARTHEST)
    left, top, _, _ = bounds(boxes.values()) if boxes else (0, 0, 0, 0)
    states = tuple(
        replace(
            state, column=min(boxes[at].left - left + 1, FARTHEST), row=min(boxes[at].top - top + 1, FARTHEST)
        )
        for at, state in enumerate(machine.states)
    )
    return replace(machine, states=states)


def diagram_of(machine: Machine) -> Diagram:
    """Of any machine, however broken. It is laid out anew only when a state or an end changes."""
    return _diagram(machine.states, tuple((way.source, way.target) for way in machine.transitions))


@lru_cache(maxsize=8)
def _diagram(states: tuple[State, ...], ways: tuple[Way, ...]) -> Diagram:
    plan = _Plan(states, ways)
    if any(state.column for state in states):
        right, bottom = plan.place_as_stored(states)
    else:
        right, bottom = plan.place(plan.states, list(plan.framed), MARGIN, MARGIN, plan.extras())
    size = (right + MARGIN, bottom + MARGIN)
    titles = [_title(name, rect) for name, rect in plan.frames.items()]
    router = Router(
        Rect(0, 0, *size).grown(-1), list(plan.boxes.values()), list(plan.frames.values()), titles
    )
    ends = [(plan.source_rect(source), plan.boxes[plan.target(target)]) for source, target in ways]
    # Short arrows choose first, so that they are straight.
    order = sorted(range(len(ends)), key=lambda number: ends[number][0].distance(ends[number][1].centre))
    routes = {number: router.route(*ends[number]) for number in order}
    frames = dict(reversed(plan.frames.items()))
    return Diagram(size, plan.boxes, frames, tuple(routes[number] for number in range(len(ends))))


class _Plan:
    """Frames stand side by side, and the states outside them in columns, in the order they are reached."""

    def __init__(self, states: tuple[State, ...], ways: tuple[Way, ...]) -> None:
        self.states = [Node(NodeKind.STATE, state.name, number) for number, state in enumerate(states)]
        self.boxes: dict[Node, Rect] = {}
        self.frames: dict[str, Rect] = {}
        self._ways = ways
        self._named = {node.name: node for node in reversed(self.states)}
        self._groups: dict[str, set[Node]] = {}
        for node, state in zip(self.states, states, strict=True):
            for group in state.groups:
                self._groups.setdefault(group, set()).add(node)
        self.framed = _nesting(self._groups)
        names = [name for way in ways for name in way]
        names += [name for state in states for name in (state.name, state.skill)]
        self._width = 2 * math.ceil(max([BOX_WIDTH, *map(_room, names)]) / 2)

    def target(self, name: str) -> Node:
        return self._named.get(name, Node(NodeKind.MISSING, name))

    def source(self, name: str) -> Node:
        return Node(NodeKind.HUB, name) if not name or name in self._groups else self.target(name)

    def source_rect(self, name: str) -> Rect:
        return self.frames.get(name) or self.boxes[self.source(name)]

    def extras(self) -> list[Node]:
        """The nodes that are not states."""
        ends = [self.source(source) for source, _ in self._ways if source not in self.framed]
        ends += [self.target(target) for _, target in self._ways]
        return [node for node in dict.fromkeys(ends) if node.kind is not NodeKind.STATE]

    def place(self, nodes: list[Node], groups: list[str], left: int, top: int, extras: list[Node]) -> Cell:
        """Places the nodes, framed by the groups (largest first). Returns the bottom right corner."""
        corners = [(left, top)]
        while groups:
            name, members = groups[0], self.framed[groups[0]]
            inner = [group for group in groups[1:] if self.framed[group] <= members]
            inside = [node for node in nodes if node in members]
            right, bottom = self.place(inside, inner, left + PADDING, top + PADDING, [])
            frame = Rect(left, top, max(right + PADDING, left + _room(name)), bottom + PADDING - 1)
            self.frames[name], left = frame, frame.right + COLUMN_GAP
            corners.append((frame.right, frame.bottom))
            nodes = [node for node in nodes if node not in members]
            groups = [group for group in groups[1:] if group not in inner]
        first, *others = self._columns(nodes) or [[]]
        for column in filter(None, [extras + first, *others]):
            corners.append(self._stack(column, left, top))
            left += self._width + COLUMN_GAP + 1
        return max(x for x, _ in corners), max(y for _, y in corners)

    def place_as_stored(self, states: tuple[State, ...]) -> Cell:
        """States with no place go to the right of the others, and the rest near what they lead to."""
        boxes, shape = self.boxes, Rect(0, 0, self._width, BOX_HEIGHT)
        for node, state in zip(self.states, states, strict=True):
            if state.column:
                boxes[node] = nearest_free(shape.moved(state.column, state.row), boxes.values(), 0)
        frames = frames_round(
            {name: group & boxes.keys() for name, group in self.framed.items() if group & boxes.keys()}, boxes
        )
        for node in self.states:
            if node not in boxes:
                last = max(boxes.values(), key=lambda rect: (rect.right, rect.bottom))
                wanted = last.moved(0, BOX_HEIGHT + ROW_GAP)
                boxes[node] = nearest_free(wanted, [*boxes.values(), *frames.values()], 0)
        self.frames = frames_round(self.framed, boxes)
        self.framed = {name: self.framed[name] for name in self.frames}
        for node in self.extras():
            led_to = (boxes.get(self.target(target)) for source, target in self._ways if source == node.name)
            near = next(filter(None, led_to), boxes[self.states[0]])
            wanted = Rect(near.left, near.top - ROW_GAP - HUB_HEIGHT, near.right, near.top - ROW_GAP)
            boxes[node] = nearest_free(wanted, [*boxes.values(), *self.frames.values()], -FARTHEST)
        whole = bounds([*boxes.values(), *self.frames.values()])
        shift = MARGIN - whole.left, MARGIN - whole.top
        self.boxes = {node: rect.moved(*shift) for node, rect in boxes.items()}
        self.frames = {name: rect.moved(*shift) for name, rect in self.frames.items()}
        return whole.moved(*shift)[2:]

    def _stack(self, column: list[Node], left: int, top: int) -> Cell:
        for node in column:
            bottom = top + (BOX_HEIGHT if node.kind is NodeKind.STATE else HUB_HEIGHT)
            self.boxes[node], top = Rect(left, top, left + self._width, bottom), bottom + ROW_GAP
        return left + self._width, top - ROW_GAP

    def _columns(self, nodes: list[Node]) -> list[list[Node]]:
        """By the number of transitions from the first; long chains fold back, and tall columns split."""
        depths: dict[Node, int] = {}
        for root in nodes:
            wave, depth = [root] if root not in depths else [], 0
            while wave:
                depths |= dict.fromkeys(wave, depth)
                names = {node.name for node in wave}
                reached = {target for source, target in self._ways if source in names}
                wave, depth = (
                    [node for node in nodes if node.name in reached and node not in depths],
                    depth + 1,
                )
        most = max(4, math.ceil(math.sqrt(len(nodes))))
        snake = [*range(most), *reversed(range(most))]
        ordered = sorted(nodes, key=depths.__getitem__)
        columns = [[node for node in ordered if snake[depths[node] % len(snake)] == at] for at in range(most)]
        return [column[at : at + most] for column in columns for at in range(0, len(column), most)]


def _nesting(groups: Mapping[str, set[Node]]) -> dict[str, set[Node]]:
    """The groups that can be frames, largest first: each is inside or apart from those before it."""
    kept: dict[str, set[Node]] = {}
    for name, members in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        if all(members <= other or not members & other for other in kept.values()):
            kept[name] = members
    return kept


def _title(name: str, frame: Rect) -> Rect:
    return Rect(frame.left, frame.top, frame.left + _room(name), frame.top + 2)


def _room(label: str) -> int:
    return math.ceil(LETTER * min(len(label), LONGEST_LABEL)) + 2
