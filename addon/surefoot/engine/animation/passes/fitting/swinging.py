"""Swings a tail or an arm up until its skin is out of the floor."""

from collections.abc import Callable

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import LEVEL, UP, Array, blurred, cross, envelope, length, unit
from ....pose.editing import turn_bone
from ....pose.kinematics import head
from ....pose.poses import Poses

ANGLES = np.radians(np.arange(0.0, 61.0, 1.5))
"""Those that are tried."""

Floor = Callable[[Array, Array], Array]
"""From points [frame, point, 3] and the numbers of those frames to how low each frame's may go."""


def swing_up(
    rig: Rig, poses: Poses, top: int, own: Array, soles: Array, floor_of: Floor, easing: int
) -> None:
    """Turns the bone `top` further the way that its `own` skin already sticks out, over `easing` frames.

    `soles` has the height at which the body stands on each frame.
    """
    joints = rig.kinematics(poses, [top])
    reach = length(rig.standing_skin[own] - head(rig.standing, top)).max()
    near = np.flatnonzero(head(joints, top)[:, 2] - soles < reach)
    if not len(near):
        return
    skin = rig.skin[own].outline
    points = skin.posed(rig.skeleton, rig.kinematics(poses.taken(near), skin.bones))
    root, floor = head(joints, top)[near, None], floor_of(points, near)[:, None]
    sunk, offsets = points[..., 2] < floor, points - root
    if not sunk.any():
        return
    low = sunk.any(axis=1)
    ways, frames = np.zeros((len(poses), 3)), near[low]
    ways[near] = (offsets * sunk[..., None]).sum(axis=1) * LEVEL
    # Going on the way that it sticks out can tip something else in, such as a sword. Sideways seldom does.
    aside = (head(joints, top) - head(joints, rig.skeleton.bones[top].parent)) * LEVEL
    axes = [cross(unit(way), UP) for way in (blurred(ways, 2 * easing), aside)]
    tried = [_least_turns(axis[frames], offsets[low], (floor - root[..., 2])[low, 0]) for axis in axes]
    best = int(np.argmin([left for _, left in tried]))
    angles = np.zeros(len(poses))
    angles[frames] = tried[best][0]
    turn_bone(poses, joints, top, rotations.from_vector(axes[best] * envelope(angles, easing)[:, None]))


def _least_turns(axes: Array, offsets: Array, floors: Array) -> tuple[Array, float]:
    """The angles that lift `offsets` [frame, point, 3] to `floors`, or nearest; and the depth left."""
    turns = rotations.to_matrix(rotations.from_vector(ANGLES[:, None, None] * axes))
    heights = offsets @ turns[:, :, 2].transpose(1, 2, 0)
    depths = np.maximum(floors - heights.min(axis=1).T, 0.0)
    return ANGLES[depths.argmin(axis=0)], float(depths.min(axis=0).sum())
