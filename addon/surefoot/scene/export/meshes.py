"""Makes each part a plain mesh at rest: modifiers applied, shape keys kept, and every vertex weighted."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.maths.arrays import Array, unit
from ...engine.pose.skeleton import Skeleton
from ..evaluation.scratch import ScratchScene
from ..rig.skin import deforming_groups
from .character_copy import CharacterCopy, shape_keys, world_points
from .parts import Part

MOST_WEIGHTS = 4
LOST_WEIGHT = 0.1
"""The share of a vertex's weight that may be on further bones without a warning."""
_NORMALS = "surefoot_normals"


def plain_mesh(part: Part, copy: CharacterCopy, placed: Array, into: ScratchScene) -> tuple[Any, list[str]]:
    """A new object whose vertices have gone through `placed`, and warnings. `copy` is at rest, and is spent.

    A shape key that changes how many vertices the modifiers make is left out.
    """
    source, name = copy.copies[part.original], part.original.name
    keys = shape_keys(source)
    settings = [(key.slider_min, key.slider_max, key.value) for key in keys]
    if keys:
        source.data.shape_keys.animation_data_clear()
        source.show_only_shape_key = False
    for key in keys:
        key.slider_min, key.slider_max, key.value = 0.0, 1.0, 0.0
    copy.view_layer.update()
    depsgraph = copy.view_layer.depsgraph
    data = bpy.data.meshes.new_from_object(
        copy.shown(part.original), preserve_all_data_layers=True, depsgraph=depsgraph
    )
    made = into.add_object(name, into.own(data))
    made.shape_key_clear()
    _place(data, placed)

    lost = []
    if keys:
        made.shape_key_add(name=source.data.shape_keys.reference_key.name)
    for key, (lowest, highest, value) in zip(keys, settings, strict=True):
        key.value = 1.0
        copy.view_layer.update()
        points, key.value = world_points(copy.shown(part.original), placed), 0.0
        if len(points) != len(data.vertices):
            lost.append(
                f'The shape key "{key.name}" of "{name}" is left out: a modifier changes its vertex count'
            )
            continue
        shape = made.shape_key_add(name=key.name, from_mix=False)
        shape.data.foreach_set("co", points.astype(np.float32).ravel())
        shape.slider_min, shape.slider_max = min(lowest, 0.0), max(highest, 1.0)
        shape.value = value
    if (
        not keys
        and source.type == "MESH"
        and source.data.shape_keys
        and not source.data.shape_keys.use_relative
    ):
        lost.append(f'The shape keys of "{name}" are left out: games have only relative ones')
    return made, lost


def weigh(made: Any, part: Part, skeleton: Skeleton, bone: str) -> bool:
    """Gives `bone` all that no other moves. Returns whether a vertex leans on more bones than glTF has."""
    groups = deforming_groups(made, skeleton) if part.is_skin else {}
    bare, crowded = [], False
    for vertex in made.data.vertices:
        weights = sorted((g.weight for g in vertex.groups if g.group in groups), reverse=True)
        if not any(weights):
            bare.append(vertex.index)
        crowded = crowded or sum(weights[MOST_WEIGHTS:]) > LOST_WEIGHT * sum(weights)
    for group in [group for group in made.vertex_groups if group.index not in groups]:
        made.vertex_groups.remove(group)
    if bare:
        (made.vertex_groups.get(bone) or made.vertex_groups.new(name=bone)).add(bare, 1.0, "REPLACE")
    return crowded


def _place(mesh: Any, placed: Array) -> None:
    """A mirror would turn it inside out, so then its faces are flipped too."""
    has_normals = mesh.has_custom_normals
    if has_normals:
        normals = np.empty(3 * len(mesh.loops), dtype=np.float32)
        mesh.corner_normals.foreach_get("vector", normals)
        # As an attribute they stay with their corners, which flipping reorders.
        mesh.attributes.new(_NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals)
    mesh.transform(Matrix(placed.tolist()))
    if np.linalg.det(placed) < 0.0:
        mesh.flip_normals()
    if has_normals:
        mesh.attributes[_NORMALS].data.foreach_get("vector", normals)
        mesh.attributes.remove(mesh.attributes[_NORMALS])
        mesh.normals_split_custom_set(unit(normals.reshape(-1, 3) @ np.linalg.pinv(placed[:3, :3])).tolist())
