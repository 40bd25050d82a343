"""How fast to go along a line, and where that puts the character when."""

import math
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, ease
from .line import Agility, Line


class SpeedProfile(NamedTuple):
    """The acceleration is constant from one sample to the next."""

    distances: Array
    speeds: Array
    times: Array

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def lasting(self, seconds: float) -> "SpeedProfile":
        """Standing at its end for as long as it takes to last that long."""
        if seconds <= self.duration:
            return self
        return SpeedProfile(*map(np.append, self, (self.distances[-1], 0.0, seconds)))

    def delayed(self, seconds: float) -> "SpeedProfile":
        """Standing at its start for that long first."""
        if seconds <= 0.0:
            return self
        parts = (self.distances[0], self.distances), (0.0, self.speeds), (0.0, self.times + seconds)
        return SpeedProfile(*(np.append(*part) for part in parts))

    def sample(self, times: Array) -> tuple[Array, Array]:
        """Distances and speeds. After the end it goes on at its last speed."""
        at = np.searchsorted(self.times, times, side="right") - 1
        gains = np.append(np.diff(self.speeds) / np.maximum(np.diff(self.times), 1e-12), 0.0)[at]
        since = times - self.times[at]
        return self.distances[at] + (self.speeds[at] + 0.5 * gains * since) * since, (
            self.speeds[at] + gains * since
        )


def braked(distances: Array, limits: Array, easing: float) -> Array:
    """The limits, lowered so that there is always room to slow down for the next."""
    room = 2.0 * easing * distances
    return np.sqrt(np.maximum(np.minimum.accumulate((limits**2 + room)[::-1])[::-1] - room, 0.0))


def paced(
    line: Line, span: tuple[float, float], entry: float, cruise: float, leave: float, easing: float
) -> SpeedProfile:
    """Over a span of the line: from the speed `entry`, through `cruise`, to `leave` if it can reach that.

    Coming in too fast for a bend it brakes as usual, and too fast for the end, as hard as it has to.
    """
    start, end = span
    if end - start < 1e-7 * cruise:
        return SpeedProfile(np.array([end]), np.array([min(entry, leave)]), np.zeros(1))
    distances = line.between(start, end)
    gone, left = distances - start, end - distances
    wanted = np.sqrt(np.maximum(cruise**2, leave**2 - 2.0 * easing * left))
    wanted = np.minimum(wanted, np.interp(distances, line.distances, line.limits))
    wanted[0], wanted[-1] = entry, min(wanted[-1], leave)
    speeds = braked(left[::-1], braked(gone, wanted, easing)[::-1], easing)[::-1]
    braking = max(easing, (entry**2 - leave**2) / (2.0 * (end - start)))
    speeds = np.maximum(speeds, np.sqrt(np.maximum(entry**2 - 2.0 * braking * gone, 0.0)))
    speeds[-1] = min(speeds[-1], leave)
    steps = 2.0 * np.diff(distances) / np.maximum(speeds[:-1] + speeds[1:], 1e-6 * cruise)
    return SpeedProfile(distances, speeds, np.append(0.0, np.cumsum(steps)))


def turn_time(angle: float, agility: Agility) -> float:
    """For a turn that eases in and out."""
    return 1.5 * abs(angle) / agility.turn_speed


def timetable(
    line: Line,
    pace: SpeedProfile,
    yaw: float,
    facing: float | None,
    agility: Agility,
    dt: float,
    turning: float = 0.0,
) -> Array:
    """Rows of x, y, yaw, distance and speed after each step of `dt`, until the end is reached or passed.

    The heading starts from `yaw`, and comes round to `facing`, if there is one, by the end: in the
    last `turning` seconds, or as fast as it can.
    """
    times = np.arange(1, math.ceil(pace.duration / dt - 1e-6) + 1) * dt
    if not len(times):
        return np.zeros((0, 5))
    distances, speeds = pace.sample(times)
    yaws = np.interp(distances, line.distances, line.yaws)
    turn = math.remainder(yaw - line.yaw_at(float(pace.distances[0])), math.tau)
    yaws += turn * (1.0 - ease(times / max(turn_time(turn, agility), dt)))
    if facing is not None:
        turn = math.remainder(facing - yaws[-1], math.tau)
        seconds = min(turning or max(turn_time(turn, agility), dt), pace.duration)
        yaws += turn * ease(1.0 + (times - pace.duration) / seconds)
    return np.column_stack([line.at(distances), yaws, distances, speeds])
