"""Measures how far a reduced action strays, through Blender's own evaluation."""

import bpy
import numpy as np

from blender_tests.support import corpus, readback, shots
from surefoot.scene.actions.slots import assign, frame_span

METRES_A_UNIT = {"05_20-daz.bvh": 0.01}


def life_size(name):
    """A CMU clip on its own armature."""
    rig = corpus.character(f"cmu/{name}", 120)
    rig.parent = shots.empty("Life Size", (0, 0, 0))  # An FBX file keys the armature's own scale.
    rig.parent.scale = [METRES_A_UNIT.get(name, 0.056)] * 3
    bpy.context.view_layer.update()
    return rig


def played(rig, action):
    """World matrices [frame, bone, 4, 4] on every whole frame."""
    assign(rig, action)
    first, last = frame_span(action)
    return readback.matrices(rig, rig.pose.bones.keys(), np.arange(np.ceil(first), last + 1e-3))


def errors_mm(original, changed):
    """[frame, bone]: the worst of the six points 3 cm from each joint."""
    metres = bpy.context.scene.unit_settings.scale_length
    gap = (changed - original)[..., :3, :]
    arms = gap[..., :3] * 0.03 / metres / np.linalg.norm(original[..., :3, :3], axis=-2, keepdims=True)
    points = np.concatenate([gap[..., 3:] + arms, gap[..., 3:] - arms], axis=-1)
    return 1e3 * metres * np.linalg.norm(points, axis=-2).max(axis=-1)
