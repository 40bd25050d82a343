"""One square of a navmesh. Tiles are cached by what is in them, so a change rebuilds only its own."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.arrays import Array
from ...maths.geometry import Pair
from ...motor.capsule import SLOPE_SLACK
from ...motor.settings import MotorSettings
from ...recent import RecentCache
from .field import Field, Limits, Paint, walkable_field
from .level import TriangleSoup
from .outlines import SIDES, trace
from .polygons import Filling, fill

CELLS = 128
"""Along a tile."""
SHIFT = 0.37
"""Cells by which the grid is off the origin, since levels are modelled on round numbers."""
AREAS = 256
MOST_CACHED = 1500
"""Tiles. One takes about 70 kB for each floor in it."""


class Grid(NamedTuple):
    """The cells and tiles that suit one capsule."""

    cell: float
    limits: Limits

    @staticmethod
    def of(settings: MotorSettings) -> "Grid":
        core, height = min(settings.radius, settings.height / 2), settings.height
        cell = min(max(core / 3.0, height / 24.0), core / 2.0, height / 12.0)
        step = max(settings.step_height / cell, 1.5 * math.tan(settings.slope_limit))
        least_normal = math.cos(settings.slope_limit + SLOPE_SLACK)
        radius = min((core + settings.skin_width) / cell, CELLS / 4)
        return Grid(cell, Limits(radius, height / cell, min(step, 0.45 * height / cell), least_normal))

    @property
    def rim(self) -> int:
        """Cells round a tile that bear on it."""
        return math.ceil(self.limits.radius) + 3

    def key_at(self, x: float, y: float) -> tuple[int, int]:
        return math.floor((x / self.cell - SHIFT) / CELLS), math.floor((y / self.cell - SHIFT) / CELLS)

    def bounds(self, key: tuple[int, int]) -> tuple[float, float, float, float]:
        """The least x and y of a tile with its rim, and the greatest."""
        x, y = ((number * CELLS + SHIFT - self.rim) * self.cell for number in key)
        size = (CELLS + 2 * self.rim) * self.cell
        return x, y, x + size, y + size


class Storey(NamedTuple):
    """The heights of one layer of a tile, by cell; nan where it has no ground."""

    heights: Array
    x: float
    y: float
    cell: float

    def at(self, x: float, y: float) -> float:
        last = len(self.heights) - 1
        i, j = (
            min(max(int((x - self.x) / self.cell), 0), last),
            min(max(int((y - self.y) / self.cell), 0), last),
        )
        height, reach = self.heights.item(i, j), 1
        while height != height:  # A simplified border strays a little from its cells.
            near = self.heights[max(i - reach, 0) : i + reach + 1, max(j - reach, 0) : j + reach + 1]
            height, reach = float(np.fmax.reduce(near, axis=None)), 2 * reach
        return height


class Polygon:
    """Convex and anticlockwise, seen from above."""

    __slots__ = ("area", "edges", "key", "portals", "sides", "storey", "walls")

    def __init__(self, points: list[Pair], storey: Storey, area: int, key: tuple[int, int]) -> None:
        self.edges = [(*a, *b) for a, b in zip(points, points[1:] + points[:1], strict=True)]
        self.storey, self.area, self.key = storey, area, key
        self.portals: list[Portal] = []
        """To the polygons of its own tile."""
        self.sides: list[tuple[int, Segment]] = []
        """The edges on the tile's sides, each with its way."""
        self.walls: list[Segment] = []

    def closest(self, x: float, y: float) -> Pair:
        best, found = math.inf, (x, y)
        for ax, ay, bx, by in self.edges:
            ex, ey = bx - ax, by - ay
            if ex * (y - ay) < ey * (x - ax):
                share = min(max(((x - ax) * ex + (y - ay) * ey) / (ex * ex + ey * ey), 0.0), 1.0)
                px, py = ax + ex * share, ay + ey * share
                if (gap := math.hypot(px - x, py - y)) < best:
                    best, found = gap, (px, py)
        return found


Segment = tuple[float, float, float, float]
"""The x and y of its start and of its end. The walkable ground is to its left."""


class Portal:
    """An edge by which to leave a polygon: its right end, and the way from there to its left end."""

    __slots__ = ("dx", "dy", "source", "target", "x", "y")

    def __init__(self, source: Polygon, target: Polygon, edge: Segment) -> None:
        self.source, self.target = source, target
        self.x, self.y, self.dx, self.dy = edge[0], edge[1], edge[2] - edge[0], edge[3] - edge[1]


class Tile:
    def __init__(self, polygons: list[Polygon], storeys: list[Storey]) -> None:
        self.polygons, self.storeys = polygons, storeys
        corners = [list(zip(*polygon.edges, strict=True))[:2] for polygon in polygons]
        self._boxes = np.array([(min(x), min(y), -max(x), -max(y)) for x, y in corners]).reshape(-1, 4)
        self.sides: list[list[tuple[Polygon, Segment]]] = [[] for _ in SIDES]
        for polygon in polygons:
            for way, edge in polygon.sides:
                self.sides[way].append((polygon, edge))

    def around(self, x: float, y: float, reach: float) -> list[Polygon]:
        """At least the polygons within `reach`, seen from above."""
        near = (self._boxes <= (x + reach, y + reach, reach - x, reach - y)).all(axis=1)
        return [self.polygons[number] for number in near.nonzero()[0].tolist()]


_cache = RecentCache(MOST_CACHED)


def forget_tiles() -> None:
    _cache.clear()


def tile_of(grid: Grid, key: tuple[int, int], soups: Sequence[TriangleSoup], paints: Sequence[Paint]) -> Tile:
    """From the triangles and the paint that touch its bounds."""
    bounds = grid.bounds(key)
    digest = hashlib.sha256(repr((grid, key, [paint[1:] for paint in paints])).encode())
    digest.update(b"".join(soup.digest(bounds) for soup in soups))
    for paint in paints:
        digest.update(b"|" + paint.corners.tobytes())
    return _cache.get(digest.digest(), lambda: _built(grid, key, soups, paints))


def _built(grid: Grid, key: tuple[int, int], soups: Sequence[TriangleSoup], paints: Sequence[Paint]) -> Tile:
    bounds = grid.bounds(key)
    corners = np.concatenate([np.empty((0, 3, 3)), *(soup.within(bounds) for soup in soups)])
    if not len(corners):
        return Tile([], [])
    x, y, _, _ = bounds
    size = CELLS + 2 * grid.rim
    paints = [paint._replace(corners=(paint.corners - (x, y, 0.0)) / grid.cell) for paint in paints]
    field = walkable_field((corners - (x, y, 0.0)) / grid.cell, paints, grid.limits, size)
    if not len(field.x):
        return Tile([], [])
    storeys = _storeys(field, size, x, y, grid.cell)
    fillings = fill(trace(field, field.layer * AREAS + field.area, size, grid.rim))
    return Tile(_joined(fillings, storeys, key), list(storeys.values()))


def _storeys(field: Field, size: int, x: float, y: float, cell: float) -> dict[int, Storey]:
    layers = np.flatnonzero(np.bincount(field.layer))
    heights = np.full((len(layers), size, size), np.nan, np.float32)
    heights[np.searchsorted(layers, field.layer), field.x, field.y] = field.z * cell
    return {layer: Storey(each, x, y, cell) for layer, each in zip(layers.tolist(), heights, strict=True)}


def _joined(fillings: dict[int, Filling], storeys: dict[int, Storey], key: tuple[int, int]) -> list[Polygon]:
    polygons, owners = [], {}
    for region, filling in fillings.items():
        layer, area = divmod(region, AREAS)
        _, left, bottom, cell = storey = storeys[layer]
        points = [(left + x * cell, bottom + y * cell) for x, y in filling.points]
        for corners in filling.polygons:
            polygons.append(polygon := Polygon([points[corner] for corner in corners], storey, area, key))
            for a, b, edge in zip(corners, corners[1:] + corners[:1], polygon.edges, strict=True):
                chain = filling.borders.get((a, b))
                owners[region, chain.beyond if chain else region, edge] = polygon
    for (region, beyond, edge), polygon in owners.items():
        if beyond in SIDES:
            polygon.sides.append((SIDES.index(beyond), edge))
        elif other := owners.get((beyond, region, (*edge[2:], *edge[:2]))):
            polygon.portals.append(Portal(polygon, other, edge))
        else:
            polygon.walls.append(edge)
    return polygons
