"""Measures a character's size and soles, on its skin where it has one."""

from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, length
from ..pose.kinematics import head
from ..pose.skeleton import OBJECT
from .rig import Rig
from .stance import outline

HUMAN_LEG = 0.85
"""Metres. Presets and physics are tuned for a leg of this length."""
NEAR_FOOT = 0.15
"""Of the height; what is further from a foot is a cape or a sword."""
ON_PLANE = (0.025, 0.15)
"""Legs; soles this close to an origin's level were meant to stand on it: with a mesh, and without."""
LOWEST = 0.5
"""Legs; the least height, for a body that lies flat."""
SLIMMEST = 0.16
"""The least radius, in heights."""
AROUND_LEGS = 1.2
"""The least radius, in distances from the middle to the top of the furthest leg."""


class Size(NamedTuple):
    height: float
    radius: float
    sole_depth: float


def measure_size(rig: Rig, skin: Array, parent_level: float) -> Size:
    """The size of a rig that stands with its lowest joint at height zero.

    `skin` is [vertex, 3] in character space, and may be empty. `parent_level` is the height there of the
    origin of the object's parent, or of the world.
    """
    points = skin if len(skin) else outline(rig, rig.standing)
    feet = [head(rig.standing, bone)[0] for leg in rig.flat_feet for bone in (leg.end, leg.ball)]
    near = (
        np.min([length(skin - foot) for foot in feet], axis=0) < NEAR_FOOT * np.ptp(points[:, 2])
        if feet
        else slice(None)
    )
    soles = float(skin[near, 2].min(initial=0.0))

    levels = np.array([rig.reference.location[0, OBJECT, 2], parent_level])
    nearest = float(levels[np.abs(levels - soles).argmin()])
    slack = ON_PLANE[not len(skin[near])] * rig.leg
    if soles - slack < nearest < soles + ON_PLANE[0] * rig.leg:
        soles = nearest

    height = max(float(points[:, 2].max()) - soles, LOWEST * rig.leg)
    stance = max((float(length(head(rig.standing, leg.upper)[0, :2])) for leg in rig.legs), default=0.0)
    return Size(height, max(SLIMMEST * height, AROUND_LEGS * stance), -soles)
