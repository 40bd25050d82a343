"""How far a heel lifts: more where a leg would not reach, and less where it would fold up."""

import numpy as np

from ....anatomy.rig import LimbBones, Rig
from ....ik.limbs import hip_drop
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, blurred, cross, dot, ease, envelope, length, unit
from ....maths.placement import front_of
from ....pose.kinematics import Joints, head
from .foot_paths import FootPath
from .footwork import Footwork

FOLDED = 0.6
"""Of a leg's length, from the hip to the ankle."""
HIGHEST_HEEL = np.radians(35.0)
USUAL_FOOT = 0.2
"""Legs from the ankle to the tip of a foot that has no toe bone to say so."""
TRAILING = 0.3
"""Legs behind the hip, from which it may rise fully."""
EXTRA_LIFT = 1.5
"""Such a foot's heel may rise again by this many times what it has lifted."""


def heel_roll(hip: Array, instep: Array, foot: FootPath, longest: Array, work: Footwork) -> Array:
    """A foot that trails too far rolls onto its ball. `instep` goes from the ball to the ankle."""
    to_hip = hip - foot.ball
    distance, size = length(to_hip), length(instep)
    spread = np.maximum(2.0 * distance * size, TINY)
    now = np.arccos(np.clip(2.0 * dot(to_hip, instep) / spread, -1.0, 1.0))
    wanted = np.arccos(np.clip((distance**2 + size**2 - longest**2) / spread, -1.0, 1.0))
    # Only a foot behind the hip gains by lifting its heel.
    trails = ease(-dot(unit(instep * LEVEL), to_hip) / (0.15 * longest) + 0.5)
    angle = np.clip(now - wanted - 1e-6, 0.0, HIGHEST_HEEL) * trails * foot.planted
    if not angle.any():
        return np.broadcast_to(rotations.IDENTITY, (len(hip), 4))
    return rotations.about(unit(cross(instep, to_hip)), envelope(angle, work.frames(0.08)) * work.begun)


def heel_drop(rig: Rig, leg: LimbBones, posed: Joints, line: Array, work: Footwork) -> Array:
    """On stairs a lifted heel can come so near the hip that the knee would flip, so it lifts less."""
    shortest = np.minimum(
        FOLDED * leg.length(posed), 0.9 * length(head(posed, leg.end) - head(posed, leg.upper))
    )
    share = ease((shortest - length(line)) / np.maximum(0.4 * shortest, TINY))
    if not share.any():
        return rotations.IDENTITY
    turn = rig.turn_from_standing(posed, leg.end)
    tipped = rotations.to_vector(rotations.between(rotations.rotate(turn, UP), UP))
    return rotations.from_vector(tipped * (envelope(share, work.frames(0.05)) * work.begun)[:, None])


def tiptoe(
    rig: Rig, number: int, hip: Array, foot: FootPath, longest: Array, work: Footwork
) -> tuple[Array, Array]:
    """With no toes it is the ankle that is locked, and it lifts rather than pull the hips down.

    In a capture, only a heel that is lifting anyway does. Returns its rise and roll.
    """
    if work.heels is None:
        most = _toeless_heel_lift(rig, hip - foot.ball, work.yaws) * work.begun
    else:
        most = EXTRA_LIFT * work.heels[:, number]
    wanted = envelope(hip_drop(hip, foot.ball, longest) * foot.planted, work.frames(0.05))
    rise = blurred(np.minimum(wanted, most), work.frames(0.03))
    angle = np.minimum(rise / (USUAL_FOOT * rig.leg), HIGHEST_HEEL)
    return rise, rotations.about(unit(cross(UP, hip - foot.ball)), angle)


def _toeless_heel_lift(rig: Rig, to_hip: Array, yaws: Array) -> Array:
    """How far the ankle of a foot with no toe bone can rise. Only a foot behind the hip can."""
    behind = dot(to_hip, front_of(yaws)) / rig.leg
    return USUAL_FOOT * rig.leg * np.sin(HIGHEST_HEEL) * ease(behind / TRAILING)


def rises_on_tiptoe(rig: Rig, leg: LimbBones, work: Footwork) -> bool:
    has_foot = not rig.skeleton.bones[leg.end].stands_in
    return leg.ball == leg.end and (work.heels is not None or (work.natural and has_foot))
