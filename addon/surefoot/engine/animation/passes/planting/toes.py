"""Toes that would dip into the ground lie flat on it instead."""

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, cross, dot, ease, length, unit
from ....pose.editing import turn_bone
from ....pose.kinematics import Joints, head
from ....pose.poses import Poses
from .foot_paths import FootPath
from .soles import sole_ends

MOST_BEND = np.radians(75.0)
NEAR = 0.5
"""They bend fully once the ground is so near that this share of their length could lie along it."""


def bend_toes(rig: Rig, poses: Poses, joints: Joints, leg: int, foot: FootPath, roll: Array) -> None:
    """`roll` is how the foot has been turned since its `joints` were found, as seen from level ground."""
    ball, tip = rig.legs[leg].ball, _tip(rig, leg)
    turn = rotations.multiply(roll, rig.turn_from_standing(joints, ball))
    toes, hinge = rotations.rotate(turn, tip), unit(rotations.rotate(turn, cross(tip, UP)) * LEVEL)
    lowest = np.arcsin(np.clip((foot.ground - foot.ball[:, 2]) / max(length(tip), TINY), -1.0, 0.0))
    # Under a steep foot they point backward, so the bend wears off only as the ground gets out of reach.
    pitch = np.arctan2(toes[:, 2], dot(toes, cross(UP, hinge)))
    bend = np.clip(lowest - pitch, 0.0, MOST_BEND) * (toes[:, 2] < 0.0) * ease(np.cos(lowest) / NEAR)
    if bend.max() > 1e-4:
        turn_bone(
            poses, joints, ball, rotations.about(rotations.rotate(rotations.inverse(roll), hinge), bend)
        )


def _tip(rig: Rig, leg: int) -> Array:
    """From the ball of a standing foot to the end of its sole."""
    tip = (rig.toe_tips(rig.standing)[0, leg] - head(rig.standing, rig.legs[leg].ball))[0]
    if len(rig.skin) and tip[:2].any():
        tip[:2] *= max(sole_ends(rig, leg)[1] / length(tip[:2]), 1.0)
    return np.asarray(tip)
