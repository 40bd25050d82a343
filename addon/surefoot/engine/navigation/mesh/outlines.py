"""Traces the borders of a tile's regions, and simplifies them. A region is one area on one layer."""

from math import hypot
from typing import NamedTuple

import numpy as np

from ...maths.arrays import Array
from ...maths.geometry import Pair
from .field import WAYS, Field

WALL = -1
SIDES = (-2, -3, -4, -5)
"""What lies beyond a border that is a side of the tile, for each of `WAYS`."""
INWARD, OUTWARD = 1.5, 0.8
"""Cells by which a simplified wall may stray onto the walkable ground, and off it."""

STEPS = np.array(WAYS)


class Chain(NamedTuple):
    """A piece of border, with its region on the left and one thing on the right."""

    region: int
    beyond: int
    """Another region, `WALL`, or one of `SIDES`."""
    points: list[Pair]

    def simplified(self, looseness: float) -> list[Pair]:
        """Two regions get the same line for the border that they share."""
        if self.beyond in SIDES:
            return [self.points[0], self.points[-1]]
        if self.beyond == WALL:
            return _simplified(self.points, INWARD * looseness, OUTWARD * looseness)
        way = 1 if self.region < self.beyond else -1
        return _simplified(self.points[::way], INWARD * looseness, INWARD * looseness)[::way]


def trace(field: Field, regions: Array, size: int, rim: int) -> list[Chain]:
    """The borders within the grid's `rim`. They run through the middles of the cells' edges."""
    x, y = field.x, field.y
    inside = (x >= rim) & (y >= rim) & (x < size - rim) & (y < size - rim)
    labels = np.append(np.where(inside, regions, SIDES[0]), WALL)
    places = (field.layer * size + x) * size + y
    image = np.full((field.layer.max() + 1) * size * size, WALL, np.int32)
    image[places[inside]] = regions[inside]
    strides = STEPS @ (size, 1)

    cells = np.flatnonzero(inside)
    own, at = regions[cells], places[cells]
    found = [cells[image[at + stride] != own] for stride in strides]
    way, cells = np.repeat(np.arange(4), [len(each) for each in found]), np.concatenate(found)
    own, at, ahead = regions[cells], places[cells], (way + 1) % 4
    beyond = labels[field.links[way, cells]]
    beyond = np.where(beyond == SIDES[0], beyond - way, beyond)

    straight, diagonal = at + strides[ahead], at + strides[ahead] + strides[way]
    goes_on, is_filled = image[straight] == own, image[diagonal] == own
    next_way = np.where(goes_on, np.where(is_filled, (way + 3) % 4, way), ahead)
    next_place = np.where(goes_on, np.where(is_filled, diagonal, straight), at)
    following = np.searchsorted(keys := np.sort(at * 4 + way), next_place * 4 + next_way)
    following = np.argsort(at * 4 + way)[np.minimum(following, len(keys) - 1)]

    middles = np.column_stack([x[cells], y[cells]]) + 0.5 + 0.5 * STEPS[way]
    ends = middles + 0.5 * STEPS[ahead]
    corner = (ends @ (size + 1, 1)).astype(np.int64)
    breaks = beyond != beyond[following]
    # A border that two regions share is broken at the same corners for both.
    breaks |= (beyond >= 0) & np.isin(corner, corner[breaks | (is_filled & ~goes_on)])
    bends = next_way != way
    bends[following[bends]] = True
    return _chains(following, breaks, bends, middles, ends, own, beyond)


def _chains(
    following: Array, breaks: Array, bends: Array, middles: Array, ends: Array, own: Array, beyond: Array
) -> list[Chain]:
    after, is_last, is_bend = following.tolist(), breaks.tolist(), bends.tolist()
    spots = dict(zip(np.flatnonzero(bends).tolist(), map(tuple, middles[bends].tolist()), strict=True))
    chains = []
    for before in np.flatnonzero(breaks).tolist():
        edge, points = after[before], [tuple(ends[before].tolist())]
        while True:
            if is_bend[edge]:
                points.append(spots.pop(edge))
            if is_last[edge]:
                break
            edge = after[edge]
        chains.append(Chain(int(own[edge]), int(beyond[edge]), [*points, tuple(ends[edge].tolist())]))
    while spots:
        first, point = spots.popitem()
        edge, points = after[first], [point]
        while edge != first:
            if is_bend[edge]:
                points.append(spots.pop(edge))
            edge = after[edge]
        start = points.index(min(points))
        chains.append(Chain(int(own[first]), int(beyond[first]), points[start:] + points[: start + 1]))
    return chains


def _simplified(points: list[Pair], inward: float, outward: float) -> list[Pair]:
    """Douglas and Peucker's, where a line may pass `inward` to the left of a point, or `outward` right."""
    kept, spans = [points[0]], [(0, len(points) - 1)]
    inward, outward = 1.0 / (inward + 1e-6), 1.0 / (outward + 1e-6)
    while spans:
        first, last = spans.pop()
        (ax, ay), (bx, by) = points[first], points[last]
        length = hypot(bx - ax, by - ay)
        ux, uy = ((bx - ax) / length, (by - ay) / length) if length else (0.0, 0.0)
        worst, furthest = 1.0, 0
        for number in range(first + 1, last):
            x, y = points[number]
            x, y = x - ax, y - ay
            left, gone = ux * y - uy * x, ux * x + uy * y
            if 0.0 < gone < length:
                error = left * outward if left > 0.0 else -left * inward
            else:
                error = (hypot(left, gone - length) if gone > 0.0 else hypot(x, y)) * outward
            if error > worst:
                worst, furthest = error, number
        if furthest:
            spans += [(furthest, last), (first, furthest)]
        else:
            kept.append(points[last])
    return kept
