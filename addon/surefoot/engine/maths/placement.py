"""Character space: the soles at the origin, facing −Y. A placement puts it in the world."""

import math
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np

from . import rotations
from .arrays import UP, Array

FORWARD = np.array([0.0, -1.0, 0.0])
LEFT = np.array([1.0, 0.0, 0.0])


class Placeable(Protocol):
    """What a placement can move as a whole, such as a rig's poses."""

    def copy(self) -> Self: ...

    def carry(self, offset: Array, turn: Array) -> None: ...


P = TypeVar("P", bound=Placeable)


class Placement(NamedTuple):
    position: Array
    """[3], or [frame, 3]"""
    yaw: Array | float
    """Anticlockwise from above; 0 faces −Y."""

    @property
    def rotation(self) -> Array:
        return rotations.about(UP, self.yaw)

    def inverse(self) -> "Placement":
        return Placement(-rotations.rotate(rotations.inverse(self.rotation), self.position), -self.yaw)

    def points(self, points: Array) -> Array:
        return rotations.rotate(self.rotation, points) + self.position

    def poses(self, poses: P) -> P:
        return self.place(poses.copy())

    def place(self, poses: P) -> P:
        """Changes `poses` in place, and returns them."""
        poses.carry(self.position, self.rotation)
        return poses


def yaw_of(directions: Array) -> Array:
    return np.arctan2(directions[..., 0], -directions[..., 1])


def front_of(yaws: Array) -> Array:
    """[frame, 3]: the way that a character with those yaws faces."""
    return np.column_stack([np.sin(yaws), -np.cos(yaws), np.zeros(len(yaws))])


def heading(x: float, y: float) -> float:
    """`yaw_of` one direction, on plain floats."""
    return math.atan2(x, -y)


def to_world(right: float, forward: float, yaw: float) -> tuple[float, float]:
    """The world X and Y of a direction as a character with this yaw sees it."""
    sine, cosine = math.sin(yaw), math.cos(yaw)
    return forward * sine - right * cosine, -forward * cosine - right * sine


def to_character(x: float, y: float, yaw: float) -> tuple[float, float]:
    """How far right and forward a world direction points, for a character with this yaw."""
    sine, cosine = math.sin(yaw), math.cos(yaw)
    return -x * cosine - y * sine, x * sine - y * cosine
