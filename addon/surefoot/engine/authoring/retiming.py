"""Moves and copies the keys of a take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import SurefootError
from ..model.take import LONGEST_TAKE, Take


def retimed(take: Take, times: Mapping[int, Sequence[float]]) -> Take:
    """The take with each numbered key at all of its `times`, and long enough to hold them."""
    keys = [
        replace(key, time=checked_time(max(time, 0.0), take))
        for number, key in enumerate(take.keys)
        for time in times.get(number, [key.time])
    ]
    keys.sort(key=lambda key: key.time)
    return replace(take, keys=tuple(keys), duration=max([take.duration, *(key.time for key in keys)]))


def checked_time(time: float, take: Take) -> float:
    """The time of a key, if the take can be that long."""
    if time > LONGEST_TAKE:
        raise SurefootError(
            f'A key is {time / 60:.0f} minutes into "{take.name}", which may last {LONGEST_TAKE / 60:.0f}: '
            "move it back, or add a take there"
        )
    return time
