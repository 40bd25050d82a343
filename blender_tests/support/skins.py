"""Judges a character on its evaluated meshes, as someone watching would."""

from itertools import product

import bpy
import numpy as np
from mathutils import Vector

from blender_tests.support import corpus, readback


def meshes_of(rig):
    return [found for found in rig.children_recursive if found.type == "MESH" and found.visible_get()]


def vertices(rig, frames, meshes=()):
    """[frame, vertex, 3] in the world."""
    rows = []
    for frame in frames:
        readback.go_to(frame)
        graph, parts = bpy.context.evaluated_depsgraph_get(), []
        for mesh in (mesh.evaluated_get(graph) for mesh in meshes or meshes_of(rig)):
            values = np.empty(3 * len(mesh.data.vertices), dtype=np.float32)
            mesh.data.vertices.foreach_get("co", values)
            world = np.array(mesh.matrix_world)
            parts.append(values.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
        rows.append(np.concatenate(parts))
    return np.array(rows)


def edges(rig):
    """[edge, 2], numbered as `vertices` are."""
    graph, parts, count = bpy.context.evaluated_depsgraph_get(), [], 0
    for mesh in (mesh.evaluated_get(graph).data for mesh in meshes_of(rig)):
        values = np.empty(2 * len(mesh.edges), dtype=np.int32)
        mesh.edges.foreach_get("vertices", values)
        parts.append(values.reshape(-1, 2) + count)
        count += len(mesh.vertices)
    return np.concatenate(parts)


def stretch(rig, standing, moving):
    """The most that any edge grows, from the vertices `standing` to any frame of those `moving`."""
    ends = edges(rig).T
    before, after = (
        np.linalg.norm(v[..., ends[0], :] - v[..., ends[1], :], axis=-1) for v in (standing, moving)
    )
    return float((after - before).max())


def imported(name):
    """A corpus character as its importer leaves it, without the meshes that are no part of it."""
    top = corpus.character(name)
    if top.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for found in list(bpy.data.objects):
        if found.type == "MESH" and not found.parent:
            bpy.data.objects.remove(found)
    readback.go_to(1)
    return top


def set_up(name):
    imported(name)
    bpy.ops.surefoot.setup_character()
    return bpy.context.view_layer.objects.active


def clothe(rig, thickness=0.02):
    """Gives a bare rig a mesh, with a thin box along each bone that deforms."""
    bones = [bone for bone in rig.data.bones if bone.use_deform]
    corners = [
        bone.matrix_local @ Vector((x, y, z))
        for bone in bones
        for y in (0.0, bone.length)
        for x, z in product((-thickness, thickness), repeat=2)
    ]
    sides = [(0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)]
    mesh = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    mesh.data.from_pydata(
        corners, [], [[8 * n + corner for corner in side] for n in range(len(bones)) for side in sides]
    )
    for number, bone in enumerate(bones):
        mesh.vertex_groups.new(name=bone.name).add(range(8 * number, 8 * number + 8), 1.0, "REPLACE")
    mesh.parent = mesh.modifiers.new("Armature", "ARMATURE").object = rig
    bpy.context.scene.collection.objects.link(mesh)
    bpy.context.view_layer.update()
    return mesh
