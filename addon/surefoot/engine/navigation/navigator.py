"""Answers questions about where one kind of character can go in a level."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from ..collision.world import World, cast
from ..jobs import Job, finish
from ..maths.geometry import DOWN, UP, along, dot, minus
from ..motor.capsule import Capsule
from ..motor.settings import MotorSettings
from ..motor.start import SIDEWAYS, standing
from ..schema import Triple
from .airspace import Airspace
from .leaps import Athlete
from .links import LinkFinder
from .mesh.field import NO_GO, Paint
from .mesh.level import Level
from .mesh.navmesh import NavMesh, Place, gap_to_wall
from .mesh.tiles import Grid, Segment
from .network import Network
from .obstacles import explain
from .roads import along_roads
from .routes import NavRoute, find_route
from .signs import NO_SIGNS, Signs

BESIDE = 2.0
"""Radii. A point this near to the navmesh counts as on it."""
SEARCHED = (2.0, 8.0, 32.0)
"""Radii within which the nearest place is looked for."""
OFF_THE_WALL = 0.03
"""Radii that the end of a route leaves between the capsule and a wall."""
DARTS = 40
OFF_ROAD = "the roads between are not joined, or are blocked; join them, or clear Roads"


class Dice(Protocol):
    def random(self) -> float: ...


class Navigator:
    """For the level as it is at one moment. The navmesh already keeps a radius from every wall and edge."""

    def __init__(
        self,
        settings: MotorSettings,
        world: World,
        athlete: Athlete | None = None,
        signs: Signs = NO_SIGNS,
        levels: Sequence[Level] = (),
    ) -> None:
        """Nothing in `world` moves. `levels` holds its colliders, if they have been read before."""
        self.settings, self.world, self.athlete, self.signs = settings, world, athlete, signs
        levels = levels or [Level(world.colliders)]
        self.mesh = NavMesh(Grid.of(settings), levels, world.floor, signs.paints, signs.costs)
        self.finder = athlete and LinkFinder(self.mesh, world, athlete, signs)
        self.rooms: set[str | None] = {None}
        """The closed meshes that characters have started in, which are therefore not solid."""

    @cached_property
    def airspace(self) -> Airspace:
        return Airspace(self.settings, World(self.world.colliders), self.signs.water)

    @cached_property
    def network(self) -> Network | None:
        roads, mesh = self.signs.roads, self.mesh
        return Network(roads, mesh.radius, 0.5 * mesh.height) if len(roads) else None

    def route(self, start: Triple, goal: Triple, jumps: bool = False) -> NavRoute:
        """It has no points if there is no ground near `start`."""
        return finish(self.search(start, goal, jumps))

    def search(self, start: Triple, goal: Triple, jumps: bool = False) -> Job[NavRoute]:
        first = self.place_under(start) or self._nearest(start)
        if first is None:
            return NavRoute([], complete=False)
        finder, last = self.finder if jumps else None, self.place_under(goal)
        if self.network and last:
            route = yield from along_roads(self.mesh, self.network, first, last, finder)
        else:
            route = yield from find_route(self.mesh, first, goal, last, finder)
        *earlier, (*corners, end) = route.legs
        return replace(route, legs=[*earlier, [*corners, self._off_the_wall(end)]])

    def why_not(self, route: NavRoute, goal: Triple, jumps: bool, text: Callable[[float], str]) -> str:
        """For a route that is not complete, the cause and the fix. `text` words a distance."""
        if not route.legs:
            return "the character has no room to stand where it is; move it onto open ground"
        if route.off_road:
            return OFF_ROAD
        return explain(
            self.mesh, self.world, route, self.place_under(goal), self.athlete if jumps else None, text
        )

    def nearest(self, point: Triple) -> Triple | None:
        """Where a character can stand, at or near the point and never inside a solid."""
        place = self._nearest(point)
        return place and place.point

    def random_point(self, rng: Dice, around: Triple, radius: float) -> Triple | None:
        """A place within `radius` that can be walked to from `around`. All are equally likely."""
        if (middle := self._nearest(around)) is None:
            return None
        reached, (x, y, z) = set(self.mesh.flood(middle, radius)), middle.point
        for _ in range(DARTS):
            distance, angle = radius * math.sqrt(rng.random()), math.tau * rng.random()
            dart = (x + distance * math.cos(angle), y + distance * math.sin(angle), z)
            if hits := [one for one in self.mesh.places(dart, 0.0) if one.polygon in reached]:
                return hits[int(rng.random() * len(hits))].point
        return self.mesh.cast(middle, *dart[:2]).end.point

    def is_clear(self, start: Triple, end: Triple) -> bool:
        """Whether a character can walk from one to the other in a straight line."""
        first, last = self.place_under(start), self.place_under(end)
        if first is None or last is None or math.dist(last.point[:2], end[:2]) > self.mesh.cell:
            return False
        return self.mesh.cost_between(first, last) < math.inf

    def is_open(self, points: Sequence[Triple]) -> bool:
        """Whether a line that was walkable still is. It may graze a border, as a route does at a corner."""
        place = self.place_under(points[0])
        for x, y, z in points[1:]:
            trail = place and self.mesh.cast(place, x, y)
            if trail is None or math.dist(trail.end.point[:2], (x, y)) > self.mesh.radius:
                return False
            place = trail.end if trail.share == 1.0 else self.place_under((x, y, z))
        return True

    def walls(self, point: Triple, reach: float) -> list[Segment]:
        """The borders within `reach` on the point's own floor, as x0, y0, x1, y1 with the ground on the left.

        They are borders for the middle of a character, which may go right up to them.
        """
        if (place := self.place_under(point)) is None:
            return []
        walls = [wall for polygon in self.mesh.flood(place, reach) for wall in polygon.walls]
        return [wall for wall in walls if gap_to_wall(wall, *point[:2]) <= reach]

    def place_under(self, point: Triple) -> Place | None:
        """The place that a point means: where it is, or the ground below it, or that it is sunk into."""
        mesh, reach = self.mesh, BESIDE * self.mesh.radius
        if place := mesh.locate(point, reach, mesh.step + 0.5 * reach):
            return place
        hit = self.world.raycast(along(point, UP, mesh.step), DOWN, math.inf)
        below = hit and mesh.locate(hit.point, reach, mesh.step + 0.5 * reach)
        return below or mesh.locate(point, reach, mesh.height)

    def has_room(self, point: Triple) -> bool:
        """Whether the capsule itself can stand at that point, though it be off the navmesh."""
        capsule, step = Capsule(self.settings, self.world), self.mesh.step
        foot = standing(capsule, along(point, UP, step), 2.0 * step, 0.0)
        return foot is not None and capsule.overlap(foot, 0.0) is None

    def without(self, spots: Sequence[tuple[Triple, float]]) -> "Navigator":
        """With no way through those circles on the ground, each a middle and a radius."""
        angles = np.linspace(0.0, math.tau, 9)
        rim = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(9)])
        fan = np.stack([np.zeros((8, 3)), rim[:-1], rim[1:]], axis=1)
        tall = np.concatenate([fan + DOWN, fan + UP])
        step = self.mesh.step
        paints = [Paint(tall * (radius, radius, step) + middle, NO_GO, True) for middle, radius in spots]
        signs = replace(self.signs, paints=(*self.signs.paints, *paints))
        return Navigator(self.settings, self.world, self.athlete, signs, self.mesh.levels)

    def enclosure(self, soles: Triple) -> str | None:
        """The closed mesh that a character who stands there is in."""
        middle = along(soles, UP, 0.5 * self.mesh.height)
        for collider in self.world.around(middle, self.mesh.radius, 0.0):
            if all(collider.box[axis] < middle[axis] < collider.box[axis + 3] for axis in range(3)) and all(
                (hit := cast(collider, middle, ray, math.inf)) and dot(hit.normal, ray) > 0.0
                for ray in (*SIDEWAYS, UP)
            ):
                return collider.name
        return None

    def _off_the_wall(self, place: Place) -> Place:
        """A simplified border may be a hair too near to a wall for the capsule to get to it."""
        mesh = self.mesh
        reach = (1.0 + OFF_THE_WALL) * mesh.radius
        low, high = mesh.step + reach, max(mesh.height - reach, mesh.step + reach)
        for height in (low, 0.5 * (low + high), high):
            centre = along(place.point, UP, height)
            gap, face = self.world.nearest(centre, reach, 0.0)
            if face and gap:
                x, y, _ = along(centre, minus(centre, face.triangle.closest(centre)), reach / gap - 1.0)
                place = mesh.cast(place, x, y).end
        return place

    def _nearest(self, point: Triple) -> Place | None:
        under = self.place_under(point)
        if under and self.enclosure(under.point) in self.rooms:
            return under
        for radii in SEARCHED:
            reach = radii * self.mesh.radius
            # Ground beside a thing is meant sooner than its top.
            places = [(_weighted(place.point, point), place) for place in self.mesh.places(point, reach)]
            for gap, place in sorted(places, key=lambda pair: pair[0]):
                if (gap <= reach or radii == SEARCHED[-1]) and self.enclosure(place.point) in self.rooms:
                    return place
        return None


def _weighted(a: Triple, b: Triple) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1], 3.0 * (a[2] - b[2]))
