"""Makes a standing pose for a bare biped whose rest pose is none, from how it moves.

A skeleton with no skin has no bind pose. Its rest pose may be any frame of a clip, or a capture's zero
pose, in which the bones point anywhere.
"""

from dataclasses import replace

import numpy as np

from ..anatomy.rig import NO_TRUNK, LimbBones, Rig, RigMap
from ..anatomy.stance import SQUARE
from ..maths import rotations
from ..maths.arrays import LEVEL, UP, Array, cross, dot, length, unit
from ..maths.placement import Placement, yaw_of
from ..pose.editing import orient_bone
from ..pose.kinematics import Joints, forward, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .alignment import across, limb_turns, trunk_turns

MOST_FRAMES = 240
WRUNG = np.cos(np.radians(75.0))
"""No body turns its shoulders further from its hips."""
FOLDED, STRAIGHT = np.cos(np.radians(60.0)), np.cos(np.radians(35.0))
"""Angles between trunk and legs: a body that moves straight does not rest folded."""
UNEVEN = 0.06
"""Legs; how far a knee or ankle may be ahead of or above the other, in a pose that stands."""
STEEP_SHIN = np.cos(np.radians(45.0))
"""Only a foot under a shin that is steeper than this can be flat on the floor."""
FACING_SECONDS = 1.0
"""A capture faces as its hips do over its first stride."""


def body_axes(rig_map: RigMap, joints: Joints) -> tuple[Array, Array]:
    """[frame, 3]: up the legs, and up the spine."""
    centre = rig_map.centre(joints)
    ankles = np.mean([head(joints, leg.end) for leg in rig_map.legs], axis=0)
    top = rig_map.number(rig_map.body.head, rig_map.body.chest)
    legs, trunk = centre - ankles, head(joints, top) - centre
    has_trunk = top != OBJECT and length(trunk).max() > NO_TRUNK * length(legs).max()
    return unit(legs), unit(trunk if has_trunk else legs)


def rests_as_a_body(rig_map: RigMap, posed: Joints, skinned: bool) -> bool:
    """Whether a biped's rest pose is one that it could take. `posed` has every joint of any real poses."""
    skeleton = rig_map.skeleton
    rest = forward(skeleton, Poses.at_rest(len(skeleton)), range(len(skeleton)))
    straightness = float(dot(*body_axes(rig_map, rest))[0])
    if skinned or straightness < 0.0:
        return straightness >= 0.0
    if straightness < FOLDED and np.median(dot(*body_axes(rig_map, posed))) > STRAIGHT:
        return False
    hips, shoulders = (unit(across(limbs, rest)) for limbs in (rig_map.legs, rig_map.arms))
    return len(rig_map.arms) != 2 or bool(hips @ shoulders > WRUNG)


def is_plain_biped(rig: RigMap) -> bool:
    direct = all(not leg.goal and leg.controls == (leg.upper, leg.lower, leg.end) for leg in rig.legs)
    return len(rig.legs) == 2 and direct and len({leg.side for leg in rig.legs}) == 2


def stood_by_motion(rig: Rig, poses: Poses, rate: float, mid_stride_too: bool = True) -> Rig:
    """The rig with a reference pose that stands; itself, if it has one.

    `poses` are in its character space, `rate` to a second, and are moved in place to the new one.
    """
    if not is_plain_biped(rig):
        return rig
    some = poses[np.unique(np.linspace(0, len(poses) - 1, MOST_FRAMES).astype(int))]
    motion = _joints(rig, some)
    is_body = rests_as_a_body(rig, motion, skinned=False)
    if is_body and not (mid_stride_too and _is_mid_stride(rig)):
        return rig
    pose = rig.reference.copy() if is_body else _usual_pose(rig, some, motion)
    _straighten(rig, pose, motion)
    floors = [_flatten_foot(rig, pose, leg, some, motion) for leg in rig.legs]
    standing = _joints(rig, pose)
    centre = rig.centre(rig.standing)[0] * LEVEL if is_body else np.zeros(3)
    shift = (centre - rig.centre(standing)[0]) * LEVEL - rig.feet(standing)[..., 2].min() * UP
    pose.carry(shift, rotations.IDENTITY)

    floor = min((height for height in floors if height is not None), default=0.0)
    start = Placement(floor * UP, 0.0)
    if not is_body:
        first = rig.lower_joints(poses[: max(round(FACING_SECONDS * rate), 1)])
        heading = float(np.angle(np.exp(1j * _facing(rig, first)).mean()))
        # Hips that face nearly as the rig was taken to are swaying, not turned.
        heading = 0.0 if abs(heading) < SQUARE else heading
        start = Placement(rig.centre(first)[0] * LEVEL + floor * UP, heading)
    start.inverse().place(poses)
    return replace(rig, reference=pose)


def _joints(rig: Rig, poses: Poses) -> Joints:
    return rig.kinematics(poses, range(len(rig.skeleton)))


def _facing(rig: Rig, joints: Joints) -> Array:
    facing = rig.facing(joints)
    assert facing is not None
    return facing


def _is_mid_stride(rig: Rig) -> bool:
    left, right = ([head(rig.standing, bone)[0] for bone in (leg.lower, leg.end)] for leg in rig.legs)
    return bool(length(np.subtract(left, right)[:, 1:]).max() > UNEVEN * rig.leg)


def _mean_rotation(turns: Array) -> Array:
    return rotations.normalized(rotations.aligned(turns, turns[len(turns) // 2]).mean(axis=0))


def _usual_pose(rig: Rig, poses: Poses, motion: Joints) -> Poses:
    """Each bone as it is on average, upright and facing forward, with the head as it is held."""
    pose, below = poses[:1].copy(), rig.skeleton.branch(rig.hips)[1:]
    pose.rotation[0, below] = _mean_rotation(poses.rotation[:, below])
    joints = _joints(rig, pose)
    up = body_axes(rig, joints)[1][0]
    back = unit(cross(up, across(rig.legs, joints)))
    pose.carry(np.zeros(3), rotations.from_matrix(np.array([cross(back, up), back, up])))
    upright = body_axes(rig, motion)[1][:, 2] > STRAIGHT
    if rig.body.head and upright.any():
        skull = rig.number(rig.body.head)
        held = rotations.multiply(rotations.about(UP, -_facing(rig, motion)), orientation(motion, skull))
        _orient(rig, pose, skull, _mean_rotation(held[upright]))
    return pose


def _straighten(rig: Rig, pose: Poses, motion: Joints) -> None:
    """Takes the lean and the twist out of the trunk, and hangs the legs straight."""
    posed = replace(rig, reference=pose.copy())
    turns = trunk_turns(posed)
    for leg in rig.legs:
        turns[leg.upper], turns[leg.lower] = limb_turns(posed, leg, motion)
    for bone in sorted(turns):
        wanted = rotations.multiply(rotations.inverse(turns[bone]), orientation(posed.standing, bone))
        _orient(rig, pose, bone, wanted)


def _flatten_foot(rig: Rig, pose: Poses, leg: LimbBones, poses: Poses, motion: Joints) -> float | None:
    """Poses the foot as on the frame where heel and ball are lowest. Returns how low, if it ever stands."""
    ankles, balls = head(motion, leg.end), head(motion, leg.ball)
    steep = unit(head(motion, leg.lower) - ankles)[:, 2] > STEEP_SHIN
    if not steep.any():
        return None
    frame = int(np.where(steep, ankles[:, 2] + balls[:, 2], np.inf).argmin())
    toes = rig.skeleton.branch(leg.end)[1:]
    pose.rotation[0, toes] = poses.rotation[frame, toes]
    ahead = balls[frame] - ankles[frame]
    yaw = yaw_of(ahead) if leg.ball != leg.end else _facing(rig, motion)[frame]
    _orient(
        rig, pose, leg.end, rotations.multiply(rotations.about(UP, -yaw), orientation(motion, leg.end)[frame])
    )
    return float(min(ankles[frame, 2], balls[frame, 2]))


def _orient(rig: Rig, pose: Poses, bone: int, wanted: Array) -> None:
    joints = rig.kinematics(pose, [bone])
    orient_bone(pose, joints, bone, wanted)
