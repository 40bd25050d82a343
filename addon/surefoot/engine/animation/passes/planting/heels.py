"""How far a heel lifts: more where a leg would not reach, and less where it would fold up."""

import numpy as np

from ....anatomy.rig import LimbBones, Rig
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, blurred, cross, dot, ease, envelope, length, unit
from ....pose.kinematics import Joints, head
from .foot_paths import FootPath
from .footwork import Footwork

FOLDED = 0.6
"""Of a leg's length, from the hip to the ankle."""
HIGHEST_HEEL = np.radians(35.0)
USUAL_FOOT = 0.2
"""Legs from the ankle to the tip of a foot that has no toe bone to say so."""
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
    rig: Rig, lifted: Array, hip: Array, foot: FootPath, longest: Array, work: Footwork
) -> tuple[Array, Array]:
    """With no toes it is the ankle that is locked, so it trails further than it did in the capture.

    A heel that is lifting anyway lifts more, rather than pull the hips down. Returns its rise and roll.
    """
    wanted = envelope(hip_drop(hip, foot.ball, longest) * foot.planted, work.frames(0.05))
    rise = blurred(np.minimum(wanted, EXTRA_LIFT * lifted), work.frames(0.03))
    angle = np.minimum(rise / (USUAL_FOOT * rig.leg), HIGHEST_HEEL)
    return rise, rotations.about(unit(cross(UP, hip - foot.ball)), angle)


def hip_drop(hip: Array, ankle: Array, longest: Array) -> Array:
    """How far the hip has to come down for the leg to reach."""
    across = length((hip - ankle)[:, :2])
    drop = hip[:, 2] - ankle[:, 2] - np.sqrt(np.maximum(longest**2 - across**2, 0.0))
    return np.where(drop > 1e-7 * longest, drop, 0.0)
