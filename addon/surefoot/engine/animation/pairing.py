"""The timing of one action on the upper body over another that loops below it."""

import math
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, ease
from ..model.pairing import Pairing

FAIR_STRETCH = 0.05
SPARE_CYCLES = 4
"""How many more cycles of the lower action may be added, so that the upper one needs less stretching."""


class PairingSchedule(NamedTuple):
    """For each frame of the result."""

    lower: Array
    """In cycles of the lower action."""
    upper: Array
    """In passes of the upper action."""
    weights: Array


def schedule(pairing: Pairing, lower: float, upper: float, delay: int) -> PairingSchedule:
    """From the lengths of the two actions and the upper one's delay, in frames. A single pose has length 0.

    The result holds whole cycles of the lower action, and a whole number of frames.
    """
    upper = upper if upper > 0.0 else max(lower, 1.0)
    lower = lower if lower > 0.0 else delay + upper
    least = max(math.ceil((delay + upper) / lower - (FAIR_STRETCH if pairing.loop else 1e-3)), 1)
    cycles = _fitting_cycles(least, lower, upper, delay) if pairing.loop else least
    last = max(round(cycles * lower), delay + 1)
    frames = np.arange(last + 1.0)
    if pairing.loop:
        passes, end = max(round((last - delay) / upper), 1), float(last)
    else:
        passes, end = 1, min(delay + upper, last)
    fade = min(pairing.fade, (end - delay) // 2)
    weights = ((frames >= delay) & (frames <= end + 1e-3)).astype(float)
    if delay and fade:
        weights *= ease((frames - delay) / fade)
    if end < last and fade:
        weights *= ease((end - frames) / fade)
    return PairingSchedule(
        frames * cycles / last, passes * np.clip((frames - delay) / (end - delay), 0, 1), weights
    )


def within_pass(passes: Array) -> tuple[Array, Array]:
    """The whole passes gone by, and the fraction of the present one. The very end stays in the last pass."""
    whole = np.minimum(np.floor(passes + 1e-9), max(math.ceil(passes[-1] - 1e-9) - 1, 0))
    return whole, np.maximum(passes - whole, 0.0)


def _fitting_cycles(least: int, lower: float, upper: float, delay: int) -> int:
    def stretch(cycles: int) -> float:
        passes = (cycles * lower - delay) / upper
        return max(abs(passes / max(round(passes), 1) - 1.0), FAIR_STRETCH)

    return min(range(least, least + SPARE_CYCLES + 1), key=stretch)
