"""Samples animated colliders by changing the frame, as late and as seldom as it can."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import floor

from bpy.types import Scene
from mathutils import Matrix

from ...engine.collision.shapes import Collider, Shape
from ..timeline import frame_rate, go_to

SAMPLES_A_SECOND = 60
"""Fixed in seconds, not frames, so that the scene's frame rate does not change a path."""


class Clock:
    """Sets the scene's frame from seconds after a start, and can put it back."""

    def __init__(self, scene: Scene, start_frame: float) -> None:
        self._scene = scene
        self._start_frame = start_frame
        self._home = scene.frame_current, scene.frame_subframe

    def go_to(self, seconds: float) -> None:
        go_to(self._scene, self._start_frame + seconds * frame_rate(self._scene))

    def restore(self) -> None:
        if (self._scene.frame_current, self._scene.frame_subframe) != self._home:
            self._scene.frame_set(self._home[0], subframe=self._home[1])


class SampledMovers:
    """A world's `Movers`. `matrices` gives their places at the current frame, in the order of `parts`."""

    def __init__(
        self, parts: Sequence[tuple[str, Shape]], matrices: Callable[[], list[Matrix]], clock: Clock
    ) -> None:
        self._parts = parts
        self._matrices = matrices
        self._clock = clock
        self._samples: dict[int, list[Matrix]] = {}
        self._latest: dict[int, tuple[Matrix, Collider]] = {}
        self._placed = lru_cache(maxsize=8)(self._place)

    def __call__(self, time: float) -> Sequence[Collider]:
        return self._placed(round(time * SAMPLES_A_SECOND, 6))

    def _place(self, samples: float) -> Sequence[Collider]:
        first = floor(samples)
        matrices = self._sample(first)
        if samples != first:
            pairs = zip(matrices, self._sample(first + 1), strict=True)
            matrices = [one if one == other else one.lerp(other, samples - first) for one, other in pairs]
        return [self._collider(index, matrix) for index, matrix in enumerate(matrices)]

    def _collider(self, index: int, matrix: Matrix) -> Collider:
        if index not in self._latest or self._latest[index][0] != matrix:
            self._latest[index] = matrix, Collider(*self._parts[index], matrix)
        return self._latest[index][1]

    def _sample(self, index: int) -> list[Matrix]:
        if index not in self._samples:
            self._clock.go_to(index / SAMPLES_A_SECOND)
            self._samples[index] = self._matrices()
        return self._samples[index]
