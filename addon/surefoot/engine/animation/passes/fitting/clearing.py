"""The pose pass that keeps a low tail, a belly, long arms and feet with no toe joint out of the floor."""

from functools import partial

import numpy as np

from ....anatomy.rig import LimbBones, Rig
from ....anatomy.skin import Skin
from ....ik.limbs import hip_drop, longest_reach, move_foot
from ....maths.arrays import UP, Array, envelope, length, lowest_points
from ....pose.editing import move_bone
from ....pose.kinematics import Joints, head
from ....pose.skeleton import OBJECT
from ..contract import Frames, PosePass
from .swinging import swing_up

LOW = 0.55
"""Legs; skin that stands higher than this is out of reach of any crouch."""
LYING = 0.5
"""Of the height at which the head stands."""
LOOSE = 0.1
"""Legs by which a head has to leave its neck to have come off."""
SLACK, SOLE_SLACK = 0.02, 0.007
"""Of the skin's height: how deep it may go before anything is done, and how deep a foot may."""
LONG = 0.35
"""Legs, seen from above; a branch that sticks out further can be lifted by turning it."""
EASING = 0.08
"""Seconds either way in which a lift comes in."""
SURROUNDINGS = 0.6
"""Legs above and below the path in which the ground is looked for."""


class ClearingPass(PosePass):
    """It costs little on a body with toes and a high belly. Constrained bones are too slow to ask."""

    def apply(self, frames: Frames) -> None:
        character = self.agent.character
        rig = self._rig = character.rig
        is_on = character.controller.stance.clears_floor and len(rig.skin) and len(frames.times) > 1
        if not (is_on and rig.legs):
            return
        self._radius = max(round(EASING / float(frames.times[1] - frames.times[0])), 1)
        tails, bones = _tails(rig), rig.skeleton.bones
        is_slow = rig.skin_below(number for number, bone in enumerate(bones) if bone.constrained)
        limbs = [bone for limb in rig.limbs for bone in (limb.upper, limb.end)]
        on_trunk = rig.skin_below([rig.hips_mover]) & ~rig.skin_below([*tails, *limbs])
        is_low = rig.standing_skin[:, 2] < LOW * rig.leg
        if self._lies_down(frames):
            self._raise_loose_head(frames)
            is_low[:] = True
        if (belly := on_trunk & ~is_slow & is_low).any():
            self._raise_body(frames, rig.skin[belly].outline)
        for top in (*tails, *(arm.upper for arm in rig.arms if arm.goal is None)):
            if (own := rig.skin_below([top]) & ~is_slow).any():
                swing_up(
                    rig,
                    frames.poses,
                    top,
                    own,
                    frames.path.position[:, 2],
                    partial(self._floor, frames),
                    self._radius,
                )
        for leg in rig.legs:
            own = rig.skin_below([leg.upper if leg.rigid_span else leg.lower, leg.end]) & ~is_slow
            if own.any() and leg.end in (leg.ball, leg.goal):
                self._raise_foot(frames, leg, rig.skin[own].outline)

    def step(self, frame: Frames, seconds: float) -> None:
        """Live play is a preview, and goes without."""

    def _lies_down(self, frames: Frames) -> bool:
        """Whether the head is ever low, so that any part of it or of the trunk may meet the floor."""
        rig, top = self._rig, self._rig.number(self._rig.body.head, self._rig.body.hips)
        if any(rig.skeleton.bones[bone].constrained for bone in rig.skeleton.lineage(top)):
            return False
        rows = slice(None, None, self._radius)
        heights = head(rig.kinematics(frames.poses[rows], [top]), top)[:, 2] - frames.path.position[rows, 2]
        return bool(heights.min() < LYING * head(rig.standing, top)[0, 2])

    def _floor(
        self, frames: Frames, points: Array, numbers: Array | slice = slice(None), slack: float = SLACK
    ) -> Array:
        """How low `points` [frame, point, 3] may go on those frames: to the path, or to lower ground."""
        lowest, slack = lowest_points(points), slack * self._rig.skin_height
        floor, reach = frames.path.position[numbers, 2] - slack, SURROUNDINGS * self._rig.leg
        under = np.flatnonzero(lowest[:, 2] < floor)
        above = np.column_stack([lowest[under, :2], floor[under] + reach])
        ground, _ = self.agent.motor.world.ground_below(above, 2.0 * reach, frames.times[numbers][under])
        floor[under] = np.where(np.isnan(ground), -np.inf, np.minimum(ground - slack, floor[under]))
        return floor

    def _depths(self, frames: Frames, skin: Skin, joints: Joints, slack: float = SLACK) -> Array:
        points = skin.posed(self._rig.skeleton, joints)
        return np.maximum(self._floor(frames, points, slack=slack) - points[..., 2].min(axis=1), 0.0)

    def _raise_body(self, frames: Frames, skin: Skin) -> None:
        rig, poses = self._rig, frames.poses
        depths = self._depths(frames, skin, rig.kinematics(poses, skin.bones))
        if depths.any():
            before = rig.lower_joints(poses)
            lift = envelope(depths, self._radius)
            for leg, is_down in zip(rig.legs, frames.contacts.T, strict=True):
                # No further than a planted foot can stay.
                hip, reach = head(before, leg.upper) + lift[:, None] * UP, longest_reach(leg, before, True)
                lift = np.maximum(lift - hip_drop(hip, head(before, leg.end), reach) * is_down, 0.0)
            move_bone(rig.skeleton, poses, before, rig.hips_mover, lift[:, None] * UP)
            after = rig.lower_joints(poses)
            for leg in rig.legs:
                move_foot(rig, poses, leg, before, after, head(before, leg.end))

    def _raise_loose_head(self, frames: Frames) -> None:
        """A head that a clip lets roll away is lifted by itself, or it would hoist the body."""
        rig, top = self._rig, self._rig.number(self._rig.body.head)
        if top == OBJECT or not (own := rig.skin_below([top])).any():
            return
        skin, neck = rig.skin[own].outline, rig.skeleton.bones[top].parent
        joints = rig.kinematics(frames.poses, [top, *skin.bones])
        gaps, usual = (length(head(one, top) - head(one, neck)) for one in (joints, rig.standing))
        lifts = self._depths(frames, skin, joints) * (gaps - usual > LOOSE * rig.leg)
        move_bone(rig.skeleton, frames.poses, joints, top, envelope(lifts, 1)[:, None] * UP)

    def _raise_foot(self, frames: Frames, leg: LimbBones, skin: Skin) -> None:
        depths = self._depths(frames, skin, self._rig.kinematics(frames.poses, skin.bones), SOLE_SLACK)
        if depths.any():
            joints = self._rig.kinematics(frames.poses, leg.bones)
            ankle = head(joints, leg.end) + depths[:, None] * UP
            move_foot(self._rig, frames.poses, leg, joints, joints, ankle)


def _tails(rig: Rig) -> list[int]:
    """The tops of the branches that stick out from the trunk, are no limbs, and could reach the floor."""
    skeleton = rig.skeleton
    limbs = [limb.upper for limb in rig.limbs]
    trunk = set(skeleton.with_ancestors([rig.hips, rig.number(rig.body.head), *limbs])) - set(limbs)
    trunk &= set(skeleton.branch(rig.hips_mover))
    found = []
    for top in (top for bone in sorted(trunk) for top in skeleton.children[bone]):
        if top not in trunk and top not in limbs and (own := rig.skin_below([top])).any():
            root = head(rig.standing, top)[0]
            offsets = rig.standing_skin[own] - root
            sticks_out = length(offsets[:, :2]).max() > LONG * rig.leg
            if sticks_out and root[2] - length(offsets).max() < LOW * rig.leg:
                found.append(top)
    return found
