"""The triangles of some colliders, in world space, to be handed out by the box."""

from collections.abc import Sequence

import numpy as np

from ...collision.shapes import Collider
from ...maths.arrays import Array, transform

Bounds = tuple[float, float, float, float]
"""The least x and y, and the greatest."""


class TriangleSoup:
    def __init__(self, corners: Array) -> None:
        self.corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        a, b, c = self.corners.transpose(1, 2, 0)
        self.low = np.ascontiguousarray(np.minimum(np.minimum(a, b), c))
        self.high = np.ascontiguousarray(np.maximum(np.maximum(a, b), c))

    @staticmethod
    def of(collider: Collider) -> "TriangleSoup":
        shape = collider.shape
        return TriangleSoup(transform(np.reshape(collider.to_world, (3, 4)), shape.vertices)[shape.triangles])

    def within(self, bounds: Bounds) -> Array:
        x0, y0, x1, y1 = bounds
        low, high = self.low, self.high
        return self.corners[
            np.flatnonzero((low[0] <= x1) & (high[0] >= x0) & (low[1] <= y1) & (high[1] >= y0))
        ]


class Level:
    """A collider's triangles are read only once a box touches it."""

    def __init__(self, colliders: Sequence[Collider]) -> None:
        self.colliders = colliders
        self.boxes = np.array([collider.box for collider in colliders]).reshape(-1, 6)
        self._soups: dict[int, TriangleSoup] = {}

    def within(self, bounds: Bounds) -> list[Array]:
        """At least the triangles that touch the bounds, as [n, 3, 3] for each collider."""
        touching = (self.boxes[:, :2] <= bounds[2:]).all(axis=1) & (self.boxes[:, 3:5] >= bounds[:2]).all(
            axis=1
        )
        numbers = np.flatnonzero(touching).tolist()
        for number in numbers:
            if number not in self._soups:
                self._soups[number] = TriangleSoup.of(self.colliders[number])
        return [self._soups[number].within(bounds) for number in numbers]
