"""Poses the legs so that the feet follow their paths: heels roll, hips come down, knees stay soft."""

import numpy as np

from ....anatomy.rig import Rig
from ....ik.limbs import SOFTNESS, hip_drop, knee_direction, longest_reach, place_limb, wrist_of
from ....maths import rotations
from ....maths.arrays import LEVEL, UP, Array, blurred, cross, envelope, length, unit
from ....pose.editing import move_bone, turn_bone
from ....pose.kinematics import Joints, head, orientation
from ....pose.poses import Poses
from .foot_paths import FootPath
from .footwork import SETTLING_SECONDS, Footwork
from .heels import heel_drop, heel_roll, rises_on_tiptoe, tiptoe
from .hocks import hock_roll
from .toes import bend_toes

DEEPEST_DROP = 0.5


def reach_feet(rig: Rig, poses: Poses, before: Joints, feet: list[FootPath], work: Footwork) -> None:
    joints = _pitch_body(rig, poses, before, feet, work) if len(rig.legs) > 2 else before
    longest = [longest_reach(leg, before, may_part=not work.captured) for leg in rig.legs]
    turns, ankles, needed = [], [], []
    for number, (leg, foot, reach) in enumerate(zip(rig.legs, feet, longest, strict=True)):
        hip = head(joints, leg.upper)
        instep = rotations.rotate(foot.turn, head(before, leg.end) - head(before, leg.ball))
        rise = np.zeros(len(hip))
        if rig.hocks[number]:
            roll = hock_roll(leg, joints, foot.ball, instep, reach)
        elif rises_on_tiptoe(rig, leg, work):
            rise, roll = tiptoe(rig, number, hip, foot, reach, work)
        else:
            roll = heel_roll(hip, instep, foot, reach, work)
        turns.append(rotations.multiply(roll, foot.turn))
        ankles.append(foot.ball + rotations.rotate(roll, instep) + rise[:, None] * UP)
        needed.append(hip_drop(hip, ankles[-1], reach) * foot.planted)
    least = np.minimum(np.max(needed, axis=0), DEEPEST_DROP * rig.leg)
    if least.any():
        drop = _eased_drop(least, rig.centre(joints)[:, 2] - work.floor, work)
        move_bone(rig.skeleton, poses, joints, rig.hips_mover, -drop[:, None] * UP)
        joints = rig.lower_joints(poses)

    for number, (leg, foot, ankle, turn) in enumerate(zip(rig.legs, feet, ankles, turns, strict=True)):
        line = head(before, leg.end) - head(before, leg.upper)
        if not work.captured and rig.flat_feet[number] == leg:
            flatter = heel_drop(rig, leg, before, ankle - head(joints, leg.upper), work)
            ankle = foot.ball + rotations.rotate(flatter, ankle - foot.ball)
            turn = rotations.multiply(flatter, turn)
        pole = rotations.rotate(
            rotations.between(line, ankle - head(joints, leg.upper)), knee_direction(rig, leg, before)
        )
        turned = rotations.multiply(turn, orientation(before, leg.end))
        place_limb(rig, poses, leg, joints, wrist_of(leg, before, joints), ankle, pole, turned, SOFTNESS)
        if leg.ball != leg.end and not rig.skeleton.bones[leg.ball].constrained:
            untilted = rotations.multiply(rotations.inverse(foot.turn), turn)
            if work.lean:
                untilted = rotations.multiply(rotations.inverse(work.lean.turn), untilted)
            bend_toes(rig, poses, before, number, foot, untilted)


def _eased_drop(least: Array, heights: Array, work: Footwork) -> Array:
    """It comes in early and wears off late, but a dip that the hips' own `heights` make anyway counts."""
    radius = work.frames(SETTLING_SECONDS)
    drop = envelope(least, radius)
    if work.natural:
        drop = np.minimum(drop, heights + envelope(least - heights, radius))
    return np.maximum(least, drop * work.begun)


def _pitch_body(rig: Rig, poses: Poses, joints: Joints, feet: list[FootPath], work: Footwork) -> Joints:
    """A body on more than two legs leans with the ground between its hind and front feet."""
    hind, front = (np.mean([foot.ground for foot in pair], axis=0) for pair in (feet[:2], feet[-2:]))
    if np.abs(front - hind).max() < 1e-4 * rig.leg:
        return joints
    back, ahead = (
        np.mean([head(joints, leg.upper) for leg in pair], axis=0) for pair in (rig.legs[:2], rig.legs[-2:])
    )
    level = (ahead - back) * LEVEL
    pitch = blurred(np.arctan2(front - hind, length(level)), work.frames(0.3))
    turn = rotations.about(unit(cross(level, UP)), pitch)
    arm = head(joints, rig.hips_mover) - rig.centre(joints)
    move_bone(rig.skeleton, poses, joints, rig.hips_mover, rotations.rotate(turn, arm) - arm)
    turn_bone(poses, joints, rig.hips_mover, turn)
    return rig.lower_joints(poses)
