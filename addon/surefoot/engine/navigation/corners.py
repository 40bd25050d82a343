"""Widens the corners of a path, so that a character can take them at speed."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ..maths.arrays import Array, length, unit
from .line import CORNER_SAMPLES, Agility, Line, distances_along, make_line, rounded

LEAST_CORNER = np.sin(np.radians(2.0))
"""Of half the angle: a gentler one is a part of a curve."""
LESSER = 0.4
"""A point that bends the path by less than this share of a corner near it gives way to that corner."""
SPARE = 1.3
"""Times the tightest radius that the speed allows."""
PULLS = 24
NARROWINGS = (1.0, 0.5, 0.2, 0.0)
"""Shares of a corner's width that are tried, until the way round it is clear."""


def widened_line(
    points: Array,
    speeds: Array,
    agility: Agility,
    widest: float,
    marks: Collection[int],
    sharp: Collection[int],
    obstructed: Callable[[Line], Array],
) -> Line:
    """As `make_line`, for `speeds` [point], with corners cut by at most `widest`.

    It swings wide to pass through the points numbered in `marks`. `obstructed` gives the distances along a
    line at which it has no room. The line's `corners` hold only for the marks.
    """
    is_new = np.append(True, np.diff(distances_along(points)) > 1e-3 * agility.cut)
    firsts = np.flatnonzero(is_new)
    places = np.cumsum(is_new) - 1
    through, fixed = (np.isin(np.arange(len(firsts)), places[list(given)]) for given in (marks, sharp))
    points, speeds = points[is_new], speeds[is_new]

    sines = _sines(points)
    radii = SPARE * speeds**2 / agility.grip
    cuts = np.clip(0.5 * radii * sines**2 / np.maximum(1.0 - sines**2, 1e-9), agility.cut, widest)
    cuts[(sines < LEAST_CORNER) | fixed] = agility.cut
    kept = through | ~_crowding(points, sines, cuts, agility.cut)
    points, cuts, through, fixed = (part[kept] for part in (points, cuts, through, fixed))
    places = (np.cumsum(kept) - 1)[places]

    narrowed = np.zeros(len(points), dtype=int)
    while True:
        tried = np.maximum(cuts * np.take(NARROWINGS, narrowed), agility.cut)
        wide = tried > agility.cut
        pulled = _pulled(points, np.where(fixed, 0.0, tried), through & wide)
        line = make_line(pulled, agility, np.flatnonzero(fixed).tolist(), tried)
        corners, line = line.corners, replace(line, corners=line.corners[places])
        # A corner that swings wide moves the sides at both its ends.
        sides = np.searchsorted(corners, obstructed(line)) if wide.any() else np.zeros(0, dtype=int)
        blamed = wide & np.isin(np.arange(len(points)), [sides - 1, sides])
        if not blamed.any():
            return line
        narrowed += blamed


def _sines(points: Array) -> Array:
    """Of half the angle at each point."""
    return np.concatenate([[0.0], 0.5 * length(np.diff(unit(np.diff(points, axis=0)), axis=0)), [0.0]])


def _crowding(points: Array, sines: Array, cuts: Array, least: float) -> Array:
    """The points that leave a corner no room."""
    distances, crowding = distances_along(points), np.zeros(len(points), dtype=bool)
    for corner in np.flatnonzero(cuts > least).tolist():
        room = 4.0 * cuts[corner] / sines[corner]
        near = slice(*np.searchsorted(distances, (distances[corner] - room, distances[corner] + room)))
        lesser = sines[near] < LESSER * sines[corner]
        # Many bends of one size are a curve, which is followed as it is drawn.
        if (~lesser).sum() <= 2:
            crowding[near] |= lesser
    crowding[[0, -1]] = False
    return crowding


def _pulled(points: Array, cuts: Array, through: Array) -> Array:
    """With those corners moved outward until their arcs pass through where they were."""
    pulled = points.astype(float)
    for _ in range(PULLS if through.any() else 0):
        pulled[through] += (points - rounded(pulled, cuts)[0][:, CORNER_SAMPLES // 2])[through]
    return pulled
