"""Removes and moves keys while curves stay in a corridor.

The curves are laid end to end and cut into windows of five keys. A window's outer keys stay as they are,
so all windows are fitted at once, each by a small least-squares problem of its own.
"""

from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array
from .splines import Segments, Splines

STRIDE = 4
MARGIN = 2 * STRIDE
"""Idle keys at both ends, so that every real key is the middle of some window."""
DAMPING = 2e-3
"""Holds a slope that the frames say little about, so that nothing swings between them."""
FIXED = 1e9
WORTH_ANOTHER_SWEEP = 0.2
"""The share of keys that a sweep has removed."""
CLOSING = 0.35
"""In the last sweep, the share of a removed key's gap that each neighbour moves into."""


class Corridor(NamedTuple):
    """Arrays of [curve, frame]."""

    low: Array
    high: Array
    best: Array
    weight: Array
    """How much it matters to be near `best`; above zero."""


def thin(splines: Splines, curves: list[int], corridor: Corridor) -> None:
    """Changes those curves in place. They are in the corridor already, and keep their end values."""
    strand = _Strand(splines, curves, corridor)
    while strand.remove(closing=0.0) > WORTH_ANOTHER_SWEEP:
        continue
    strand.shift()
    strand.remove(closing=CLOSING)
    for whole, part in zip((splines.keyed, splines.values, splines.slopes), strand.arrays, strict=True):
        whole[curves] = part[MARGIN:-MARGIN].reshape(len(curves), -1)


def _laid_out(rows: Array, idle: float) -> Array:
    margin = np.full(MARGIN, idle, dtype=rows.dtype)
    return np.concatenate([margin, rows.ravel(), margin])


class _Strand:
    def __init__(self, splines: Splines, curves: list[int], corridor: Corridor) -> None:
        self._keyed = _laid_out(splines.keyed[curves], True)
        self._values = _laid_out(splines.values[curves], 1.0)
        self._slopes = _laid_out(splines.slopes[curves], 0.0)
        self.arrays = self._keyed, self._values, self._slopes
        self._corridor = Corridor(*(_laid_out(part, 1.0) for part in corridor))
        ends = np.zeros(corridor.low.shape, dtype=bool)
        ends[:, [0, -1]] = True
        self._pinned = _laid_out(ends, True)

    def remove(self, closing: float) -> float:
        """Tries to do without each key; its neighbours close that much of the gap. Returns the share gone."""
        before = self._keyed.sum()
        for phase in (0, 2, 1, 3):
            old = self._windows(phase)
            new = old[:, [0, 1, 3, 4]]
            gaps = old[:, 2:3] - new[:, 1:3]
            new[:, 1:3] += np.round(closing * gaps).astype(int) * ~self._pinned[new[:, 1:3]]
            self._attempt(old, new, must_improve=False)
        return float(1.0 - self._keyed.sum() / before)

    def shift(self) -> None:
        """Moves each key towards the side that fits worse, if that helps."""
        for phase in range(STRIDE):
            old = self._windows(phase)
            misfit = np.cumsum(self._misfit(self._values, slice(None)))
            sides = np.diff(misfit[old[:, 1:4]], axis=1)
            gaps = np.where(sides[:, 1] > sides[:, 0], old[:, 3], old[:, 1]) - old[:, 2]
            new = old.copy()
            new[:, 2] += np.sign(gaps) * ((np.abs(gaps) + 4) // 6)
            self._attempt(old, new, must_improve=True)

    def _windows(self, phase: int) -> Array:
        keys = np.flatnonzero(self._keyed)
        return keys[np.arange(phase, len(keys) - STRIDE, STRIDE)[:, None] + np.arange(STRIDE + 1)]

    def _misfit(self, values: Array, frames: slice) -> Array:
        return self._corridor.weight[frames] * (values - self._corridor.best[frames]) ** 2

    def _attempt(self, old: Array, new: Array, must_improve: bool) -> None:
        """Gives each window [window, key] its `new` keys, if a curve through them stays in the corridor."""
        keys = np.append(new[:, :-1], new[-1, -1])
        frames, starts = slice(keys[0], keys[-1]), old[:, 0] - keys[0]
        segments = Segments(keys)
        values, slopes = segments.evaluate(*self._fit(segments, keys, new, frames))
        outside = (values < self._corridor.low[frames]) | (values > self._corridor.high[frames])
        good = ~np.logical_or.reduceat(outside, starts) & ~self._pinned[old[:, 2]]
        if must_improve:
            change = self._misfit(values, frames) - self._misfit(self._values[frames], frames)
            good &= np.add.reduceat(change, starts) < 0.0
        taken = np.repeat(good, old[:, -1] - old[:, 0])
        np.copyto(self._values[frames], values, where=taken)
        np.copyto(self._slopes[frames], slopes, where=taken)
        self._keyed[old[good]] = False
        self._keyed[new[good]] = True

    def _fit(self, segments: Segments, keys: Array, windows: Array, frames: slice) -> tuple[Array, Array]:
        """The values and slopes of `keys` that fit best, when only each window's inner keys may change."""
        values, slopes = self._values[keys], self._slopes[keys]
        count, pieces = len(windows), windows.shape[1] - 1
        weighted = segments.basis * self._corridor.weight[frames]
        blocks = segments.total(weighted[:, None] * segments.basis).T.reshape(count, pieces, 4, 4)
        ends = np.stack([values[:-1], slopes[:-1], values[1:], slopes[1:]], axis=-1).reshape(count, pieces, 4)
        pulls = segments.total(weighted * self._corridor.best[frames]).T.reshape(count, pieces, 4)
        pulls = pulls - np.einsum("wpij,wpj->wpi", blocks, ends)

        normal, pull = np.zeros((count, 2 * pieces + 2, 2 * pieces + 2)), np.zeros((count, 2 * pieces + 2))
        for piece in range(pieces):
            band = slice(2 * piece, 2 * piece + 4)
            normal[:, band, band] += blocks[:, piece]
            pull[:, band] += pulls[:, piece]
        inner, free = windows[:, 1:-1], np.arange(2, 2 * pieces, 2)
        normal[:, free, free] *= np.where(self._pinned[inner], FIXED, 1.0)
        normal[:, free + 1, free + 1] += DAMPING * self._corridor.weight[inner]
        change = np.linalg.solve(normal[:, 2:-2, 2:-2], pull[:, 2:-2, None])[..., 0]
        values[:-1].reshape(count, pieces)[:, 1:] += change[:, ::2] * ~self._pinned[inner]
        slopes[:-1].reshape(count, pieces)[:, 1:] += change[:, 1::2]
        return values, slopes
