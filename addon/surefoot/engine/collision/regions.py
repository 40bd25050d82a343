"""A patch of ground that characters are put on, or keep to."""

import math
from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from ..maths.arrays import LEVEL, UP, Array, cross, triple, unit
from ..maths.geometry import DOWN
from ..schema import Triple
from .shapes import Collider, Shape

DISC_SIDES = 16


class GroundRegion:
    """Triangles [n, 3, 3] in the world. What counts is how they look from above."""

    def __init__(self, corners: Array) -> None:
        self._corners = corners
        sides = corners[:, 1:] - corners[:, :1]
        self._areas = np.cumsum(0.5 * np.abs(cross(sides[:, 0], sides[:, 1])[:, 2]))

    @staticmethod
    def of_colliders(colliders: Iterable[Collider]) -> "GroundRegion":
        return GroundRegion(np.concatenate([collider.corners() for collider in colliders]))

    @staticmethod
    def disc(middle: Triple, radius: float) -> "GroundRegion":
        angles = np.linspace(0.0, math.tau, DISC_SIDES + 1)
        rim = radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])
        return GroundRegion(np.stack([np.zeros((DISC_SIDES, 3)), rim[:-1], rim[1:]], axis=1) + middle)

    @staticmethod
    def ribbon(points: Array, reach: float) -> "GroundRegion":
        """Everything within `reach` to either side of a line."""
        sideways = reach * unit(cross(np.gradient(points, axis=0), UP))
        left, right = points - sideways, points + sideways
        halves = (left[:-1], right[:-1], right[1:]), (left[:-1], right[1:], left[1:])
        return GroundRegion(np.concatenate([np.stack(half, axis=1) for half in halves]))

    def random_point(self, rng: Random) -> Triple:
        """All are equally likely."""
        a, b, c = self._corners[np.searchsorted(self._areas, rng.random() * self._areas[-1])]
        along, across = math.sqrt(rng.random()), rng.random()
        return triple(a + along * (b - a + across * (c - b)))

    def contains(self, x: float, y: float) -> bool:
        return self._flattened.ray_cast((x, y, 1.0), DOWN)[0] is not None

    def lies_below(self, point: Triple) -> bool:
        """Whether none of it is as high as the point, where the point is."""
        return self._shaped.ray_cast(point, triple(UP))[0] is None

    @cached_property
    def _flattened(self) -> Any:
        return Shape(self._corners * LEVEL, np.arange(3 * len(self._corners))).tree

    @cached_property
    def _shaped(self) -> Any:
        return Shape(self._corners, np.arange(3 * len(self._corners))).tree
