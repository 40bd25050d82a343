"""Flips and spins, about the centre of mass."""

import math

from ....anatomy.masses import Masses
from ....anatomy.rig import Rig
from ....jumps.turns import turned
from ....maths import rotations
from ....maths.arrays import UP, Array
from ....model.jump import Leap
from ....pose.editing import move_rigidly, turning_about
from ....pose.poses import Poses
from .carriage import whole_body
from .strokes import sideways


def tumble(rig: Rig, masses: Masses, poses: Poses, leap: Leap, shares: Array, yaws: Array) -> None:
    """Turns world-space `poses` in place, at those `shares` of their flight."""
    angles, carriers = math.tau * turned(shares), whole_body(rig)
    flip, spin = (
        rotations.about(sideways(yaws), leap.flips * angles),
        rotations.about(UP, leap.spins * angles),
    )
    turn, joints = rotations.multiply(flip, spin), rig.kinematics(poses, [*masses.bones, *carriers])
    move_rigidly(rig.skeleton, poses, joints, carriers, turning_about(masses.centre(joints), turn))
