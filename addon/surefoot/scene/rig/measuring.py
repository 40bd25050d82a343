"""Measures a character's size and soles, on its meshes where it has them."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.rig import Rig
from ...engine.anatomy.stance import outline
from ...engine.maths.arrays import Array, length, transform
from ...engine.pose.kinematics import head
from ...engine.pose.skeleton import OBJECT
from ..character.bound import BoundCharacter
from .posing import Poser

NEAR_FOOT = 0.15
"""Of the height; what is further from a foot is a cape or a sword."""
ON_PLANE = (0.025, 0.15)
"""Legs; soles this close to an origin's level were meant to stand on it: with a mesh, and without."""


class Size(NamedTuple):
    height: float
    radius: float
    sole_depth: float


def character_meshes(rig: Object, view_layer: ViewLayer) -> list[Object]:
    def belongs(mesh: Object) -> bool:
        deformers = [
            getattr(modifier, "object", None) for modifier in mesh.modifiers if modifier.type == "ARMATURE"
        ]
        return mesh in children or rig in deformers

    children = set(rig.children_recursive)
    return [found for found in view_layer.objects if found and found.type == "MESH" and belongs(found)]


def measure(cast: BoundCharacter, view_layer: ViewLayer) -> Size:
    """`cast` must have a sole depth of zero, which puts its lowest joint at height zero."""
    figure = cast.character.figure
    skin = np.concatenate([np.empty((0, 3)), *posed_meshes(cast.rig, figure, view_layer).values()])
    points = skin if len(skin) else outline(figure, figure.standing)
    feet = [head(figure.standing, bone)[0] for leg in figure.flat_feet for bone in (leg.end, leg.ball)]
    near = (
        np.min([length(skin - foot) for foot in feet], axis=0) < NEAR_FOOT * np.ptp(points[:, 2])
        if feet
        else slice(None)
    )
    soles = float(skin[near, 2].min(initial=0.0))

    levels = np.array(
        [figure.reference.location[0, OBJECT, 2], cast.mount.parent[2, 3] - cast.home.position[2]]
    )
    nearest = float(levels[np.abs(levels - soles).argmin()])
    slack = ON_PLANE[not len(skin[near])] * figure.leg
    if soles - slack < nearest < soles + ON_PLANE[0] * figure.leg:
        soles = nearest

    height = max(float(points[:, 2].max()) - soles, 0.5 * figure.leg)
    stance = max((float(length(head(figure.standing, leg.upper)[0, :2])) for leg in figure.legs), default=0.0)
    return Size(height, max(0.16 * height, 1.2 * stance), -soles)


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
