"""Finds a character's meshes, and reads their vertices to measure it by."""

from typing import Any

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.rig import Rig
from ...engine.maths.arrays import Array, transform
from ...engine.pose.skeleton import OBJECT
from .posing import Poser


def character_meshes(rig: Object, view_layer: ViewLayer) -> list[Object]:
    def belongs(mesh: Object) -> bool:
        deformers = [
            getattr(modifier, "object", None) for modifier in mesh.modifiers if modifier.type == "ARMATURE"
        ]
        return mesh in children or rig in deformers

    children = set(rig.children_recursive)
    return [found for found in view_layer.objects if found and found.type == "MESH" and belongs(found)]


def posed_skin(rig: Object, figure: Rig, view_layer: ViewLayer) -> Array:
    """[vertex, 3] of all its visible meshes in the reference pose, in character space."""
    return np.concatenate([np.empty((0, 3)), *posed_meshes(rig, figure, view_layer).values()])


def posed_meshes(rig: Object, figure: Rig, view_layer: ViewLayer) -> dict[Object, Array]:
    """The vertices of its visible meshes in the reference pose, in character space."""
    meshes = [mesh for mesh in character_meshes(rig, view_layer) if mesh.visible_get(view_layer=view_layer)]
    if not meshes:
        return {}
    poser, points = Poser(rig, figure.skeleton), {}
    with poser.restoring():
        for _ in poser.each(figure.reference):
            view_layer.update()
            to_character = figure.reference.basis(OBJECT)[0] @ np.linalg.inv(np.array(rig.matrix_world))
            for mesh in meshes:
                evaluated: Any = mesh.evaluated_get(view_layer.depsgraph)
                values = np.empty(3 * len(evaluated.data.vertices), dtype=np.float32)
                evaluated.data.vertices.foreach_get("co", values)
                placed = to_character @ np.array(evaluated.matrix_world)
                points[mesh] = transform(placed, values.reshape(-1, 3))
    view_layer.update()
    return points
