"""Leans a body that lies or rolls with the ground under it."""

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import UP, Array, blurred, ease, stretches
from ....pose.editing import carry_bones
from ....pose.poses import Poses
from .footwork import Footwork

LEANING_SECONDS = 0.15
SPREAD = 0.7
"""Legs from the hips at which the ground is felt, so that stairs count as a slope."""
UNEVEN = 0.12
AROUND = np.array([(1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, -1.0, 0.0)])


def lie_on_ground(rig: Rig, poses: Poses, hips: Array, low: Array, planted: Array, work: Footwork) -> None:
    """Changes world-space `poses` in place, wherever no foot is `planted` and the hips get `low`."""
    for first, last in stretches(~planted & work.grounded):
        if not low[first:last].any():
            continue
        span, frames = slice(first, last), np.arange(first, last)
        after = last - frames if last < len(poses) else np.inf
        weights = (
            ease(np.minimum(frames - first + 1, after) / work.frames(LEANING_SECONDS)) * work.begun[span]
        )
        slopes, rise = _ground(rig, hips[span], span, work)
        if np.abs(slopes).max() > 1e-3:
            _lean(rig, poses[span], hips[span], work.floor[span], slopes * weights[:, None], rise * weights)


def _ground(rig: Rig, hips: Array, span: slice, work: Footwork) -> tuple[Array, Array]:
    """Its slopes along X and Y, and its height above the floor. A wall or a drop counts as level."""
    assert work.ground
    floor, spread = work.floor[span], SPREAD * rig.leg
    reach = 2.0 * spread
    points = np.column_stack([hips[:, :2], floor + reach])[:, None] + AROUND * spread
    heights, _ = work.ground(points.reshape(-1, 3), 2.0 * reach, np.repeat(work.times[span], len(AROUND)))
    pairs = heights.reshape(-1, 2, 2) - floor[:, None, None]
    slopes, middles = (pairs[..., 0] - pairs[..., 1]) / (2.0 * spread), pairs.mean(axis=-1)
    # A ledge or a crate beside the body shows as two lines across it that do not meet.
    even = np.abs(middles[:, 0] - middles[:, 1]) < UNEVEN * rig.leg
    found = np.where(even[:, None], np.column_stack([slopes, middles.mean(axis=1)]), 0.0)
    found = blurred(found, work.frames(LEANING_SECONDS))
    return found[:, :2], found[:, 2]


def _lean(rig: Rig, poses: Poses, hips: Array, floor: Array, slopes: Array, rise: Array) -> None:
    """About the floor under the hips. The object stays upright."""
    turn = rotations.between(UP, np.column_stack([-slopes, np.ones(len(slopes))]))
    pivot = np.column_stack([hips[:, :2], floor])
    carry_bones(rig.skeleton, poses, pivot - rotations.rotate(turn, pivot) + rise[:, None] * UP, turn)
