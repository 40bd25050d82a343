"""Reads a sample of a character's vertices, with the bones that move them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.skin import NO_SKIN, Skin
from ...engine.maths.arrays import Array, transform
from ...engine.pose.skeleton import OBJECT, Skeleton
from .armature import pose_bones
from .measuring import character_meshes

MOST_POINTS, FEWEST_OF_A_MESH = 2000, 40
"""Reading weights is slow."""
LOWEST_SHARE = 0.05
"""This many more are taken from the bottom of each mesh, where the soles are."""
COLLAPSED = 1e-9
"""The volume of a bone that has been scaled away to hide its skin."""


def read_skin(rig: Object, skeleton: Skeleton, view_layer: ViewLayer) -> Skin:
    """From its visible meshes as they are evaluated, so with their modifiers, and taken back to rest."""
    meshes = [mesh for mesh in character_meshes(rig, view_layer) if mesh.visible_get(view_layer=view_layer)]
    graph = view_layer.depsgraph
    if not meshes or graph is None:
        return NO_SKIN
    evaluated: list[Any] = [mesh.evaluated_get(graph) for mesh in meshes]
    share = MOST_POINTS / max(sum(len(mesh.data.vertices) for mesh in evaluated), 1)
    parts = [_sample(rig, skeleton, mesh, share) for mesh in evaluated]
    points, weights = (np.concatenate(part) for part in zip(*parts, strict=True))

    posed = rig.evaluated_get(graph)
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
    values = np.empty(3 * len(vertices), dtype=np.float32)
    vertices.foreach_get("co", values)
    points = transform(np.array(mesh.matrix_world), values.reshape(-1, 3))
    count = min(max(round(share * len(points)), FEWEST_OF_A_MESH), len(points))
    lowest = np.argsort(points[:, 2])[: round(LOWEST_SHARE * count)]
    chosen = np.union1d(np.linspace(0, len(points) - 1, count).round(), lowest).astype(np.intp)

    weights = np.zeros((len(chosen), len(skeleton)))
    bones = dict(_deforming_groups(rig, skeleton, mesh.original))
    for row, number in enumerate(chosen.tolist() if bones else ()):
        for entry in vertices[number].groups:
            if entry.group in bones:
                weights[row, bones[entry.group]] = entry.weight
    weights[~weights.any(axis=1), _holder(rig, skeleton, mesh.original)] = 1.0
    return points[chosen], weights / weights.sum(axis=1, keepdims=True)


def _deforming_groups(rig: Object, skeleton: Skeleton, mesh: Any) -> Iterator[tuple[int, int]]:
    deformers = [modifier.object for modifier in mesh.modifiers if modifier.type == "ARMATURE"]
    if rig in deformers or (mesh.parent == rig and mesh.parent_type == "ARMATURE"):
        for group in mesh.vertex_groups:
            if (bone := skeleton.index.get(group.name)) and skeleton.bones[bone].deforms:
                yield group.index, bone


def _holder(rig: Object, skeleton: Skeleton, mesh: Any) -> int:
    """The bone that a mesh hangs from, through any other objects."""
    while mesh.parent and mesh.parent != rig:
        mesh = mesh.parent
    return skeleton.index.get(mesh.parent_bone, OBJECT) if mesh.parent_type == "BONE" else OBJECT
