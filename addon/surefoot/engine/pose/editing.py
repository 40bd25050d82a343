"""Changes poses in place, by amounts given in the space of their joints."""

from collections.abc import Iterable

import numpy as np

from ..maths import rotations
from ..maths.arrays import TINY, Array, cross, dot, from_parts
from .kinematics import Joints, forward, head, location_axes, orientation
from .poses import Poses, compose
from .skeleton import OBJECT, Skeleton

EVEN = 1.001
"""The most that one axis of an even scale is to another."""


def unstretching(poses: Poses, joints: Joints) -> Array | None:
    """The 4×4s that undo an uneven scale of the object, so that bones keep their lengths; else None."""
    sizes = np.abs(poses.scale[0, OBJECT])
    if sizes.max() <= EVEN * sizes.min():
        return None
    return joints[OBJECT] @ np.diag([*(sizes.mean() / sizes), 1.0]) @ np.linalg.inv(joints[OBJECT])


def turn_bone(poses: Poses, joints: Joints, bone: int, turn: Array) -> None:
    """Turns a bone about its head. `joints` are from before the change, and are not updated."""
    local = np.empty((len(poses), 4), order="F")
    local[:, 0] = turn[..., 0]
    local[:, 1:] = rotations.rotate(rotations.inverse(orientation(joints, bone)), turn[..., 1:])
    if (mirrored := poses.scale[:, bone] < 0.0).any():
        signs = np.where(mirrored, -1.0, 1.0)
        local[:, 1:] *= signs * signs.prod(axis=-1, keepdims=True)
    poses.rotation[:, bone] = rotations.multiply(poses.rotation[:, bone], local)


def orient_bone(poses: Poses, joints: Joints, bone: int, wanted: Array) -> None:
    """`turn_bone`, by whatever gives it the `wanted` orientation."""
    turn_bone(poses, joints, bone, rotations.multiply(wanted, rotations.inverse(orientation(joints, bone))))


def turn_chain(poses: Poses, joints: Joints, turns: Iterable[tuple[int, Array]]) -> None:
    """Gives each bone of a chain, parents first, its whole turn, counting what its parent passes on."""
    inherited = rotations.IDENTITY
    for bone, turn in turns:
        turn_bone(poses, joints, bone, rotations.multiply(rotations.inverse(inherited), turn))
        inherited = turn


def move_bone(skeleton: Skeleton, poses: Poses, joints: Joints, bone: int, offset: Array) -> None:
    if bone == OBJECT:
        poses.location[:, bone] += offset
        return
    x, y, z = np.moveaxis(location_axes(skeleton, bone, joints[skeleton.bones[bone].parent]), -1, 0)
    # Cramer's rule: quicker than a solver on small matrices, and a collapsed parent just moves nothing.
    volume = dot(cross(x, y), z)
    amounts = from_parts(*(dot(cross(a, b), offset) for a, b in ((y, z), (z, x), (x, y))))
    poses.location[:, bone] += amounts / np.where(np.abs(volume) > TINY**2, volume, np.inf)[:, None]


def move_object_alone(skeleton: Skeleton, poses: Poses, location: Array, rotation: Array) -> None:
    """Puts the object somewhere else, and moves the root bones back so that the body stays."""
    before = forward(skeleton, poses, skeleton.roots)
    turn = rotations.multiply(poses.rotation[:, OBJECT], rotations.inverse(rotation))
    poses.location[:, OBJECT] = location
    poses.rotation[:, OBJECT] = rotation
    after = forward(skeleton, poses, skeleton.roots)
    for root in skeleton.roots:
        move_bone(skeleton, poses, after, root, head(before, root) - head(after, root))
        turn_bone(poses, after, root, turn)


def park_object(skeleton: Skeleton, poses: Poses, like: Poses) -> None:
    """`move_object_alone`, to where `like` has it."""
    move_object_alone(skeleton, poses, like.location[:, OBJECT], like.rotation[:, OBJECT])


def carry_bones(skeleton: Skeleton, poses: Poses, offset: Array, turn: Array) -> None:
    """As `Poses.carry`, but on the root bones: the object stays."""
    location, rotation = poses.location[:, OBJECT].copy(), poses.rotation[:, OBJECT].copy()
    poses.carry(offset, turn)
    move_object_alone(skeleton, poses, location, rotation)


def move_rigidly(skeleton: Skeleton, poses: Poses, joints: Joints, bones: list[int], rigid: Array) -> None:
    """Moves `bones`, none of which is below another, by the 4×4 matrices `rigid`."""
    turn = rotations.from_matrix(rigid)
    for bone in bones:
        offset = (rigid @ joints[bone])[:, :3, 3] - head(joints, bone)
        move_bone(skeleton, poses, joints, bone, offset)
        turn_bone(poses, joints, bone, turn)


def turning_about(pivot: Array, turn: Array, shift: Array | float = 0.0) -> Array:
    """4×4 matrices that turn about `pivot`, and then move by `shift`."""
    return compose(pivot + shift - rotations.rotate(turn, pivot), turn)
