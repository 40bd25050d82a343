"""Joint limits. A joint's angles are a twist about its Y axis, then a swing about X and Z, as in Blender."""

from typing import NamedTuple

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, cross, length

X, Y = np.eye(3)[:2]
SWING = np.array([1.0, 0.0, 1.0])


class Limit(NamedTuple):
    """The lowest and highest angles [..., 3], which include zero. An endless one does not limit."""

    low: Array
    high: Array

    def held(self, angles: Array) -> Array:
        """`angles` brought within the limit. The two swings share an ellipse, which makes a cone."""
        angles = np.clip(angles, self.low, self.high)
        radii = np.maximum(np.where(angles < 0.0, -self.low, self.high), TINY)
        beyond = np.maximum(length(angles * SWING / radii), 1.0)
        return angles * (SWING / beyond[..., None] + Y)

    @property
    def unlocked(self) -> Array:
        return self.high > self.low


def cone(swing: float, twist: float) -> Limit:
    high = np.array([swing, twist, swing])
    return Limit(-high, high)


def hinge(low: Array | float, high: Array | float) -> Limit:
    """About X."""
    return Limit(np.asarray(low)[..., None] * X, np.asarray(high)[..., None] * X)


FREE = cone(np.inf, np.inf)


def to_angles(bends: Array) -> Array:
    """Of quaternions. A swing of half a turn has no twist."""
    bends = rotations.aligned(bends, rotations.IDENTITY)
    twist = 2.0 * np.arctan2(bends[..., 2], bends[..., 0])
    swing = rotations.multiply(bends, rotations.about(Y, -twist))
    return rotations.to_vector(swing) * SWING + twist[..., None] * Y


def from_angles(angles: Array) -> Array:
    return rotations.multiply(rotations.from_vector(angles * SWING), rotations.from_vector(angles * Y))


def turning_axes(angles: Array) -> Array:
    """[..., angle, 3]: axis × rate at which the joint turns as each angle grows, in its neutral frame."""
    swing = (angles * SWING)[..., None, :]
    size = np.maximum(length(swing), 1e-4)[..., None]
    across = cross(swing, np.eye(3))
    axes = np.eye(3) + (1.0 - np.cos(size)) / size**2 * across
    axes += (size - np.sin(size)) / size**3 * cross(swing, across)
    axes[..., 1, :] = rotations.rotate(rotations.from_vector(angles * SWING), Y)
    return axes
