"""Cubic curves with keys on whole frames, and one tangent at each key."""

from dataclasses import dataclass

import numpy as np

from ..maths.arrays import TINY, Array

LEVELS = 2**16 - 1


@dataclass(frozen=True, eq=False)
class Splines:
    """Arrays of [curve, frame]. Values and slopes are known between the keys too, so a new key is free."""

    keyed: Array
    """True on the first and last frame of every curve."""
    values: Array
    slopes: Array
    """Per frame."""

    @classmethod
    def through(cls, values: Array) -> "Splines":
        """With a key on every frame. The gentler side gives the slope, so that a jump does not ring."""
        steps = np.pad(np.diff(values, axis=1), [(0, 0), (1, 1)], "edge")
        before, after = steps[:, :-1], steps[:, 1:]
        slopes = np.where(np.abs(before) < np.abs(after), before, after)
        return cls(np.ones(values.shape, dtype=bool), values.copy(), slopes)

    def flatten(self, curve: int, value: float) -> None:
        self.keyed[curve, 1:-1], self.values[curve], self.slopes[curve] = False, value, 0.0

    def restore(self, original: "Splines", where: Array) -> None:
        """Takes the original's values `where` [curve, frame] is true. No other frame changes."""
        self.values[where], self.slopes[where] = original.values[where], original.slopes[where]
        self.keyed[where] = True
        self.keyed[:, 1:] |= where[:, :-1]
        self.keyed[:, :-1] |= where[:, 1:]

    def quantised(self) -> "Splines":
        """With each key on one of 65,536 levels, from its curve's lowest key to its highest."""
        low = np.where(self.keyed, self.values, np.inf).min(axis=1, keepdims=True)
        high = np.where(self.keyed, self.values, -np.inf).max(axis=1, keepdims=True)
        step = np.maximum((high - low) / LEVELS, TINY)
        values = (low + np.round((self.values - low) / step) * step).ravel()
        slopes, keys = self.slopes.flatten(), np.flatnonzero(self.keyed)
        values[:-1], slopes[:-1] = Segments(keys).evaluate(values[keys], slopes[keys])
        return Splines(self.keyed.copy(), values.reshape(self.keyed.shape), slopes.reshape(self.keyed.shape))


class Segments:
    """The frames from the first of some rising keys up to, but without, the last."""

    def __init__(self, keys: Array) -> None:
        self.starts, self.spans = keys[:-1] - keys[0], np.diff(keys)
        self._span = self.spread(self.spans.astype(float))
        self._fraction = t = (np.arange(len(self._span)) - self.spread(self.starts)) / self._span
        rise, bulge = t * t * (3.0 - 2.0 * t), self._span * t * (1.0 - t)
        self.basis = np.stack([1.0 - rise, bulge * (1.0 - t), rise, -bulge * t])
        """[4, frame]: the pull of the value and slope of the key before, and of the key after."""

    def spread(self, per_segment: Array) -> Array:
        return np.repeat(per_segment, self.spans, axis=-1)

    def total(self, per_frame: Array) -> Array:
        return np.add.reduceat(per_frame, self.starts, axis=-1)

    def evaluate(self, values: Array, slopes: Array) -> tuple[Array, Array]:
        """From those of the keys to those of the frames."""
        ends = self.spread(np.stack([values[:-1], slopes[:-1], values[1:], slopes[1:]]))
        t, mean = self._fraction, (ends[2] - ends[0]) / self._span
        rates = (1.0 - t) * (6.0 * t * mean + (1.0 - 3.0 * t) * ends[1]) + t * (3.0 * t - 2.0) * ends[3]
        return np.einsum("if,if->f", self.basis, ends), rates
