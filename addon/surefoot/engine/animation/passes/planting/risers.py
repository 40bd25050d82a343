"""Keeps a swinging foot's toe and heel out of the steps that it passes."""

import numpy as np

from ....maths import rotations
from ....maths.arrays import UP, Array, envelope
from ....maths.placement import FORWARD
from .footwork import Footwork

SLIDES = np.array([0.0, *(sign * size / 50 for size in range(1, 10) for sign in (-1, 1))])
"""Legs along the foot by which it may be held back, or sent ahead."""
GRAZE = 0.004
"""Legs: a sole that is less deep in the ground only touches it."""
MARGIN = 1.15
"""Times the foot's length."""


def clear_of_risers(balls: Array, soles: Array, free: Array, leg: float, work: Footwork) -> Array:
    """[frame, 3]: the least move, up or along the foot, that takes it out of the ground.

    `soles` [frame, (heel, toe), 3] are offsets from the `balls`. It swings on the `free` frames.
    """
    moves = np.zeros_like(balls)
    inside = free[_depths(balls[free], soles[free], work.times[free], work) > GRAZE * leg]
    if not len(inside):
        return moves
    along = rotations.rotate(rotations.about(UP, work.yaws[inside]), FORWARD)
    tried = (balls[inside, None] + SLIDES[:, None] * leg * along[:, None]).reshape(-1, 3)
    repeated = (np.repeat(part[inside], len(SLIDES), axis=0) for part in (soles, work.times))
    depths = _depths(tried, next(repeated), next(repeated), work).reshape(-1, len(SLIDES))
    best = (depths + np.abs(SLIDES) * leg).argmin(axis=1)
    moves[inside] = SLIDES[best, None] * leg * along + depths[np.arange(len(best)), best, None] * UP
    # The frames on either side take a part, so that the foot goes round the edge and does not hop.
    eased = envelope(moves.clip(min=0.0), 1) - envelope(-moves.clip(max=0.0), 1)
    eased[inside] = moves[inside]
    return np.asarray(eased)


def on_steps(work: Footwork, leg: float) -> Array:
    """The frames on the ground near which the floor's height changes."""
    changes = np.abs(np.diff(work.floor, prepend=work.floor[0])) * work.grounded > GRAZE * leg * work.step
    return (envelope(changes.astype(float), work.frames(0.3)) > 0.0) & work.grounded


def _depths(balls: Array, soles: Array, times: Array, work: Footwork) -> Array:
    """How far the deeper end of each sole is under level ground. Feet lie along a slope already."""
    assert work.ground
    points = (balls[:, None] + soles * (MARGIN, MARGIN, 1.0)).reshape(-1, 3)
    heights, normals = work.ground(points + work.highest * UP, work.highest, np.repeat(times, 2))
    depths = np.where(normals[:, 2] > 0.99, np.nan_to_num(heights - points[:, 2]), 0.0)
    return np.asarray(depths.reshape(-1, 2).max(axis=1, initial=0.0))
