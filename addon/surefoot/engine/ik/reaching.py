"""Poses the legs so that the feet follow their paths: heels roll, hips come down, knees stay soft."""

import numpy as np

from ..anatomy.figure import Chain, Figure
from ..pose import rotations
from ..pose.arrays import TINY, UP, Array, blurred, cross, dot, ease, envelope, length, unit
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from .foot_paths import FootPath
from .footwork import SETTLING_SECONDS, Footwork
from .hocks import has_hock, hock_roll
from .limbs import knee_direction, place_limb, wrist_of

SOFTNESS = 0.012
"""The last share of a leg's length, over which it straightens slowly."""
LOOSE_REACH = 1.12
"""A foot that is no part of the leg's chain may come this far off it before the hips give way."""
DEEPEST_DROP = 0.5
FOLDED = 0.6
"""Of a leg's length, from the hip to the ankle."""
HIGHEST_HEEL = np.radians(35.0)
USUAL_FOOT = 0.2
"""Legs from the ankle to the tip of a foot that has no toe bone to say so."""
EXTRA_LIFT = 1.5
"""Such a foot's heel may rise again by this many times what it has lifted."""


def reach_feet(figure: Figure, poses: Poses, before: Joints, feet: list[FootPath], work: Footwork) -> None:
    joints = _pitch_body(figure, poses, before, feet, work) if len(figure.legs) > 2 else before
    longest = [_longest(leg, before, may_part=not work.captured) for leg in figure.legs]
    turns, ankles, needed = [], [], []
    for number, (leg, foot, reach) in enumerate(zip(figure.legs, feet, longest, strict=True)):
        hip, instep = (
            head(joints, leg.upper),
            rotations.rotate(foot.turn, head(before, leg.end) - head(before, leg.ball)),
        )
        rise = np.zeros(len(hip))
        if has_hock(figure, leg):
            roll = hock_roll(leg, joints, foot.ball, instep, reach)
        elif leg.ball == leg.end and work.heels is not None:
            rise, roll = _tiptoe(figure, work.heels[:, number], hip, foot, reach, work)
        else:
            roll = _heel_roll(hip, instep, foot, reach, work)
        turns.append(rotations.multiply(roll, foot.turn))
        ankles.append(foot.ball + rotations.rotate(roll, instep) + rise[:, None] * UP)
        needed.append(_drop(hip, ankles[-1], reach) * foot.planted)
    least = np.minimum(np.max(needed, axis=0), DEEPEST_DROP * figure.leg)
    if least.any():
        drop = np.maximum(least, envelope(least, work.frames(SETTLING_SECONDS)) * work.begun)
        move_bone(figure.skeleton, poses, joints, figure.hips_mover, -drop[:, None] * UP)
        joints = figure.lower_joints(poses)

    tips = figure.toe_tips(before)
    for number, (leg, foot, ankle, turn) in enumerate(zip(figure.legs, feet, ankles, turns, strict=True)):
        line = head(before, leg.end) - head(before, leg.upper)
        if not work.captured and figure.flat_feet[number] == leg:
            flatter = _heel_drop(figure, leg, before, ankle - head(joints, leg.upper), work)
            ankle, turn = (
                foot.ball + rotations.rotate(flatter, ankle - foot.ball),
                rotations.multiply(flatter, turn),
            )
        pole = rotations.rotate(
            rotations.between(line, ankle - head(joints, leg.upper)), knee_direction(figure, leg, before)
        )
        turned = rotations.multiply(turn, orientation(before, leg.end))
        place_limb(figure, poses, leg, joints, wrist_of(leg, before, joints), ankle, pole, turned, SOFTNESS)
        if leg.ball != leg.end and not figure.skeleton.bones[leg.ball].constrained:
            untilted = rotations.multiply(rotations.inverse(foot.turn), turn)
            _bend_toes(poses, before, leg, tips[:, number], foot, untilted)


def _pitch_body(figure: Figure, poses: Poses, joints: Joints, feet: list[FootPath], work: Footwork) -> Joints:
    """A body on more than two legs leans with the ground between its hind and front feet."""
    hind, front = (np.mean([foot.ground for foot in pair], axis=0) for pair in (feet[:2], feet[-2:]))
    if np.abs(front - hind).max() < 1e-4 * figure.leg:
        return joints
    back, ahead = (
        np.mean([head(joints, leg.upper) for leg in pair], axis=0)
        for pair in (figure.legs[:2], figure.legs[-2:])
    )
    level = (ahead - back) * (1.0, 1.0, 0.0)
    pitch = blurred(np.arctan2(front - hind, length(level)), work.frames(0.3))
    turn = rotations.about(unit(cross(level, UP)), pitch)
    arm = head(joints, figure.hips_mover) - figure.centre(joints)
    move_bone(figure.skeleton, poses, joints, figure.hips_mover, rotations.rotate(turn, arm) - arm)
    turn_bone(poses, joints, figure.hips_mover, turn)
    return figure.lower_joints(poses)


def _longest(leg: Chain, joints: Joints, may_part: bool) -> Array:
    """How far a leg reaches without snapping straight; never less than its pose does already."""
    share = LOOSE_REACH if leg.end == leg.goal and may_part else 1.0 - SOFTNESS
    return np.maximum(share * leg.length(joints), length(head(joints, leg.end) - head(joints, leg.upper)))


def _heel_roll(hip: Array, instep: Array, foot: FootPath, longest: Array, work: Footwork) -> Array:
    """A foot that trails too far rolls onto its ball. `instep` goes from the ball to the ankle."""
    to_hip = hip - foot.ball
    distance, size = length(to_hip), length(instep)
    spread = np.maximum(2.0 * distance * size, TINY)
    now = np.arccos(np.clip(2.0 * dot(to_hip, instep) / spread, -1.0, 1.0))
    wanted = np.arccos(np.clip((distance**2 + size**2 - longest**2) / spread, -1.0, 1.0))
    # Only a foot behind the hip gains by lifting its heel.
    trails = ease(-dot(unit(instep * (1.0, 1.0, 0.0)), to_hip) / (0.15 * longest) + 0.5)
    angle = np.clip(now - wanted - 1e-6, 0.0, HIGHEST_HEEL) * trails * foot.planted
    if not angle.any():
        return np.broadcast_to(rotations.IDENTITY, (len(hip), 4))
    return rotations.about(unit(cross(instep, to_hip)), envelope(angle, work.frames(0.08)) * work.begun)


def _heel_drop(figure: Figure, leg: Chain, posed: Joints, line: Array, work: Footwork) -> Array:
    """On stairs a lifted heel can come so near the hip that the knee would flip, so it lifts less."""
    shortest = np.minimum(
        FOLDED * leg.length(posed), 0.9 * length(head(posed, leg.end) - head(posed, leg.upper))
    )
    share = ease((shortest - length(line)) / np.maximum(0.4 * shortest, TINY))
    if not share.any():
        return rotations.IDENTITY
    turn = rotations.multiply(
        orientation(posed, leg.end), rotations.inverse(orientation(figure.standing, leg.end))
    )
    tipped = rotations.to_vector(rotations.between(rotations.rotate(turn, UP), UP))
    return rotations.from_vector(tipped * (envelope(share, work.frames(0.05)) * work.begun)[:, None])


def _tiptoe(
    figure: Figure, lifted: Array, hip: Array, foot: FootPath, longest: Array, work: Footwork
) -> tuple[Array, Array]:
    """With no toes it is the ankle that is locked, so it trails further than it did in the capture.

    A heel that is lifting anyway lifts more, rather than pull the hips down. Returns its rise and roll.
    """
    wanted = envelope(_drop(hip, foot.ball, longest) * foot.planted, work.frames(0.05))
    rise = blurred(np.minimum(wanted, EXTRA_LIFT * lifted), work.frames(0.03))
    angle = np.minimum(rise / (USUAL_FOOT * figure.leg), HIGHEST_HEEL)
    return rise, rotations.about(unit(cross(UP, hip - foot.ball)), angle)


def _drop(hip: Array, ankle: Array, longest: Array) -> Array:
    """How far the hip has to come down for the leg to reach."""
    across = length((hip - ankle)[:, :2])
    drop = hip[:, 2] - ankle[:, 2] - np.sqrt(np.maximum(longest**2 - across**2, 0.0))
    return np.where(drop > 1e-7 * longest, drop, 0.0)


def _bend_toes(poses: Poses, joints: Joints, leg: Chain, tips: Array, foot: FootPath, roll: Array) -> None:
    """Toes that would dip into the ground lie flat on it instead."""
    toes = rotations.rotate(roll, tips - head(joints, leg.ball))
    size = np.maximum(length(toes), TINY)
    lowest = np.arcsin(np.clip((foot.ground - foot.ball[:, 2]) / size, -1.0, 0.0))
    bend = np.maximum(lowest - np.arcsin(np.clip(toes[:, 2] / size, -1.0, 1.0)), 0.0)
    if bend.max() > 1e-4:
        hinge = unit(cross(head(joints, leg.ball) - head(joints, leg.end), UP) + cross(toes, UP))
        turn_bone(poses, joints, leg.ball, rotations.about(hinge, bend))
