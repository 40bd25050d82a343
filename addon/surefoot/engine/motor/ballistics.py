"""Free flight in closed form. Heights and vertical speeds are positive upward."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from ..errors import SurefootError
from ..maths.arrays import Array
from ..schema import Triple


class Gravity(NamedTuple):
    """Positive accelerations on the way up and down, and the fastest fall (0 for no limit)."""

    rise: float
    fall: float
    terminal: float = 0.0


class Unreachable(SurefootError):
    """No arc of the kind asked for ends at the goal."""


def advance(up_speed: float, seconds: float, gravity: Gravity) -> tuple[float, float]:
    """The height gained and the vertical speed after `seconds` of flight."""
    rise, fall, terminal = gravity
    height = 0.0
    if up_speed > 0.0:
        if up_speed >= rise * seconds:
            return (up_speed - 0.5 * rise * seconds) * seconds, up_speed - rise * seconds
        height, seconds, up_speed = 0.5 * up_speed * up_speed / rise, seconds - up_speed / rise, 0.0
    if terminal and fall * seconds - up_speed > terminal:
        gaining = max(0.0, (terminal + up_speed) / fall)
        return height + (up_speed - 0.5 * fall * gaining) * gaining - terminal * (
            seconds - gaining
        ), -terminal
    return height + (up_speed - 0.5 * fall * seconds) * seconds, up_speed - fall * seconds


def heights_gained(up_speeds: Array, seconds: Array, gravity: Gravity) -> Array:
    """The heights of `advance`, for many flights."""
    flights = zip(up_speeds.tolist(), seconds.tolist(), strict=True)
    return np.array([advance(up_speed, time, gravity)[0] for up_speed, time in flights])


def launch_speed(height: float, gravity: Gravity) -> float:
    """The vertical speed that peaks `height` above its start; zero for a height of zero or less."""
    return sqrt(2.0 * gravity.rise * max(height, 0.0))


def flight_time(up_speed: float, rise: float, gravity: Gravity) -> float:
    """Seconds until the flight comes down to `rise` above its start. Raises Unreachable above the apex."""
    climb = max(up_speed, 0.0) / gravity.rise
    apex = 0.5 * up_speed * climb
    if rise - apex > 1e-9 * abs(rise):
        raise Unreachable(f"it is {rise:.3g} m up and the jump height is {apex:.3g} m")
    drop = max(apex - rise, 0.0)
    terminal = gravity.terminal or inf
    first = min(max(-up_speed, 0.0), terminal)
    last = min(sqrt(first * first + 2.0 * gravity.fall * drop), terminal)
    gaining = (last - first) / gravity.fall
    return climb + gaining + (drop - 0.5 * (first + last) * gaining) / terminal


def velocity_for_apex(start: Triple, goal: Triple, apex: float, gravity: Gravity) -> Triple:
    """World velocity of an arc that peaks `apex` above `start` and comes down on `goal`.

    Raises Unreachable when `goal` is higher than the apex, or the arc takes no time.
    """
    up_speed = launch_speed(apex, gravity)
    return _covering(start, goal, flight_time(up_speed, goal[2] - start[2], gravity), up_speed)


def velocity_for_time(start: Triple, goal: Triple, seconds: float, gravity: Gravity) -> Triple:
    """World velocity of an arc from `start` that is at `goal` after `seconds`, rising or falling.

    Raises Unreachable when there is no time, or the terminal speed is too slow for the drop.
    """
    rise = goal[2] - start[2]
    if seconds <= 0.0:
        return _covering(start, goal, seconds, 0.0)
    if gravity.terminal and -rise > gravity.terminal * seconds:
        raise Unreachable(
            f"it is {-rise:.3g} m down, too far to fall in {seconds:.3g} s at the terminal speed; "
            "allow more time"
        )
    low = rise / seconds
    high = low + max(gravity.rise, gravity.fall) * seconds
    for _ in range(64):
        middle = 0.5 * (low + high)
        low, high = (middle, high) if advance(middle, seconds, gravity)[0] < rise else (low, middle)
    return _covering(start, goal, seconds, high)


def _covering(start: Triple, goal: Triple, seconds: float, up_speed: float) -> Triple:
    if seconds <= 0.0:
        raise Unreachable("the flight would take no time; give it more height or a later landing")
    return (goal[0] - start[0]) / seconds, (goal[1] - start[1]) / seconds, up_speed
