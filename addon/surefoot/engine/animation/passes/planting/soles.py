"""Points along a foot's sole, from its heel to the tip of its toes."""

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import UP, Array, length
from ....maths.placement import FORWARD, front_of
from ....pose.kinematics import Joints, head

SHORTEST_INSTEP, LONGEST_END = 0.08, 0.6
"""Legs."""
MARGIN = 1.08
"""Times a sole's length, since a shoe also has a width and may be turned out."""
BEHIND, AHEAD = np.array([1.0, 0.7, 0.35]), np.array([0.5, 0.8, 1.0])
"""Shares of the way from the ball to the heel, and to the tip. A step's edge can get between the two."""


def sole_ends(rig: Rig, leg: int) -> tuple[float, float]:
    """How far heel and tip are ahead of the ball. Those of the skin, or of a usual foot if that is longer."""
    flat = rig.flat_feet[leg]
    instep = max(length(rig.insteps[leg][:2]), SHORTEST_INSTEP * rig.leg)
    heel, toe = instep * np.array((-1.25, 0.5) if flat.ball != flat.end else (-0.6, 1.5))
    if len(rig.skin):
        # A rig may have its whole boot on the shin.
        is_low = rig.standing_skin[:, 2] < rig.foot_heights[leg, 0] + SHORTEST_INSTEP * rig.leg
        own = rig.skin_below([flat.end]) | (rig.skin_below([flat.lower]) & is_low)
        shoe = (rig.standing_skin[own] - head(rig.standing, flat.ball)) @ FORWARD
        shoe = shoe.clip(-LONGEST_END * rig.leg, LONGEST_END * rig.leg)
        heel, toe = shoe.min(initial=heel), shoe.max(initial=toe)
    return float(heel), float(toe)


def level_soles(rig: Rig, leg: int, yaws: Array) -> Array:
    """[frame, point, 3]: level offsets from the ball of a flat foot."""
    return np.asarray(front_of(yaws)[:, None] * _along(rig, leg))


def posed_soles(rig: Rig, leg: int, joints: Joints, yaws: Array) -> Array:
    """[frame, point, 3], as the foot is placed and tipped."""
    bones, down = rig.legs[leg], -rig.foot_heights[leg, 1] * UP
    ball = head(joints, bones.ball)[:, None]
    if rig.flat_feet[leg] != bones:  # The reference pose does not show how this one stands.
        return np.asarray(ball + level_soles(rig, leg, yaws) + down)
    bends = not rig.skin_below([bones.end]).any() or rig.skin_below([bones.ball]).any()
    foot, toes = (
        rig.turn_from_standing(joints, bone) for bone in (bones.end, bones.ball if bends else bones.end)
    )
    turns = np.stack([foot] * len(BEHIND) + [toes] * len(AHEAD), axis=1)
    return np.asarray(ball + rotations.rotate(turns, _along(rig, leg) * FORWARD + down))


def _along(rig: Rig, leg: int) -> Array:
    heel, toe = sole_ends(rig, leg)
    return MARGIN * np.append(BEHIND * heel, AHEAD * toe)[:, None]
