"""Keeps hands that meet together, on a body of other proportions."""

import numpy as np

from ..anatomy.body import Side
from ..anatomy.rig import LimbBones, Rig
from ..ik.limbs import place_limb
from ..maths import rotations
from ..maths.arrays import TINY, Array, blurred, dot, ease, envelope, length, rejection, unit
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses

NEAR, FAR = 0.5, 0.8
"""Arms between the wrists: nearer hands meet, and further ones have nothing to do with each other."""
EASING_SECONDS = 0.15
REACH = 0.97
"""The share of its length that an arm is stretched to."""
FOLDED = 0.35
"""No wrist is brought nearer to its shoulder than this many arms, where the elbow would whip round."""
WIDEST = 0.92
"""Arms that would have to point more squarely across the chest than this sine stop short."""
SOFTNESS = 0.03


def meet_hands(source: Rig, source_poses: Poses, target: Rig, poses: Poses, step: float) -> None:
    """Changes `poses` in place. Both are in character space, frame for frame, `step` seconds apart.

    Where the source's wrists are close, the target's lie the same way from each other, scaled by the
    length of the arms. A body without a left and a right arm is left alone.
    """
    theirs, ours = arm_pair(source), arm_pair(target)
    if theirs and ours:
        gap = wrist_gap(theirs, arm_joints(source, source_poses))
        hold_gap(target, poses, gap, nearness(gap), max(round(0.5 * EASING_SECONDS / step), 1))


def arm_pair(rig: Rig) -> list[LimbBones]:
    """The left and the right arm, or none."""
    sides = [[arm for arm in rig.arms if arm.side is side] for side in (Side.LEFT, Side.RIGHT)]
    return [arms[0] for arms in sides] if all(sides) else []


def arm_joints(rig: Rig, poses: Poses) -> Joints:
    return rig.kinematics(poses, [bone for arm in rig.arms for bone in arm.bones])


def wrist_gap(arms: list[LimbBones], joints: Joints) -> Array:
    """From the right wrist to the left, in arms."""
    return (head(joints, arms[0].end) - head(joints, arms[1].end)) / _arm_length(arms, joints)[:, None]


def nearness(gap: Array) -> Array:
    return ease((FAR - length(gap)) / (FAR - NEAR))


def hold_gap(rig: Rig, poses: Poses, gap: Array, weight: Array, easing: int = 0) -> None:
    """Moves both wrists, by `weight`, to `gap` arms apart around the nearest point that both can reach.

    The move starts twice `easing` frames before the weight does, and ends as much later.
    """
    arms, joints = arm_pair(rig), arm_joints(rig, poses)
    size = _arm_length(arms, joints)[:, None]
    shoulders = [head(joints, arm.upper) for arm in arms]
    wrists = [head(joints, arm.end) for arm in arms]
    # Seen from the point between the hands, each shoulder is half of the gap further in.
    across = 0.5 * (shoulders[0] - shoulders[1] - gap * size)
    spread = unit(across) * np.minimum(length(across)[:, None], WIDEST * REACH * size)
    half_gap = 0.5 * gap * size + across - spread
    chest = np.mean(shoulders, axis=0)
    stretched = np.max([length(w - s) for w, s in zip(wrists, shoulders, strict=True)], axis=0)
    reach = np.maximum(REACH * size[:, 0], stretched)
    middle = chest + _within_both(np.mean(wrists, axis=0) - chest, spread, reach)
    for arm, shoulder, wrist, side in zip(arms, shoulders, wrists, (1.0, -1.0), strict=True):
        now, wanted = wrist - shoulder, middle + side * half_gap - shoulder
        # As a turn and a change of reach, so that an easing wrist goes round its shoulder, not through it.
        turn = rotations.to_vector(rotations.between(now, wanted))
        move = _eased(np.column_stack([turn, length(wanted) - length(now)]), weight, easing)
        swing = rotations.from_vector(move[:, :3])
        distance = np.maximum(length(now) + move[:, 3], np.minimum(length(now), FOLDED * size[:, 0]))
        goal = shoulder + rotations.rotate(swing, unit(now)) * distance[:, None]
        move_wrist(rig, poses, arm, joints, goal, swing, orientation(joints, arm.end))


def move_wrist(
    rig: Rig, poses: Poses, arm: LimbBones, joints: Joints, goal: Array, swing: Array, hand: Array
) -> None:
    """The elbow goes the way that `swing` takes it. Frames on which the wrist stays are not touched."""
    shoulder, wrist = head(joints, arm.upper), head(joints, arm.end)
    pole = rotations.rotate(swing, rejection(head(joints, arm.lower) - shoulder, unit(wrist - shoulder)))
    moved = poses.copy()
    place_limb(rig, moved, arm, joints, wrist, goal, pole, hand, SOFTNESS)
    changed = length(goal - wrist) > 1e-7 * arm.length(joints)
    for mine, new in zip(poses.arrays, moved.arrays, strict=True):
        mine[changed] = new[changed]


def _eased(moves: Array, weight: Array, radius: int) -> Array:
    """Where hands are apart their own move means nothing, so that of the meeting is faded instead."""
    weighted = moves * weight[:, None]
    nearby = blurred(weighted, 2 * radius) / np.maximum(blurred(weight, 2 * radius), 1e-9)[:, None]
    return weighted + nearby * (envelope(weight, radius) - weight)[:, None]


def _arm_length(arms: list[LimbBones], joints: Joints) -> Array:
    return np.maximum(np.mean([arm.length(joints) for arm in arms], axis=0), TINY)


def _within_both(points: Array, spread: Array, radius: Array) -> Array:
    """The nearest points inside two overlapping balls, which are at ±`spread`."""
    further = spread * np.where(dot(points, spread) > 0.0, -1.0, 1.0)[:, None]
    inside = further + unit(points - further) * np.minimum(length(points - further), radius)[:, None]
    rim = unit(rejection(points, unit(spread))) * np.sqrt(radius**2 - dot(spread, spread))[:, None]
    return np.where((dot(inside, further) > 0.0)[:, None], rim, inside)
