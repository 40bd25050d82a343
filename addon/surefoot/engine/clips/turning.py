"""Finds the turn that a clip makes, and takes it out of the poses, so that the motor can make it."""

import math

import numpy as np

from ..anatomy.rig import Rig
from ..maths import rotations
from ..maths.arrays import UP, Array, blurred, length
from ..maths.placement import FORWARD, yaw_of
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT

LEAST_ROOT_TURN = math.radians(5.0)
"""A root that ends nearer than this to how it began has only swayed, or spun right round."""
LEAST_HIP_TURN = math.radians(60.0)
"""Hips that turn less than this have only changed stance."""
UPRIGHT = math.cos(math.radians(10.0))
"""A root that tilts more than this is a part of the body."""
STANDING = 0.25
"""Legs by which the hips may be lower, and the feet higher, than in the reference pose."""


def find_turn(rig: Rig, joints: Joints, sway: int) -> Array | None:
    """[sample]: the yaw since the clip's start. None if the clip ends facing as it began.

    It is the root's, or the object's. Failing that it is the hips', smoothed over `sway` samples, provided
    that the character stands at both ends: a fall may twist them any way.
    """
    root = rig.number(rig.body.root)
    carrier = root if root in joints and root != rig.hips_mover else OBJECT
    turns = orientation(joints, carrier)
    turns = rotations.multiply(turns, rotations.inverse(turns[0]))
    yaw = np.unwrap(yaw_of(rotations.rotate(turns, FORWARD)))
    if rotations.rotate(turns, UP)[:, 2].min() > UPRIGHT and _ends_turned(yaw, LEAST_ROOT_TURN):
        return yaw
    facing = rig.facing(joints)
    if facing is None or abs(facing[0]) > LEAST_HIP_TURN / 2 or not _stands_at_both_ends(rig, joints):
        return None
    yaw = blurred(np.unwrap(facing), sway) - facing[0]
    return yaw if _ends_turned(yaw, LEAST_HIP_TURN) and _ends_turned(facing, LEAST_HIP_TURN) else None


def take_turn_away(rig: Rig, poses: Poses, yaw: Array) -> None:
    """Turns the whole body back about the origin by `yaw` [frame], on the bones that the clip used."""
    carriers = _carriers(rig, poses, yaw)
    joints, back = rig.kinematics(poses, carriers), rotations.about(UP, -yaw)
    for bone in carriers:
        place = head(joints, bone)
        move_bone(rig.skeleton, poses, joints, bone, rotations.rotate(back, place) - place)
        turn_bone(poses, joints, bone, back)


def _ends_turned(yaw: Array, least: float) -> bool:
    return abs(math.remainder(yaw[-1], math.tau)) > least


def _stands_at_both_ends(rig: Rig, joints: Joints) -> bool:
    sunk = rig.centre(rig.standing)[0, 2] - rig.centre(joints)[[0, -1], 2]
    lifted = rig.clearance(joints)[[0, -1]].min(axis=1)
    return bool(max(sunk.max(), lifted.max()) < STANDING * rig.leg)


def _carriers(rig: Rig, poses: Poses, yaw: Array) -> list[int]:
    """The topmost bone that turns the hips, and what goes round beside it, such as IK goals and poles."""
    skeleton, turned = rig.skeleton, np.abs(rotations.wrapped(yaw))
    most = int(turned.argmax())
    own = rotations.multiply(rotations.inverse(poses.rotation[0]), poses.rotation[most])
    turns = length(rotations.to_vector(own)) > 0.5 * turned[most]
    moves = (poses.location[most] != poses.location[0]).any(axis=-1)
    lineage = skeleton.lineage(rig.hips_mover)
    carriers = [next((bone for bone in reversed(lineage) if turns[bone]), rig.hips_mover)]
    for bone in np.flatnonzero(turns | moves).tolist():
        is_loose = bone not in lineage and not skeleton.bones[bone].connected
        if is_loose and not set(carriers) & set(skeleton.lineage(bone)):
            carriers.append(bone)
    return carriers
