"""Damped least squares: all joints move at once, so several goals can share bones."""

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, cross, length, unit
from .chains import CLOSE, Linkage
from .limits import SWING, Y, turning_axes

STEPS = 60
FIRST_DAMPING, LEAST_DAMPING, STUCK = 0.05, 1e-7, 1e3
LARGEST_TURN = 0.4
RELAX, STIFFEN = 0.4, 8.0
"""What multiplies the damping after a step that helped, and after one that did not."""


def solve_jacobian(linkage: Linkage, angles: Array, least_gain: float = 1e-9) -> Array:
    """For any tree of joints. A step that brings the tips no nearer is tried again, damped more.

    A frame is left once a step gains less than the share `least_gain` of what it still misses by.
    """
    angles, miss = angles.copy(), linkage.miss(angles)
    damping = np.full(len(angles), FIRST_DAMPING)
    for _ in range(STEPS):
        frames = np.flatnonzero((miss > CLOSE) & (damping < STUCK))
        if not len(frames):
            break
        part = linkage[frames]
        tried = _stepped(part, angles[frames], damping[frames])
        missed = part.miss(tried)
        better = missed < miss[frames]
        damping[frames[np.abs(miss[frames] - missed) < least_gain * missed]] = np.inf
        angles[frames[better]], miss[frames[better]] = tried[better], missed[better]
        damping[frames] = np.maximum(damping[frames] * np.where(better, RELAX, STIFFEN), LEAST_DAMPING)
    return angles


def _stepped(linkage: Linkage, angles: Array, damping: Array) -> Array:
    rates, error = _linearised(linkage, angles)
    freedom = np.eye(3) * (linkage.limit.unlocked * linkage.mobility[:, None])[..., None]
    step = _least_squares(rates, freedom, error, damping)

    # A joint that runs into its limit stops there, and the others are solved again for what is left.
    held = linkage.limit.held(angles + step)
    for part in (SWING, Y):
        excess = (angles + step - held) * part
        way = unit(excess) * (length(excess) > 1e-9)[..., None]
        others = np.eye(3) - way[..., :, None] * way[..., None, :]
        freedom = others @ freedom @ others
    error = error - np.einsum("fjar,fja->fr", rates, held - angles)
    return linkage.limit.held(held + _least_squares(rates, freedom, error, damping))


def _linearised(linkage: Linkage, angles: Array) -> tuple[Array, Array]:
    """[frame, joint, angle, row]: how each angle moves the tips; and [frame, row]: how they should move."""
    placed, joints = linkage.place(angles), range(len(linkage.parents))
    inherited = np.where(
        np.array(linkage.parents)[:, None] >= 0, placed.turns[:, list(linkage.parents)], rotations.IDENTITY
    )
    axes = rotations.rotate(rotations.multiply(inherited, linkage.neutral)[:, :, None], turning_axes(angles))
    carries = np.array([[joint in linkage.lineage(end) for end in linkage.carriers] for joint in joints])
    scale = (linkage.strengths / linkage.size[:, None])[..., None]
    levers = (placed.tips[:, None] - placed.heads[:, :, None]) * carries[..., None] * scale[:, None]
    rates = cross(axes[:, :, :, None], levers[:, :, None])
    return rates.reshape(*angles.shape, -1), ((linkage.targets - placed.tips) * scale).reshape(
        len(angles), -1
    )


def _least_squares(rates: Array, freedom: Array, error: Array, damping: Array) -> Array:
    frames, rows = error.shape
    free = (freedom @ rates).reshape(frames, -1, rows)
    system = np.swapaxes(rates.reshape(frames, -1, rows), 1, 2) @ free + damping[:, None, None] * np.eye(rows)
    step = (free @ np.linalg.solve(system, error[..., None])).reshape(frames, -1, 3)
    return step / np.maximum(length(step).max(axis=1) / LARGEST_TURN, 1.0)[:, None, None]
