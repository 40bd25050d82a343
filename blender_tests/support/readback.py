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


def limb_joints(rig, limbs, frames):
    """[frame, limb, (top, middle, end, tip), 3]. A limb that lacks bones ends where its Far End says."""

    def fixed_to(bone, point):
        return bone, np.array(rig.data.bones[bone].matrix_local.inverted()) @ (*point, 1.0)

    def joints(limb):
        top, middle, end, tip = (
            (name, (0, 0, 0, 1)) for name in (limb.upper, limb.lower, limb.end, limb.tip)
        )
        far = np.array(rig.data.bones[limb.end].head_local if limb.end else limb.far_end)
        halfway = 0.5 * (far + rig.data.bones[limb.upper].head_local)
        end = end if limb.end else fixed_to(limb.lower or limb.upper, far)
        return top, middle if limb.lower else fixed_to(limb.upper, halfway), end, tip if limb.tip else end

    bones, points = zip(*(joint for limb in limbs for joint in joints(limb)), strict=True)
    placed = np.einsum("fbij,bj->fbi", matrices(rig, bones, frames)[:, :, :3], np.array(points))
    return placed.reshape(len(placed), len(limbs), 4, 3)


def travel(rig, frames):
    return heads(rig, [""], frames)[:, 0]


def keys_of(action):
    return {(curve.data_path, curve.array_index): key_values(curve).tolist() for curve in all_curves(action)}


def all_keys():
    return {action.name: keys_of(action) for action in bpy.data.actions}
