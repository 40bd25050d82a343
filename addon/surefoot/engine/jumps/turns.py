"""How a flip or a spin is spread over its flight."""

import numpy as np

from ..maths.arrays import Array, ease

TUCKING, OPENING = (0.06, 0.32), (0.66, 0.9)
"""The shares of a flight between which a tumbling body draws in, and opens out."""
TUCKED_INERTIA = 0.4
"""Of the open body's."""
GATHERING = 0.08
"""The share of a flight in which the turn gets going, and in which it stops."""


def tuck(shares: Array) -> Array:
    """How far a tumbling body is drawn in, at those shares of its flight."""
    drawn, opened = (ease((shares - first) / (last - first)) for first, last in (TUCKING, OPENING))
    return drawn - opened


def turned(shares: Array) -> Array:
    """The share of its turns that the body has done. Its angular momentum is steady, so a tuck is faster."""
    steps = np.linspace(0.0, 1.0, 201)
    rates = ease(np.minimum(steps, 1.0 - steps) / GATHERING) / (1.0 - (1.0 - TUCKED_INERTIA) * tuck(steps))
    done = np.cumsum(rates) - 0.5 * rates
    return np.interp(shares, steps, done / done[-1])
