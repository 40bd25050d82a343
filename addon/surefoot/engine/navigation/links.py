"""Finds the jumps and drops between parts of a navmesh. Each is flown by the motor before it is offered."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..collision.world import World
from ..jobs import Job
from ..maths.arrays import Array
from ..schema import Triple
from .leaps import Athlete, JumpLink, LeapTester
from .mesh.navmesh import NavMesh, Place, TileKey, gap_to
from .mesh.tiles import Polygon
from .signs import GivenLink, Signs

SPACING = 4.0
"""Radii between the take-offs that are tried along a border."""
LEAVING, ARRIVING = math.cos(math.radians(50.0)), math.cos(math.radians(65.0))
"""How obliquely a jump may cross the border that it leaves, and the one that it lands behind."""
MOST_LANDINGS = 4
APART = 5.0
"""Radii between two landings of one take-off, if they are at the same height."""
OVER_THE_EDGE = 3.0
"""Radii from a border at which ground is looked for below."""


class Crossing(NamedTuple):
    """Two places that a jump may join."""

    start: Place
    end: Place
    is_given: bool = False


class LinkFinder:
    def __init__(self, mesh: NavMesh, world: World, athlete: Athlete, signs: Signs) -> None:
        self._mesh, self._world, self._athlete, self._signs = mesh, world, athlete, signs
        self._tester = LeapTester(mesh, world, athlete)
        self._crossings: dict[Polygon, list[Crossing]] = {}
        self._links: dict[Crossing, JumpLink | None] = {}
        self._borders: dict[TileKey, tuple[Array, list[Polygon]]] = {}
        self._given: list[Crossing] | None = None

    @property
    def effort(self) -> int:
        return len(self._links)

    @property
    def given(self) -> list[Crossing]:
        """The user's own, if both ends are on the navmesh."""
        if self._given is None:
            self._given = [found for one in self._signs.links if (found := self._placed(one))]
        return self._given

    def failures(self) -> Iterator[str]:
        """Says which of the user's links cannot be used."""
        for one in self._signs.links:
            name = 'The link from "{}" to "{}" is not used'.format(*one.names)
            if (crossing := self._placed(one)) is None:
                yield f"{name}: an end has no room to stand; move it onto open ground"
            elif self.link(crossing) is None:
                yield f"{name}: no arc between them is clear; move an end, or what is between"

    def crossings(self, polygon: Polygon) -> list[Crossing]:
        """Those that start on it. They are cheap to find, and most come to nothing."""
        if polygon not in self._crossings:
            found = [one for start, out in self._take_offs(polygon) for one in self._from(start, out)]
            given = [one for one in self.given if one.start.polygon is polygon]
            self._crossings[polygon] = given + [one for one in found if not self._is_forbidden(one)]
        return self._crossings[polygon]

    def link(self, crossing: Crossing) -> JumpLink | None:
        if crossing not in self._links:
            self._links[crossing] = self._tester.link(*crossing)
        return self._links[crossing]

    def links_around(self, start: Place, reach: float) -> Job[list[JumpLink]]:
        """All that a character at `start` can get to, and that begin within `reach` of it."""
        (x, y, _), links = start.point, []
        polygons, seen = [start.polygon], {start.polygon}
        for number, polygon in enumerate(polygons):
            onward = [one.target for one in self._mesh.portals(polygon) if gap_to(one, x, y) <= reach]
            for crossing in self.crossings(polygon):
                if math.dist(crossing.start.point[:2], (x, y)) <= reach and (link := self.link(crossing)):
                    links.append(link)
                    onward.append(link.end.polygon)
                yield number / len(polygons)
            polygons += [one for one in dict.fromkeys(onward) if one not in seen]
            seen.update(onward)
        return links

    def _placed(self, given: GivenLink) -> Crossing | None:
        mesh = self._mesh
        spots = [self._world.top_of(name) or spot for name, spot in zip(given.names, given[:2], strict=True)]
        start, end = (mesh.locate(spot, 3.0 * mesh.radius, mesh.height) for spot in spots)
        return Crossing(start, end, True) if start and end else None

    def _take_offs(self, polygon: Polygon) -> Iterator[tuple[Place, complex]]:
        """Places on its borders that no high wall faces, each with the way out."""
        mesh = self._mesh
        for ax, ay, bx, by in polygon.walls:
            start, side = complex(ax, ay), complex(bx - ax, by - ay)
            count, out = math.ceil(abs(side) / (SPACING * mesh.radius)), -1j * side / abs(side)
            for number in range(count if abs(side) > mesh.cell else 0):
                spot = start + side * (number + 0.5) / count - 0.01 * mesh.cell * out
                x, y, z = spot.real, spot.imag, polygon.storey.at(spot.real, spot.imag)
                waist, way = (x, y, z + 0.5 * mesh.height), (out.real, out.imag, 0.0)
                over = (x, y, z + self._athlete.height + mesh.radius)
                if not all(self._world.raycast(at, way, 2.0 * mesh.radius) for at in (waist, over)):
                    yield Place((x, y, z), polygon), out

    def _from(self, start: Place, out: complex) -> Iterator[Crossing]:
        mesh, landings = self._mesh, list[Triple]()
        for end in (*self._below(start, out), *self._opposite(start, out)):
            if len(landings) < MOST_LANDINGS and all(
                abs(end.point[2] - other[2]) > 2.0 * mesh.step
                or math.dist(end.point, other) > APART * mesh.radius
                for other in landings
            ):
                landings.append(end.point)
                yield Crossing(start, end)

    def _below(self, start: Place, out: complex) -> list[Place]:
        mesh, (x, y, z) = self._mesh, start.point
        out *= OVER_THE_EDGE * mesh.radius
        places = mesh.places((x + out.real, y + out.imag, z), 1e-6 * mesh.cell)
        lower = [one for one in places if mesh.step < z - one.point[2] <= self._athlete.deepest_drop]
        return [max(lower, key=lambda place: place.point[2])] if lower else []

    def _opposite(self, start: Place, out: complex) -> Iterator[Place]:
        """The nearest place behind each border that faces this one, within reach: the best first."""
        mesh, athlete, (x, y, z) = self._mesh, self._athlete, start.point
        borders, polygons = self._borders_around(start.polygon.key)
        corners, sides, heights = borders
        here = complex(x, y)
        shares = np.clip(((here - corners) / sides).real, 0.1, 0.9)
        ways, rises = corners + sides * shares - here, heights.real - z
        lengths = np.abs(ways) + 1e-12
        ahead = (ways / out).real / lengths
        facing = (ways / sides).imag * np.abs(sides) / lengths
        fits = (ahead > LEAVING) & (facing > ARRIVING) & (lengths < athlete.reach(-athlete.deepest_drop))
        fits &= (rises < athlete.height + mesh.step) & (rises > -athlete.deepest_drop - mesh.step)
        found = np.flatnonzero(fits)
        for number in found[np.argsort(lengths[found] / ahead[found] ** 2)].tolist():
            spot = complex(here + ways[number] * (1.0 + 0.01 * mesh.cell / lengths[number]))
            polygon = polygons[number]
            height = polygon.storey.at(spot.real, spot.imag)
            if mesh.radius < lengths[number] <= athlete.reach(height - z):
                yield Place((spot.real, spot.imag, height), polygon)

    def _borders_around(self, key: TileKey) -> tuple[Array, list[Polygon]]:
        """The start, the side and the height of each wall that a jump from this tile might reach."""
        if key not in self._borders:
            reach = self._athlete.reach(-self._athlete.deepest_drop)
            x0, y0, x1, y1 = self._mesh.grid.bounds(key)
            x0, y0, x1, y1 = x0 - reach, y0 - reach, x1 + reach, y1 + reach
            rows, polygons = [], []
            for near in self._mesh.keys_within((x0, y0, x1, y1)):
                for polygon in self._mesh.tile(near).polygons:
                    for ax, ay, bx, by in polygon.walls:
                        if max(ax, bx) > x0 and min(ax, bx) < x1 and max(ay, by) > y0 and min(ay, by) < y1:
                            height = polygon.storey.at(0.5 * (ax + bx), 0.5 * (ay + by))
                            rows.append((complex(ax, ay), complex(bx - ax, by - ay), height))
                            polygons.append(polygon)
            self._borders[key] = np.array(rows, complex).reshape(-1, 3).T.copy(), polygons
        return self._borders[key]

    def _is_forbidden(self, crossing: Crossing) -> bool:
        """Whether the body would pass through a box in which there is no jumping."""
        if not self._signs.no_jumping:
            return False
        mesh, boxes = self._mesh, np.array(self._signs.no_jumping)
        count = math.ceil(math.dist(crossing.start.point, crossing.end.point) / mesh.radius) + 1
        soles = np.linspace(crossing.start.point, crossing.end.point, count)[:, None]
        low, high = soles - mesh.radius, np.add(soles, (mesh.radius, mesh.radius, mesh.height))
        return bool(((high >= boxes[:, :3]) & (low <= boxes[:, 3:])).all(axis=2).any())
