"""What each curve of an action moves, and how fast."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, cross, unit
from ..pose.kinematics import Joints, Kinematics, location_axes
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT, Bone, Skeleton

NUDGE = 1e-5


class Track(NamedTuple):
    bone: int
    part: str
    """The array of `Poses` that it goes into."""
    component: int
    """As Blender stores it; for an extra, its number."""


@dataclass(frozen=True, eq=False)
class TrackSet:
    """Curves to be reduced, on a rig whose other channels are given."""

    skeleton: Skeleton
    tracks: list[Track]
    given: Poses
    stored_rotations: list[Array]
    """For each bone [frame, component], in its own rotation mode."""
    to_quaternions: Callable[[Bone, Array], Array]
    to_world: Callable[[Poses], Poses]
    parent: Array
    """The 4×4 of the space that the object's location is in."""
    kinematics: Kinematics

    def only(self, numbers: list[int], values: Array) -> "TrackSet":
        """With just those tracks, and the others given by `values` [track, frame]."""
        stored = [self._stored(bone, values) for bone in range(len(self.skeleton))]
        tracks = [self.tracks[number] for number in numbers]
        return replace(self, tracks=tracks, given=self._local(values), stored_rotations=stored)

    def poses(self, values: Array) -> Poses:
        """In the world, with the tracks at `values` [track, frame]."""
        return self.to_world(self._local(values))

    def _local(self, values: Array) -> Poses:
        poses = self.given.copy()
        for track, row in zip(self.tracks, values, strict=True):
            if track.part == "extras":
                poses.extras[:, track.component] = row
            elif track.part != "rotation":
                getattr(poses, track.part)[:, track.bone, track.component] = row
        for bone in {track.bone for track in self.tracks if track.part == "rotation"}:
            poses.rotation[:, bone] = self.to_quaternions(
                self.skeleton.bones[bone], self._stored(bone, values)
            )
        return poses

    def rates(self, number: int, values: Array, joints: Joints, arms: Array) -> Array:
        """How points move for each unit that a track gains, ignoring constraints.

        `arms` lead to the points from the bone's head. Both are [axis, point, frame], in the world.
        """
        bone, part, component = self.tracks[number]
        if part == "location":
            way = self._location_axes(bone, joints)[..., component].reshape(-1, 3)
            return np.broadcast_to(way.T[:, None].astype(arms.dtype), arms.shape)
        axes = unit(np.swapaxes(joints[bone][:, :3, :3], 1, 2))
        if part == "scale":
            along = axes[:, component].T[:, None]
            scale = np.where(np.abs(values[number]) > NUDGE, values[number], NUDGE)
            return (along * (along * arms).sum(axis=0) / scale).astype(arms.dtype)
        spin = np.einsum("fi,fij->jf", self._spin(bone, component, values), axes)
        spin *= np.where(np.einsum("fi,fi->f", cross(axes[:, 0], axes[:, 1]), axes[:, 2]) < -TINY, -1.0, 1.0)
        x, y, z = np.ascontiguousarray(spin, dtype=arms.dtype)
        return np.stack([y * arms[2] - z * arms[1], z * arms[0] - x * arms[2], x * arms[1] - y * arms[0]])

    def _stored(self, bone: int, values: Array) -> Array:
        stored = self.stored_rotations[bone].copy()
        for track, row in zip(self.tracks, values, strict=True):
            if track.bone == bone and track.part == "rotation":
                stored[:, track.component] = row
        return stored

    def _spin(self, bone: int, component: int, values: Array) -> Array:
        """Axis × angle for each unit, in the bone's own space."""
        stored = self._stored(bone, values)
        before = self.to_quaternions(self.skeleton.bones[bone], stored)
        stored[:, component] += NUDGE
        after = self.to_quaternions(self.skeleton.bones[bone], stored)
        return rotations.to_vector(rotations.multiply(rotations.inverse(before), after)) / NUDGE

    def _location_axes(self, bone: int, joints: Joints) -> Array:
        if bone == OBJECT:
            return self.parent[:3, :3]
        if self.skeleton.bones[bone].connected:
            return np.zeros((3, 3))
        return location_axes(self.skeleton, bone, joints[self.skeleton.bones[bone].parent])
