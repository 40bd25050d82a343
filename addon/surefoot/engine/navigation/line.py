"""A path seen from above, measured by the distance along it."""

import math
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array
from ..maths.placement import yaw_of

CORNER_SAMPLES = 7
MOST_SAMPLES = 200_000


class Agility(NamedTuple):
    """How a character takes a line, in scene units, seconds and radians."""

    cut: float
    """How far inside a corner it may pass."""
    turning_room: float
    """The distance over which its heading comes round a corner."""
    easing: float
    """Its acceleration along the line."""
    grip: float
    """Its acceleration across the line."""
    turn_speed: float
    crawl: float
    """The speed at which it can take any corner."""


@dataclass(frozen=True, eq=False)
class Line:
    distances: Array
    """[sample], rising from 0."""
    points: Array
    """[sample, 2]"""
    yaws: Array
    """[sample]: smooth, and never wrapped."""
    limits: Array
    """[sample]: the speed that its bends allow."""
    corners: Array
    """The distance of each point that it was made from."""

    def __deepcopy__(self, memo: object) -> "Line":
        return self

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    def at(self, distances: Array | float) -> Array:
        """[..., 2]; the ends are held."""
        return np.stack([np.interp(distances, self.distances, axis) for axis in self.points.T], axis=-1)

    def yaw_at(self, distance: float) -> float:
        return float(np.interp(distance, self.distances, self.yaws))

    def between(self, start: float, end: float) -> Array:
        """The distances of its samples from `start` to `end`, with both of those."""
        first, last = np.searchsorted(self.distances, (start, end))
        return np.union1d(self.distances[first:last], np.linspace(start, end, 5))


def distances_along(points: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])


def nearest_along(points: Array, distances: Array, spot: Array, slack: float = 0.0) -> float:
    """The distance at which a poly-line passes nearest to `spot`: the first pass within `slack` of that."""
    if len(points) < 2:
        return float(distances[0])
    sides = np.diff(points, axis=0)
    shares = ((spot - points[:-1]) * sides).sum(axis=1) / np.maximum((sides * sides).sum(axis=1), 1e-30)
    shares = np.clip(shares, 0.0, 1.0)
    gaps = np.linalg.norm(points[:-1] + sides * shares[:, None] - spot, axis=1)
    side = int(np.argmax(gaps <= gaps.min() + slack))
    while side + 1 < len(gaps) and shares[side] == 1.0 and gaps[side + 1] < gaps[side]:
        side += 1
    return float(distances[side] + shares[side] * (distances[side + 1] - distances[side]))


def make_line(
    points: Array, agility: Agility, sharp: Container[int] = (), widths: Array | None = None
) -> Line:
    """Through `points` [n, 2], which may repeat but not all be the same.

    Corners are rounded, except at the points numbered in `sharp`, where it stops or leaves the ground.
    `widths` [n] replace the agility's cut.
    """
    is_new = np.concatenate([[True], np.diff(distances_along(points)) > 1e-3 * agility.cut])
    numbers = np.cumsum(is_new) - 1
    cuts = np.full(numbers[-1] + 1, agility.cut) if widths is None else widths[is_new]
    cuts[[number for given, number in enumerate(numbers.tolist()) if given in sharp]] = 0.0
    arcs, bends = rounded(points[is_new], cuts)
    outline = arcs.reshape(-1, 2)
    measured = distances_along(outline)
    spans = measured.reshape(-1, CORNER_SAMPLES)

    count = min(math.ceil(8.0 * measured[-1] / agility.turning_room), MOST_SAMPLES)
    distances = np.union1d(measured, np.linspace(0.0, measured[-1], count + 1))
    distances = distances[np.append(np.diff(distances) > 1e-4 * agility.cut, True)]
    samples = np.column_stack([np.interp(distances, measured, axis) for axis in outline.T])
    yaws = _headings(distances, samples, agility.turning_room)

    corner = np.maximum(np.searchsorted(spans[:, 0], distances, side="right") - 1, 0)
    bend = np.where(distances <= spans[corner, -1], bends[corner], 0.0)
    twist = np.abs(np.gradient(yaws, distances))
    limits = np.minimum(np.sqrt(agility.grip / (bend + 1e-12)), agility.turn_speed / (twist + 1e-12))
    corners = spans[numbers, CORNER_SAMPLES // 2]
    return Line(distances, samples, yaws, np.maximum(limits, agility.crawl), corners)


def rounded(points: Array, cuts: Array) -> tuple[Array, Array]:
    """For each point a parabola [point, sample, 2] that passes within its cut, and its peak curvature."""
    sides = np.diff(points, axis=0)
    lengths = np.linalg.norm(sides, axis=1)
    ways = sides / lengths[:, None]
    before, after = np.vstack([ways[:1], ways]), np.vstack([ways, ways[-1:]])
    sine = 0.5 * np.linalg.norm(after - before, axis=1)
    halves = 0.5 * np.array([np.append(0.0, lengths), np.append(lengths, 0.0)])
    allowed = 2.0 * cuts / (sine + 1e-12)
    reach = np.minimum(halves.min(axis=0), allowed)
    share = np.linspace(0.0, 1.0, CORNER_SAMPLES)[:, None]
    offsets = after[:, None] * share**2 - before[:, None] * (1.0 - share) ** 2
    # Judged by both sides, so that unevenly spaced points do not pass for a tight bend.
    spread = np.minimum(halves.mean(axis=0), allowed)
    bends = np.where(reach > 0.0, sine / np.maximum(spread * (1.0 - sine**2), 1e-12), 0.0)
    return points[:, None] + reach[:, None, None] * offsets, bends


def _headings(distances: Array, points: Array, room: float) -> Array:
    """The direction of travel, averaged twice over a window that closes at the ends."""
    yaws = np.unwrap(yaw_of(np.diff(points, axis=0)))
    first, last = yaws[0], yaws[-1]
    half = np.minimum(0.5 * room, np.minimum(distances - distances[0], distances[-1] - distances))[1:-1]
    inner = distances[1:-1]
    for _ in range(2):
        summed = np.append(0.0, np.cumsum(yaws * np.diff(distances)))
        swept = np.interp(inner + half, distances, summed) - np.interp(inner - half, distances, summed)
        smoothed = np.concatenate([[first], swept / (2.0 * half), [last]])
        yaws = 0.5 * (smoothed[:-1] + smoothed[1:])
    return smoothed
