"""The times at which clips play: the phase that walks and runs share, and passes that repeat."""

from bisect import bisect_right

import numpy as np

from ..clock import TICK
from ..maths.arrays import Array
from ..runtime.trace import JumpRecord, SkillRecord, Trace

FITTING = 1.2
"""Seconds before a running jump over which the strides are stretched or shortened to fit it."""


def repeated(passes: Array, loops: bool, ping_pong: bool) -> Array:
    """The share of a clip that shows after so many passes."""
    if ping_pong:
        return 1.0 - np.abs(passes % 2.0 - 1.0)
    return passes % 1.0 if loops else np.clip(passes, 0.0, 1.0)


def stride_phases(trace: Trace, times: Array) -> Array:
    """In cycles. Round a running jump they are fitted, so that one foot pushes off and the next lands."""
    first, last = max(int(times[0] / TICK), 0), int(times[-1] / TICK) + 2
    strides = trace.strides[min(first, len(trace.strides) - 1) : last]
    phases = np.interp(times / TICK - first, np.arange(len(strides)), strides)
    for number in reversed(range(bisect_right(trace.jumps, times[-1] + FITTING, key=lambda one: one.start))):
        record = trace.jumps[number]
        if record.end is not None and record.end + record.fade + FITTING < times[0]:
            break
        if record.flight:
            earlier = trace.jumps[number - 1].flight if number else None
            _fit(phases, times, record, record.flight, (earlier and earlier.contact) or 0.0, trace.foreseen)
    return phases


def _fit(
    phases: Array, times: Array, record: SkillRecord, flight: JumpRecord, since: float, foreseen: bool
) -> None:
    """Changes `phases` in place. The run-up began no sooner than `since`."""
    stride, rate = flight.body.stride, flight.body.rate
    if not stride or flight.launch is None:
        return
    launch, lift = max(flight.launch, record.start), stride.lift - stride.shift * (not foreseen)
    if foreseen:
        phases += np.interp(times, [max(launch - FITTING, since), launch], [0.0, stride.shift], right=0.0)
    contact = flight.launch + flight.airtime(foreseen)
    until = (
        flight.contact + TICK
        if flight.contact
        else np.inf
        if record.end is None
        else record.end + record.fade
    )
    aloft = (times > launch) & (times < until)
    # The legs go on at their own pace, hang in mid-stride, and come up to pace again for the landing.
    half = 0.5 * (stride.touch - lift)
    hang = min(max(abs(half) / max(rate, TICK), TICK), max(contact - launch, TICK) / 6.0)
    gone, left = times[aloft] - launch, contact - times[aloft]
    phases[aloft] = lift + half * (1.0 - np.exp(-gone / hang) + np.exp(-np.maximum(left, 0.0) / hang))
    if flight.contact:
        landed = aloft & (times >= flight.contact)
        phases[landed] = stride.touch + rate * (times[landed] - flight.contact)
