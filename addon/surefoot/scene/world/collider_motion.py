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


class SampledMovers:
    """A world's `Movers`. `matrices` gives their places at the current frame, in the order of `parts`.

    Time 0 is the frame `start`. The scene is left on the frame that was sampled last.
    """

    def __init__(
        self,
        parts: Sequence[tuple[str, Shape]],
        matrices: Callable[[], list[Matrix]],
        scene: Scene,
        start: float,
    ) -> None:
        self._parts = parts
        self._matrices = matrices
        self._scene, self._start = scene, start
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
            go_to(self._scene, self._start + index / SAMPLES_A_SECOND * frame_rate(self._scene))
            self._samples[index] = self._matrices()
        return self._samples[index]
