"""Between an object's own channels and its place in the world."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...engine.maths import rotations
from ...engine.maths.arrays import TINY, Array, length, transform
from ...engine.pose.editing import EVEN
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import read_pose
from ..objects import ancestors

UPRIGHT = 0.999999
"""The cosine of the tilt, under a tenth of a degree, within which an axis points up."""


@dataclass(frozen=True, eq=False)
class Mount:
    parent: Array
    """The 4×4 of the space that the object's channels are in; one per frame if that moves."""
    delta_location: Array
    delta_rotation: Array
    delta_scale: Array

    @property
    def _turn(self) -> Array:
        return rotations.multiply(rotations.from_matrix(self.parent), self.delta_rotation)

    @property
    def _scale(self) -> Array:
        return np.cbrt(np.linalg.det(self.parent[..., :3, :3]))[..., None] * self.delta_scale

    @property
    def size(self) -> float:
        """How much it scales the object."""
        return float(np.abs(self._scale).mean())

    @property
    def is_sheared(self) -> bool:
        """Whether it stretches one level direction more than another, and so a character as that turns."""
        most, least = np.linalg.svd(self.parent[..., :2, :3], compute_uv=False).T
        return bool((most > EVEN * least).any())

    def _stretch(self, turns: Array) -> Array | float:
        """What a parent that is scaled more up than across adds to an object with these world `turns`."""
        volume, tall = np.abs(np.linalg.det(self.parent[..., :3, :3])), length(self.parent[..., 2, :3])
        wide = np.sqrt(volume / np.maximum(tall, TINY))
        if np.allclose(tall, wide, rtol=EVEN - 1.0, atol=0.0):
            return 1.0
        upward = rotations.to_matrix(turns)[:, 2] ** 2
        squares = (wide**2)[..., None] * (1.0 - upward) + (tall**2)[..., None] * upward
        return np.asarray(np.sqrt(squares) / np.cbrt(volume)[..., None])

    def to_world(self, poses: Poses) -> Poses:
        """Changes `poses` in place, and returns them."""
        poses.location[:, OBJECT] = transform(self.parent, poses.location[:, OBJECT] + self.delta_location)
        poses.rotation[:, OBJECT] = rotations.multiply(self._turn, poses.rotation[:, OBJECT])
        poses.scale[:, OBJECT] *= self._scale * self._stretch(poses.rotation[:, OBJECT])
        return poses

    def to_local(self, poses: Poses) -> Poses:
        """Changes `poses` in place, and returns them."""
        poses.scale[:, OBJECT] /= self._scale * self._stretch(poses.rotation[:, OBJECT])
        location = transform(np.linalg.inv(self.parent), poses.location[:, OBJECT])
        poses.location[:, OBJECT] = location - self.delta_location
        poses.rotation[:, OBJECT] = rotations.multiply(
            rotations.inverse(self._turn), poses.rotation[:, OBJECT]
        )
        return poses


def read_mount(rig: Object) -> Mount:
    if rig.rotation_mode == "QUATERNION":
        delta = rotations.normalized(np.array(rig.delta_rotation_quaternion[:]))
    elif rig.rotation_mode == "AXIS_ANGLE":
        delta = rotations.IDENTITY
    else:
        delta = rotations.from_euler(np.array(rig.delta_rotation_euler[:]), rig.rotation_mode)
    return Mount(parent_space(rig), np.array(rig.delta_location[:]), delta, np.array(rig.delta_scale[:]))


def world_pose(rig: Object, skeleton: Skeleton) -> Poses:
    """The rig's channels as they are now, with the object's in the world."""
    return read_mount(rig).to_world(read_pose(rig, skeleton))


def parent_space(rig: Object) -> Array:
    if any(constraint.enabled for constraint in rig.constraints) or (
        rig.parent and rig.parent_type != "OBJECT"
    ):
        return np.array(rig.matrix_world) @ np.linalg.inv(np.array(rig.matrix_basis))
    return (
        np.array(rig.parent.matrix_world) @ np.array(rig.matrix_parent_inverse) if rig.parent else np.eye(4)
    )


def mount_moves(rig: Object) -> bool:
    """Whether anything but the object's own channels may move it."""
    carriers = list(ancestors(rig))
    is_constrained = any(one.enabled for owner in (rig, *carriers) for one in owner.constraints)
    return is_constrained or any(carrier.animation_data for carrier in carriers)


def level_axes(pose: Poses, mount: Mount) -> Array:
    """The object's axes, unless none of them points up, as when the object itself is the hips."""
    axes = pose.basis(OBJECT)[0, :3, :3]
    is_level = (np.abs(axes[2]) / np.linalg.norm(axes, axis=0)).max() > UPRIGHT
    return axes if is_level else mount.parent[:3, :3]
