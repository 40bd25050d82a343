"""Matches two rest poses without anyone having to pose either.

Each rig's calibration pose is described by how far every part is turned from one common stance: upright,
arms and legs hanging, knees forward, elbows back, feet flat. Joint positions tell; tails and rolls do not.
"""

from collections.abc import Sequence

import numpy as np

from ..anatomy.body import Side
from ..anatomy.rig import LimbBones, Rig
from ..maths import rotations
from ..maths.arrays import UP, Array, cross, dot, length, rejection, unit
from ..maths.placement import FORWARD, LEFT, yaw_of
from ..pose.kinematics import Joints, head, orientation

BENT = np.sin(np.radians(14.0))
"""A limb that is bent further than this shows its hinge."""
SAME = 2e-3
"""Legs; rigs whose joints are all this close are copies of each other."""
PLAUSIBLE_SOLE = 0.85
"""The cosine of the most that a foot's plants may tilt its sole from the first guess."""


def departures(rig: Rig, skinned: bool, motion: Joints | None = None, flat: Array | None = None) -> Array:
    """[bone, 4]: the turn from the common stance to the calibration pose.

    A bare skeleton's rest pose is only a convention, so its `motion` is asked how knees and elbows hinge, and
    how feet stand on the frames that `flat` [frame, leg] flags.
    """
    known = trunk_turns(rig) if len(rig.legs) == 2 and rig.flat_feet != rig.legs else {}
    motion = None if skinned else motion
    for number, limb in enumerate([*rig.legs, *rig.arms]):
        is_leg = number < len(rig.legs)
        known[limb.upper], known[limb.lower] = limb_turns(rig, limb, motion)
        known[limb.end] = _foot(rig, number, skinned, known[limb.lower]) if is_leg else known[limb.lower]
        if is_leg and motion and flat is not None and flat[:, number].sum() > 2:
            known[limb.end] = _levelled(rig, limb, known[limb.end], motion, flat[:, number])
        known[limb.ball] = known[limb.end]
    turns = np.tile(rotations.IDENTITY, (len(rig.skeleton), 1))
    for number, bone in enumerate(rig.skeleton.bones[1:], start=1):
        turns[number] = known.get(number, turns[bone.parent])
    return turns


def are_twins(source: Rig, target: Rig, pairs: Sequence[tuple[int, int]]) -> bool:
    """Whether the paired (source, target) joints make the same shape, so that nothing needs matching."""
    shapes = [
        np.array([head(rig.standing, bone)[0] - rig.centre(rig.standing)[0] for bone in bones]) / rig.leg
        for rig, bones in zip((source, target), zip(*pairs, strict=True), strict=True)
    ]
    return bool(length(shapes[0] - shapes[1]).max() < SAME)


def limb_turns(rig: Rig, limb: LimbBones, motion: Joints | None) -> tuple[Array, Array]:
    """Of its upper and its lower bone, from hanging. The hinge is that of `motion`, if it bends there."""
    is_hind = limb in rig.legs[:2]
    upper, lower = _segments(limb, rig.standing)
    by_rest = _rest_hinge(upper[0], lower[0], is_hind)
    hinge = _moving_hinge(rig, limb, motion, is_hind) if motion else None
    hinge = by_rest if hinge is None else hinge
    # A forearm's twist belongs with the hand, whose rest pose does follow the convention.
    return _frame(upper[0], hinge), _frame(lower[0], hinge if limb in rig.legs else by_rest)


def trunk_turns(rig: Rig) -> dict[int, Array]:
    """Of a biped in mid-stride. Other rest poses count as upright: spines differ too much in shape."""
    standing, body = rig.standing, rig.body
    if not body.chest:
        return {}
    # Mid-stride, the hips and shoulders are turned against each other, and the back leans.
    chest = rig.number(body.chest)
    top = np.mean([head(standing, bone) for bone in [arm.upper for arm in rig.arms] or [chest]], axis=0)
    lean = rotations.between(UP, (top - rig.centre(standing))[0])
    pelvis, shoulders = (rotations.between(LEFT, across(limbs, standing)) for limbs in (rig.legs, rig.arms))
    back = rig.skeleton.lineage(chest)
    back = back[: back.index(rig.hips) + 1][::-1] if rig.hips in back else [rig.hips, chest]
    shares = np.linspace(0.0, 1.0, len(back))
    turns = dict(zip(back, rotations.multiply(lean, rotations.mix(pelvis, shoulders, shares)), strict=True))
    return turns | ({rig.number(body.head): rotations.IDENTITY} if body.head else {})


def across(limbs: Sequence[LimbBones], joints: Joints) -> Array:
    """From the right limb's top to the left one's."""
    line = sum(head(joints, limb.upper)[0] * (1.0 if limb.side is Side.LEFT else -1.0) for limb in limbs)
    return np.asarray(line) if len(limbs) == 2 else LEFT


def _segments(limb: LimbBones, joints: Joints) -> tuple[Array, Array]:
    middle = head(joints, limb.lower)
    return unit(middle - head(joints, limb.upper)), unit(head(joints, limb.end) - middle)


def _rest_hinge(upper: Array, lower: Array, is_knee: bool) -> Array:
    """The hinge's axis, which in the common stance points to the character's left."""
    hinge = cross(upper, lower) * (1.0 if is_knee else -1.0)
    usual = rotations.rotate(rotations.between(-UP, upper), LEFT)
    return unit(hinge) if length(hinge) > BENT and hinge @ usual > -0.5 * length(hinge) else usual


def _moving_hinge(rig: Rig, limb: LimbBones, motion: Joints, is_knee: bool) -> Array | None:
    hinges = cross(*_segments(limb, motion)) * (1.0 if is_knee else -1.0)
    if length(hinges).max() < BENT:
        return None
    local = rotations.rotate(
        rotations.inverse(orientation(motion, limb.upper)), hinges * length(hinges)[:, None]
    )
    return rotations.rotate(orientation(rig.standing, limb.upper)[0], unit(local.sum(axis=0)))


def _frame(down: Array, left: Array) -> Array:
    left = unit(rejection(left, down))
    return rotations.from_matrix(np.column_stack([left, cross(-down, left), -down]))


def _foot(rig: Rig, number: int, skinned: bool, shin: Array) -> Array:
    leg, flat, standing = rig.legs[number], rig.flat_feet[number], rig.standing
    instep, flat_instep = ((head(standing, foot.ball) - head(standing, foot.end))[0] for foot in (leg, flat))
    if leg.ball == leg.end or len(rig.legs) > 2:
        return rotations.IDENTITY if flat == leg else shin
    if flat != leg:
        level = FORWARD * length(flat_instep[:2]) + UP * flat_instep[2]
        frames = _frame(unit(instep), rotations.rotate(shin, LEFT)), _frame(unit(level), LEFT)
        return rotations.multiply(frames[0], rotations.inverse(frames[1]))
    # A mesh is bound with its soles flat. A bare skeleton's feet splay out with its legs.
    line = (head(standing, leg.end) - head(standing, leg.upper))[0] * (1.0, 0.0, 1.0)
    splay = rotations.IDENTITY if skinned else rotations.between(-UP, line)
    toe_out = yaw_of(rotations.rotate(rotations.inverse(splay), instep))
    return rotations.multiply(splay, rotations.about(UP, toe_out))


def _levelled(rig: Rig, leg: LimbBones, guess: Array, motion: Joints, flat: Array) -> Array:
    local = rotations.rotate(rotations.inverse(rotations.from_matrix(motion[leg.end][flat])), UP)
    up = rotations.rotate(orientation(rig.standing, leg.end)[0], unit(np.median(local, axis=0)))
    guessed = rotations.rotate(guess, UP)
    return (
        rotations.multiply(rotations.between(guessed, up), guess)
        if dot(guessed, up) > PLAUSIBLE_SOLE
        else guess
    )
