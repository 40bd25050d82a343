"""Turns a target's bones as its source's turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..anatomy.rig import LimbBones, Rig
from ..errors import SurefootError
from ..ik.swivels import Swivel
from ..maths import rotations
from ..maths.arrays import Array, dot, length, unit
from ..model.retargeting import Follow, Pair
from ..pose.editing import move_bone, turn_bone, unstretching
from ..pose.kinematics import Joints, head, location_axes, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT

PROBE = rotations.about(unit(np.array([0.6, 0.5, 0.62])), 0.3)
SAME_TURN = 0.9995
"""The dot product of two quaternions that count as one turn."""


class BoneLink(NamedTuple):
    """A `Pair` as bone numbers."""

    pair: Pair
    source: int
    toward: int
    target: int
    control: int


def link_up(source: Rig, target: Rig, pairs: Sequence[Pair]) -> list[BoneLink]:
    """Those that are complete, parents first."""
    theirs, ours = source.skeleton.index, target.skeleton.index
    links = {
        pair.target: BoneLink(
            pair,
            theirs[pair.source],
            theirs.get(pair.toward, theirs[pair.source]),
            ours[pair.target],
            ours[pair.control or pair.target],
        )
        for pair in pairs
        if pair.source in theirs and pair.target in ours and (pair.control or pair.target) in ours
    }
    if target.body.hips not in links:
        raise SurefootError(
            f'The hips "{target.body.hips}" have no source: choose one in the bone map, or press Auto Map'
        )
    return sorted(links.values(), key=lambda link: link.target)


def matched_turns(
    source: Rig,
    target: Rig,
    links: Sequence[BoneLink],
    motion: Joints,
    departures: tuple[Array, Array] | None,
) -> dict[int, Array]:
    """For each target joint, its turn [frame, 4] from the calibration pose. Twins have no `departures`."""
    used = {bone for link in links for bone in (link.source, link.toward)}
    moved = {bone: source.turn_from_standing(motion, bone) for bone in used}
    if departures:
        moved = {bone: rotations.multiply(turn, departures[0][bone]) for bone, turn in moved.items()}
    turns = {}
    for link in links:
        turn = moved[link.source]
        if link.pair.share and link.pair.follow is Follow.TWIST:
            axis = _direction(link.source, link.toward, motion)
            turn = _twisted(turn, moved[link.toward], axis, link.pair.share)
        elif link.pair.share:
            turn = rotations.mix(turn, moved[link.toward], np.array(link.pair.share))
        turns[link.target] = (
            rotations.multiply(turn, rotations.inverse(departures[1][link.target])) if departures else turn
        )
    for link in links:
        if link.pair.follow is Follow.AIM and departures:
            turns[link.target] = _aimed(source, target, link, links, motion, turns)
        if any(link.pair.correction):
            own = orientation(target.standing, link.target)
            correction = rotations.multiply(own, rotations.from_euler(np.array(link.pair.correction), "XYZ"))
            turns[link.target] = rotations.multiply(
                turns[link.target], rotations.multiply(correction, rotations.inverse(own))
            )
    return turns


class Rigging:
    """Gives each control its whole turn from the calibration pose."""

    def __init__(self, rig: Rig, turns: Mapping[int, Array]) -> None:
        bones = rig.skeleton.bones
        self._rig = rig
        self._turns = turns
        self._leaders = _leaders(rig, list(turns))
        self._indirect = any(bones[bone].constrained for bone in rig.skeleton.with_ancestors(turns))

    def pose(self, poses: Poses) -> None:
        """`poses` start as the calibration pose."""
        self._turn(poses, self._rig.standing, self._turns)
        self.refine(poses)

    def refine(self, poses: Poses) -> None:
        """Constraints may pass on only a part of a turn; what is left shows when they are evaluated."""
        if not self._indirect:
            return
        rig, left = self._rig, {}
        joints = rig.kinematics(poses, self._turns)
        for control, turn in self._turns.items():
            if not rig.skeleton.bones[control].constrained:
                wanted = rotations.multiply(turn, orientation(rig.standing, control))
                left[control] = rotations.multiply(wanted, rotations.inverse(orientation(joints, control)))
        self._turn(poses, joints, left)

    def _turn(self, poses: Poses, joints: Joints, turns: Mapping[int, Array]) -> None:
        if (undo := unstretching(poses, joints)) is not None:
            joints = {bone: undo @ joint for bone, joint in joints.items()}
        for control, turn in turns.items():
            inherited = turns.get(self._leaders[control], rotations.IDENTITY)
            turn_bone(poses, joints, control, rotations.multiply(rotations.inverse(inherited), turn))


def limb_joints(target: Rig, limb: LimbBones, top: Array, turns: Mapping[int, Array]) -> list[Array]:
    """Where the turns take a limb that starts at `top`: its top, middle, end and ball."""
    joints, turn = [top], rotations.IDENTITY
    for bone, following in ((limb.upper, limb.lower), (limb.lower, limb.end), (limb.end, limb.ball)):
        turn = turns.get(bone, turn)
        joints.append(
            joints[-1]
            + rotations.rotate(turn, head(target.standing, following) - head(target.standing, bone))
        )
    return joints


def place_goals(
    target: Rig, poses: Poses, turns: Mapping[int, Array], swivels: Mapping[int, Swivel]
) -> list[int]:
    """Puts IK goals and poles where the limbs' own turns lead. Returns the bones that it moved."""
    limbs = [limb for limb in target.limbs if limb.goal and limb.upper in turns]
    poles = {limb: swivels.get(limb.upper, Swivel()).pole for limb in limbs}
    moved = [bone for limb in limbs for bone in (limb.goal, poles[limb]) if bone]
    if not limbs:
        return []
    joints, standing = target.kinematics(poses, [*moved, *(limb.upper for limb in limbs)]), target.standing
    for limb in limbs:
        _, middle, end, _ = limb_joints(target, limb, head(joints, limb.upper), turns)
        for bone, anchor, joint in ((limb.goal, end, limb.end), (poles[limb], middle, limb.lower)):
            if bone:
                turn = turns.get(joint, turns[limb.upper])
                if joint == limb.lower:
                    turn = rotations.mix(turns[limb.upper], turn, np.array(0.5))
                place = anchor + rotations.rotate(turn, head(standing, bone) - head(standing, joint))
                move_bone(target.skeleton, poses, joints, bone, place - head(joints, bone))
    return moved


def carry_over(
    source: Rig, theirs: Poses, target: Rig, poses: Poses, link: BoneLink, moves: bool
) -> set[str]:
    """A bone's own scale, and if it `moves` its own translation. Returns the parts that changed."""
    changed = set()
    # A scale on the top bone may be the size of the whole rig.
    usual = source.reference.scale[:, link.source] if link.source == source.hips_mover else 1.0
    growth = theirs.scale[:, link.source] / usual
    if np.abs(growth - 1.0).max() > 1e-3:
        # Each axis takes the scale of the source's axes that lie along it.
        axes = [
            rotations.to_matrix(orientation(f.standing, bone))[0]
            for f, bone in ((source, link.source), (target, link.target))
        ]
        poses.scale[:, link.control] *= growth @ (axes[0].T @ axes[1]) ** 2
        changed.add("scale")
    bone = source.skeleton.bones[link.source]
    axes_of_shift = location_axes(source.skeleton, link.source, source.standing[bone.parent])[0]
    shift = (theirs.location[:, link.source] - source.reference.location[:, link.source]) @ axes_of_shift.T
    if moves and not bone.connected and length(shift).max() > 1e-5 * source.leg:
        move_bone(target.skeleton, poses, target.standing, link.control, shift * (target.leg / source.leg))
        changed.add("location")
    return changed


def _leaders(target: Rig, controls: list[int]) -> dict[int, int]:
    """For each control, the nearest one whose turn it inherits, or −1. Constraints hide that, so it tries."""
    skeleton = target.skeleton
    carriers = [skeleton.bones[bone] for bone in skeleton.with_ancestors(controls)]
    if all(bone.inherits_rotation and not bone.constrained for bone in carriers):
        nearest = (next((b for b in skeleton.lineage(bone)[1:] if b in controls), -1) for bone in controls)
        return dict(zip(controls, nearest, strict=True))
    # Under an uneven scale no two bones would seem to turn alike.
    target = replace(target, reference=target.reference.copy())
    target.reference.scale[:, OBJECT] = np.sign(target.reference.scale[:, OBJECT])
    trials = target.reference.repeated(len(controls))
    for number, control in enumerate(controls):
        turn_bone(trials[number : number + 1], target.standing, control, PROBE)
    joints = target.kinematics(trials, controls)
    tried = rotations.from_matrix(np.stack([joints[control] for control in controls], axis=1))
    standing = rotations.from_matrix(np.stack([target.standing[control] for control in controls], axis=1))
    follows = np.abs(dot(rotations.multiply(tried, rotations.inverse(standing)), PROBE)) > SAME_TURN
    np.fill_diagonal(follows, False)
    depths = follows.sum(axis=0)
    return {
        control: controls[int(np.argmax(np.where(above, depths + 1, 0)))] if above.any() else -1
        for control, above in zip(controls, follows.T, strict=True)
    }


def _direction(start: int, end: int, joints: Joints) -> Array:
    return unit(head(joints, end) - head(joints, start))


def _twisted(turn: Array, further: Array, axis: Array, share: float) -> Array:
    change = rotations.aligned(rotations.multiply(further, rotations.inverse(turn)), rotations.IDENTITY)
    angle = np.unwrap(2.0 * np.arctan2(dot(change[:, 1:], axis), change[:, 0]))
    return rotations.multiply(rotations.about(axis, share * angle), turn)


def _aimed(
    source: Rig,
    target: Rig,
    link: BoneLink,
    links: Sequence[BoneLink],
    motion: Joints,
    turns: Mapping[int, Array],
) -> Array:
    """Swung so that it points at the next joint as its source does."""
    nexts = {limb.upper: limb.lower for limb in target.limbs}
    nexts |= {limb.lower: limb.end for limb in target.limbs}
    below = [
        other
        for other in links
        if other.target == nexts.get(link.target)
        or (link.target not in nexts and target.skeleton.bones[other.target].parent == link.target)
    ]
    turn = turns[link.target]
    if len(below) != 1 or below[0].source == link.source or link.pair.share:
        return turn
    now = rotations.rotate(turn, _direction(link.target, below[0].target, target.standing))
    return rotations.multiply(rotations.between(now, _direction(link.source, below[0].source, motion)), turn)
