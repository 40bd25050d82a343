"""What a source's feet do: when they are planted, on what level, and how fast it was really recorded."""

from typing import NamedTuple

import numpy as np

from ..clips.contacts import lasting, recorded_contacts, slowest_steps, swing_threshold
from ..maths.arrays import Array, length, stretches

LEVEL_FLOOR = 0.08
"""Legs; plants this close to the lowest are on the same floor, which in a capture is never quite level."""
SWING_SECONDS = 0.45
SLOW_MOTION = 2.6
"""A clip whose swings take this many times `SWING_SECONDS` is playing too slowly."""
SHORTEST_SWING = 0.4
"""Legs."""
SHORTEST_STANCE = 4
"""Frames."""
LEAD_IN_JUMP, LEAD_IN_RATIO = 0.1, 6.0
"""A pose in front of the motion is left by a step of this many legs, and this many times the next ones."""
RATES = (60.0, 120.0)


class Footfalls(NamedTuple):
    planted: Array
    """[frame, leg]"""
    flat: Array
    """Planted, with the heel down too."""
    floor: float
    levels: Array
    """[frame, leg]: the ground under each foot, above the floor; in a step, the lower of its two ends."""
    rate: float
    """The frames per second that the steps suggest, if that is far more than was given."""


def lead_in(points: Array, leg: float) -> int:
    """1 if the first frame of `points` [frame, joint, 3] is a pose put in front of the motion, else 0."""
    steps = length(np.diff(points[:4], axis=0)).max(axis=-1)
    return int(
        len(steps) == 3 and steps[0] > LEAD_IN_JUMP * leg and steps[0] > LEAD_IN_RATIO * steps[1:].max()
    )


def find_footfalls(
    feet: Array, clearance: Array, afoot: Array, rate: float, leg: float, rate_is_known: bool = False
) -> Footfalls:
    """`feet` is [frame, leg, (ankle, ball), 3], and `afoot` flags the frames on which it may stand."""
    if len(feet) < 3 or not feet.size:
        nothing = np.zeros(clearance.shape, dtype=bool)
        return Footfalls(nothing, nothing, 0.0, np.zeros(clearance.shape), rate)
    true_rate = rate if rate_is_known else _true_rate(feet[:, :, 1], afoot, rate, leg)
    planted, flat = recorded_contacts(feet, clearance, afoot, rate, true_rate, leg)
    levels = np.zeros(clearance.shape)
    for foot, flags in enumerate(planted.T):
        for first, last in stretches(flags):
            levels[first:last, foot] = np.percentile(clearance[first:last, foot], 25)
    floor = float(np.percentile(levels[planted], 5)) if planted.any() else 0.0
    levels = np.where(levels - floor > LEVEL_FLOOR * leg, levels - floor, 0.0) * planted
    for foot, flags in enumerate(planted.T):
        for first, last in stretches(~flags):
            ends = [levels[end, foot] for end in (first - 1, last) if 0 <= end < len(flags)]
            levels[first:last, foot] = min(ends) if len(ends) == 2 else 0.0
    return Footfalls(planted, flat & (levels == 0.0), floor, levels, true_rate)


def _true_rate(balls: Array, afoot: Array, rate: float, leg: float) -> float:
    """The rate at which the steps were made. Nobody takes three times as long over every one."""
    steps = slowest_steps(balls, leg)
    swings = [
        last - first
        for foot, flags in enumerate(lasting(steps < swing_threshold(steps), SHORTEST_STANCE).T)
        for first, last in stretches(~flags)
        if first and last < len(flags) and afoot[first - 1 : last + 1].all()
        if length(balls[last, foot] - balls[first, foot]) > SHORTEST_SWING * leg
    ]
    if not swings or np.median(swings) / rate < SLOW_MOTION * SWING_SECONDS:
        return rate
    return min(RATES, key=lambda common: abs(np.log(np.median(swings) / common / SWING_SECONDS)))
