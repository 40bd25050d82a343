"""Between a rig's bones and a solver's joints."""

from collections.abc import Sequence

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..errors import SurefootError
from ..maths import rotations
from ..maths.arrays import Array, cross, dot, length, rejection, unit
from ..pose.editing import orient_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT, Skeleton
from .chains import Joint, joint_toward
from .limbs import knee_direction
from .limits import Limit, hinge

DEEPEST_BEND = np.radians(160.0)
"""Of a knee or an elbow."""
NECK_REACH = 0.9
"""Of the way from the head to the chest; controls that are nearer the head are the neck's."""


def bone_number(skeleton: Skeleton, name: str) -> int:
    if name not in skeleton.index:
        raise SurefootError(f'There is no bone called "{name}" to pin: choose another')
    return skeleton.index[name]


def limb_of(rig: Rig, bone: int) -> LimbBones | None:
    """The arm or leg that has this bone, or control, for its hand, foot or toes."""
    limbs = (*rig.arms, *rig.legs)
    return next((limb for limb in limbs if bone in (limb.end, limb.ball, limb.controls[2], limb.goal)), None)


def is_head(rig: Rig, bone: int) -> bool:
    """A body with no limbs is just a chain, whichever end has been taken for its head."""
    heads = {rig.number(rig.body.head), rig.number(rig.body.head_control)} - {OBJECT}
    return bone in heads and bool(rig.legs or rig.arms)


def chain_above(skeleton: Skeleton, bone: int, count: int) -> list[int]:
    """`count` bones that end with this one, parents first. With 0, all below the nearest fork."""
    lineage = skeleton.lineage(bone)[:-1]
    forks = (number for number, above in enumerate(lineage) if number and len(skeleton.children[above]) > 1)
    return lineage[: count or next(forks, None)][::-1]


def spine_bones(rig: Rig) -> list[int]:
    """What to turn to bend the upper body, parents first. None on a beast, whose front legs it would move."""
    body = rig.body
    if len(rig.legs) > 2 or not body.spine:
        return []
    if body.spine_control:
        return [rig.number(body.spine_control)]
    first, lineage = rig.number(body.spine), rig.skeleton.lineage(rig.number(body.chest, body.spine))
    return lineage[lineage.index(first) :: -1] if first in lineage else []


def neck_bones(rig: Rig) -> list[int]:
    """What to turn between the chest and the head, parents first, ending with the head."""
    body, bones = rig.body, rig.skeleton.bones
    top, chest = rig.number(body.head_control, body.head), rig.number(body.chest, body.spine, body.hips)
    below = rig.skeleton.lineage(chest)
    neck = [bone for bone in rig.skeleton.lineage(top)[1:] if bone not in below]
    if body.head_control:
        # Controls do not hang from the chest's joint, so only their place tells which are the neck's.
        gaps = {bone: length((bones[bone].rest - bones[top].rest)[:3, 3]) for bone in (*neck, chest)}
        neck = [
            bone for bone in neck if not bones[bone].constrained and gaps[bone] < NECK_REACH * gaps[chest]
        ]
    return [*reversed(neck), top]


def bone_joint(
    rig: Rig, poses: Poses, joints: Joints, bone: int, parent: int, toward: Array, limit: Limit
) -> Joint:
    """With the bone's own IK limits, which count from its rest. Without any, `limit` counts from its pose."""
    own = rig.skeleton.bones[bone].ik_limits
    if own is not None:
        posed = orientation(joints, bone)
        neutral = rotations.multiply(posed, rotations.inverse(poses.rotation[:, bone]))
        return Joint(parent, head(joints, bone), posed, neutral, Limit(*own))
    for limb in (*rig.arms, *rig.legs):
        if bone == limb.lower and limb.end in joints:
            return _knee(rig, limb, joints, parent, toward)
    return joint_toward(parent, head(joints, bone), toward, limit)


def _knee(rig: Rig, limb: LimbBones, joints: Joints, parent: int, ankle: Array) -> Joint:
    """A hinge that goes from straight to folded, in the plane in which the limb is bent."""
    hip, knee = head(joints, limb.upper), head(joints, limb.lower)
    shin = unit(ankle - knee)
    axis = unit(rejection(cross(knee_direction(rig, limb, joints), ankle - hip), shin))
    bend = np.arctan2(dot(cross(knee - hip, shin), axis), dot(knee - hip, shin))
    posed = rotations.from_matrix(np.stack([axis, shin, cross(axis, shin)], axis=-1))
    limit = hinge(np.minimum(-bend, 0.0), np.maximum(DEEPEST_BEND - bend, 0.0))
    return Joint(parent, knee, posed, posed, limit)


def turn_bones(rig: Rig, poses: Poses, before: Joints, bones: Sequence[int], turns: Array) -> None:
    """Gives each bone its whole turn [frame, bone, 4], however much of its parent's the rig passes on."""
    for number, bone in enumerate(bones):
        now = rig.kinematics(poses, [bone]) if number else before
        wanted = rotations.multiply(turns[:, number], orientation(before, bone))
        orient_bone(poses, now, bone, wanted)
