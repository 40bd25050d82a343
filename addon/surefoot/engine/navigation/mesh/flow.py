"""A flow field: the way to one goal from every cell of a grid, on all floors, for any number of agents."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.arrays import TINY, Array
from ...schema import Triple
from .field import WAYS
from .navmesh import NavMesh, TileKey
from .tiles import CELLS, SHIFT, Storey, Tile

COARSE = 2
"""Cells of the navmesh along one of the grid. More could join the two sides of a thin wall."""
BITS = 20
"""For each of a cell's column, row and height, in the integer by which cells are sorted."""
FAR = 1e9
SHYNESS = (0.9, 0.6, 0.35, 0.15)
"""The extra cost of the rings of cells next to a wall, so that the flow swings wide of corners."""
SETTLED = 1e-3
"""Cells: a smaller gain is not passed on."""
AROUND = sorted(((x, y) for x in range(-2, 3) for y in range(-2, 3)), key=lambda step: math.hypot(*step))


class Flow(NamedTuple):
    way: complex
    """A unit x + iy."""
    left: float
    """The length of the way to the goal, with costly ground counting for more."""


class FlowField:
    """Solves the eikonal equation by the fast iterative method, so the ways are at any angle."""

    def __init__(self, mesh: NavMesh, goal: Triple, keys: Sequence[TileKey]) -> None:
        """It covers those tiles."""
        self._size, self._rise = COARSE * mesh.cell, math.ceil(0.5 * mesh.height / (COARSE * mesh.cell))
        self._origin = np.array([0.0, 0.0, goal[2]])
        self._origin[:2] = (np.min(keys, axis=0) * CELLS + SHIFT) * mesh.cell
        self._origin -= self._size * np.array([2 * len(AROUND), 2 * len(AROUND), 1 << BITS - 1])
        self._corner = self._origin.tolist()
        tiles = [mesh.tile(key) for key in keys]
        found = [self._cells(mesh, tile, storey) for tile in tiles for storey in tile.storeys]
        cells, costs = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(cells)
        distinct = order[np.append(True, np.diff(cells[order]) > self._rise)]
        self._sorted, costs = cells[distinct], costs[distinct]
        links = np.array([self._find(self._sorted + _packed(x, y, 0)) for x, y in WAYS])
        self._distances = _distances(links, costs + _shyness(links), self._cell_at(goal))
        east, north, west, south = np.maximum(self._distances[:-1] - self._distances[links], 0.0)
        ways = np.where(east > west, east, -west) + 1j * np.where(north > south, north, -south)
        self._ways = ways / (np.abs(ways) + TINY)

    def at(self, point: Triple) -> Flow | None:
        """None where the goal cannot be walked to within the field."""
        cell = self._cell_at(point)
        distance = self._distances.item(cell)
        return Flow(self._ways.item(cell), distance * self._size) if distance < FAR else None

    def _cells(self, mesh: NavMesh, tile: Tile, storey: Storey) -> tuple[Array, Array]:
        """The packed cells of one floor of a tile, and their costs."""
        rim, count = mesh.grid.rim, CELLS // COARSE
        blocks = storey.heights[rim:-rim, rim:-rim].reshape(count, COARSE, count, COARSE)
        heights = np.fmax.reduce([blocks[:, x, :, y] for x in range(COARSE) for y in range(COARSE)])
        columns, rows = np.nonzero(~np.isnan(heights))
        x, y = (
            low + rim * mesh.cell + (at + 0.5) * self._size
            for low, at in ((storey.x, columns), (storey.y, rows))
        )
        costs = np.full(len(x), mesh.costs[0])
        for polygon in (one for one in tile.polygons if one.area and one.storey is storey):
            sides = [(bx - ax) * (y - ay) >= (by - ay) * (x - ax) for ax, ay, bx, by in polygon.edges]
            costs[np.all(sides, axis=0)] = mesh.costs[polygon.area]
        places = (np.column_stack([x, y, heights[columns, rows]]) - self._origin) / self._size
        return _packed(*places.astype(np.int64).T), costs

    def _find(self, cells: Array) -> Array:
        """The numbers of the cells in those columns at about those heights; -1 where there is none."""
        numbers = np.minimum(np.searchsorted(self._sorted, cells - self._rise), len(self._sorted) - 1)
        return np.where(np.abs(self._sorted[numbers] - cells) <= self._rise, numbers, -1)

    def _cell_at(self, point: Triple) -> int:
        """A capsule can stand a little off the navmesh, so the nearest cell serves."""
        x, y, z = (math.floor((at - low) / self._size) for at, low in zip(point, self._corner, strict=True))
        for dx, dy in AROUND:
            cell = _packed(x + dx, y + dy, z)
            number = int(self._sorted.searchsorted(cell - self._rise))
            if number < len(self._sorted) and self._sorted.item(number) <= cell + self._rise:
                return number
        return -1


def _packed(column: Array | int, row: Array | int, height: Array | int) -> Array:
    return np.int64(1 << 2 * BITS) * column + np.int64(1 << BITS) * row + height


def _shyness(links: Array) -> Array:
    """`links` are [way, cell]. As in all arrays by cell here, a last entry stands for no cell."""
    near, costs = np.append(np.zeros(links.shape[1], bool), True), np.zeros(links.shape[1])
    for cost in SHYNESS:
        ring = near[links].any(axis=0) & ~near[:-1]
        near[:-1] |= ring
        costs[ring] = cost
    return costs


def _distances(links: Array, costs: Array, goal: int) -> Array:
    distances = np.full(len(costs) + 1, FAR)
    changed = np.array([goal] if goal >= 0 else [], np.intp)
    distances[changed] = 0.0
    while len(changed):
        cells = np.unique(links[:, changed])
        cells = cells[cells >= 0]
        east, north, west, south = distances[links[:, cells]]
        across, along, cost = np.minimum(east, west), np.minimum(north, south), costs[cells]
        skew = np.minimum(np.abs(across - along), cost)
        offered = np.minimum(across, along) + 0.5 * (skew + np.sqrt(2.0 * cost**2 - skew**2))
        better = offered < distances[cells] - SETTLED
        changed = cells[better]
        distances[changed] = offered[better]
    return distances
