"""The bulk of a torso, and keeping the arms out of it."""

from typing import NamedTuple

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..maths import rotations
from ..maths.arrays import LEVEL, TINY, Array, blurred, cross, dot, envelope, length, transform, unit
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from .hands import arm_pair, hold_gap, move_wrist, nearness, wrist_gap

ALONG_FOREARM = np.array([0.0, 0.35, 0.7, 1.0])
PALM = 0.15
"""Arms from the wrist."""
EASING_SECONDS = 0.15
NUDGES = 16
LARGEST_NUDGE = np.radians(6.0)
LARGEST_TURN = np.radians(60.0)
GRAZE = 0.002
"""Arms; no deeper than this is clear."""
REGRIPS = 4
DAMPING = 0.2
"""Of the arm's size; a shorter lever turns it less."""


class TorsoSection(NamedTuple):
    """An ellipsoid that moves with a bone of the spine."""

    bone: int
    placement: Array
    """4×4, in the bone's space. Its axes go left, back and up, and are one unit long in character space."""
    radii: Array


class Torso(NamedTuple):
    sections: tuple[TorsoSection, ...]
    arm_radius: float


def clear_torso(target: Rig, poses: Poses, torso: Torso, step: float) -> None:
    """Turns arms out of the torso at the shoulder, in character-space `poses` that are `step` seconds apart.

    An arm that is clear stays exactly as it is, unless its hand holds the other one, which it then follows.
    """
    if not target.arms or not torso.sections:
        return
    joints, pair = _joints(target, poses, torso), arm_pair(target)
    gap = wrist_gap(pair, joints) if pair else np.ones((len(poses), 3))
    # Hands that only pass each other hold nothing.
    apart = envelope(1.0 - nearness(gap), max(round(EASING_SECONDS / step), 1))
    together = np.where(apart < 1.0 - 1e-6, 1.0 - apart, 0.0)
    for _ in range(REGRIPS if together.any() else 0):
        weight = together * _turn_out(target, poses, joints, torso, step)
        hold_gap(target, poses, gap, weight)
        joints = _joints(target, poses, torso)
    _turn_out(target, poses, joints, torso, step)


def depths(torso: Torso, joints: Joints, points: Array) -> tuple[Array, Array]:
    """How deep an arm at `points` [frame, point, 3] is in the torso, and the way out, round the spine."""
    deepest, outward = np.zeros(points.shape[:-1]), np.zeros(points.shape)
    for section in torso.sections:
        placed, radii = joints[section.bone] @ section.placement, section.radii + torso.arm_radius
        axes = placed[:, :3, :3]
        local = (points - placed[:, None, :3, 3]) @ axes / np.maximum((axes**2).sum(axis=1), TINY)[:, None]
        local /= radii
        way = unit(local / radii * LEVEL)
        girth = np.sqrt(np.maximum(1.0 - local[..., 2] ** 2, 0.0))
        depth = np.maximum(girth - length(local[..., :2]), 0.0) * length(way * radii)
        outward += way @ np.swapaxes(axes, 1, 2) * depth[..., None]
        deepest = np.maximum(deepest, depth)
    return deepest, unit(outward)


def arm_points(rig: Rig, arm: LimbBones, joints: Joints) -> Array:
    """[frame, point, 3]: from the elbow to the palm."""
    elbow, wrist = head(joints, arm.lower), head(joints, arm.end)
    standing = rig.standing
    onward = unit(head(standing, arm.end) - head(standing, arm.lower)) * PALM * arm.length(standing)
    palm = transform(np.linalg.pinv(standing[arm.end]), head(standing, arm.end) + onward)
    forearm = elbow[:, None] + (wrist - elbow)[:, None] * ALONG_FOREARM[:, None]
    return np.concatenate([forearm, transform(joints[arm.end], palm)[:, None]], axis=1)


def _joints(rig: Rig, poses: Poses, torso: Torso) -> Joints:
    arms = [bone for arm in rig.arms for bone in arm.bones]
    return rig.kinematics(poses, [*arms, *(section.bone for section in torso.sections)])


def _turn_out(rig: Rig, poses: Poses, joints: Joints, torso: Torso, step: float) -> Array:
    """Returns the frames on which an arm turned."""
    turned = np.zeros(len(poses), dtype=bool)
    for arm in rig.arms:
        amount = _least_turn(rig, arm, joints, torso, step)
        turned |= amount.any(axis=1)
        turn, shoulder = rotations.from_vector(amount), head(joints, arm.upper)
        goal = shoulder + rotations.rotate(turn, head(joints, arm.end) - shoulder)
        move_wrist(
            rig, poses, arm, joints, goal, turn, rotations.multiply(turn, orientation(joints, arm.end))
        )
    return turned


def _least_turn(rig: Rig, arm: LimbBones, joints: Joints, torso: Torso, step: float) -> Array:
    """Axis × angle, as a sum of small nudges that are each smooth in time."""
    shoulder, size = head(joints, arm.upper)[:, None], arm.length(joints)[:, None]
    posed = arm_points(rig, arm, joints) - shoulder
    total, radius = np.zeros((len(posed), 3)), max(round(EASING_SECONDS / step), 1)
    for _ in range(NUDGES):
        levers = rotations.rotate(rotations.from_vector(total)[:, None], posed)
        depth, outward = depths(torso, joints, shoulder + levers)
        depth = np.maximum(depth - GRAZE * size, 0.0)
        if not depth.any():
            break
        axes = cross(levers, outward)
        # Damped, since a point that is pushed straight at the shoulder cannot be turned out.
        turns = axes * (depth / (dot(axes, axes) + (DAMPING * size) ** 2 + TINY))[..., None]
        shares = depth / np.maximum(depth.sum(axis=1, keepdims=True), TINY)
        nudge = _limited((turns * shares[..., None]).sum(axis=1), LARGEST_NUDGE)
        total = _limited(total + blurred(nudge, radius), LARGEST_TURN)
    return total


def _limited(vectors: Array, longest: float) -> Array:
    return unit(vectors) * np.minimum(length(vectors), longest)[..., None]
