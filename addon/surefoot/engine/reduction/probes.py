"""Points round each joint, at which the error is measured, and how far each may stray."""

import numpy as np

from ..maths.arrays import TINY, Array
from ..pose.kinematics import Joints

PER_JOINT = 6
PLANTED_SHARE = 0.25
"""Of the tolerance, for a foot that is quite still."""
GLANCE = 0.1
"""Seconds. A slow foot may stray further by as much as it moves in this time."""
FOOT_HEIGHT = 0.2
"""Joints in this lowest part of the figure may be feet."""
FLATTEST = 0.01
"""The least scale that an axis counts as having, as a share of its bone's largest."""


class Probes:
    """A point on either side of every joint along each of its axes, `radius` away in the original."""

    def __init__(self, original: Joints, radius: float) -> None:
        sizes = np.linalg.norm(_stacked(original)[:, :, :3], axis=0)
        # A bone that is scaled to nothing would magnify rounding without end.
        self._reach = radius / np.maximum(sizes, FLATTEST * sizes.max(axis=-1, keepdims=True) + TINY)
        self.original = self.points(original)

    def points(self, joints: Joints) -> Array:
        """[axis, bone, point, frame]"""
        matrices = _stacked(joints)
        heads, arms = matrices[:, :, 3:], matrices[:, :, :3] * self._reach
        return np.concatenate([heads + arms, heads - arms], axis=2)

    def errors(self, joints: Joints) -> Array:
        """[bone, frame]: how far the worst point is from where it was."""
        return np.sqrt(((self.points(joints) - self.original) ** 2).sum(axis=0).max(axis=1))

    def limits(self, tolerance: float, fps: float) -> Array:
        """[bone, frame]: the tolerance, or less for a joint that is low and still."""
        heads = self.original.mean(axis=2)
        steps = np.pad(np.linalg.norm(np.diff(heads, axis=-1), axis=0), [(0, 0), (1, 1)], "edge")
        moved = np.minimum(steps[:, :-1], steps[:, 1:]) * fps * GLANCE
        heights = heads[2] - heads[2, 1:].min(axis=0, initial=np.inf)
        low = heights <= FOOT_HEIGHT * heights[1:].max(axis=0, initial=0.0)
        return np.where(low, np.minimum(PLANTED_SHARE * tolerance + moved, tolerance), tolerance)


def _stacked(joints: Joints) -> Array:
    """[axis, bone, column, frame]"""
    matrices = np.array([joints[bone][:, :3] for bone in range(len(joints))])
    return np.ascontiguousarray(matrices.transpose(2, 0, 3, 1))
