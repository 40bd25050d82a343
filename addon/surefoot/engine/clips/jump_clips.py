"""The three clips of a jump, from three actions, some of them, one whole jump, or none."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..maths.arrays import LEVEL, UP, Array, ease
from ..pose.clip import Clip
from .contacts import CLEAR, SHUFFLING, flights
from .derived import once_per_clip
from .in_place import take_away

CROUCHED = 0.2
LEAD_IN = 0.13
"""A take-off that starts this many legs low is held this long, so that the body can get down there."""
LONGEST_WIND_UP = 0.8
LONGEST_RECOVERY = 1.0
"""Seconds of a whole jump that count as its take-off and its landing."""
OPENING = 0.25
"""A landing clip comes down from the air only if it is aloft within this share of its length."""
STRAIGHTENING = 0.3
"""The share of a flight that a body which left the ground crouched takes to straighten."""


class JumpClips(NamedTuple):
    take_off: Clip
    lift: float
    """When the feet leave the ground in `take_off`."""
    air: Clip
    air_fits_flight: bool
    """Whether `air` runs from launch to contact, rather than looping."""
    landing: Clip
    touch: float
    """When the feet meet the ground in `landing`."""


@once_per_clip
def as_take_off(rig: Rig, clip: Clip) -> tuple[Clip, float]:
    heights, clearance = _heights(rig, clip)
    if heights[0] < -CROUCHED * rig.leg:
        clip = _held_at_first(clip)
        heights, clearance = _heights(rig, clip)
    aloft = [first for first, _ in flights(clearance, rig.leg) if first > 0]
    # In a clip that stays in place, the feet leave by pushing on down through the floor.
    pushed = np.flatnonzero(clearance.min(axis=1) < -CLEAR.height * rig.leg)
    lift = min([*aloft[-1:], *pushed[pushed > heights.argmin()][:1].tolist(), len(heights)]) - 1
    in_air = np.arange(len(heights)) > lift
    rise = np.maximum(heights - max(heights[lift], 0.0), 0.0) * in_air
    return _grounded(rig, clip, rise, clearance, in_air), float(clip.times[lift])


@once_per_clip
def as_landing(rig: Rig, clip: Clip) -> tuple[Clip, float]:
    heights, clearance = _heights(rig, clip)
    aloft = [span for span in flights(clearance, rig.leg) if span[1] < len(heights)]
    touch = aloft[0][1] if aloft and clip.times[aloft[0][0]] < OPENING * clip.duration else 0
    in_air = np.arange(len(heights)) < touch
    rise = np.maximum(heights - max(heights[touch], 0.0), 0.0) * in_air
    return _grounded(rig, clip, rise, clearance, in_air), float(clip.times[touch])


@once_per_clip
def as_air(rig: Rig, clip: Clip) -> Clip:
    heights, clearance = _heights(rig, clip)
    rise = max(heights.mean(), 0.0)
    return _grounded(rig, clip, np.full(len(heights), rise), clearance, np.ones(len(heights), dtype=bool))


@once_per_clip
def whole_flights(rig: Rig, clip: Clip) -> list[tuple[int, int]]:
    """Where its feet leave the ground and come back. If they never do, it is only an air pose."""
    return _within(rig, _heights(rig, clip)[1])


def _within(rig: Rig, clearance: Array) -> list[tuple[int, int]]:
    return [span for span in flights(clearance, rig.leg) if span[0] > 0 and span[1] < len(clearance)]


@once_per_clip
def split_whole(rig: Rig, clip: Clip) -> JumpClips:
    """Cuts at the foot contacts round the highest of its `whole_flights`, and removes the clip's own rise."""
    heights, clearance = _heights(rig, clip)
    aloft = _within(rig, clearance)
    first, touch = max(aloft, key=lambda span: clearance[slice(*span)].min(axis=1).sum())
    lift = first - 1
    in_air = np.zeros(len(heights), dtype=bool)
    in_air[first:touch] = True
    baseline = np.interp(np.arange(len(heights)), [lift, touch], heights[[lift, touch]])
    # Some clips lift the feet while still crouched. Straightening up from there is no part of the rise.
    from_ground = np.minimum(np.arange(len(heights)) - lift, touch - np.arange(len(heights))) / (touch - lift)
    baseline -= np.minimum(baseline, 0.0) * ease(from_ground / STRAIGHTENING)
    clip = _grounded(rig, clip, (heights - baseline) * in_air, clearance, in_air)

    earlier = max((end for _, end in aloft if end <= lift), default=0)
    later = min((start - 1 for start, _ in aloft if start > touch), default=len(heights) - 1)
    start = max(earlier, int(np.searchsorted(clip.times, clip.times[lift] - LONGEST_WIND_UP)))
    end = min(later, int(np.searchsorted(clip.times, clip.times[touch] + LONGEST_RECOVERY)))
    take_off = _centred(rig, clip.part(start, lift), 0)
    landing = _centred(rig, clip.part(touch, end), -1)
    return JumpClips(
        take_off, take_off.duration, _centred(rig, clip.part(lift, touch), None), True, landing, 0.0
    )


def _heights(rig: Rig, clip: Clip) -> tuple[Array, Array]:
    """Above standing: of the hips, and of each foot. With no legs, the whole body counts as one foot."""
    joints = rig.lower_joints(clip.poses)
    hips = rig.centre(joints)[:, 2] - rig.centre(rig.standing)[0, 2]
    return hips, rig.clearance(joints) if rig.legs else hips[:, None]


def _held_at_first(clip: Clip) -> Clip:
    if not clip.duration:
        return clip
    extra = round(LEAD_IN / clip.times[1])
    samples = np.maximum(np.arange(-extra, len(clip.poses)), 0)
    return Clip(clip.poses[samples], clip.duration + extra * float(clip.times[1]), clip.contacts[samples])


def _grounded(rig: Rig, clip: Clip, rise: Array, clearance: Array, in_air: Array) -> Clip:
    """Without its `rise`, and with the feet held whenever the body is on the ground."""
    poses = clip.poses.copy()
    take_away(rig, poses, rise[:, None] * UP)
    contacts = SHUFFLING.is_low(clearance, rig.leg) & ~in_air[:, None]
    return replace(clip, poses=poses, contacts=contacts[:, : len(rig.legs)], travel=None)


def _centred(rig: Rig, clip: Clip, sample: int | None) -> Clip:
    """With the hips over the origin at that sample, or at all of them. A long clip wanders between jumps."""
    poses = clip.poses.copy()
    strayed = (rig.centre(rig.lower_joints(poses)) - rig.centre(rig.standing)) * LEVEL
    take_away(rig, poses, strayed if sample is None else np.broadcast_to(strayed[sample], strayed.shape))
    return replace(clip, poses=poses)
