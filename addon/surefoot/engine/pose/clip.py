"""A clip: evenly spaced poses in character space, and what its feet do."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from . import rotations
from .arrays import Array
from .poses import Poses


@dataclass(frozen=True, eq=False)
class Clip:
    poses: Poses
    duration: float
    contacts: Array
    """[sample, leg]: whether that foot bears weight."""
    travel: Array | None = None
    """[sample, 3]: root motion that was taken out of the poses."""
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    """How fast a cycle moves over the ground."""

    @cached_property
    def times(self) -> Array:
        return np.linspace(0.0, self.duration, len(self.poses))

    @cached_property
    def packed(self) -> Array:
        """With no sign flips, so that neighbouring samples can simply be averaged."""
        return replace(self.poses, rotation=rotations.continuous(self.poses.rotation)).packed()

    def sample(self, times: Array) -> Array:
        """Packed poses at `times`; the ends are held. Their rotations are not yet normalised."""
        before, after, fraction = self.locate(times)
        values = self.packed[before]
        values += (self.packed[after] - values) * fraction[:, None]
        return values

    def locate(self, times: Array) -> tuple[Array, Array, Array]:
        """For each time the samples before and after it, and how far between them it is. Ends are held."""
        last = len(self.poses) - 1
        position = np.clip(times * (last / self.duration if self.duration else 0.0), 0.0, last)
        before = position.astype(np.intp)
        return before, np.minimum(before + 1, last), position - before

    def part(self, first: int, last: int) -> "Clip":
        """From one sample to another, both included."""
        span = slice(first, last + 1)
        return replace(
            self,
            poses=self.poses[span],
            duration=float(self.times[last] - self.times[first]),
            contacts=self.contacts[span],
            travel=None if self.travel is None else self.travel[span],
        )

    def travelled(self, time: float) -> Array:
        if self.travel is None:
            return np.zeros(3)
        return np.array([np.interp(time, self.times, along) for along in self.travel.T])
