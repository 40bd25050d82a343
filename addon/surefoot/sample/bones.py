"""The mannequin's skeleton: 1.8 m tall, facing −Y, with its soles at zero and its left towards +X."""

from typing import NamedTuple

import numpy as np

from ..engine.maths import rotations
from ..engine.maths.arrays import Array

SIDES = {"L": 1.0, "R": -1.0}

SHOULDER = np.array([0.195, 0.0, 1.435])
HIP = np.array([0.095, 0.0, 0.94])
KNEE = np.array([0.095, -0.015, 0.51])
ANKLE = np.array([0.095, 0.0, 0.09])
BALL = np.array([0.095, -0.135, 0.028])
TOE_TIP = np.array([0.095, -0.215, 0.028])
HEEL = np.array([0.095, 0.06, 0.0])

ARM_SPREAD = rotations.about(np.array([0.0, -1.0, 0.0]), np.radians(40.0))
"""Takes a left arm from hanging straight down to its rest pose."""
ELBOW_DROP, WRIST_DROP, FINGERTIP_DROP = 0.295, 0.555, 0.735


class SampleBone(NamedTuple):
    name: str
    parent: str
    head: Array
    tail: Array


def links() -> list[SampleBone]:
    """Every bone, parents first."""
    spine = [np.array([0.0, 0.0, z]) for z in (0.98, 1.07, 1.19, 1.32, 1.49, 1.59, 1.8)]
    arm = [_on_arm(drop) for drop in (0.0, ELBOW_DROP, WRIST_DROP, FINGERTIP_DROP)]
    arm.insert(0, np.array([0.03, 0.0, 1.445]))
    leg = [HIP, KNEE, ANKLE, BALL, TOE_TIP]
    found = [SampleBone("root", "", np.zeros(3), np.array([0.0, 0.3, 0.0]))]
    found += _chain("root", ["hips", "spine", "chest", "upper_chest", "neck", "head"], np.array(spine))
    for side, sign in SIDES.items():
        for parent, names, joints in (
            ("upper_chest", ("clavicle", "upper_arm", "forearm", "hand"), arm),
            ("hips", ("thigh", "shin", "foot", "toe"), leg),
        ):
            found += _chain(parent, [f"{name}.{side}" for name in names], np.multiply(joints, (sign, 1, 1)))
    return found


def _on_arm(drop: float) -> Array:
    return SHOULDER + rotations.rotate(ARM_SPREAD, np.array([0.0, 0.0, -drop]))


def _chain(parent: str, names: list[str], joints: Array) -> list[SampleBone]:
    return list(map(SampleBone, names, [parent, *names], joints, joints[1:]))
