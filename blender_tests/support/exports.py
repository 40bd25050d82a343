"""Exports a character, and imports the file again."""

import json

import bpy
import numpy as np

from blender_tests.support import readback
from surefoot.scene.actions.slots import all_curves, assign, frame_span
from surefoot.scene.export import export_game
from surefoot.scene.io.importing import imported
from surefoot.scene.rig.measuring import character_meshes


def export(rig, path, root_motion="ROOT_BONE", **more):
    exported = export_game(rig, bpy.context.scene, bpy.context.view_layer, path, root_motion, **more)
    facts = json.loads(path.with_suffix(".controller.json").read_text(encoding="utf-8"))["export"]
    return exported, facts


def reopened(path, animation, fps=24):
    """The armature in a new file, playing that animation, and its frames."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = fps
    with imported(path, bpy.context.scene, bpy.context.view_layer) as arrival:
        arrival.keep(*arrival.objects, *arrival.actions)
    (rig,) = (found for found in bpy.data.objects if found.type == "ARMATURE")
    for action in bpy.data.actions:
        # Importers put the names of the owner and of FBX's layer around the animation's.
        if any(part == animation or part.startswith(f"{animation}_") for part in action.name.split("|")):
            paths = [curve.data_path for curve in all_curves(action)]
            if any(path.startswith("key_blocks") for path in paths):
                for keys in bpy.data.shape_keys if len(bpy.data.shape_keys) == 1 else ():
                    assign(keys, action)
            if any(path.startswith("pose") for path in paths):
                assign(rig, action)
                first, last = frame_span(action)
    return rig, np.arange(first, last + 0.5)


def bounds(rig, frame):
    """Of each mesh as it is deformed, in the world. Importers number one that is named like a bone."""
    readback.go_to(frame)
    found = {}
    for mesh in character_meshes(rig, bpy.context.view_layer):
        shown = mesh.evaluated_get(bpy.context.view_layer.depsgraph)
        points = np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
        found[mesh.name.removesuffix(".001")] = np.array([points.min(axis=0), points.max(axis=0)])
    return found
