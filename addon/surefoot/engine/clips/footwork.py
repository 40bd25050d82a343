"""Reads start, stop and turn clips, so that they can be played by distance or angle instead of by time."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, length, stretches
from ..pose.clip import Clip

STANDING, MOVING = 0.3, 0.6
"""Legs a second."""
ON_THE_SPOT = 1.0
"""Legs that a turn may travel."""
LEAST_TURN = math.radians(40.0)
ENDS = 0.15
"""Seconds over which the speed at either end of a clip is taken."""
BEGUN = 0.01
"""Of a turn, or in legs: a clip that has got no further is still waiting."""
UP_TO_SPEED = 0.85
LAST_STEP = 0.45
"""Seconds for which a stop or a turn plays on once the body is at rest."""


class Manoeuvre(Enum):
    START = auto()
    STOP = auto()
    TURN = auto()


class FootworkClip(NamedTuple):
    name: str
    kind: Manoeuvre
    times: Array
    """Those of the clip's samples in which the body is under way."""
    progress: Array
    """At each, the distance gone or the angle turned since the first. It never falls."""
    phases: Array
    """At each, the phase of a walk that has the same foot down."""
    size: float
    """The speed that it reaches or loses, or its turn to the left."""
    end: float
    """The clip's time at which it has nothing more to show."""

    def time_at(self, progress: float) -> float:
        return float(np.interp(progress, self.progress, self.times))

    def phase_at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.phases))


def read_footwork(name: str, clip: Clip, leg: float) -> FootworkClip | None:
    """None if the clip's own travel shows no start, stop or turn on the spot."""
    if clip.travel is None or not clip.duration or clip.contacts.shape[1] < 2:
        return None
    gone = length(clip.travel - clip.travel[0])
    speeds = length(np.gradient(clip.travel, clip.times, axis=0))
    first, last = (
        float(speeds[near].mean()) for near in (clip.times <= ENDS, clip.times >= clip.duration - ENDS)
    )
    turn = clip.turned(clip.duration)
    if clip.turn is not None and abs(turn) > LEAST_TURN:
        if gone.max() > ON_THE_SPOT * leg:
            return None
        return _cut(name, clip, Manoeuvre.TURN, clip.turn * np.sign(turn), BEGUN * abs(turn), turn)
    top = float(np.percentile(speeds, 90))
    at_speed = np.flatnonzero(speeds > UP_TO_SPEED * top)
    if first < STANDING * leg and last > MOVING * leg:
        return _cut(name, clip, Manoeuvre.START, gone.clip(max=gone[at_speed[0]]), BEGUN * leg, top)
    if last < STANDING * leg and first > MOVING * leg:
        return _cut(name, clip, Manoeuvre.STOP, gone, BEGUN * leg, top)
    return None


def _cut(name: str, clip: Clip, kind: Manoeuvre, progress: Array, slack: float, size: float) -> FootworkClip:
    progress = np.maximum.accumulate(progress)
    first, last = np.searchsorted(progress, (progress[0] + slack, progress[-1] - slack)).tolist()
    span = slice(first, max(last, first) + 1)
    end = min(float(clip.times[span][-1]) + LAST_STEP * (kind is not Manoeuvre.START), clip.duration)
    return FootworkClip(
        name, kind, clip.times[span], progress[span] - progress[first], _phases(clip)[span], size, end
    )


def _phases(clip: Clip) -> Array:
    """The first foot is halfway through its swing at a half, and the second at each whole number."""
    swings = sorted(
        (0.5 * (first + last - 1), foot)
        for foot in range(2)
        for first, last in stretches(~clip.contacts[:, foot])
        if first > 0 and last < len(clip.contacts)
    )
    samples: list[float] = []
    phases: list[float] = []
    for sample, foot in swings:
        phase = 0.5 * (1 - foot)
        samples.append(sample)
        phases.append(phase + math.floor(phases[-1] - phase + 1.0) if phases else phase)
    if len(samples) < 2:
        return np.full(len(clip.contacts), phases[0] if phases else 0.0)
    # Beyond the first and last swing it goes on at their rate.
    for end, inner, sample in ((0, 1, -1.0), (-1, -2, float(len(clip.contacts)))):
        rate = (phases[end] - phases[inner]) / max(abs(samples[end] - samples[inner]), 1.0)
        place = len(samples) if end else 0
        phases.insert(place, phases[end] + rate * abs(sample - samples[end]))
        samples.insert(place, sample)
    return np.interp(np.arange(len(clip.contacts)), samples, phases)
