"""Cyclic coordinate descent: each joint in turn points the tip at the target. It curls, as tails do."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length, rejection, unit
from .chains import Linkage, repeat

SWEEPS = 24
LARGEST_TURN = 0.3
"""Radians for one joint in one sweep. More would kink the chain near its tip."""


def solve_ccd(linkage: Linkage, angles: Array, sweeps: int = SWEEPS) -> Array:
    """For one chain with one goal. A straight chain that points at its target stays straight."""
    return repeat(_sweep, linkage, angles, sweeps)


def _sweep(linkage: Linkage, angles: Array) -> Array:
    placed, angles = linkage.place(angles), angles.copy()
    tip, target = placed.tips[:, 0], linkage.targets[:, 0]
    for joint in reversed(range(len(linkage.parents))):
        head, turn, inherited = placed.heads[:, joint], placed.turns[:, joint], placed.inherited(joint - 1)
        axis = _hinge_axis(linkage, joint, inherited)
        aim = rotations.to_vector(rotations.between(*(rejection(end - head, axis) for end in (tip, target))))
        # A joint takes its share, and leaves the rest to those above it.
        step = rotations.about(unit(aim), np.minimum(length(aim) / np.sqrt(joint + 1.0), LARGEST_TURN))
        angles[:, joint], turned = linkage.bend(joint, inherited, rotations.multiply(step, turn))
        tip = head + rotations.rotate(rotations.multiply(turned, rotations.inverse(turn)), tip - head)
    return angles


def _hinge_axis(linkage: Linkage, joint: int, inherited: Array) -> Array:
    """Zero for a joint that is no hinge."""
    unlocked = linkage.limit.unlocked[:, joint]
    axis = unlocked * (unlocked.sum(axis=-1, keepdims=True) == 1.0) * 1.0
    return rotations.rotate(rotations.multiply(inherited, linkage.neutral[:, joint]), axis)
