"""A leg that stands on its toes has three segments, and all three help it to reach."""

import numpy as np

from ....anatomy.rig import LimbBones
from ....ik.chains import Goal, Linkage, joint_toward
from ....ik.fabrik import solve_fabrik
from ....maths import rotations
from ....maths.arrays import Array, ease, length
from ....pose.kinematics import Joints, head

TAKE_OVER = 0.06
"""The share of the leg's length by which two bones fall short when the third has joined in fully."""
SWEEPS = 6


def hock_roll(leg: LimbBones, joints: Joints, ball: Array, instep: Array, longest: Array) -> Array:
    """The turn of `instep`, from the ball to the hock, on frames where two bones cannot reach the hock."""
    hip = head(joints, leg.upper)
    share = ease((length(ball + instep - hip) / longest - 1.0) / TAKE_OVER)
    roll, short = np.zeros_like(hip), share > 0.0
    if short.any():
        points = [head(joints, bone)[short] for bone in (leg.upper, leg.lower, leg.end, leg.ball)]
        chain = [joint_toward(number - 1, points[number], points[number + 1]) for number in range(3)]
        linkage = Linkage.of(chain, [Goal(2, points[3], ball[short])])
        placed = linkage.place(solve_fabrik(linkage, linkage.start(), SWEEPS))
        shared = rotations.between(instep[short], placed.heads[:, 2] - placed.tips[:, 0])
        roll[short] = rotations.to_vector(shared) * share[short, None]
    return rotations.from_vector(roll)
