"""Reads a sample of a character's vertices, with the bones that move them."""

import zlib
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...engine.anatomy.skin import NO_SKIN, Skin
from ...engine.maths.arrays import Array, transform
from ...engine.pose.skeleton import OBJECT, Skeleton
from ...engine.recent import RecentCache
from ..objects import is_skinned_to, vertices_of
from .armature import pose_bones
from .measuring import character_meshes

MOST_POINTS, FEWEST_OF_A_MESH = 2000, 40
"""Reading weights is slow."""
KEPT_POINTS, MOST_KEPT = 300, 16
"""The points that a kept skin has besides its outline, and the skins that are kept."""
LOWEST_SHARE = 0.05
"""This many more are taken from the bottom of each mesh, where the soles are."""
COLLAPSED = 1e-9
"""The volume of a bone that has been scaled away to hide its skin."""


_kept = RecentCache(MOST_KEPT)


def kept_skin(rig: Object, skeleton: Skeleton) -> Skin:
    """A thin sample, read again only when a mesh or the rest pose changes, or the character is set up."""
    meshes = _evaluated_meshes(rig)
    rests = np.array([bone.rest for bone in skeleton.bones]).tobytes()
    key = (rests, tuple(skeleton.index), *(_state(mesh) for mesh in meshes))
    return _kept.get(key, lambda: read_skin(rig, skeleton).thinned(KEPT_POINTS))


def forget_skins() -> None:
    """Painted weights show in nothing that is quick to compare."""
    _kept.clear()


def _evaluated_meshes(rig: Object) -> list[Any]:
    view_layer = bpy.context.view_layer
    if view_layer is None or view_layer.depsgraph is None:
        return []
    shown = (mesh for mesh in character_meshes(rig, view_layer) if mesh.visible_get(view_layer=view_layer))
    evaluated: list[Any] = [mesh.evaluated_get(view_layer.depsgraph) for mesh in shown]
    return [mesh for mesh in evaluated if mesh.is_evaluated and len(mesh.data.vertices)]


def _state(mesh: Any) -> object:
    own = mesh.original
    placed = np.array([own.matrix_basis, own.matrix_parent_inverse]).tobytes()
    groups = tuple(group.name for group in own.vertex_groups)
    return (
        own.data.session_uid,
        zlib.crc32(vertices_of(own.data).data),
        len(mesh.data.vertices),
        placed,
        groups,
        own.parent_bone,
    )


def read_skin(rig: Object, skeleton: Skeleton, most: int = MOST_POINTS) -> Skin:
    """From its visible meshes as they are evaluated, so with their modifiers, and taken back to rest."""
    view_layer: Any = bpy.context.view_layer
    evaluated = _evaluated_meshes(rig)
    if not evaluated:
        return NO_SKIN
    share = most / max(sum(len(mesh.data.vertices) for mesh in evaluated), 1)
    parts = [_sample(rig, skeleton, mesh, share) for mesh in evaluated]
    points, weights = (np.concatenate(part) for part in zip(*parts, strict=True))

    posed = rig.evaluated_get(view_layer.depsgraph)
    moves = np.tile(np.eye(4), (len(skeleton), 1, 1))
    for bone in pose_bones(posed):
        moves[skeleton.index[bone.name]] = np.array(bone.matrix @ bone.bone.matrix_local.inverted())
    blended = (weights @ moves.reshape(-1, 16)).reshape(-1, 4, 4)
    shown = np.abs(np.linalg.det(blended)) > COLLAPSED
    local = transform(np.array(posed.matrix_world.inverted_safe()), points[shown])
    return Skin(transform(np.linalg.inv(blended[shown]), local), weights[shown])


def _sample(rig: Object, skeleton: Skeleton, mesh: Any, share: float) -> tuple[Array, Array]:
    """Some vertices in the world, and their weights [vertex, bone]."""
    vertices = mesh.data.vertices
    points = transform(np.array(mesh.matrix_world), vertices_of(mesh.data))
    count = min(max(round(share * len(points)), FEWEST_OF_A_MESH), len(points))
    lowest = np.argsort(points[:, 2])[: round(LOWEST_SHARE * count)]
    outermost = [*points.argmin(axis=0), *points.argmax(axis=0)]
    chosen = np.union1d(np.linspace(0, len(points) - 1, count).round(), [*lowest, *outermost]).astype(np.intp)

    weights = np.zeros((len(chosen), len(skeleton)))
    bones = deforming_groups(mesh.original, skeleton) if is_skinned_to(mesh.original, rig) else {}
    for row, number in enumerate(chosen.tolist() if bones else ()):
        for entry in vertices[number].groups.values():
            if bone := bones.get(entry.group):
                weights[row, bone] = entry.weight
    weights[~weights.any(axis=1), _holder(rig, skeleton, mesh.original)] = 1.0
    return points[chosen], weights / weights.sum(axis=1, keepdims=True)


def deforming_groups(mesh: Object, skeleton: Skeleton) -> dict[int, int]:
    """For each of its vertex groups that is named after a bone that deforms, that bone."""
    bones = {group.index: skeleton.index.get(group.name, OBJECT) for group in mesh.vertex_groups}
    return {group: bone for group, bone in bones.items() if skeleton.bones[bone].deforms}


def _holder(rig: Object, skeleton: Skeleton, mesh: Any) -> int:
    """The bone that a mesh hangs from, through any other objects."""
    while mesh.parent and mesh.parent != rig:
        mesh = mesh.parent
    return skeleton.index.get(mesh.parent_bone, OBJECT) if mesh.parent_type == "BONE" else OBJECT
