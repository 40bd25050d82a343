"""A navmesh as triangles and lines that lie on the ground, for drawing."""

import math
from collections.abc import Iterator

import numpy as np

from ...maths.arrays import Array
from .tiles import Segment, Storey, Tile

STRIDE = 2
"""Cells along a square of the surface."""
DRAPE = 3.0
"""Cells between the points of a border."""
BEND = 0.15
"""Cells by which a row of squares may kink and still be drawn as one strip."""


def surface_of(tile: Tile, rim: int) -> Array:
    """[triangle, 3, 3]"""
    return np.concatenate([np.empty((0, 3, 3)), *(_strips(storey, rim) for storey in tile.storeys)])


def borders_of(tile: Tile) -> Array:
    """[line, 2, 3]: its walls, and where one area meets another."""
    lines = [
        line
        for polygon in tile.polygons
        for edge in (
            *polygon.walls,
            *(
                (one.x, one.y, one.x + one.dx, one.y + one.dy)
                for one in polygon.portals
                if one.target.area < polygon.area
            ),
        )
        for line in _draped(edge, polygon.storey)
    ]
    return np.array(lines).reshape(-1, 2, 3)


def _strips(storey: Storey, rim: int) -> Array:
    heights = storey.heights[rim : -rim + 1 : STRIDE, rim : -rim + 1 : STRIDE].astype(float)
    near, far = heights[:-1], heights[1:]
    is_whole = np.isfinite(near[:, :-1] + near[:, 1:] + far[:, :-1] + far[:, 1:])
    kinks = np.abs(np.diff(near, 2, axis=1)) + np.abs(np.diff(far, 2, axis=1))
    goes_on = np.pad(kinks < BEND * storey.cell, ((0, 0), (1, 1)))
    goes_on[:, :: 4 * STRIDE] = False  # Or a gentle hill would be cut through.
    row, first = np.nonzero(is_whole & ~goes_on[:, :-1])
    last = np.nonzero(is_whole & ~goes_on[:, 1:])[1] + 1
    i, j = row[:, None] + (0, 1, 1, 0, 1, 0), np.column_stack([first, first, last, first, last, last])
    x, y = ((rim + 0.5 + STRIDE * number) * storey.cell for number in (i, j))
    return np.stack([storey.x + x, storey.y + y, heights[i, j]], axis=-1).reshape(-1, 3, 3)


def _draped(edge: Segment, storey: Storey) -> Iterator[list[tuple[float, float, float]]]:
    ax, ay, bx, by = edge
    count = math.ceil(math.hypot(bx - ax, by - ay) / (DRAPE * storey.cell))
    spots = [(ax + (bx - ax) * at / count, ay + (by - ay) * at / count) for at in range(count + 1)]
    points = [(x, y, storey.at(x, y)) for x, y in spots]
    return (points[at : at + 2] for at in range(count))
