"""Whether a foot is down, for every kind of motion, and how fast a clip that stays in place means to move.

`feet` are [sample, leg, (ankle, ball), 3], `clearance` is each foot's height above standing [sample, leg],
`hips` their height [sample], `step` the seconds between samples and `leg` the length of a leg. Contacts are
flags, [sample, leg].
"""

import math
from typing import NamedTuple

import numpy as np

from ..maths.arrays import LEVEL, Array, blurred, dot, length, stretches, unit
from ..maths.placement import FORWARD


class ContactProfile(NamedTuple):
    """How low, how slow and for how long a foot has to be to count as down."""

    height: float
    """Legs."""
    speed: float = math.inf
    """Legs a second."""
    seconds: float = 0.0

    def is_low(self, clearance: Array, leg: float) -> Array:
        return clearance < self.height * leg

    def is_near_lowest(self, clearance: Array, leg: float) -> Array:
        """Whether each foot is low compared with its own lowest, for motion whose floor is unknown."""
        return self.is_low(clearance - clearance.min(axis=0), leg)


BEARING = ContactProfile(height=0.05, speed=0.45, seconds=0.06)
"""A foot that may bear weight, in a pose or a clip."""
MID_STANCE = ContactProfile(height=0.02)
"""The lowest part of a stance."""
SUPPORTING = ContactProfile(height=0.08)
"""The lowest foot of a hand-made cycle, which may hover."""
TOUCHING = ContactProfile(height=0.03)
"""In a jump clip, feet that are higher have left the floor."""
CLEAR = ContactProfile(height=0.06)
"""A flight gets higher than this, and a push through the floor deeper."""
SHUFFLING = ContactProfile(height=0.2)
"""In a jump clip, a foot that stays lower while the body is on the ground is held."""
RESTING = ContactProfile(height=0.08, speed=0.21, seconds=0.1)
"""In a recording, a ball this still and this near its lowest is always planted."""

LEAST_STRIDE_SPEED = 0.15
"""Legs a second; feet that go back more slowly do not stride."""
PENDULUM_SPEED, BOTH_WAYS = 0.5, 0.33
"""Legs a second, and the share of their lowest moments for which swinging feet go that fast each way."""
STRIDING, WITH_GROUND, KEEPING_PACE = 0.4, 0.6, 0.85
"""Shares of the ground's speed at which a foot goes back: enough to be down, surely down, and pushing."""
LONGEST_HITCH = 3 * BEARING.seconds
"""Seconds for which a low foot may stop going back and still be down."""
WALK_SUPPORT, SLOW_WALK_SUPPORT = 0.85, 0.65
"""The share of its cycle for which a walk has a foot down; the second holds below `FASTEST_WALK`."""
VAULT, VAULTING_SUPPORT = 0.01, 0.35
"""Legs by which a walker's hips are higher over a foot, and the least share of the cycle that shows it."""
FASTEST_WALK, SLOWEST_JOG = 3.8, 2.8
"""Legs a second."""
JOG_FLIGHT = 0.22
"""The share of its cycle that a jog spends with both feet off the ground."""
RUN_DUTY = 0.36
"""In a run each foot is down for less than this share of the stride."""
DOUBLE_SUPPORT = 0.06
"""Seconds; longer than a frame, so that some frame shows both feet down."""
LOOP_SLIP = 0.25
"""In a loop, a low ball that is slower than this share of the body's speed is planted."""
LOOP_JITTER = 0.015
"""Of a stride; quicker changes of a foot's speed are noise."""
SWING_SHARE = 0.1
"""In a recording, a ball slower than this share of its own speed in a swing is planted at any height."""
LONGEST_SHUFFLE = 0.2
"""Legs that a slow ball may drift and still be locked as one plant."""
TREADMILL = 0.25
"""A recording whose low feet are planted for less than this share of the time is on a treadmill."""


def still_contacts(feet: Array, clearance: Array, step: float, leg: float) -> Array:
    """The contacts of a clip over ground that does not move."""
    slowest = length(_level_velocities(feet, step)).min(axis=-1)
    return _cleaned(BEARING.is_low(clearance, leg) & (slowest < BEARING.speed * leg), step)


def stride_velocity(feet: Array, clearance: Array, hips: Array, step: float, leg: float) -> Array:
    """The velocity that would hold a cycle's low feet still; zero if they do not stride."""
    backward = -_level_velocities(feet, step)[:, :, 1]
    deepest = backward[MID_STANCE.is_near_lowest(clearance, leg)]
    if len(feet) < 3 or not len(deepest):
        return np.zeros(3)
    direction = unit(np.median(deepest, axis=0))
    if _is_pendulum(deepest, leg):
        direction = FORWARD
        deepest = deepest[deepest @ direction > 0.0]
    speed = float(np.median(deepest @ direction))
    if speed < LEAST_STRIDE_SPEED * leg:
        return np.zeros(3)
    # The lowest part of a stance is too short a view; the whole of it gives the stride.
    velocities = backward[gait_contacts(feet, clearance, hips, direction * speed, step, leg)]
    if not len(velocities):
        return np.zeros(3)
    outliers = len(velocities) // 5
    typical = np.argsort(velocities @ direction)[outliers : len(velocities) - outliers]
    return velocities[typical].mean(axis=0)


def _is_pendulum(deepest: Array, leg: float) -> bool:
    """Stiff legs swing through their lowest point both ways, and only forward can be meant by that."""
    ahead = deepest @ FORWARD / (PENDULUM_SPEED * leg)
    return bool(min((ahead > 1.0).mean(), (ahead < -1.0).mean()) > BOTH_WAYS)


def gait_contacts(
    feet: Array, clearance: Array, hips: Array, velocity: Array, step: float, leg: float
) -> Array:
    """The contacts of a cycle in place that means to move at `velocity`.

    Hand-made cycles seldom keep a foot at an even speed or height, so a foot bears weight while it is
    near its own lowest and going backward.
    """
    backward = -dot(_level_velocities(feet, step), velocity).max(axis=-1) / dot(velocity, velocity)
    height = (clearance - clearance.min(axis=0)) / leg
    lowest = height <= height.min(axis=1, keepdims=True) + 1e-9
    low = BEARING.is_near_lowest(clearance, leg)
    bearing = (backward > STRIDING) & (low | (lowest & SUPPORTING.is_near_lowest(clearance, leg)))
    looped, lows = (np.tile(part[:-1], (3, 1)) for part in (bearing, low))
    for foot, foot_lows in zip(looped.T, lows.T, strict=True):
        for first, last in stretches(~foot):
            foot[first:last] = foot_lows[first:last].all() and (last - first) * step < LONGEST_HITCH
    looped = _cleaned(looped, step)
    supported = looped.any(axis=1).mean()
    speed = length(velocity) / leg
    walks = supported > WALK_SUPPORT or (supported > SLOW_WALK_SUPPORT and speed < FASTEST_WALK)
    jogs = speed > SLOWEST_JOG and _is_jog(backward, height)
    if (walks and not jogs) or _never_flies(looped[: len(feet) - 1], hips[:-1] / leg):
        _hand_over(looped, step)
    return looped[len(feet) - 1 :][: len(feet)]


def loop_contacts(feet: Array, clearance: Array, travel: Array, leg: float) -> Array:
    """The contacts of a recorded stride that loops in place and covers `travel`, less its last sample."""
    count = len(feet) - 1
    velocities = np.diff(feet[:, :, 1], axis=0) * count + travel
    steady = blurred(np.tile(velocities, (3, 1, 1)), round(LOOP_JITTER * count))[count : 2 * count]
    slips = length(steady[..., :2]) / length(travel)
    low = BEARING.is_near_lowest(clearance[:-1], leg)
    held = (slips < LOOP_SLIP) & low & np.roll(low, -1, axis=0)
    return held | np.roll(held, 1, axis=0)


def loop_runs(feet: Array, travel: Array) -> bool:
    """Whether such a stride is a run. A foot that is down goes back as fast as the ground."""
    backward = -(np.diff(feet, axis=0) @ travel).max(axis=-1) * (len(feet) - 1) / (travel @ travel)
    return bool((backward > WITH_GROUND).mean() < RUN_DUTY)


def flights(clearance: Array, leg: float) -> list[tuple[int, int]]:
    """The stretches of a jump clip in which no foot is down."""
    lowest = clearance.min(axis=1)
    aloft = stretches(~TOUCHING.is_low(lowest, leg))
    return [span for span in aloft if not CLEAR.is_low(lowest[slice(*span)], leg).all()]


def slowest_steps(points: Array, leg: float) -> Array:
    """The shorter of each point's steps into and out of a frame, in legs: it is still as it arrives."""
    steps = length(np.diff(points, axis=0)) / leg
    return np.minimum(np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]]))


def swing_threshold(ball_steps: Array) -> float:
    """The step, in legs a frame, below which a recording's ball is not swinging, whatever its rate."""
    return SWING_SHARE * np.percentile(ball_steps, 90)


def recorded_contacts(
    feet: Array, clearance: Array, afoot: Array, rate: float, true_rate: float, leg: float
) -> tuple[Array, Array]:
    """Where a recording's balls are planted, on ground of any height, and where its heels are down too.

    It plays at `rate` frames a second and was made at `true_rate`. `afoot` flags the frames on which it may
    stand.
    """
    steps, level_steps = slowest_steps(feet, leg), slowest_steps(feet[:, :, 1, :2], leg)
    slow_step, resting_step = BEARING.speed / true_rate, RESTING.speed / rate
    slow = steps < max(slow_step, min(swing_threshold(steps[..., 1]), 2.0 * slow_step))
    still = (level_steps < resting_step) & RESTING.is_near_lowest(feet[:, :, 1, 2], leg)
    for foot, flags in enumerate(still.T):
        for first, last in stretches(flags):
            # A ball that is already rising has left, however straight up it goes.
            flags[first:last] = np.logical_or.accumulate(steps[first:last, foot, 1][::-1] < resting_step)[
                ::-1
            ]
    planted = lasting(slow[..., 1], RESTING.seconds * true_rate) | lasting(still, RESTING.seconds * rate)
    planted &= afoot[:, None]

    resting = lasting(level_steps < resting_step, RESTING.seconds * rate)
    for foot, flags in enumerate(planted.T):
        for first, last in stretches(flags):
            # A foot that shuffles along is held only where it rests, or it would be left far behind.
            if length(np.ptp(feet[first:last, foot, 1, :2], axis=0)) > LONGEST_SHUFFLE * leg:
                flags[first:last] = resting[first:last, foot]

    # On a treadmill the foot that bears the body keeps moving, and one that pauses is in the air.
    down = RESTING.is_low(clearance - np.percentile(clearance.min(axis=1), 10), leg)
    if (planted & down).any(axis=1).sum() < TREADMILL * down.any(axis=1).sum():
        planted[:] = False
    return planted, planted & slow[..., 0]


def lasting(contacts: Array, samples: float) -> Array:
    """Only those contacts that last for that many samples."""
    contacts = contacts.copy()
    for foot in contacts.T:
        for first, last in stretches(foot):
            foot[first:last] = last - first >= samples - 1e-6
    return contacts


def _is_jog(backward: Array, height: Array) -> bool:
    """A jog keeps its feet low too, but often both are off the ground and neither keeps pace."""
    in_air = (height > 0.5 * BEARING.height) & (backward < KEEPING_PACE)
    return bool(in_air.all(axis=1).mean() > JOG_FLIGHT)


def _never_flies(contacts: Array, hips: Array) -> bool:
    """On two legs, a runner's hips are highest between steps. A walker's vault over each foot, or glide."""
    supported = contacts.any(axis=1)
    if contacts.shape[1] != 2 or supported.all() or supported.mean() < VAULTING_SUPPORT:
        return False
    vault = hips[supported].mean() - hips[~supported].mean()
    return bool(vault > VAULT or (supported.mean() > SLOW_WALK_SUPPORT and np.ptp(hips) < VAULT))


def _hand_over(contacts: Array, step: float) -> None:
    """In a walk some foot is always down, and the next is down for a moment before the last one leaves."""
    overlap = math.ceil(DOUBLE_SUPPORT / step)
    spans = sorted((*span, foot) for foot, flags in enumerate(contacts.T) for span in stretches(flags))
    _, held_until, holder = spans[0]
    for first, last, foot in spans[1:]:
        lacking = first - held_until + overlap
        if lacking > 0:
            contacts[held_until : held_until + lacking // 2, holder] = True
            contacts[max(first - (lacking + 1) // 2, 0) : first, foot] = True
        if last > held_until:
            held_until, holder = last, foot


def _level_velocities(feet: Array, step: float) -> Array:
    if len(feet) < 2:
        return np.zeros_like(feet)
    return np.asarray(np.gradient(feet, step, axis=0)) * LEVEL


def _cleaned(contacts: Array, step: float) -> Array:
    """The contacts without the brief breaks and the briefer touches that are only noise."""
    contacts = contacts.copy()
    for foot in contacts.T:
        for value, shortest in ((False, BEARING.seconds), (True, 0.5 * BEARING.seconds)):
            for first, last in stretches(foot == value):
                if first > 0 and last < len(foot) and (last - first) * step < shortest:
                    foot[first:last] = not value
    return contacts
