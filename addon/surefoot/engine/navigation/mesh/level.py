"""The triangles of some colliders, in world space, to be handed out by the box."""

import hashlib
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from ...collision.shapes import Collider, Shape
from ...maths.arrays import Array, transform

Bounds = tuple[float, float, float, float]
"""The least x and y, and the greatest."""


class TriangleSoup:
    def __init__(self, corners: Array) -> None:
        self.corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        a, b, c = self.corners.transpose(1, 2, 0)
        self.low = np.ascontiguousarray(np.minimum(np.minimum(a, b), c))
        self.high = np.ascontiguousarray(np.maximum(np.maximum(a, b), c))
        self._digests: dict[Bounds, bytes] = {}

    @staticmethod
    def of(collider: Collider) -> "TriangleSoup":
        """The same one again while its shape has not been placed anywhere else."""
        shape, place = collider.shape, collider.to_world
        if shape not in _latest or _latest[shape][0] != place:
            corners = transform(np.reshape(place, (3, 4)), shape.vertices)[shape.triangles]
            _latest[shape] = place, TriangleSoup(corners)
        return _latest[shape][1]

    def digest(self, bounds: Bounds) -> bytes:
        """Of the triangles `within` the bounds; empty if there are none."""
        if bounds not in self._digests:
            corners = self.within(bounds)
            self._digests[bounds] = hashlib.sha256(corners.tobytes()).digest() if len(corners) else b""
        return self._digests[bounds]

    def within(self, bounds: Bounds) -> Array:
        x0, y0, x1, y1 = bounds
        low, high = self.low, self.high
        return self.corners[
            np.flatnonzero((low[0] <= x1) & (high[0] >= x0) & (low[1] <= y1) & (high[1] >= y0))
        ]


_latest: WeakKeyDictionary[Shape, tuple[object, TriangleSoup]] = WeakKeyDictionary()


def forget_soups() -> None:
    _latest.clear()


class Level:
    """A collider's triangles are read only once a box touches it."""

    def __init__(self, colliders: Sequence[Collider]) -> None:
        self.colliders = colliders
        self.boxes = np.array([collider.box for collider in colliders]).reshape(-1, 6)
        self._soups: dict[int, TriangleSoup] = {}

    def touching(self, bounds: Bounds) -> list[TriangleSoup]:
        touching = (self.boxes[:, :2] <= bounds[2:]).all(axis=1) & (self.boxes[:, 3:5] >= bounds[:2]).all(
            axis=1
        )
        numbers = np.flatnonzero(touching).tolist()
        for number in numbers:
            if number not in self._soups:
                self._soups[number] = TriangleSoup.of(self.colliders[number])
        return [self._soups[number] for number in numbers]
