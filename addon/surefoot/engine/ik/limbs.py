"""Puts a hand or foot somewhere, through whichever controls the rig has."""

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..maths import rotations
from ..maths.arrays import TINY, Array, ease, length, rejection, transform, unit
from ..maths.placement import FORWARD
from ..pose.editing import move_bone, turn_bone, turn_chain, unstretching
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from .two_bone import CLEARLY_BENT, solve_two_bone

SHORTEST_SQUASH = 0.4
"""Of the length of a limb of one bone."""
SOFTNESS = 0.012
"""The last share of a leg's length, over which it straightens slowly."""
LOOSE_REACH = 1.12
"""A foot that is no part of the leg's chain may come this far off it before the hips give way."""


def place_limb(
    rig: Rig,
    poses: Poses,
    limb: LimbBones,
    joints: Joints,
    wrist: Array,
    target: Array,
    pole: Array,
    end_orientation: Array | None = None,
    softness: float = 0.0,
) -> None:
    """Brings the limb's end from `wrist` to `target`. With no `end_orientation` it follows the lower bone.

    Both the FK controls and the IK goal are posed, so it works whichever of them the rig is switched to.
    """
    if (undo := unstretching(poses, joints)) is not None:
        joints = {bone: undo @ joint for bone, joint in joints.items()}
        wrist, target = transform(undo, wrist), transform(undo, target)
    turns = solve_two_bone(head(joints, limb.upper), head(joints, limb.lower), wrist, target, pole, softness)
    turn_limb(rig, poses, limb, joints, wrist, target, turns, end_orientation)


def move_foot(rig: Rig, poses: Poses, leg: LimbBones, before: Joints, after: Joints, ankle: Array) -> None:
    """Brings the ankle there, once the body has moved. The foot and the knee point as they did `before`."""
    wrist, pole = wrist_of(leg, before, after), knee_direction(rig, leg, before)
    place_limb(rig, poses, leg, after, wrist, ankle, pole, orientation(before, leg.end))


def turn_limb(
    rig: Rig,
    poses: Poses,
    limb: LimbBones,
    joints: Joints,
    wrist: Array,
    target: Array,
    solved: tuple[Array, Array],
    end_orientation: Array | None = None,
) -> None:
    """As `place_limb`, with the whole turns of the upper and the lower bone `solved` already."""
    upper_turn, lower_turn = (_squash(poses, limb, joints, wrist, target),) * 2 if limb.rigid_span else solved
    end_turn = lower_turn
    if end_orientation is not None:
        end_turn = rotations.multiply(end_orientation, rotations.inverse(orientation(joints, limb.end)))
    turns = upper_turn, lower_turn, end_turn
    # Blender's own IK starts from the pose of the bones that it solves, so those are left as they are.
    if limb.goal is None or not rig.skeleton.bones[limb.controls[1]].constrained:
        chain = [(bone, turn) for bone, turn in zip(limb.controls, turns, strict=True) if bone != limb.goal]
        turn_chain(poses, joints, [link for link in chain if not rig.skeleton.bones[link[0]].stands_in])
    for doubles, inherited, turn in zip(limb.doubles, (rotations.IDENTITY, *turns), turns, strict=False):
        for bone in doubles:
            turn_bone(poses, joints, bone, rotations.multiply(rotations.inverse(inherited), turn))
    if limb.goal is None:
        return
    knee = head(joints, limb.lower)
    reached = head(joints, limb.upper) + rotations.rotate(upper_turn, knee - head(joints, limb.upper))
    reached = target if limb.end == limb.goal else reached + rotations.rotate(lower_turn, wrist - knee)
    goal = head(joints, limb.goal)
    lever = rotations.rotate(end_turn, goal - head(joints, limb.end))
    move_bone(rig.skeleton, poses, joints, limb.goal, reached + lever - goal)
    turn_bone(poses, joints, limb.goal, end_turn)


def _squash(poses: Poses, limb: LimbBones, joints: Joints, wrist: Array, target: Array) -> Array:
    """Scales a limb of one bone along its length until it reaches `target`. Returns the turn toward that."""
    top, axes = head(joints, limb.upper), joints[limb.upper][:, :3, :3]
    sizes = length(axes.swapaxes(1, 2))
    parts = np.einsum("fij,fi->fj", axes, wrist - top) / np.maximum(sizes, TINY)
    axis = int(np.abs(parts).sum(axis=0).argmax())
    along = parts[:, axis]
    wanted = np.sqrt(np.maximum(length(target - top) ** 2 - length(parts) ** 2 + along**2, 0.0))
    unsquashed = sizes.max(axis=1) / np.maximum(sizes[:, axis], TINY)
    factor = np.clip(wanted / np.maximum(np.abs(along), TINY), SHORTEST_SQUASH * unsquashed, unsquashed)
    poses.scale[:, limb.controls[0], axis] *= factor
    return rotations.between(
        wrist - top + unit(axes[..., axis]) * (along * (factor - 1.0))[:, None], target - top
    )


def wrist_of(limb: LimbBones, before: Joints, after: Joints) -> Array:
    """Where the chain ends once the body has moved. A loose foot stays behind, so it cannot tell."""
    if limb.end != limb.goal:
        return head(after, limb.end)
    return transform(after[limb.lower] @ np.linalg.inv(before[limb.lower]), head(before, limb.end))


def longest_reach(leg: LimbBones, joints: Joints, may_part: bool) -> Array:
    """How far a leg reaches without snapping straight; never less than its pose does already."""
    share = LOOSE_REACH if leg.end == leg.goal and may_part else 1.0 - SOFTNESS
    return np.maximum(share * leg.length(joints), length(head(joints, leg.end) - head(joints, leg.upper)))


def hip_drop(hip: Array, ankle: Array, longest: Array) -> Array:
    """How far the hip has to come down for the leg to reach."""
    across = length((hip - ankle)[:, :2])
    drop = hip[:, 2] - ankle[:, 2] - np.sqrt(np.maximum(longest**2 - across**2, 0.0))
    return np.where(drop > 1e-7 * longest, drop, 0.0)


def knee_direction(rig: Rig, leg: LimbBones, joints: Joints) -> Array:
    """The way a knee or elbow points: as it is bent, or where it is straight, as it was made to bend."""
    standing = _bend(leg, rig.standing)
    is_hind = leg in rig.legs[:2]
    made = np.where(
        length(standing)[:, None] > CLEARLY_BENT, unit(standing), FORWARD if is_hind else -FORWARD
    )
    local = np.linalg.solve(rig.standing[leg.upper][0, :3, :3], made[0])
    bend = _bend(leg, joints)
    doubt = 1.0 - ease(length(bend) / CLEARLY_BENT)
    return unit(bend + unit(joints[leg.upper][:, :3, :3] @ local) * (doubt * 2.0 * CLEARLY_BENT)[:, None])


def _bend(limb: LimbBones, joints: Joints) -> Array:
    """How far the middle joint sticks out, in limb lengths."""
    top = head(joints, limb.upper)
    offset = rejection(head(joints, limb.lower) - top, unit(head(joints, limb.end) - top))
    return offset / np.maximum(limb.length(joints), TINY)[:, None]
