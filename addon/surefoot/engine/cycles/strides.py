"""Finds the stride that repeats best in a stretch of motion, whatever its frame rate."""

from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..maths import rotations
from ..maths.arrays import TINY, UP, Array, length
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from ..retarget.footfalls import lead_in

SHORTEST, LONGEST = 6, 1000
"""Frames in a stride."""
MOST_STARTS = 1500
RETURNED = 0.3
"""A pose has come round when it is within this share of the furthest that it has been from its start."""
LEAST_SWING = 0.35
"""Legs; feet that pass each other by less are shuffling or hopping."""
TURN_COST = 0.3
"""For each radian that a stride turns."""
ARM_WEIGHT, VELOCITY_WEIGHT = 0.5, 0.7
"""How much they count towards a pose's likeness, beside the places of the legs."""
SAME_RETURN = 1.3
"""Likenesses within this many times the frames of the first belong to the same stride."""


class Stride(NamedTuple):
    cost: float
    first: int
    last: int
    """The frame that repeats the first."""


def find_strides(rig: Rig, poses: Poses) -> list[Stride]:
    """The best first; none if the legs do not step."""
    if len(poses) <= SHORTEST or not rig.legs:
        return []
    limbs = [bone for limb in rig.limbs for bone in (limb.lower, limb.end)]
    joints = rig.kinematics(poses, [rig.hips, *limbs])
    yaws = headings(rig, joints)
    points = np.stack([head(joints, bone) - rig.centre(joints) for bone in limbs], axis=1)
    points = rotations.rotate(rotations.about(UP, -yaws)[:, None], points) / rig.leg
    ankles = points[:, 1 : 2 * len(rig.legs) : 2, :2]
    points[:, 2 * len(rig.legs) :] *= ARM_WEIGHT  # Arms gesture; it is the legs that have to repeat.

    skipped = lead_in(points, leg=1.0)
    states = _with_velocities(points.reshape(len(poses), -1)[skipped:])
    strides = []
    for start in range(0, len(states) - SHORTEST, len(states) // MOST_STARTS + 1):
        frames, mismatch = _first_return(states[start : start + LONGEST])
        first, last = skipped + start, skipped + start + frames
        if frames >= SHORTEST and _swing(ankles[first:last]) > LEAST_SWING:
            strides.append(Stride(mismatch + TURN_COST * abs(yaws[last] - yaws[first]), first, last))
    return sorted(strides)


def headings(rig: Rig, joints: Joints) -> Array:
    """The hips' yaw, with no wraps; zero without a pair of legs."""
    facing = rig.facing(joints)
    return np.zeros(len(rig.centre(joints))) if facing is None else np.unwrap(facing)


def _with_velocities(shapes: Array) -> Array:
    """A leg passes each place twice in a stride. Velocities, made to count as much, tell the two apart."""
    velocities = np.gradient(shapes, axis=0, edge_order=2)
    spread, speed = length(shapes - shapes.mean(axis=0)), length(velocities)
    return np.hstack([shapes, velocities * VELOCITY_WEIGHT * (spread @ speed) / max(speed @ speed, TINY)])


def _first_return(states: Array) -> tuple[int, float]:
    """After how many frames the first state comes round (0 for never), and by what share it misses."""
    distances = length(states - states[0])
    shares = (distances + TINY) / (np.maximum.accumulate(distances) + TINY)
    near = np.flatnonzero(shares < RETURNED)
    if not len(near):
        return 0, 1.0
    near = near[near <= SAME_RETURN * near[0]]
    best = int(near[shares[near].argmin()])
    return best, float(shares[best])


def _swing(ankles: Array) -> float:
    return float(length(np.ptp(ankles - ankles[:, :1], axis=0)).max())
