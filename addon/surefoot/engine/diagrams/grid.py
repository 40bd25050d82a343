"""Rectangles on a grid, and square-cornered routes between them. X goes right and Y goes down, in cells."""

import math
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from ..model.motions import Point

Cell = tuple[int, int]
Step = tuple[Cell, Cell]
"""A cell, and the heading in which it was reached."""

HEADINGS = ((1, 0), (-1, 0), (0, 1), (0, -1))
# What a route pays, in cells of detour.
BEND, OFF_CENTRE, BESIDE_BOX, ON_FRAME, ON_LABEL, ON_ROUTE = 4.0, 0.6, 1.5, 2.0, 20.0, 12.0
BESIDE_ROUTE, ROUTE_ROOM = 4.0, 2
"""Routes keep this many cells apart if they can, which leaves room for their captions."""
HASTE = 1.3
"""The search overrates the distance left by this much, which keeps large machines quick."""


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, by: int) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, right: int, down: int) -> "Rect":
        return Rect(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def touches(self, other: "Rect") -> bool:
        apart = self.left > other.right or other.left > self.right
        return not (apart or self.top > other.bottom or other.top > self.bottom)

    def distance(self, point: Point) -> float:
        """Along the axes; zero inside and on the edge."""
        x, y = point
        return max(self.left - x, x - self.right, 0) + max(self.top - y, y - self.bottom, 0)

    def cells(self) -> set[Cell]:
        return {(x, y) for x in range(self.left, self.right + 1) for y in range(self.top, self.bottom + 1)}

    def edge(self) -> set[Cell]:
        return self.cells() - self.grown(-1).cells()

    def doors(self) -> dict[Cell, float]:
        """The edge without its corners, and how far each cell is from the middle of its side."""
        x, y = self.centre
        across, down = range(self.left + 1, self.right), range(self.top + 1, self.bottom)
        level = {(along, side): abs(along - x) for along in across for side in (self.top, self.bottom)}
        return level | {(side, along): abs(along - y) for along in down for side in (self.left, self.right)}


class Router:
    """Finds routes that never cross a box, and that keep off frames, labels and each other if they can."""

    def __init__(
        self, bounds: Rect, boxes: Sequence[Rect], frames: Sequence[Rect], labels: Sequence[Rect]
    ) -> None:
        self._free = bounds.cells().difference(*(box.cells() for box in boxes))
        self._tolls: dict[Cell, float] = {}
        for box in boxes:
            self._charge(box.grown(1).edge(), BESIDE_BOX)
        for frame in frames:
            self._charge(frame.edge(), ON_FRAME)
        for label in labels:
            self._charge(label.cells(), ON_LABEL)

    def route(self, source: Rect, target: Rect) -> tuple[Cell, ...]:
        """The ends and bends of a line from the edge of one to the edge of the other."""
        cells = self._search(source, target)
        self._charge(set(cells), ON_ROUTE)
        self._charge(set().union(*(Rect(*at, *at).grown(ROUTE_ROOM).cells() for at in cells)), BESIDE_ROUTE)
        triples = zip(cells, cells[1:], cells[2:], strict=False)
        return cells[0], *(b for a, b, c in triples if a[0] != c[0] and a[1] != c[1]), cells[-1]

    def _charge(self, cells: set[Cell], toll: float) -> None:
        for cell in cells:
            self._tolls[cell] = self._tolls.get(cell, 0.0) + toll

    def _search(self, source: Rect, target: Rect) -> list[Cell]:
        """A*. There is always a way, as boxes stand apart and inside the bounds."""
        doors, seen = target.doors(), set[Step]()
        queue = [(cost + HASTE * target.distance(way[-1]), cost, way) for cost, way in self._starts(source)]
        heapify(queue)
        while True:
            _, cost, way = heappop(queue)
            (before_x, before_y), (x, y) = way[-2:]
            heading = (x - before_x, y - before_y)
            if (x, y) in doors:
                return list(way)
            if ((x, y), heading) in seen:
                continue
            seen.add(((x, y), heading))
            for turn in HEADINGS:
                cell = (x + turn[0], y + turn[1])
                if cell != way[-2] and (cell in self._free or cell in doors):
                    total = cost + 1.0 + self._tolls.get(cell, 0.0) + BEND * (turn != heading)
                    total += OFF_CENTRE * doors.get(cell, 0.0)
                    heappush(queue, (total + HASTE * target.distance(cell), total, (*way, cell)))

    def _starts(self, source: Rect) -> Iterator[tuple[float, tuple[Cell, ...]]]:
        """First steps, square to the edge. A frame, unlike a box, can be left anywhere and inward too."""
        doors = source.doors()
        for (x, y), off_centre in doors.items():
            cost = self._tolls.get((x, y), 0.0) + (0.0 if (x, y) in self._free else OFF_CENTRE * off_centre)
            for right, down in ((1, 0), (-1, 0)) if x in (source.left, source.right) else ((0, 1), (0, -1)):
                if (cell := (x + right, y + down)) in self._free:
                    yield cost + self._tolls.get(cell, 0.0), ((x, y), cell)


def distance_to_route(point: Point, route: Sequence[Cell]) -> float:
    legs = (Rect(*min(ends), *max(ends)) for ends in pairwise(route))
    return min((leg.distance(point) for leg in legs), default=math.inf)
