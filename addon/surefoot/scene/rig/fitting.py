"""Finds the actions that were made for a rig's skeleton."""

import bpy
from bpy.types import Action, Object

from ..actions.channels import bone_path
from ..actions.slots import keyed_paths
from ..nla import made_as
from .armature import pose_bones

FITTING_SHARE = 0.6
"""An action fits a rig that has more than this share of the bones that it keys."""


def fitting_actions(rig: Object, any_origin: bool = False) -> list[Action]:
    """The actions in which most of the keyed bones are this rig's; by default, none that we made."""
    bones = {bone_path(bone.name) for bone in pose_bones(rig)}
    found = []
    for action in bpy.data.actions:
        paths = keyed_paths(action, rig) if any_origin or not made_as(action) else set()
        keyed = {
            path.rpartition(".")[0] for path in paths if path.startswith("pose.bones[") and path[-1] != "]"
        }
        if len(keyed & bones) > FITTING_SHARE * len(keyed):
            found.append(action)
    return found
