"""Carries a body until its centre of mass is where it should be, while its feet keep their places."""

from typing import NamedTuple

import numpy as np

from ....anatomy.masses import Masses
from ....anatomy.rig import Rig, RigMap
from ....ik.limbs import knee_direction, place_limb, wrist_of
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, cross, dot, ease, length, rejection, unit
from ....pose.editing import move_rigidly, turn_bone, turning_about
from ....pose.kinematics import Joints, head, orientation
from ....pose.poses import Poses
from ....pose.skeleton import OBJECT

STRAIGHTEST, HEEL_RISING = 0.99, 0.9
"""Shares of a leg's length: the most that it reaches, and where its heel starts to lift."""
TIPTOE, STEEPEST_INSTEP = np.radians(42.0), np.radians(78.0)
"""How far a heel lifts from standing, and the slope from ball to ankle at which it stops."""
WORTH_LIFTING = 0.03
"""Legs of reach that a heel has to gain."""
FOLDED, GIVING = 0.55, 1.5
"""A foot nearer to its hip than that share of its reach sinks by this many times the difference."""
TOE_ROOM = 0.13
"""Legs that it then keeps above the other foot, for its hanging toes."""
FOLLOWING = 0.8
"""With the feet held, the centre of mass goes about this share of the way that the hips go."""
PASSES = 4
PITCH_LIFT = 0.85
"""As a body on more than two legs pitches, its higher feet rise by this share of what their hips do."""


class Carriage(NamedTuple):
    """What is asked of the body on each frame."""

    centre: Array
    tilt: Array
    """About the centre of mass, as axis × angle."""
    hold: Array
    """1 where the feet stay as they are posed, and 0 where they go with the body."""


class PosedLegs:
    """All legs as they are posed, in arrays of [frame, leg, …]."""

    def __init__(self, rig: Rig, joints: Joints) -> None:
        self.hip, self.knee, self.ankle, self.ball = (
            np.stack([head(joints, leg.bones[part]) for leg in rig.legs], axis=1) for part in range(4)
        )
        self.thigh, self.shin = length(self.knee - self.hip), length(self.ankle - self.knee)
        self.span = length(self.ankle - self.hip)
        self.reach = np.maximum(STRAIGHTEST * (self.thigh + self.shin), self.span)
        self.instep = self.ankle - self.ball
        self.hinge = unit(cross(self.instep, UP))
        standing = -np.diff(rig.feet(rig.standing)[0], axis=1)[:, 0]
        steepest = np.minimum(_slope(standing) + TIPTOE, STEEPEST_INSTEP)
        self.heel_room = np.maximum(steepest - _slope(self.instep), 0.0) * (len(rig.legs) <= 2)
        self.tiptoe = self.rolled(self.heel_room)
        clearance = rig.clearance(joints)
        self.raised = np.maximum(clearance - clearance.min(axis=1, keepdims=True) - TOE_ROOM * rig.leg, 0.0)

    def rolled(self, angles: Array) -> Array:
        """How far the ankles move when the heels lift by `angles`."""
        cosine, sine = np.cos(angles)[..., None], np.sin(angles)[..., None]
        return np.asarray(self.instep * (cosine - 1.0) + cross(self.hinge, self.instep) * sine)

    def headroom(self, frame: int, hips: Array) -> Array:
        """How much higher than `hips` each leg could stand, on tiptoe if that helps."""
        flat = self.ankle[frame]
        tops = [-_excess(hips, ankles, self.reach[frame]) for ankles in (flat, flat + self.tiptoe[frame])]
        return np.asarray(np.maximum(*tops))


def body_joints(rig: Rig, masses: Masses, poses: Poses) -> Joints:
    """All that `carry` needs."""
    return rig.kinematics(poses, [*masses.bones, *_limb_bones(rig), rig.hips_mover, *carriers(rig)])


def carry(rig: Rig, masses: Masses, poses: Poses, joints: Joints, legs: PosedLegs, asked: Carriage) -> None:
    """Changes world-space `poses` in place. Their `joints` and `legs` are from before."""
    pivot, turn = masses.centre(joints), rotations.from_vector(asked.tilt)
    hips, knees, ankles = (
        rotations.rotate(turn[:, None], part - pivot[:, None]) + pivot[:, None]
        for part in (legs.hip, legs.knee, legs.ankle)
    )
    hold = asked.hold[:, None]
    held = legs.ankle
    if len(rig.legs) > 2:
        raised = (hips - legs.hip)[..., 2]
        raised = np.maximum(raised - np.sort(raised, axis=1)[:, 1:2], 0.0)  # The lowest pair stays down.
        held = held + PITCH_LIFT * raised[..., None] * UP
    poles = np.stack([knee_direction(rig, leg, joints) for leg in rig.legs], axis=1)
    poles, posed_line = rotations.rotate(turn[:, None], poles), unit(ankles - hips)
    knee_shares = np.array([masses.share_of(leg.lower) for leg in rig.legs])
    foot_shares = np.array([sum(map(masses.share_of, {leg.end, leg.ball})) for leg in rig.legs])

    shift, missing = np.zeros_like(pivot), asked.centre - pivot
    for _ in range(PASSES):
        shift = shift + missing / (1.0 - (1.0 - FOLLOWING) * hold)
        # The legs are worked out as the body sees them, so that only the feet move.
        wanted = ankles + (held - shift[:, None] - ankles) * hold[..., None]
        targets, heels = _within_reach(legs, hips, wanted, rig.leg)
        line = unit(targets - hips)
        bends = unit(rejection(rotations.rotate(rotations.between(posed_line, line), poles), line))
        moved = knee_shares @ (_knees(legs, hips, targets, bends) - knees) + foot_shares @ (targets - ankles)
        missing = asked.centre - pivot - shift - moved
    shift = shift + missing * (1.0 - hold)

    rigid = turning_about(pivot, turn, shift)
    move_rigidly(rig.skeleton, poses, joints, carriers(rig), rigid)
    bones = _limb_bones(rig)
    if _has_goals(rig):
        after = rig.kinematics(poses, bones)
    else:
        after = {bone: rigid @ joints[bone] for bone in bones}
    freed = rotations.from_vector(asked.tilt * (1.0 - hold))
    for number, leg in enumerate(rig.legs):
        roll = rotations.about(legs.hinge[:, number], heels[:, number])
        turned = rotations.multiply(rotations.multiply(freed, roll), orientation(joints, leg.end))
        ankle, wrist = targets[:, number] + shift, wrist_of(leg, joints, after)
        place_limb(rig, poses, leg, after, wrist, ankle, bends[:, number], turned)
        if leg.ball != leg.end and not rig.skeleton.bones[leg.ball].constrained:
            turn_bone(poses, joints, leg.ball, rotations.inverse(roll))
    for arm in rig.arms:
        if arm.goal is not None:
            hand = {arm.end: rigid @ joints[arm.end]}
            pole = rotations.rotate(turn, knee_direction(rig, arm, joints))
            wrist, turned = wrist_of(arm, joints, after), orientation(hand, arm.end)
            place_limb(rig, poses, arm, after, wrist, head(hand, arm.end), pole, turned)


def bends_as_solved(rig: RigMap) -> bool:
    """If not, as where constraints place the knees, `carry` leaves a little for a second go."""
    bones = rig.skeleton.bones
    return not any(bones[bone].constrained or bones[bone].stands_in for leg in rig.legs for bone in leg.bones)


def whole_body(rig: RigMap) -> list[int]:
    """The bones that carry everything: the hips, unless controls or loose feet lie outside them."""
    constrained = any(bone.constrained for bone in rig.skeleton.bones)
    return _roots(rig) if constrained or _has_goals(rig) else carriers(rig)


def carriers(rig: RigMap) -> list[int]:
    """Those that move the trunk. The object has to stay on the motor's path."""
    return _roots(rig) if rig.hips_mover == OBJECT else [rig.hips_mover]


def _roots(rig: RigMap) -> list[int]:
    return rig.skeleton.roots or [OBJECT]


def _has_goals(rig: RigMap) -> bool:
    return any(limb.goal is not None for limb in rig.limbs)


def _limb_bones(rig: Rig) -> list[int]:
    limbs = [*rig.legs, *(arm for arm in rig.arms if arm.goal is not None)]
    return sorted({bone for limb in limbs for bone in limb.bones})


def _within_reach(legs: PosedLegs, hips: Array, ankles: Array, leg: float) -> tuple[Array, Array]:
    """The ankles once heels have lifted, and feet still too far have risen; and the heels' angles.

    A swinging foot gives way to hips that sink onto it, or its knee would flip.
    """
    folding = np.minimum(FOLDED * legs.reach, legs.span) - length(ankles - hips)
    ankles = ankles - np.clip(GIVING * folding, 0.0, legs.raised)[..., None] * UP
    span = length(ankles - hips)
    gain = np.maximum(span - length(ankles + legs.tiptoe - hips), 0.0)
    start = np.maximum(HEEL_RISING * legs.reach, legs.span)
    share = np.clip((span - start) / np.maximum(legs.reach + gain - start, TINY), 0.0, 1.0)
    heels = legs.heel_room * share * ease(gain / (WORTH_LIFTING * leg))
    ankles = ankles + legs.rolled(heels)
    excess = np.maximum(_excess(hips, ankles, legs.reach), 0.0)
    return ankles + excess[..., None] * UP, heels


def _excess(hips: Array, ankles: Array, reach: Array) -> Array:
    """How much too high the hips are for the legs to reach."""
    line = hips - ankles
    return np.asarray(line[..., 2] - np.sqrt(np.maximum(reach**2 - dot(line * LEVEL, line), 0.0)))


def _knees(legs: PosedLegs, hips: Array, ankles: Array, bends: Array) -> Array:
    span = np.maximum(length(ankles - hips), TINY)
    along = np.clip((legs.thigh**2 - legs.shin**2 + span**2) / (2.0 * span), -legs.thigh, legs.thigh)
    out = np.sqrt(legs.thigh**2 - along**2)
    return np.asarray(hips + (ankles - hips) * (along / span)[..., None] + bends * out[..., None])


def _slope(insteps: Array) -> Array:
    return np.asarray(np.arctan2(insteps[..., 2], length(insteps * LEVEL)))
