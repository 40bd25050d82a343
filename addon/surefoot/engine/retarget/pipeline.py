"""One rig's poses onto another: match, transfer, travel, plant, measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..anatomy.loose import carry_loose
from ..anatomy.rig import LimbBones, Rig
from ..anatomy.stance import OVER_ORIGIN
from ..animation.passes.planting.footwork import Footwork
from ..animation.passes.planting.whole_take import measure_slide, plant_feet
from ..ik.swivels import Swivel
from ..maths import rotations
from ..maths.arrays import LEVEL, UP, Array, dot, length, unit
from ..model.retargeting import Follow, Pair, Retargeting
from ..pose.editing import move_bone
from ..pose.kinematics import Joints, head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from . import transfer
from .alignment import are_twins, departures
from .floor import level_feet, raise_arms
from .footfalls import Footfalls, find_footfalls, lead_in
from .lying import find_posture, lying_rise
from .mapping.twins import find_twins
from .neutral import stood_by_motion
from .transfer import BoneLink
from .travel import Feet, fitted_centre, gentler_roll, gentler_sway, steadied

FLAT = 0.015
"""Legs; a heel that has lifted by less is still down."""
IK_LEAD = 0.22
"""How far toward its shin a thigh is turned for Blender's IK to start from. Else a deep bend can flip."""


@dataclass(frozen=True, eq=False)
class RetargetRig:
    """The source or the target."""

    rig: Rig
    skinned: bool
    swivels: Mapping[int, Swivel] = field(default_factory=dict)


class RetargetResult(NamedTuple):
    poses: Poses
    """In the target's character space."""
    keyed: set[tuple[int, str]]
    """(bone, part) of the channels that were set."""
    lead_in: int
    true_rate: float
    joints: Joints
    """Of the limbs, after the lead-in."""
    floors: Array
    """For the same frames: the lowest ground that the source stands on; nan where it is off its feet."""
    slide: float | None
    """The mean, in legs. Each figure is None where there is nothing to measure."""
    arm_error: float | None
    leg_error: float | None
    """Mean angles between the two rigs' limb segments, in radians."""


def standing_source(source: RetargetRig, theirs: Poses, target: Rig, rate: float) -> RetargetRig:
    """The source, with a calibration pose that stands. `theirs` are moved in place to go with it."""
    if source.skinned:
        return source
    # A copy rests in the same mid-stride, and takes the clip as it is.
    is_copy = bool(find_twins(target.skeleton, source.rig.skeleton))
    return replace(source, rig=stood_by_motion(source.rig, theirs, rate, mid_stride_too=not is_copy))


def retarget_poses(
    source: RetargetRig,
    theirs: Poses,
    target: RetargetRig,
    pairs: Sequence[Pair],
    rate: float,
    settings: Retargeting,
) -> RetargetResult:
    """`theirs` are in the source's character space, `rate` to a second. Their start moves to the origin."""
    donor, rig, plant = source.rig, target.rig, settings.plant_feet
    links = transfer.link_up(donor, rig, pairs)
    limbs = donor.limb_bones
    followed = [bone for link in links for bone in (link.source, link.toward)]
    motion = donor.kinematics(theirs, [donor.hips, donor.trunk_top, *limbs, *followed])
    skip = lead_in(np.stack([head(motion, bone)[:4] for bone in followed], axis=1), donor.leg)
    real = {bone: joint[skip:] for bone, joint in motion.items()}
    posture = find_posture(donor, real)
    falls = find_footfalls(
        donor.feet(real), donor.clearance(real), posture.afoot, rate, donor.leg, bool(settings.source_rate)
    )
    legs = _leg_numbers(donor, rig, links)
    feet = _feet(donor, real, falls, legs, rig)

    twins = are_twins(donor, rig, [(link.source, link.target) for link in links])
    matched = (
        None
        if twins
        else (departures(donor, source.skinned, real, falls.flat), departures(rig, target.skinned))
    )
    turns = transfer.matched_turns(donor, rig, links, motion, matched)
    if plant and not twins:
        _soften_rolls(donor, rig, legs, turns, falls.rate)
        turns[rig.hips] = steadied(turns[rig.hips], 0.5, falls.rate)
        if len(donor.legs) == len(rig.legs) == 2:
            turns[rig.hips] = gentler_sway(donor, rig, turns[rig.hips])

    poses, controls = rig.reference.repeated(len(theirs)), _controls(target, links, turns)
    rigging = transfer.Rigging(rig, controls)
    rigging.pose(poses)
    keyed = {(control, "rotation") for control in controls} | {(rig.hips_mover, "location")}
    for link in links:
        moves = (twins or link.pair.follow is Follow.ALL) and link.control not in _placed(rig)
        keyed |= {
            (link.control, part) for part in transfer.carry_over(donor, theirs, rig, poses, link, moves)
        }
    centre = _scaled_centre(donor, rig, motion, skip, falls.floor)
    centre[skip:, 2] += posture.level * lying_rise(donor, rig, donor.centre(real)[:, 2] - falls.floor)
    if feet:
        later = {bone: turn[skip:] for bone, turn in turns.items()}
        centre[skip:] += fitted_centre(rig, centre[skip:], later, feet, posture.level, falls.rate, plant)
    _place_hips(rig, poses, centre, turns[rig.hips])
    if goals := transfer.place_goals(rig, poses, turns, target.swivels):
        keyed |= {(bone, "location") for bone in goals}
        rigging.refine(poses)

    work = _footwork(feet, falls.rate) if feet and len(theirs) - skip > 1 else None
    levels = feet.levels if feet and plant and not twins and len(rig.skin) else None
    if levels is not None:
        level_feet(rig, poses[skip:], levels, falls.rate)  # It moves the balls, so they are locked after it.
    plants = plant_feet(rig, poses[skip:], work, lock=plant) if work else []
    if levels is not None:
        raise_arms(rig, poses[skip:], levels.min(axis=1), falls.rate)
    carried = carry_loose(rig, poses, but=[link.control for link in links if twins])
    keyed |= {(bone, part) for bone in carried for part in ("location", "rotation")}
    joints = rig.kinematics(poses[skip:], rig.limb_bones)
    slide = measure_slide(rig, joints, plants, work) if work else None
    floors = np.full(len(theirs) - skip, np.nan)
    if feet:
        floors = np.fmin.reduce(np.where(feet.planted, feet.levels, np.nan), axis=1)
    errors = _limb_errors(donor, real, rig, joints, links)
    return RetargetResult(
        poses, keyed, skip, falls.rate, joints, floors, slide.mean if slide else None, *errors
    )


def _controls(target: RetargetRig, links: Sequence[BoneLink], turns: dict[int, Array]) -> dict[int, Array]:
    """A limb's FK and IK controls both get its turns, so that it follows whichever the rig is switched to."""
    controls = {link.control: turns[link.target] for link in reversed(links)}
    for limb in (*target.rig.legs, *target.rig.arms):
        for joint, doubles in zip((limb.upper, limb.lower, limb.end), limb.doubles, strict=True):
            controls |= {bone: turns[joint] for bone in doubles if joint in turns and bone not in controls}
        aim, pole = target.swivels.get(limb.upper, Swivel())
        if pole and target.rig.skeleton.bones[limb.controls[1]].constrained:
            # Blender's IK poses these itself, and can lose its way if they start out straight.
            aim = None
            for bone in limb.controls[:2]:
                controls.pop(bone, None)
        if limb.goal and limb.end in turns:
            controls[limb.goal] = turns[limb.end]
        if aim and limb.upper in turns:
            share = np.array(IK_LEAD * (limb in target.rig.legs))
            controls[aim] = rotations.mix(turns[limb.upper], turns.get(limb.lower, turns[limb.upper]), share)
    return controls


def _placed(rig: Rig) -> set[int]:
    """The bones whose location comes from the body's travel."""
    return {rig.hips_mover, *(limb.goal for limb in rig.limbs if limb.goal)}


def _leg_numbers(source: Rig, target: Rig, links: Sequence[BoneLink]) -> list[int | None]:
    """For each of the target's legs, the source's leg that it follows; empty if none follows one."""
    followed = {link.target: link.source for link in links}
    uppers = [leg.upper for leg in source.legs]
    numbers = [
        uppers.index(bone) if (bone := followed.get(leg.upper)) in uppers and bone else None
        for leg in target.legs
    ]
    return numbers if any(number is not None for number in numbers) else []


def _feet(source: Rig, motion: Joints, falls: Footfalls, legs: list[int | None], rig: Rig) -> Feet | None:
    if not legs:
        return None
    followed, numbers = np.array([leg is not None for leg in legs]), [leg or 0 for leg in legs]
    scale, toeless = rig.leg / source.leg, np.array([leg.ball == leg.end for leg in rig.legs])
    ankles, balls = np.moveaxis((source.feet(motion)[..., 2] - source.foot_heights)[:, numbers], -1, 0)
    return Feet(
        falls.planted[:, numbers] & followed,
        falls.levels[:, numbers] * scale,
        np.where(followed, (np.minimum(ankles, balls) - falls.floor) * scale, np.inf),
        np.maximum(ankles - balls - FLAT * source.leg, 0.0) * scale * (followed & toeless),
    )


def _soften_rolls(
    source: Rig, rig: Rig, legs: list[int | None], turns: dict[int, Array], rate: float
) -> None:
    for number, (leg, followed) in enumerate(zip(rig.legs, legs, strict=False)):
        if followed is not None and leg.end in turns and rig.flat_feet[number] == leg:
            theirs = source.legs[followed]
            instep = length(head(source.standing, theirs.ball) - head(source.standing, theirs.end))[0]
            turns[leg.end] = gentler_roll(rig, number, turns[leg.end], instep * rig.leg / source.leg, rate)


def _scaled_centre(source: Rig, rig: Rig, motion: Joints, skip: int, floor: float) -> Array:
    travel = source.centre(motion) - source.centre(source.standing) - floor * UP
    origins = head(motion, OBJECT)
    away = max(length((source.centre(motion)[skip] - spot) * LEVEL) for spot in (origins[skip], np.zeros(3)))
    # Only a clip that was made round its rig's own origin keeps its offset from it.
    if away > OVER_ORIGIN * source.leg or np.ptp(origins, axis=0).max() > 1e-4 * source.leg:
        travel -= travel[skip] * LEVEL
    return rig.centre(rig.standing) + travel * rig.leg / source.leg


def _place_hips(rig: Rig, poses: Poses, centre: Array, turn: Array) -> None:
    pivot = head(rig.standing, rig.number(rig.body.hips_control, rig.body.hips))
    place = centre + rotations.rotate(turn, pivot - rig.centre(rig.standing))
    move_bone(rig.skeleton, poses, rig.standing, rig.hips_mover, place - pivot)


def _footwork(feet: Feet, rate: float) -> Footwork:
    count = len(feet.planted)
    level, always = np.zeros(count), np.ones(count, dtype=bool)
    return Footwork(
        np.arange(count) / rate,
        feet.planted,
        level,
        level,
        always,
        ~always,
        levels=feet.levels,
        heels=feet.heels,
        captured=True,
    )


def _limb_errors(
    source: Rig, motion: Joints, rig: Rig, joints: Joints, links: Sequence[BoneLink]
) -> list[float | None]:
    followed = {link.target: link.source for link in links}
    # A joint that only stands in has no link, and is compared with the end of the limb that it follows.
    ends = {limb.upper: limb.end for limb in source.limbs}
    for limb in rig.limbs:
        if rig.skeleton.bones[limb.end].stands_in and followed.get(limb.upper) in ends:
            followed[limb.end] = ends[followed[limb.upper]]

    def segments(limb: LimbBones) -> list[tuple[int, int]]:
        if limb.lower not in followed:
            return [(limb.upper, limb.end)]
        return [(limb.upper, limb.lower), (limb.lower, limb.end)]

    def error(limbs: Sequence[LimbBones]) -> float | None:
        angles = []
        for start, end in (pair for limb in limbs for pair in segments(limb)):
            if start in followed and end in followed:
                ours = unit(head(joints, end) - head(joints, start))
                theirs = unit(head(motion, followed[end]) - head(motion, followed[start]))
                angles.append(np.arccos(np.clip(dot(ours, theirs), -1.0, 1.0)).mean())
        return float(np.mean(angles)) if angles else None

    return [error(rig.arms), error(rig.legs)]
