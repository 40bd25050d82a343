"""Where a foot's heel and the tip of its toes are, from its ball."""

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import UP, Array, length
from ....maths.placement import FORWARD
from ....pose.kinematics import Joints, head

SHORTEST_INSTEP, LONGEST_END = 0.08, 0.4
"""Legs."""


def sole_ends(rig: Rig, leg: int) -> Array:
    """(heel, toe): how far ahead of the ball. Those of the skin, or of a usual foot if that is longer."""
    flat = rig.flat_feet[leg]
    instep = max(length(rig.insteps[leg][:2]), SHORTEST_INSTEP * rig.leg)
    heel, toe = instep * np.array((-1.25, 0.5) if flat.ball != flat.end else (-0.6, 1.5))
    if len(rig.skin):
        shoe = (rig.standing_skin[rig.skin_below([flat.end])] - head(rig.standing, flat.ball)) @ FORWARD
        shoe = shoe.clip(-LONGEST_END * rig.leg, LONGEST_END * rig.leg)
        heel, toe = shoe.min(initial=heel), shoe.max(initial=toe)
    return np.array([heel, toe])


def level_soles(rig: Rig, leg: int, yaws: Array) -> Array:
    """[frame, (heel, toe), 3]: level offsets from the ball of a flat foot."""
    return rotations.rotate(rotations.about(UP, yaws), FORWARD)[:, None] * sole_ends(rig, leg)[:, None]


def posed_soles(rig: Rig, leg: int, joints: Joints, yaws: Array) -> Array:
    """[frame, (heel, toe), 3]: from the ball's joint to the ends of the sole, as the foot is tipped."""
    bones, down = rig.legs[leg], -rig.foot_heights[leg, 1] * UP
    if rig.flat_feet[leg] != bones:  # The reference pose does not show how this one stands.
        return level_soles(rig, leg, yaws) + down
    turns = np.stack([rig.turn_from_standing(joints, bone) for bone in (bones.end, bones.ball)], axis=1)
    return rotations.rotate(turns, sole_ends(rig, leg)[:, None] * FORWARD + down)
