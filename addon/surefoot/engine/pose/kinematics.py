"""Forward kinematics, with Blender's rules for what a bone inherits."""

from collections.abc import Callable, Iterable

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, cross, dot, length, rejection, through, transform, unit
from .poses import Poses
from .skeleton import OBJECT, Bone, Skeleton

FEW_FRAMES = 100

Joints = dict[int, Array]
"""Bones' matrices [frame, 4, 4], in the space that the object's channels are in."""

Kinematics = Callable[[Poses, Iterable[int]], Joints]
"""Finds the joints of some bones and their ancestors. A rig with constraints needs Blender for it."""


def forward(skeleton: Skeleton, poses: Poses, bones: Iterable[int]) -> Joints:
    """The joints of `bones` and their ancestors, ignoring constraints."""
    needed = skeleton.with_ancestors([OBJECT, *bones])
    joints = {OBJECT: poses.basis(OBJECT)}
    # A few frames are quicker for all bones at once; many stay in the cache only bone by bone.
    few = len(poses) < FEW_FRAMES
    bases = np.ascontiguousarray(poses.basis(needed[1:]).swapaxes(0, 1)) if few else ()
    for row, number in enumerate(needed[1:]):
        bone = skeleton.bones[number]
        parent, offset = joints[bone.parent], skeleton.offsets[number]
        is_plain = bone.inherits_rotation and bone.inherits_scale == "FULL" and bone.local_location
        if is_plain and not few:
            joints[number] = _posed(through(offset, parent), poses, number, bone.connected)
            continue
        basis = bases[row] if few else poses.basis(number)
        if bone.connected:
            basis[:, :3, 3] = 0.0
        if is_plain:
            joints[number] = parent @ offset @ basis
        else:
            parent = np.linalg.inv(joints[OBJECT]) @ parent
            joints[number] = joints[OBJECT] @ _partly_inheriting(skeleton, number, parent, basis)
    return joints


def head(joints: Joints, bone: int) -> Array:
    return joints[bone][:, :3, 3]


def location_axes(skeleton: Skeleton, bone: int, parent: Array) -> Array:
    """3×3 matrices whose columns are the ways in which a bone's location channels move it."""
    if skeleton.bones[bone].local_location:
        return through(skeleton.offsets[bone, :3, :3], parent[:, :3, :3])
    return parent[:, :3, :3]


def _posed(joint: Array, poses: Poses, bone: int, connected: bool) -> Array:
    """`joint @ poses.basis(bone)` in place, without the work on zeros and ones."""
    axes, location, scale = joint[:, :3, :3], poses.location[:, bone], poses.scale[:, bone]
    if not connected and location.any():
        joint[:, :3, 3] += np.einsum("fij,fj->fi", axes, location)
    axes[:] = np.einsum("fij,fjk->fik", axes, rotations.to_matrix(poses.rotation[:, bone]))
    if (scale != 1.0).any():
        axes *= scale[:, None, :]
    return joint


def _partly_inheriting(skeleton: Skeleton, number: int, parent: Array, basis: Array) -> Array:
    bone, offset = skeleton.bones[number], skeleton.offsets[number]
    axes, late_scale = _inherited_axes(bone, parent[:, :3, :3], skeleton.bones[bone.parent].rest[:3, :3])
    axes = axes @ offset[:3, :3]
    if bone.inherits_scale == "FIX_SHEAR":
        axes = _unsheared(axes)
    matrices = basis.copy()
    matrices[:, :3, :3] = axes @ basis[:, :3, :3] * late_scale
    moved = np.einsum("fij,fj->fi", location_axes(skeleton, number, parent), basis[:, :3, 3])
    matrices[:, :3, 3] = transform(parent, offset[:3, 3]) + moved
    return matrices


def _inherited_axes(bone: Bone, posed: Array, rest: Array) -> tuple[Array, Array | float]:
    """The parent's axes as this bone sees them, and a scale that applies along the bone's own."""
    mode = bone.inherits_scale
    volume = np.abs(np.linalg.det(posed))[:, None, None]
    if bone.inherits_rotation:
        axes = posed if mode in ("FULL", "FIX_SHEAR", "NONE_LEGACY") else _unsheared(posed)
        size = _sizes(axes)
        axes = axes / size
    else:
        axes, size = np.broadcast_to(rest, posed.shape), _sizes(posed)
        if mode != "FULL":
            size = size * np.cbrt(volume / size.prod(axis=-1, keepdims=True))
    if mode in ("FULL", "FIX_SHEAR"):
        return axes * size, 1.0
    if mode == "AVERAGE":
        return axes * np.cbrt(volume), 1.0
    return axes, size if mode == "ALIGNED" else 1.0


def _sizes(axes: Array) -> Array:
    return np.maximum(length(np.swapaxes(axes, -1, -2)), TINY)[:, None, :]


def _unsheared(axes: Array) -> Array:
    """Y stays; X and Z share the correction equally, and the volume is kept."""
    along = unit(axes[..., 1])
    x, z = rejection(axes[..., 0], along), rejection(axes[..., 2], along)
    sine = length(cross(unit(x), unit(z)))
    middle, apart = unit(unit(x) + unit(z)), unit(unit(x) - unit(z))
    new_x = (middle + apart) * np.sqrt(0.5 * sine * dot(x, x))[:, None]
    new_z = (middle - apart) * np.sqrt(0.5 * sine * dot(z, z))[:, None]
    return np.stack([new_x, axes[..., 1], new_z], axis=-1)


def orientation(joints: Joints, bone: int) -> Array:
    return rotations.from_matrix(joints[bone])
