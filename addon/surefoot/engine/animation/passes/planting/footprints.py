"""Where on the ground a sole goes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....maths.arrays import UP, Array, dot

GroundBelow = Callable[[Array, float, Array], tuple[Array, Array]]
"""(points, reach, times) → heights, NaN where there is no ground, and normals."""

REACH = 0.75
"""Legs below the body's floor in which a foot looks for ground."""
HIGHEST_STEP = 1.3
"""Of the motor's step height: how far above that floor it looks. The floor lags a little on stairs."""
UNEVEN = 0.015
"""Legs; a sole that is off its plane by more straddles an edge."""
STEEPEST = np.cos(np.radians(50.0))
SHIFTS = np.array([0.0, *(sign * size / 12 for size in range(1, 11) for sign in (-1, 1))])
"""Along the foot, in foot lengths, in the order in which they are tried."""


class Footprints(NamedTuple):
    balls: Array
    """[plant, 3]: the ground under the ball."""
    normals: Array


def find_footprints(
    ground: GroundBelow, balls: Array, soles: Array, times: Array, leg: float, highest: float
) -> Footprints:
    """Moves each foot along itself, as little as it can, until all of it is on one surface.

    `balls` [plant, 3] are at the height of the body's floor, which is kept where there is no ground.
    `soles` [plant, point, 3] are level offsets from the ball, from the heel to the toe.
    Ground more than `highest` above the floor is an obstacle, not a step.
    """
    found, normals, flaws = _tried(ground, balls, soles, times, leg, highest)
    awkward = np.flatnonzero(flaws > 0.0)
    if len(awkward):
        along = soles[awkward, -1] - soles[awkward, 0]
        moved = (balls[awkward, None] + SHIFTS[:, None] * along[:, None]).reshape(-1, 3)
        repeated = (np.repeat(part[awkward], len(SHIFTS), axis=0) for part in (soles, times))
        spots, spot_normals, spot_flaws = _tried(ground, moved, next(repeated), next(repeated), leg, highest)
        best = (spot_flaws.reshape(-1, len(SHIFTS)) + np.abs(SHIFTS)).argmin(axis=1)
        chosen = np.arange(len(awkward)) * len(SHIFTS) + best
        found[awkward], normals[awkward] = spots[chosen], spot_normals[chosen]
    return Footprints(found, normals)


def _tried(
    ground: GroundBelow, balls: Array, soles: Array, times: Array, leg: float, highest: float
) -> tuple[Array, Array, Array]:
    offsets = np.concatenate([np.zeros_like(soles[:, :1]), soles], axis=1)
    points = (balls[:, None] + offsets + highest * UP).reshape(-1, 3)
    heights, normals = ground(points, highest + REACH * leg, np.repeat(times, offsets.shape[1]))
    heights, normals = heights.reshape(len(balls), -1), normals.reshape(offsets.shape)[:, 0]
    missing = np.isnan(heights[:, 0]) | ~(normals[:, 2] > STEEPEST)
    normals = np.where(missing[:, None], UP, normals)
    spots = np.column_stack([balls[:, :2], np.where(missing, balls[:, 2], heights[:, 0])])

    plane = spots[:, 2:] - dot(soles, normals[:, None]) / normals[:, 2:]
    above = np.nan_to_num(heights[:, 1:] - plane, nan=-leg)
    # A heel or toe inside a step is worse than one that hangs over its edge.
    inside, over = (above > UNEVEN * leg).sum(axis=1), (above < -UNEVEN * leg).sum(axis=1)
    return spots, normals, 2.0 * (inside > 0) + inside + 0.3 * over + 6.0 * missing
