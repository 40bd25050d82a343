"""Keeps long feet, long arms and what they hold from going through the floor as they follow a source."""

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..animation.passes.fitting.swinging import swing_up
from ..maths import rotations
from ..maths.arrays import UP, Array, envelope
from ..pose.editing import turn_bone
from ..pose.kinematics import head
from ..pose.poses import Poses

SLACK, ARM_SLACK = 0.025, 0.04
"""Of the skin's height: how deep a foot and an arm may go before anything is done."""
SHARES = np.linspace(0.0, 1.0, 9)
"""Of the way to level, which are tried."""
EASING = 0.05
"""Seconds either way."""


def level_feet(rig: Rig, poses: Poses, levels: Array, rate: float) -> None:
    """`levels` has the ground's height [frame, leg]. No ankle moves, nor the ball of a lifted heel."""
    bones = rig.skeleton.bones
    for leg, level in zip(rig.legs, levels.T, strict=True):
        for bone in dict.fromkeys((leg.end, leg.ball)):
            is_free = not any(bones[above].constrained for above in rig.skeleton.lineage(bone))
            if is_free and rig.skin_below([bone]).any():
                _level(rig, poses, leg, bone, level, round(EASING * rate))


def raise_arms(rig: Rig, poses: Poses, soles: Array, rate: float) -> None:
    """`soles` has the ground's height on each frame. The wrist turns first, which keeps the arm's line."""
    skeleton, floor = rig.skeleton, soles - ARM_SLACK * rig.skin_height
    for arm in rig.arms:
        if arm.goal is not None or arm.controls[0] != arm.upper:
            continue
        # Some rigs have no hand bone, and each finger hangs from the forearm.
        hand = skeleton.children[arm.lower] if arm.end in skeleton.children[arm.lower] else [arm.end]
        for bone in (*hand, arm.upper):
            if (own := rig.skin_below([bone])).any():
                swing_up(rig, poses, bone, own, soles, lambda _, frames: floor[frames], round(EASING * rate))


def _level(rig: Rig, poses: Poses, leg: LimbBones, bone: int, level: Array, radius: int) -> None:
    skin = rig.skin[rig.skin_below([bone])].outline
    joints = rig.kinematics(poses, [leg.ball, *skin.bones])
    pivot, floor = head(joints, bone), level - SLACK * rig.skin_height
    offsets = skin.posed(rig.skeleton, joints) - pivot[:, None]
    turned = rig.turn_from_standing(joints, bone)
    back = rotations.to_vector(rotations.between(rotations.rotate(turned, UP), UP))
    if bone != leg.ball:
        rise, standing = ((head(one, leg.ball) - head(one, bone))[:, 2] for one in (joints, rig.standing))
        back *= (rise > standing)[:, None]
    sunk = np.flatnonzero(pivot[:, 2] + offsets[..., 2].min(axis=1) < floor)
    if not len(sunk):
        return
    tried = rotations.to_matrix(rotations.from_vector(SHARES[:, None, None] * back[sunk]))
    lowest = np.einsum("sfj,fpj->sfp", tried[:, :, 2], offsets[sunk]).min(axis=-1) + pivot[sunk, 2]
    shares = np.zeros(len(poses))
    shares[sunk] = SHARES[np.minimum(lowest, floor[sunk]).argmax(axis=0)]
    turn_bone(poses, joints, bone, rotations.from_vector(back * envelope(shares, radius)[:, None]))
