"""A body that lies or swims is not on its feet, so they cannot say how high it is."""

from typing import NamedTuple

import numpy as np

from ..anatomy.rig import Rig
from ..maths.arrays import TINY, Array, ease, length, unit
from ..pose.kinematics import Joints, head

OVER_FEET, OVER_FEET_WHEN_LEVEL = 0.2, 0.6
"""Legs; how far above its lower ankle a body's hips are if it stands, with its trunk upright and level."""
UNDER = 0.35
UPRIGHT = 0.7
"""The least upward part of a standing biped's trunk direction."""
LEANING, LEANING_SPAN = 0.8, 0.4
"""A trunk begins to count as level when that part is below the first, and fully so by the second less."""
LYING_SPAN = 0.3
"""Legs that the hips sink, from leaving the feet until the body fully lies."""
NEAR_FLOOR = 0.4
"""Trunk lengths; lower hips are on the floor, and those twice as high are clear of it."""


class Posture(NamedTuple):
    afoot: Array
    """[frame]"""
    level: Array
    """[frame]: from 0 to 1 as it lies or swims instead."""


def trunk_length(rig: Rig) -> float:
    trunk = head(rig.standing, rig.trunk_top) - rig.centre(rig.standing)
    return max(float(length(trunk)[0]), TINY)


def find_posture(rig: Rig, motion: Joints) -> Posture:
    """Only a biped is ever taken to be off its feet."""
    centre = rig.centre(motion)
    top = rig.trunk_top
    if len(rig.legs) != 2 or unit(head(rig.standing, top) - rig.centre(rig.standing))[0, 2] < UPRIGHT:
        return Posture(np.ones(len(centre), dtype=bool), np.zeros(len(centre)))
    flat = ease((LEANING - unit(head(motion, top) - centre)[:, 2]) / LEANING_SPAN)
    ankles = (centre[:, None] - rig.feet(motion)[:, :, 0]) / rig.leg
    # However far it bends, a body with a foot under it is squatting.
    stretched = ease(length(ankles[..., :2]).min(axis=1) / UNDER - 1.0)
    over = ankles[..., 2].max(axis=1)
    needed = OVER_FEET + (OVER_FEET_WHEN_LEVEL - OVER_FEET) * flat * stretched
    return Posture(over > needed, flat * ease((needed - over) / LYING_SPAN))


def lying_rise(source: Rig, rig: Rig, heights: Array) -> Array:
    """What to add to the hips' height, scaled by the legs, for a trunk on the floor to be scaled as a trunk.

    `heights` are those of the source's hips above its floor.
    """
    near_floor = 1.0 - ease(heights / (NEAR_FLOOR * trunk_length(source)) - 1.0)
    return heights * near_floor * (trunk_length(rig) / trunk_length(source) - rig.leg / source.leg)
