"""Reads motion back through Blender's own evaluation, never from the engine's arrays."""

import math

import bpy
import numpy as np

from surefoot.scene.actions.read import key_values
from surefoot.scene.actions.slots import all_curves


def go_to(frame):
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame - math.floor(frame))


def matrices(rig, bones, frames):
    """World matrices [frame, bone, 4, 4]. The name "" means the object."""
    rows = []
    for frame in frames:
        go_to(frame)
        world = rig.matrix_world
        rows.append([world @ rig.pose.bones[name].matrix if name else world.copy() for name in bones])
    return np.array(rows, dtype=float)


def heads(rig, bones, frames):
    return matrices(rig, bones, frames)[..., :3, 3]


def travel(rig, frames):
    return heads(rig, [""], frames)[:, 0]


def keys_of(action):
    return {(curve.data_path, curve.array_index): key_values(curve).tolist() for curve in all_curves(action)}


def all_keys():
    return {action.name: keys_of(action) for action in bpy.data.actions}
