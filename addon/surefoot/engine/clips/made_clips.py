"""Standing, jumping and getting up for a rig that has no clips of them, posed with two-bone IK."""

from typing import Any, NamedTuple

import numpy as np

from ..anatomy.body import Side
from ..anatomy.loose import carry_loose
from ..anatomy.rig import LimbBones, Rig
from ..ik.limbs import knee_direction, place_limb, wrist_of
from ..maths import rotations
from ..maths.arrays import UP, Array, ease, length, unit
from ..maths.placement import FORWARD, LEFT
from ..pose.clip import Clip
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import Joints, head, orientation
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT

SAMPLES_PER_SECOND = 60
RELAXED_REACH = 0.98
"""Of a limb's length."""
SPREAD = 0.3, 1.0
"""The least and the most that a hanging arm goes outward for each unit that it goes down."""
BREATH_SECONDS, BREATH_SAMPLES, BREATH = 4.0, 41, np.radians(1.2)
"""A breath, and how far it tips the chest."""


class KeyPose(NamedTuple):
    """A key pose, or arrays of them; those of feet and arms may be [limb, sample].

    Lengths are in legs, angles in degrees.
    """

    time: Any
    crouch: Any = 0.0
    lean: Any = 0.0
    tuck: Any = 0.0
    """How far the feet are drawn up."""
    heel: Any = 0.0
    """How far the foot points down."""
    swing: Any = 0.0
    """The arms, forward from hanging."""
    reach: Any = 0.93
    """The arms, as a share of their length."""
    arms: Any = 1.0
    """How far the arms have left the standing pose."""
    ahead: Any = 0.0
    """How far the feet are in front of where they stand."""


STANDING = KeyPose(0.0, arms=0.0)
LAUNCH = KeyPose(0.42, crouch=-0.05, lean=6, heel=32, swing=105, reach=0.84)
TOUCH = KeyPose(0.0, crouch=0.0, lean=8, heel=14, swing=42, reach=0.88)
TAKE_OFF = (STANDING, KeyPose(0.27, crouch=0.33, lean=36, swing=-48, reach=0.97), LAUNCH)
AIR = (
    LAUNCH._replace(time=0.0),
    KeyPose(0.12, crouch=-0.05, lean=2, tuck=0.04, heel=42, swing=135, reach=0.88),
    KeyPose(0.42, crouch=-0.03, lean=15, tuck=0.40, heel=28, swing=88, reach=0.78),
    TOUCH._replace(time=0.8),
)
LANDING = (TOUCH, KeyPose(0.15, crouch=0.32, lean=30, swing=30, reach=0.82), STANDING._replace(time=0.62))
SQUAT = KeyPose(0.8, crouch=0.6, lean=55, swing=35, reach=0.95)
GETTING_UP = (SQUAT._replace(time=0.0), SQUAT, STANDING._replace(time=1.4))
"""A body that lies has until the second pose to gather itself into it."""


def made_clip(rig: Rig, shapes: tuple[KeyPose, ...], grounded: bool) -> Clip:
    duration = shapes[-1].time
    times = np.linspace(0.0, duration, round(duration * SAMPLES_PER_SECOND) + 1)
    contacts = np.full((len(times), len(rig.legs)), grounded)
    return Clip(posed(rig, KeyPose(*_through(shapes, times))), duration, contacts)


def made_idle(rig: Rig) -> Clip:
    """A loop that stands at ease and breathes."""
    stance = made_clip(rig, (STANDING,), grounded=True)
    poses, body = stance.poses.repeated(BREATH_SAMPLES), rig.body
    angles = 0.5 * BREATH * (np.cos(np.linspace(0.0, 2.0 * np.pi, BREATH_SAMPLES)) - 1.0)
    chest = rig.number(body.spine_control, body.spine) if rig.is_upright else OBJECT
    for bone, share in ((chest, 1.0), (rig.number(body.head_control, body.head), -0.7)):
        if bone != OBJECT and rig.legs:
            turn_bone(poses, rig.standing, bone, rotations.about(LEFT, share * angles))
    return Clip(poses, BREATH_SECONDS, np.repeat(stance.contacts, BREATH_SAMPLES, axis=0))


def _through(shapes: tuple[KeyPose, ...], times: Array) -> Array:
    """[field, sample]: eased between shapes, but at full speed where the feet leave or meet the ground."""
    keys = np.array(shapes)
    segment = np.clip(np.searchsorted(keys[:, 0], times, "right") - 1, 0, max(len(keys) - 2, 0))
    start, end = keys[segment], keys[np.minimum(segment + 1, len(keys) - 1)]
    fraction = (times - start[:, 0]) / np.maximum(end[:, 0] - start[:, 0], 1e-9)
    progress = ease(fraction)
    if shapes is TAKE_OFF:
        progress = np.where(segment == len(keys) - 2, fraction**2, progress)
    if shapes is LANDING:
        progress = np.where(segment == 0, 1.0 - (1.0 - fraction) ** 2, progress)
    return np.asarray((start + (end - start) * progress[:, None]).T)


def posed(rig: Rig, shape: KeyPose) -> Poses:
    crouch, lean = shape.crouch, shape.lean * rig.litheness
    tuck, heel, ahead = (
        np.broadcast_to(part, (len(rig.legs), len(crouch)))
        for part in (shape.tuck, np.radians(shape.heel), shape.ahead)
    )
    poses = rig.reference.repeated(len(crouch))
    if not rig.legs:
        return poses
    before = {bone: np.repeat(joint, len(crouch), axis=0) for bone, joint in rig.standing.items()}
    upright = rig.is_upright
    feet = [_foot(rig, leg, tuck[n], heel[n], ahead[n]) for n, leg in enumerate(rig.legs)]

    # Hips go back as they go down, which keeps the weight over the feet.
    shift = (-UP - 0.35 * FORWARD * upright) * (crouch * rig.leg)[:, None] + straightening(rig) * UP
    shift[:, 2] -= _out_of_reach(rig, shift, [ankle for ankle, _ in feet])
    move_bone(rig.skeleton, poses, before, rig.hips_mover, shift)
    if upright:
        body = rig.body
        for names, share in (((body.spine_control, body.spine), 1.0), ((body.head_control, body.head), -0.5)):
            if any(names):
                turn_bone(poses, before, rig.number(*names), rotations.about(LEFT, share * np.radians(lean)))

    joints = rig.kinematics(poses, rig.limb_bones)
    for number, (leg, (ankle, turned)) in enumerate(zip(rig.legs, feet, strict=True)):
        pole = knee_direction(rig, leg, before)
        place_limb(rig, poses, leg, joints, wrist_of(leg, before, joints), ankle, pole, turned)
        if leg.ball != leg.end and not leg.goal:
            toes_flat = heel[number] * (1.0 - ease(tuck[number] / 0.04))
            turn_bone(poses, joints, leg.ball, rotations.about(LEFT, -toes_flat))
    swings = np.broadcast_to(np.radians(shape.swing), (len(rig.arms), len(crouch)))
    # Wings and the arms of a level body keep their pose.
    reach, weight = shape.reach, shape.arms * upright
    if rig.needs_relaxing:
        reach, weight = RELAXED_REACH + (reach - RELAXED_REACH) * weight, np.ones(len(crouch))
    for arm, swing in zip(rig.arms, swings, strict=True):
        own = np.ones(len(crouch)) if arm.rigid_span else reach
        _swing_arm(rig, poses, arm, joints, wrist_of(arm, before, joints), (swing, own, weight))
    carry_loose(rig, poses)
    return poses


def straightening(rig: Rig) -> float:
    """How far the hips of a pose in mid-stride have to rise for the body to stand."""
    if not rig.is_mid_stride:
        return 0.0
    leg = rig.flat_feet[0]
    line = (head(rig.standing, leg.upper) - head(rig.standing, leg.end))[0]
    upright = (RELAXED_REACH * leg.length(rig.standing)[0]) ** 2 - length(line[:2]) ** 2
    return max(float(np.sqrt(max(upright, 0.0)) - line[2]), 0.0)


def _foot(rig: Rig, leg: LimbBones, tuck: Array, heel: Array, ahead: Array) -> tuple[Array, Array]:
    """The ankle's place and orientation. A foot that the reference pose has lifted is put down."""
    standing = rig.standing
    flat = rig.flat_feet[rig.legs.index(leg)]
    ankle, ball = head(standing, leg.end), head(standing, leg.ball)
    level = rotations.IDENTITY
    if flat != leg:
        mirror = np.array([-1.0, 1.0, 1.0])
        instep = (head(standing, flat.ball) - head(standing, flat.end)) * mirror
        level = rotations.between(ball - ankle, instep)
        ankle = head(standing, leg.upper) + (head(standing, flat.end) - head(standing, flat.upper)) * mirror
        ankle[:, 2] = head(standing, flat.end)[:, 2]
        ball = ankle + instep
    # A foot with no ball has nothing to roll over, and neither has a paw.
    rolls = leg.ball != leg.end and len(rig.legs) <= 2
    pitch = rotations.about(LEFT, heel if rolls else heel * ease(tuck / 0.2))
    ankle = ball + rotations.rotate(pitch, ankle - ball) + (UP - 0.2 * FORWARD) * (tuck * rig.leg)[:, None]
    ankle += FORWARD * (ahead * rig.leg)[:, None]
    return ankle, rotations.multiply(pitch, rotations.multiply(level, orientation(standing, leg.end)))


def _out_of_reach(rig: Rig, shift: Array, ankles: list[Array]) -> Array:
    """How much lower the hips have to be for every leg to reach its ankle."""
    excess = np.zeros(len(shift))
    for leg, ankle in zip(rig.legs, ankles, strict=True):
        hip = head(rig.standing, leg.upper)
        longest = np.maximum(0.995 * leg.length(rig.standing), length(hip - head(rig.standing, leg.end)))
        excess = np.maximum(excess, length(hip + shift - ankle) - longest)
    return excess


def _spread(rig: Rig, arm: LimbBones) -> float:
    """How far outward an arm has to hang for its wrist to clear the skin of the trunk and the legs."""
    if not len(rig.skin):
        return SPREAD[0]
    shoulder, span = head(rig.standing, arm.upper)[0], float(arm.length(rig.standing)[0])
    offsets = rig.standing_skin[~rig.skin_below(other.upper for other in rig.arms)] - shoulder
    beside = offsets[(offsets[:, 2] < -0.6 * span) & (offsets[:, 2] > -span)]
    slopes = beside @ LEFT * (1.0 if arm.side is Side.LEFT else -1.0) / -beside[:, 2]
    return float(np.clip(slopes.max(initial=0.0) + 0.5 * SPREAD[0], *SPREAD))


def _swing_arm(
    rig: Rig, poses: Poses, arm: LimbBones, joints: Joints, wrist: Array, shape: tuple[Array, Array, Array]
) -> None:
    swing, reach, weight = (part[:, None] for part in shape)
    outward = LEFT if arm.side is Side.LEFT else -LEFT
    spread = _spread(rig, arm)
    shoulder = head(joints, arm.upper)
    direction = unit(FORWARD * np.sin(swing) - UP * np.cos(swing) + spread * outward)
    elbow = -FORWARD * np.cos(swing) - UP * np.sin(swing) + 0.3 * outward

    # Blending direction and distance apart swings the arm, where a straight line would fold it.
    current = wrist - shoulder
    distance = length(current)[:, None] * (1 - weight) + reach * arm.length(joints)[:, None] * weight
    target = shoulder + unit(unit(current) * (1 - weight) + direction * weight) * distance
    bent = unit(head(joints, arm.lower) - 0.5 * (shoulder + wrist))
    place_limb(rig, poses, arm, joints, wrist, target, bent * (1 - weight) ** 4 + elbow * weight)
