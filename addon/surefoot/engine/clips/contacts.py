"""When feet bear weight, and how fast a clip that stays in place means to move."""

import math

import numpy as np

from ..maths.arrays import Array, dot, length, stretches, unit

LOW = 0.05
"""A foot within this many legs of the floor may bear weight."""
STILL = 0.45
"""Legs per second; a low foot that is slower is planted."""
BRIEF = 0.06
"""Seconds; shorter contacts, and shorter breaks in them, are noise."""
WALKING = (0.85, 0.65, 3.8)
"""A walk has a foot down for the first share of its cycle, or for the second below that many legs/s."""
SLOWEST_JOG = 2.8
DOUBLE_SUPPORT = 0.06
"""Seconds; longer than a frame, so that some frame shows both feet down."""


def still_contacts(feet: Array, clearance: Array, step: float, leg: float) -> Array:
    """[sample, leg] for `feet` [sample, leg, (ankle, ball), 3] over ground that does not move."""
    slowest = length(_velocities(feet, step)).min(axis=-1)
    return _cleaned((clearance < LOW * leg) & (slowest < STILL * leg), step)


def stride_velocity(feet: Array, clearance: Array, step: float, leg: float) -> Array:
    """The velocity that would hold a cycle's low feet still; zero if they do not stride."""
    low = clearance < clearance.min(axis=0) + 0.4 * LOW * leg
    backward = -_velocities(feet, step)[:, :, 1][low]
    if len(feet) < 3 or not len(backward):
        return np.zeros(3)
    direction = unit(np.median(backward, axis=0))
    speed = float(np.median(backward @ direction))
    if speed < 0.15 * leg:
        return np.zeros(3)
    # The lowest part of a stance is too short a view; the whole of it gives the stride.
    bearing = gait_contacts(feet, clearance, direction * speed, step, leg)
    velocities = -_velocities(feet, step)[:, :, 1][bearing]
    if not len(velocities):
        return np.zeros(3)
    typical = np.argsort(velocities @ direction)[
        len(velocities) // 5 : len(velocities) - len(velocities) // 5
    ]
    return velocities[typical].mean(axis=0)


def gait_contacts(feet: Array, clearance: Array, velocity: Array, step: float, leg: float) -> Array:
    """[sample, leg] for a cycle in place that means to move at `velocity`.

    Hand-made cycles seldom keep a foot at an even speed or height, so a foot bears weight while it is
    near its own lowest and going backward.
    """
    backward = -dot(_velocities(feet, step), velocity).max(axis=-1) / dot(velocity, velocity)
    height = (clearance - clearance.min(axis=0)) / leg
    lowest = height <= height.min(axis=1, keepdims=True) + 1e-9
    bearing = (backward > 0.4) & ((height < LOW) | (lowest & (height < 1.6 * LOW)))
    looped, heights = (np.tile(part[:-1], (3, 1)) for part in (bearing, height))
    for foot, foot_heights in zip(looped.T, heights.T, strict=True):
        for first, last in stretches(~foot):
            foot[first:last] = foot_heights[first:last].max() < LOW and (last - first) * step < 3 * BRIEF
    looped = _cleaned(looped, step)
    supported = looped.any(axis=1).mean()
    speed = length(velocity) / leg
    walks = supported > WALKING[0] or (supported > WALKING[1] and speed < WALKING[2])
    if walks and not (speed > SLOWEST_JOG and _is_run(backward, height)):
        _hand_over(looped, step)
    return looped[len(feet) - 1 :][: len(feet)]


def _is_run(backward: Array, height: Array) -> bool:
    """A jog keeps its feet low too, but often both are off the ground and neither keeps pace."""
    in_air = (height > 0.5 * LOW) & (backward < 0.85)
    return bool(in_air.all(axis=1).mean() > 0.22)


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


def _velocities(feet: Array, step: float) -> Array:
    """Horizontal only."""
    if len(feet) < 2:
        return np.zeros_like(feet)
    return np.asarray(np.gradient(feet, step, axis=0)) * (1.0, 1.0, 0.0)


def _cleaned(contacts: Array, step: float) -> Array:
    contacts = contacts.copy()
    for foot in contacts.T:
        for value in (False, True):
            for first, last in stretches(foot == value):
                if first > 0 and last < len(foot) and (last - first) * step < BRIEF * (0.5 if value else 1.0):
                    foot[first:last] = not value
    return contacts
