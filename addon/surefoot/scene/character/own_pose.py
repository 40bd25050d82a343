"""The pose that a character has of its own, whichever clip the importer left playing."""

import numpy as np
from bpy.types import Object

from ...engine.maths.arrays import Array, length
from ...engine.pose.kinematics import forward
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import read_pose, transform_channels
from ..actions.read import sample_action
from ..actions.slots import frame_span, keyed_paths
from ..nla import made_as

AT_REST = 1e-3
SAME_LEVEL = 0.2
"""Of the rig's height: a rest pose whose lowest joint is further from a clip's does not share its floor."""


def own_pose(rig: Object, skeleton: Skeleton, has_skin: bool) -> Poses:
    """As it is shown, but with what the active clip keys at rest or, if that is no pose, as the clip starts.

    A bare capture, and a rig that its action only holds in one pose, stay as they are shown.
    """
    pose = read_pose(rig, skeleton)
    action = rig.animation_data.action if rig.animation_data else None
    if action is None or made_as(action) or not has_skin or np.ptp(frame_span(action)) == 0.0:
        return pose
    keyed = keyed_paths(action, rig)
    channels = [c for c in transform_channels(skeleton) if c.path in keyed]
    first = sample_action(action, rig, skeleton, np.array(frame_span(action)[:1]), pose)
    for part, shown in zip(first.arrays[:3], pose.arrays[:3], strict=True):
        part[:, OBJECT] = shown[:, OBJECT]
    if any(channel.bone == OBJECT for channel in channels):
        return pose

    rested, rest = first.copy(), Poses.at_rest(len(skeleton))
    for channel in (channel for channel in channels if channel.part != "scale"):
        getattr(rested, channel.part)[:, channel.bone] = getattr(rest, channel.part)[:, channel.bone]
    is_rest = length(rested.rotation[0, 1:, 1:]).max() < AT_REST
    before, after = (_levels(rig, skeleton, one) for one in (first, rested))
    stands = after.min() > before.min() - SAME_LEVEL * np.ptp(after) or abs(
        after.min()
    ) < SAME_LEVEL * np.ptp(after)
    return rested if is_rest and stands and np.ptp(after) > (1.0 - SAME_LEVEL) * np.ptp(before) else first


def _levels(rig: Object, skeleton: Skeleton, pose: Poses) -> Array:
    """The heights of the joints above the object."""
    joints = forward(skeleton, pose, range(len(skeleton)))
    local = np.linalg.inv(joints[OBJECT])
    up = np.array(rig.matrix_world)[2, :3]
    return np.array([(local @ joints[bone])[0, :3, 3] @ up for bone in range(1, len(skeleton))])
