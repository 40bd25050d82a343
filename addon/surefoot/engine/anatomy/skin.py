"""A sample of a character's vertices, which can be posed without Blender."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..maths.arrays import Array
from ..pose.kinematics import Joints
from ..pose.skeleton import Skeleton

_DIRECTIONS = np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if np.abs(way).sum() in (1, 3)])
"""Toward the faces and the corners of a cube."""


@dataclass(frozen=True, eq=False)
class Skin:
    points: Array
    """[point, 3] at rest, in the armature's space."""
    weights: Array
    """[point, bone], adding up to one. What no bone moves belongs to the object."""

    @classmethod
    def joined(cls, parts: Sequence["Skin"]) -> "Skin":
        return cls(
            np.concatenate([one.points for one in parts]), np.concatenate([one.weights for one in parts])
        )

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array) -> "Skin":
        return Skin(self.points[chosen], self.weights[chosen])

    @cached_property
    def owners(self) -> Array:
        """The bone that moves each point most."""
        return self.weights.argmax(axis=1)

    @cached_property
    def bones(self) -> list[int]:
        """Those whose joints `posed` needs."""
        return np.flatnonzero(self.weights.any(axis=0)).tolist()

    @cached_property
    def outline(self) -> "Skin":
        """Only each bone's outermost points, which are the ones that meet a floor."""
        extents = self.points @ _DIRECTIONS.T
        parts = (np.flatnonzero(self.owners == bone) for bone in np.unique(self.owners))
        return self[np.unique([own[extents[own].argmax(axis=0)] for own in parts]).astype(np.intp)]

    def thinned(self, count: int) -> "Skin":
        """The outline, and about `count` points from all over."""
        spread = self[np.arange(0, len(self), len(self) // count + 1)]
        return Skin.joined([spread, self.outline]) if len(self) > count else self

    def posed(self, skeleton: Skeleton, joints: Joints) -> Array:
        """[frame, point, 3], in the space of the joints. The skin has at least one point."""
        unposed = np.linalg.inv([skeleton.bones[bone].rest for bone in self.bones])
        rests = np.einsum("bij,pj->bip", unposed[:, :, :3], self.points) + unposed[:, :, 3:]
        shares = (rests * self.weights.T[self.bones, None]).reshape(-1, len(self))
        # Each bone's axes and head side by side, so that one product blends all points on all frames.
        moves = np.concatenate([joints[bone][:, :3] for bone in self.bones], axis=2)
        return np.asarray(moves.reshape(-1, len(shares)) @ shares).reshape(len(moves), 3, -1).swapaxes(1, 2)


NO_SKIN = Skin(np.empty((0, 3)), np.empty((0, 1)))
