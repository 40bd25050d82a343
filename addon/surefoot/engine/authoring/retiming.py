"""Moves and copies the keys of a take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model.take import LONGEST_TAKE, Take


def retimed(take: Take, times: Mapping[int, Sequence[float]]) -> Take:
    """The take with each numbered key at all of its `times`, and long enough to hold them."""
    keys = [
        replace(key, time=min(max(time, 0.0), LONGEST_TAKE))
        for number, key in enumerate(take.keys)
        for time in times.get(number, [key.time])
    ]
    keys.sort(key=lambda key: key.time)
    return replace(take, keys=tuple(keys), duration=max([take.duration, *(key.time for key in keys)]))
