"""Finds a character's meshes, and reads their vertices to measure it by."""

from typing import Any

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.rig import Rig
from ...engine.maths.arrays import Array, transform
from ...engine.pose.skeleton import OBJECT
from ..objects import belongs_to, vertices_of
from .posing import Poser


def character_meshes(rig: Object, view_layer: ViewLayer) -> list[Object]:
    meshes = (found for found in view_layer.objects if found and found.type == "MESH")
    return [mesh for mesh in meshes if belongs_to(mesh, rig)]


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
                placed = to_character @ np.array(evaluated.matrix_world)
                points[mesh] = transform(placed, vertices_of(evaluated.data))
    view_layer.update()
    return points
