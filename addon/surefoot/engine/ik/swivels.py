"""Aims the knees and elbows of limbs that the rig's own IK bends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..maths import rotations
from ..maths.arrays import Array, cross, dot, ease, length, rejection, unit
from ..pose.editing import move_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from .two_bone import CLEARLY_BENT


class Swivel(NamedTuple):
    """The bones that tell an IK limb where its knee or elbow goes."""

    aim: int | None = None
    pole: int | None = None


class LimbAim(NamedTuple):
    limb: LimbBones
    swivel: Swivel
    upper: Array
    """How the upper bone is to be turned from standing."""
    lower: Array


def aim_limbs(rig: Rig, poses: Poses, aims: Sequence[LimbAim]) -> None:
    """Their goals are in place already. Blender's IK drifts from where it starts, so that is made up for."""
    swivels = [bone for aim in aims for bone in aim.swivel if bone]
    needed = [*rig.skeleton.with_ancestors(swivels), *(bone for aim in aims for bone in aim.limb.bones)]
    joints = rig.kinematics(poses, needed)
    for aim in aims:
        _start(rig, poses, joints, aim, rotations.IDENTITY)
    joints = rig.kinematics(poses, needed)
    for aim in aims:
        _start(rig, poses, joints, aim, _drift(rig, joints, aim))


def _start(rig: Rig, poses: Poses, joints: Joints, aim: LimbAim, drift: Array) -> None:
    """Sets the swivel as if it were fixed to the limb, and that were turned by `drift` as well."""
    bones, standing, limb, (first, pole) = rig.skeleton.bones, rig.standing, aim.limb, aim.swivel
    upper, lower = rotations.multiply(drift, aim.upper), rotations.multiply(drift, aim.lower)
    if first:
        # Its joint is as the IK has left it, so its pose is set from its parent's.
        own = rotations.multiply(upper, orientation(standing, first))
        _orient(rig, poses, first, orientation(joints, bones[first].parent), own)
        if bones[limb.lower].parent == first:
            _orient(rig, poses, limb.lower, own, rotations.multiply(lower, orientation(standing, limb.lower)))
    if pole:
        top, hip = head(joints, limb.upper), head(standing, limb.upper)
        line = rotations.rotate(upper, head(standing, limb.end) - hip)
        turn = rotations.multiply(rotations.between(line, head(joints, limb.end) - top), upper)
        place = top + rotations.rotate(turn, head(standing, pole) - hip)
        move_bone(rig.skeleton, poses, joints, pole, place - head(joints, pole))


def _orient(rig: Rig, poses: Poses, bone: int, parent: Array, wanted: Array) -> None:
    unposed = rotations.multiply(parent, rotations.from_matrix(rig.skeleton.offsets[bone]))
    poses.rotation[:, bone] = rotations.multiply(rotations.inverse(unposed), wanted)


def _drift(rig: Rig, joints: Joints, aim: LimbAim) -> Array:
    """The turn about the limb's line that takes its knee to where it should be. A straight one has none."""
    limb, top = aim.limb, head(joints, aim.limb.upper)
    line = unit(head(joints, limb.end) - top)
    thigh = rotations.rotate(aim.upper, head(rig.standing, limb.lower) - head(rig.standing, limb.upper))
    actual, wanted = rejection(head(joints, limb.lower) - top, line), rejection(thigh, line)
    angle = np.arctan2(dot(cross(actual, wanted), line), dot(actual, wanted))
    bent = ease(length(wanted) / (CLEARLY_BENT * limb.length(joints)))
    return rotations.from_vector(line * (angle * bent)[:, None])
