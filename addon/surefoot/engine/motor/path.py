"""The motor's path between its ticks."""

from collections.abc import Sequence

import numpy as np

from ..maths.arrays import Array, stacked
from .ballistics import Gravity, heights_gained
from .state import MotorState

NOWHERE = (np.nan, np.nan, np.nan)


def sample_path(
    states: Sequence[MotorState], gravity: Gravity, dt: float, times: Array
) -> tuple[Array, Array, Array]:
    """Soles, yaws and whether in free flight at `times`, which are clamped to the states' span."""
    last = len(states) - 1
    ticks = np.clip(np.asarray(times, dtype=np.float64) / dt, 0.0, last)
    first = np.minimum(np.floor(ticks + 1e-9).astype(np.int64), max(last - 1, 0))
    starts = [states[index] for index in first.tolist()]
    ends = [states[index] for index in np.minimum(first + 1, last).tolist()]
    share = np.clip(ticks - first, 0.0, 1.0)
    start, end = (stacked([state.soles for state in some]) for some in (starts, ends))
    yaw, next_yaw = (np.array([state.yaw for state in some]) for some in (starts, ends))
    soles, free = start + (end - start) * share[:, None], np.zeros(len(ticks), dtype=bool)
    if aloft := [row for row, state in enumerate(ends) if state.arc or state.touchdown is not None]:
        flights = [ends[row] for row in aloft]
        soles[aloft], free[aloft] = _flown(start[aloft], end[aloft], flights, share[aloft] * dt, gravity, dt)
    return soles, yaw + (next_yaw - yaw) * share, free


def _flown(
    start: Array, end: Array, ends: list[MotorState], seconds: Array, gravity: Gravity, dt: float
) -> tuple[Array, Array]:
    """The soles and whether in free flight, that far into steps that fly or land."""
    arcs = stacked([state.arc or NOWHERE for state in ends])
    touchdown = np.array([np.inf if state.touchdown is None else state.touchdown for state in ends])
    landing = stacked([state.landed_at or state.soles for state in ends])
    flown, landed = np.minimum(touchdown, dt), seconds >= touchdown
    soles = _between(start, landing, seconds, flown)
    soles[landed] = _between(landing, end, seconds - flown, dt - flown)[landed]
    free = ~np.isnan(arcs[:, 2]) & ~landed
    soles[free, 2] = start[free, 2] + heights_gained(arcs[free, 2], seconds[free], gravity)
    return soles, free


def _between(start: Array, end: Array, elapsed: Array, span: Array) -> Array:
    share = np.divide(elapsed, span, out=np.ones_like(elapsed), where=span > 0.0)
    return start + (end - start) * share[:, None]
