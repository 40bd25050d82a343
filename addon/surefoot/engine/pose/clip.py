"""A clip: evenly spaced poses in character space, and what its feet do."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, stretches
from .poses import Poses


class Step(NamedTuple):
    period: float
    stride: tuple[float, float]
    """The ground covered in one period."""
    mid_stance: float
    """The fraction of the clip at which the first foot is halfway through a contact: phase zero."""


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
    turn: Array | None = None
    """[sample]: yaw that was taken out of the poses. `travel` is along the axes of the clip's start."""

    @cached_property
    def times(self) -> Array:
        return np.linspace(0.0, self.duration, len(self.poses))

    @cached_property
    def packed(self) -> Array:
        """With no sign flips, so that neighbouring samples can simply be averaged."""
        return replace(self.poses, rotation=rotations.continuous(self.poses.rotation)).packed()

    @cached_property
    def step(self) -> Step | None:
        """How a cycle steps; None if it stands. A clip may hold several strides."""
        looped = self.contacts[:-1]
        strides = (looped & ~np.roll(looped, 1, axis=0)).sum(axis=0)
        if not self.duration or not (self.velocity.any() or (len(strides) and strides.min())):
            return None
        count = int(strides[0]) if len(strides) and strides.min() == strides.max() > 0 else 1
        spans = stretches(np.tile(looped[:, 0], 2)) if len(strides) else []
        first, last = max(spans, key=lambda span: span[1] - span[0], default=(0, 1))
        period = self.duration / count
        stride = (float(self.velocity[0]) * period, float(self.velocity[1]) * period)
        return Step(period, stride, 0.5 * (first + last - 1) / len(looped))

    def stride_times(self, phases: Array) -> Array:
        """When a cycle that steps is at those phases."""
        assert self.step
        return np.asarray((phases * self.step.period + self.step.mid_stance * self.duration) % self.duration)

    def sample(self, times: Array, weights: Array) -> Array:
        """Packed poses at `times`, times `weights`; the ends are held. Rotations are not yet normalised."""
        before, after, fraction = self._locate(times)
        values, later = self.packed.take(before, axis=0), self.packed.take(after, axis=0)
        values *= (weights * (1.0 - fraction))[:, None]
        later *= (weights * fraction)[:, None]
        values += later
        return values

    def posed(self, times: Array) -> Poses:
        poses = Poses.unpacked(self.sample(times, np.ones(len(times))), self.poses.rotation.shape[1])
        rotations.normalize(poses.rotation)
        return poses

    def contacts_at(self, times: Array) -> Array:
        return self.contacts.take((times * self._rate + 0.5).astype(np.intp), axis=0, mode="clip")

    @cached_property
    def _rate(self) -> float:
        """Samples a second."""
        return (len(self.poses) - 1) / self.duration if self.duration else 0.0

    def _locate(self, times: Array) -> tuple[Array, Array, Array]:
        """For each time the samples before and after it, and how far between them it is."""
        last = len(self.poses) - 1
        position = np.minimum(np.maximum(times * self._rate, 0.0), last)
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
            turn=None if self.turn is None else self.turn[span],
        )

    def travelled(self, time: float) -> Array:
        if self.travel is None:
            return np.zeros(3)
        return np.array([np.interp(time, self.times, along) for along in self.travel.T])

    def turned(self, time: float) -> float:
        return 0.0 if self.turn is None else float(np.interp(time, self.times, self.turn))
