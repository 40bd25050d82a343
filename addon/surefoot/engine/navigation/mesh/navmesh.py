"""The walkable ground of one level for one capsule. Tiles are built when something asks about them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...jobs import Job
from ...schema import Triple
from .field import WAYS, Paint
from .level import Bounds, Level, TriangleSoup
from .tiles import Grid, Polygon, Portal, Segment, Tile, tile_of

TileKey = tuple[int, int]
GRAZE = 1e-7
"""Of a portal's length: a ray through its very end passes."""


class Place(NamedTuple):
    """A point on the navmesh."""

    point: Triple
    polygon: Polygon


class Trail(NamedTuple):
    """How far a straight line gets over the navmesh."""

    share: float
    """1 if it gets all the way."""
    end: Place
    cost: float


class NavMesh:
    def __init__(
        self,
        grid: Grid,
        levels: Sequence[Level],
        floor: float | None = None,
        paints: Sequence[Paint] = (),
        costs: Sequence[float] = (1.0,),
    ) -> None:
        """`floor` is the height of an endless one. `costs` are of a unit of length, by area."""
        self.grid, self.levels, self.floor, self.costs = grid, levels, floor, costs
        self.cell = grid.cell
        self.step, self.height = grid.limits.step * grid.cell, grid.limits.height * grid.cell
        self.radius = grid.limits.radius * grid.cell
        self.tiles: dict[TileKey, Tile] = {}
        self._paints = [(TriangleSoup(paint.corners), paint) for paint in paints]
        self._portals: dict[Polygon, list[Portal]] = {}

    def tile(self, key: TileKey) -> Tile:
        if key not in self.tiles:
            bounds = self.grid.bounds(key)
            soups = [*self._floor(bounds), *(one for level in self.levels for one in level.touching(bounds))]
            paints = [paint._replace(corners=soup.within(bounds)) for soup, paint in self._paints]
            self.tiles[key] = tile_of(self.grid, key, soups, [one for one in paints if len(one.corners)])
        return self.tiles[key]

    def keys_within(self, bounds: Bounds) -> Iterator[TileKey]:
        (x0, y0), (x1, y1) = self.grid.key_at(*bounds[:2]), self.grid.key_at(*bounds[2:])
        return ((x, y) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1))

    def build(self, keys: Sequence[TileKey]) -> Job[None]:
        for number, key in enumerate(keys):
            yield number / len(keys)
            self.tile(key)

    def portals(self, polygon: Polygon) -> list[Portal]:
        """All of its portals. This builds the tiles that it borders on."""
        if not polygon.sides:
            return polygon.portals
        if polygon not in self._portals:
            self._portals[polygon] = [*polygon.portals, *self._across(polygon)]
        return self._portals[polygon]

    def places(self, point: Triple, reach: float) -> Iterator[Place]:
        """The nearest place of each polygon within `reach`, seen from above."""
        x, y, _ = point
        for key in self.keys_within((x - reach, y - reach, x + reach, y + reach)):
            for polygon in self.tile(key).around(x, y, reach):
                px, py = polygon.closest(x, y)
                if math.hypot(px - x, py - y) <= reach:
                    yield Place((px, py, polygon.storey.at(px, py)), polygon)

    def locate(self, point: Triple, reach: float, rise: float) -> Place | None:
        """The nearest place within `reach` sideways and `rise` up or down."""
        for tried in (1e-6 * self.cell, reach):
            allowed = rise if tried == reach else min(rise, self.step)
            near = [one for one in self.places(point, tried) if abs(one.point[2] - point[2]) <= allowed]
            if near:
                return min(near, key=lambda place: math.dist(place.point, point))
        return None

    def cast(self, start: Place, x: float, y: float) -> Trail:
        """Goes straight toward x and y, as far as the first wall."""
        (px, py, _), polygon = start
        dx, dy = x - px, y - py
        share = cost = 0.0
        came_from = None
        while True:
            leaves, onward = 1.0, None
            for ax, ay, bx, by in polygon.edges:
                if (outward := dx * (by - ay) - dy * (bx - ax)) > 1e-12:
                    leaves = min(leaves, ((ax - px) * (by - ay) - (ay - py) * (bx - ax)) / outward)
            leaves = 1.0 if leaves > 1.0 - GRAZE else max(leaves, share)
            share, cost = leaves, cost + (leaves - share) * self.costs[polygon.area]
            for portal in self.portals(polygon) if share < 1.0 else ():
                outward = dx * portal.dy - dy * portal.dx
                crossed = ((portal.x - px) * dy - (portal.y - py) * dx) / outward if outward > 1e-12 else -1.0
                if -GRAZE <= crossed <= 1.0 + GRAZE and portal.target is not came_from:
                    onward = portal.target
                    break
            if onward is None:
                x, y = px + dx * share, py + dy * share
                return Trail(
                    share, Place((x, y, polygon.storey.at(x, y)), polygon), cost * math.hypot(dx, dy)
                )
            came_from, polygon = polygon, onward

    def cost_between(self, start: Place, end: Place) -> float:
        """Of the straight line; infinite if it is not clear, or ends on another floor."""
        share, (point, _), cost = self.cast(start, *end.point[:2])
        return cost if share == 1.0 and abs(point[2] - end.point[2]) < 0.5 * self.height else math.inf

    def flood(self, start: Place, reach: float) -> list[Polygon]:
        """The polygons that can be walked to without going further than `reach` from the start."""
        x, y, _ = start.point
        found, seen = [start.polygon], {start.polygon}
        for polygon in found:
            for portal in self.portals(polygon):
                if portal.target not in seen and gap_to(portal, x, y) <= reach:
                    seen.add(portal.target)
                    found.append(portal.target)
        return found

    def _floor(self, bounds: Bounds) -> list[TriangleSoup]:
        if self.floor is None:
            return []
        x, y, size = bounds[0] - self.cell, bounds[1] - self.cell, 3.0 * (bounds[2] - bounds[0])
        corners = [(x, y, self.floor), (x + size, y, self.floor), (x, y + size, self.floor)]
        return [TriangleSoup(np.array([corners]))]

    def _across(self, polygon: Polygon) -> Iterator[Portal]:
        """Where its edges on the tile's sides overlap those of the next tile, at the same height."""
        for way, edge in polygon.sides:
            (dx, dy), axis = WAYS[way], 1 - way % 2
            low, high = sorted(edge[axis::2])
            for other, theirs in self.tile((polygon.key[0] + dx, polygon.key[1] + dy)).sides[way - 2]:
                start, end = max(low, min(theirs[axis::2])), min(high, max(theirs[axis::2]))
                if end - start < 0.5 * self.cell:
                    continue
                shared = list(edge)
                shared[axis::2] = (start, end) if edge[axis] < edge[axis + 2] else (end, start)
                ax, ay, bx, by = shared
                x, y = 0.5 * (ax + bx), 0.5 * (ay + by)
                if abs(polygon.storey.at(x, y) - other.storey.at(x, y)) < 0.5 * self.height:
                    yield Portal(polygon, other, (ax, ay, bx, by))


def gap_to(portal: Portal, x: float, y: float) -> float:
    return _gap(x - portal.x, y - portal.y, portal.dx, portal.dy)


def gap_to_wall(wall: Segment, x: float, y: float) -> float:
    ax, ay, bx, by = wall
    return _gap(x - ax, y - ay, bx - ax, by - ay)


def _gap(x: float, y: float, dx: float, dy: float) -> float:
    """From a point to the segment that goes from the origin to (dx, dy)."""
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return math.hypot(x - dx * share, y - dy * share)
