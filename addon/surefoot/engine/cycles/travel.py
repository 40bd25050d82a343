"""How far a looping clip carries its bones on each pass."""

import numpy as np

from ..anatomy.rig import RigMap
from ..maths.arrays import Array
from ..pose.kinematics import head
from ..pose.poses import Poses

LEVEL_TRAVEL = 2.0
"""A clip travels if its hips end this many times further away than they end higher or lower."""


def travel_per_pass(rig_map: RigMap, ends: Poses, world_ends: Poses) -> Array:
    """[bone, 3]: what each pass adds to the locations, so that a clip that travels goes on.

    `ends` are the clip's first and last pose, and `world_ends` the same with the object in the world.
    """
    joints = rig_map.kinematics(world_ends, [rig_map.hips])
    x, y, rise = np.diff(head(joints, rig_map.hips), axis=0)[0]
    travel = np.zeros_like(ends.location[0])
    if np.hypot(x, y) > LEVEL_TRAVEL * abs(rise):
        goals = [limb.goal for limb in rig_map.limbs if limb.goal]
        carriers = rig_map.skeleton.with_ancestors([rig_map.hips_mover, *goals])
        travel[carriers] = ends.location[1, carriers] - ends.location[0, carriers]
    return travel
