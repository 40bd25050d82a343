"""Routes through the air or the water. Points are those of the middle of the body."""

import copy
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..collision.shapes import Box
from ..collision.world import World
from ..jobs import Job
from ..maths.geometry import UP, along, minus
from ..motor.capsule import Capsule
from ..motor.settings import MotorSettings
from ..schema import Triple
from .octree import Cube, Octree
from .search import GOAL, Graph, Step, Visit, a_star, way_to

FINEST = 0.5
"""Radii along the smallest cube, and so about the least that an opening has to leave over."""
LEVELS, TOP = (3, 2, 1, 0), 9
"""The search is tried with these as its finest levels in turn."""
MOST_CUBES, FEW_CUBES = 6000, 1000
"""That one search visits from either end; and for the nearest place, once the goal is known to be shut in."""
EAGERNESS = 1.5
"""Weighs what is left of the way. The route is pulled tight afterwards, so little is lost."""
COMFORT = 1.5
"""Radii that are kept from everything where there is room, at least."""
WING_ROOM = 1.4
"""Times the reach of the outermost joint: feathers go further, and short cuts come nearer."""
LIFT = 3.0
"""Radii over the ground at which a take-off ends and a landing begins."""
ROUNDINGS = 4


class AirRoute(NamedTuple):
    points: list[Triple]
    complete: bool
    """If not, it leads to the nearest place that was reached."""


class Airspace:
    def __init__(self, settings: MotorSettings, world: World, water: Box | None = None) -> None:
        capsule = Capsule(settings, world)
        self.world, self.water, self.radius = world, water, capsule.radius
        self._half = 0.5 * capsule.length
        count = math.ceil(capsule.length / capsule.radius)
        self._spheres = (
            [capsule.length * at / count - self._half for at in range(count + 1)] if count else [0.0]
        )
        self.octree = Octree(self.room, FINEST * self.radius, TOP)
        self._comfort = COMFORT * self.radius

    def for_wings(self, reach: float) -> "Airspace":
        """The same space for a body that reaches that far from its middle, and would rather touch nothing."""
        space = copy.copy(self)
        space._comfort = max(self._comfort, WING_ROOM * reach - self.radius)
        return space

    def room(self, point: Triple) -> float:
        """How far the body can move from there; negative if it does not fit."""
        x, y, z = point
        room = self.world.clearance(point, FINEST * self.radius * (2 << TOP), 0.0) - self._half - self.radius
        if room < 2.0 * self._half:
            reach = room + 2.0 * self._half + self.radius
            room = (
                min([self.world.clearance((x, y, z + up), reach, 0.0) for up in self._spheres]) - self.radius
            )
        if water := self.water:
            room = min(
                room, x - water[0], y - water[1], z - water[2], water[3] - x, water[4] - y, water[5] - z
            )
        return room

    def is_clear(self, start: Triple, end: Triple, margin: float = 0.0) -> bool:
        way, length, gone = minus(end, start), math.dist(start, end), 0.0
        while gone < length:
            room = self.room(along(start, way, gone / length)) - margin
            if room < -1e-3 * self.radius:
                return False
            gone += max(room, 0.2 * self.radius)
        return True

    def search(self, start: Triple, goal: Triple, via: Sequence[Triple] = ()) -> Job[AirRoute]:
        """Of the points `via`, those that have no room are passed by."""
        stops = [self._lifted(start), *(one for one in via if self.room(one) > 0.0), self._lifted(goal)]
        points = [start, stops[0]]
        for first, last in pairwise(stops):
            piece = yield from self._between(first, last)
            points += piece.points[1:]
            if not piece.complete:
                return AirRoute(self._rounded(points), False)
        return AirRoute(self._rounded([*points, goal]), True)

    def _between(self, first: Triple, last: Triple) -> Job[AirRoute]:
        points, complete = [first, last], self.is_clear(first, last, self._margin([first, last]))
        for level in () if complete else LEVELS:
            points, complete = yield from self._from_both_ends(first, last, level)
            if complete:
                break
        return AirRoute(self._pulled_tight([self._centred(point) for point in points], points), complete)

    def _lifted(self, point: Triple) -> Triple:
        """Over a point that is on or near the ground, as far as that gains room."""
        lift = max(LIFT * self.radius, 0.5 * self._comfort)
        tried = [along(point, UP, share * lift) for share in (0.0, 0.25, 0.5, 1.0)]
        free = [one for one in tried if self.is_clear(point, one)]
        return max(free or [point], key=lambda one: min(self.room(one), lift))

    def _from_both_ends(self, start: Triple, goal: Triple, level: int) -> Job[AirRoute]:
        """In turn, since a search from indoors finds the window, or that there is none, far sooner."""
        onward = _Cubes(self, goal, level)
        jobs = [a_star(onward, "start", start), a_star(_Cubes(self, start, level), "start", goal)]
        results: dict[int, dict[Any, Visit]] = {}
        while 0 not in results:
            for side, job in enumerate(jobs):
                try:
                    if side not in results:
                        yield next(job)
                except StopIteration as done:
                    results[side] = visits = done.value
                    if GOAL in visits:
                        way = [visits[node].point for node in way_to(GOAL, visits)]
                        return AirRoute(way[::-1] if side else way, True)
                    if side and len(visits) < MOST_CUBES:
                        if level != LEVELS[-1]:
                            return AirRoute([start], False)
                        onward.most = FEW_CUBES
        visits = results[0]
        nearest = min(visits, key=lambda node: math.dist(visits[node].point, goal))
        return AirRoute([visits[node].point for node in way_to(nearest, visits)], False)

    def _margin(self, points: Sequence[Triple]) -> float:
        return 0.8 * min(self._comfort, *map(self.room, points))

    def _centred(self, point: Triple) -> Triple:
        """Moved toward more room, as into the middle of a window."""
        room, step = self.room(point), self._comfort / 3.0
        for _ in range(12):
            if room >= self._comfort:
                break
            ways = [way for sign in (-1.0, 1.0) for way in ((sign, 0, 0), (0, sign, 0), (0, 0, sign))]
            gains = [self.room(along(point, way, step)) - room for way in ways]
            pull = [gains[axis + 3] - gains[axis] for axis in range(3)]
            moved = along(point, pull, step / (math.hypot(*pull) or 1.0))
            point, room, step = (
                (moved, more, step) if (more := self.room(moved)) > room else (point, room, step / 2)
            )
        return point

    def _pulled_tight(self, centred: Sequence[Triple], found: Sequence[Triple]) -> list[Triple]:
        """The ends stay, and no short cut passes nearer to anything than the points that it leaves out."""
        points = list(found)
        for number in range(1, len(points) - 1):
            if self.is_clear(points[number - 1], centred[number]) and self.is_clear(
                centred[number], points[number + 1]
            ):
                points[number] = centred[number]
        kept, at = points[:1], 0
        while at < len(points) - 1:
            onward = at + 1
            for later in range(at + 2, len(points)):
                if self.is_clear(points[at], points[later], self._margin(points[at : later + 1])):
                    onward = later
                elif later > onward + 8:
                    break
            kept.append(points[at := onward])
        return kept

    def _rounded(self, points: list[Triple]) -> list[Triple]:
        """Chaikin's cutting of corners, each by as much as keeps the room."""
        points = [
            points[0],
            *(after for before, after in pairwise(points) if math.dist(before, after) > 1e-9),
        ]
        for _ in range(ROUNDINGS if len(points) > 2 else 0):
            cut = points[:1]
            for before, corner, after in zip(points, points[1:], points[2:], strict=False):
                cut += next(self._cuts(before, corner, after), [corner])
            points = [*cut, points[-1]]
        return points

    def _cuts(self, before: Triple, corner: Triple, after: Triple) -> Iterator[list[Triple]]:
        for share in (0.25, 0.12, 0.05):
            ends = [along(corner, minus(other, corner), share) for other in (before, after)]
            if self.is_clear(ends[0], ends[1], self._margin([corner, *ends])):
                yield ends


class _Cubes(Graph):
    def __init__(self, space: Airspace, goal: Triple, finest: int) -> None:
        self._space, self._goal, self._finest = space, goal, finest
        self._last = space.octree.around(goal, finest)
        self.most = MOST_CUBES
        self._visited: set[Cube | str] = set()

    def steps(self, node: Cube | str, point: Triple) -> Iterator[Step]:
        space, octree = self._space, self._space.octree
        self._visited.add(node)
        self.effort = len(self._visited) // 50
        if isinstance(node, str):
            cubes, room = sorted(octree.around(point, self._finest)), 0.0
        else:
            cubes, room = list(octree.neighbours(node, self._finest)), octree.room(node)
        if node in self._last and space.is_clear(point, self._goal):
            yield GOAL, self._goal, math.dist(point, self._goal), 0.0
        for cube in cubes:
            if cube not in self._visited:
                middle = octree.middle(cube)
                length = math.dist(point, middle)
                if room + octree.room(cube) >= length or space.is_clear(point, middle):
                    yield cube, middle, length, EAGERNESS * math.dist(middle, self._goal)

    def gives_up(self) -> bool:
        return len(self._visited) >= self.most
