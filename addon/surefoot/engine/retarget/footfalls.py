"""What a source's feet do: when they are planted, on what level, and how fast it was really recorded."""

from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, length, stretches

PLANT_SECONDS = 0.1
STILL = 0.21
NEAR_LOWEST = 0.08
"""A ball slower than `STILL` legs a second and within this many legs of its lowest is always planted."""
SLOW = 0.45
SLOW_SHARE = 0.1
"""Anywhere else it is if it is slower than `SLOW`, or than this share of its own speed in a swing."""
SHUFFLE = 0.2
"""Legs that a slow ball may drift and still be locked as one plant."""
LEVEL_FLOOR = 0.08
"""Legs; plants this close to the lowest are on the same floor, which in a capture is never quite level."""
SWING_SECONDS = 0.45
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
    return int(len(steps) == 3 and steps[0] > 0.1 * leg and steps[0] > 6.0 * steps[1:].max())


def find_footfalls(
    feet: Array, clearance: Array, afoot: Array, rate: float, leg: float, rate_is_known: bool = False
) -> Footfalls:
    """`feet` is [frame, leg, (ankle, ball), 3], and `afoot` flags the frames on which it may stand."""
    if len(feet) < 3 or not feet.size:
        nothing = np.zeros(clearance.shape, dtype=bool)
        return Footfalls(nothing, nothing, 0.0, np.zeros(clearance.shape), rate)
    # The slower of the steps before and after: a foot is planted on the frame that it arrives.
    steps = length(np.diff(feet, axis=0)) / leg
    level_steps = length(np.diff(feet[:, :, 1, :2], axis=0)) / leg
    speeds, level_speeds = (
        np.minimum(np.concatenate([s[:1], s]), np.concatenate([s, s[-1:]])) for s in (steps, level_steps)
    )
    swinging = SLOW_SHARE * np.percentile(speeds[..., 1], 90)
    true_rate = (
        rate if rate_is_known else _true_rate(speeds[..., 1] < swinging, feet[:, :, 1], afoot, rate, leg)
    )

    slow = speeds < max(SLOW / true_rate, min(swinging, 2.0 * SLOW / true_rate))
    heights = feet[:, :, 1, 2] - feet[:, :, 1, 2].min(axis=0)
    still = (level_speeds < STILL / rate) & (heights < NEAR_LOWEST * leg)
    for foot, flags in enumerate(still.T):
        for first, last in stretches(flags):
            # A ball that is already rising has left, however straight up it goes.
            flags[first:last] = np.logical_or.accumulate(speeds[first:last, foot, 1][::-1] < STILL / rate)[
                ::-1
            ]
    planted = _lasting(slow[..., 1], PLANT_SECONDS * true_rate) | _lasting(still, PLANT_SECONDS * rate)

    planted &= afoot[:, None]
    resting = _lasting(level_speeds < STILL / rate, PLANT_SECONDS * rate)
    for foot, flags in enumerate(planted.T):
        for first, last in stretches(flags):
            # A foot that shuffles along is held only where it rests, or it would be left far behind.
            if length(np.ptp(feet[first:last, foot, 1, :2], axis=0)) > SHUFFLE * leg:
                flags[first:last] = resting[first:last, foot]

    lowest = clearance.min(axis=1)
    # On a treadmill the foot that bears the body keeps moving, and one that pauses is in the air.
    down = clearance < np.percentile(lowest, 10) + NEAR_LOWEST * leg
    if (planted & down).any(axis=1).sum() < 0.25 * down.any(axis=1).sum():
        planted[:] = False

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
    return Footfalls(planted, planted & slow[..., 0] & (levels == 0.0), floor, levels, true_rate)


def _lasting(flags: Array, frames: float) -> Array:
    flags = flags.copy()
    for foot in flags.T:
        for first, last in stretches(foot):
            foot[first:last] = last - first >= frames - 1e-6
    return flags


def _true_rate(slow: Array, balls: Array, afoot: Array, rate: float, leg: float) -> float:
    """Nobody takes three times as long over every step; the clip is playing in slow motion."""
    swings = [
        last - first
        for foot, flags in enumerate(_lasting(slow, 4).T)
        for first, last in stretches(~flags)
        if first and last < len(flags) and afoot[first - 1 : last + 1].all()
        if length(balls[last, foot] - balls[first, foot]) > 0.4 * leg
    ]
    if not swings or np.median(swings) / rate < 2.6 * SWING_SECONDS:
        return rate
    return min(RATES, key=lambda common: abs(np.log(np.median(swings) / common / SWING_SECONDS)))
