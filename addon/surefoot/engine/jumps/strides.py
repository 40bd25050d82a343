"""Where in its stride a running jump leaves the ground, and where it takes the stride up again."""

import math
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..clips.derived import once_per_clip
from ..clips.jump_clips import as_air, split_whole, whole_flights
from ..clips.library import Library
from ..maths.arrays import Array, stretches
from ..model.motions import Weights
from ..pose.clip import Clip
from .record import StrideFit

PHASES = 96
"""Samples of one cycle."""
PUSHED = 0.8
"""The share of its stance after which a foot pushes off."""
SETTLED = 0.15
"""The share of its stance that a foot has behind it when it lands, so that it is surely down."""


class RunningFlight(NamedTuple):
    clip: Clip
    foot: int
    """The leg that pushes off."""


@once_per_clip
def running_flight(rig: Rig, whole: Clip) -> RunningFlight:
    """From leaving the ground to meeting it in a running jump; all of a clip that does neither."""
    air = split_whole(rig, whole).air if whole_flights(rig, whole) else as_air(rig, whole)
    return RunningFlight(air, int(rig.clearance(rig.lower_joints(air.poses[:1])).argmin()))


def fitted_stride(library: Library, gait: Weights, phase: float, foot: int | None = None) -> StrideFit | None:
    """The push-off nearest to `phase`, by `foot` if one is given. None if the gait does not step.

    Two legs land on the other foot. More push off with the hind feet, and land on the front ones.
    """
    down = _contacts(library, gait)
    count = down.shape[1]
    if count < 2:
        return None
    if count == 2:
        choices = [(one, down[:, one] & ~down[:, 1 - one], down[:, 1 - one]) for one in (0, 1)]
        choices = [choice for choice in choices if foot in (None, choice[0])]
    else:
        choices = [(0, down[:, :2].any(axis=1), down[:, -2:].any(axis=1))]
    strides = []
    for one, pushing, landing in choices:
        for first, last in _stances(pushing):
            lift = first + PUSHED * (last - first)
            shift = math.remainder(lift - phase, 1.0)
            gaps = [(start + SETTLED * (end - start) - lift) % 1.0 for start, end in _stances(landing)]
            strides.append(StrideFit(one, shift, phase + shift, phase + shift + min(gaps, default=0.0)))
    return min(strides, key=lambda stride: abs(stride.shift), default=None)


def _contacts(library: Library, gait: Weights) -> Array:
    """[phase, leg], as the mixer blends them."""
    phases = np.arange(PHASES) / PHASES
    votes, total = np.zeros((PHASES, len(library.rig.legs))), 0.0
    for name, weight in gait:
        clip = library.clip(name, cyclic=True)
        if clip.step:
            votes, total = votes + weight * clip.contacts_at(clip.stride_times(phases)), total + weight
    return np.asarray(votes > 0.5 * total)


def _stances(down: Array) -> list[tuple[float, float]]:
    """The first and last phase of each stretch in a cycle; one that goes round the end runs on past 1."""
    spans = stretches(np.tile(down, 3))
    return [(first / PHASES, (last - 1) / PHASES) for first, last in spans if PHASES <= first < 2 * PHASES]
