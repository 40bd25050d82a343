"""Finds the root motion in a take that has been played."""

import numpy as np

from ..anatomy.rig import Rig
from ..clips.in_place import SWAY_SECONDS
from ..maths.arrays import LEVEL, blurred
from ..maths.placement import FORWARD, Placement, yaw_of
from ..pose.kinematics import Joints
from ..pose.skeleton import OBJECT
from .bones import own_root

STANDING = 1e-4
"""Legs; what moves less than this carries no travel."""
UPRIGHT = 1e-3
"""Radians; what tilts more than this is a part of the body."""


def find_travel(rig: Rig, joints: Joints, rate: int) -> Placement:
    """Where the character is on each frame of its world-space `joints`, which are `rate` to a second.

    That is where its object is, or else its root bone. Where the hips carry it, their smoothed level path.
    """
    root = own_root(rig)
    carriers = [*([] if rig.hips == OBJECT else [OBJECT]), *([] if root is None else [root])]
    centre = rig.centre(joints)
    for carrier in carriers:
        moved = joints[carrier] @ np.linalg.inv(rig.standing[carrier][0])
        stays = np.ptp(centre * LEVEL, axis=0).max() < rig.leg and carrier == carriers[-1]
        upright = np.abs(moved[:, 2, :2]).max() < UPRIGHT
        if upright and (stays or np.ptp(moved[:, :3], axis=0).max() > STANDING * rig.leg):
            return Placement(moved[:, :3, 3], np.unwrap(yaw_of(moved[:, :3, :3] @ FORWARD)))
    sway, facing = round(SWAY_SECONDS * rate), rig.facing(joints)
    yaw = np.zeros(len(centre)) if facing is None else blurred(np.unwrap(facing), sway)
    floor = (centre[0] - rig.centre(rig.standing)[0]) * (1.0 - LEVEL)
    return Placement(blurred(centre * LEVEL, sway) + floor, yaw)
