"""Makes the mannequin's armature and its skinned mesh."""

import bpy
import numpy as np
from bpy.types import Collection, Context, Object

from ..engine.maths.arrays import cross
from . import bones, figure, palette


def add_armature(context: Context, collection: Collection) -> Object:
    """It becomes the active object, and the only one selected."""
    assert context.view_layer
    armature = bpy.data.armatures.new("Mannequin")
    armature.display_type = "STICK"
    rig = bpy.data.objects.new("Mannequin", armature)
    collection.objects.link(rig)
    for selected in list(context.view_layer.objects.selected):
        selected.select_set(False)
    rig.select_set(True)
    context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for link in bones.links():
        bone = armature.edit_bones.new(link.name)
        bone.head, bone.tail = link.head.tolist(), link.tail.tolist()
        # Knees, elbows and the spine all bend round their own X.
        bone.align_roll(cross(np.array([1.0, 0.0, 0.0]), link.tail - link.head).tolist())
        bone.use_deform = bool(link.parent)
        if link.parent:
            bone.parent = armature.edit_bones[link.parent]
            bone.use_connect = bone.head == bone.parent.tail
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_body(rig: Object, collection: Collection) -> None:
    pieces = figure.pieces()
    starts = np.cumsum([0, *(len(piece.shape.points) for piece in pieces)])[:-1].tolist()
    placed = list(zip(pieces, starts, strict=True))
    faces = [[start + corner for corner in face] for piece, start in placed for face in piece.shape.faces]
    mesh = bpy.data.meshes.new("Mannequin Body")
    mesh.from_pydata(np.concatenate([piece.shape.points for piece in pieces]).tolist(), [], faces)
    mesh.shade_smooth()
    finishes = list(dict.fromkeys(piece.finish for piece in pieces))
    for finish in finishes:
        mesh.materials.append(palette.material(finish))
    slots = [finishes.index(piece.finish) for piece in pieces for _ in piece.shape.faces]
    mesh.polygons.foreach_set("material_index", slots)

    body = bpy.data.objects.new(mesh.name, mesh)
    collection.objects.link(body)
    for piece, start in placed:
        _weigh(body, piece, start)
    body.parent = rig
    skin = body.modifiers.new("Armature", "ARMATURE")
    assert isinstance(skin, bpy.types.ArmatureModifier)
    skin.object = rig


def _weigh(body: Object, piece: figure.Piece, start: int) -> None:
    for bone, shares in piece.weights.items():
        group = body.vertex_groups.get(bone) or body.vertex_groups.new(name=bone)
        for share in np.unique(shares[shares > 0.0]):
            group.add((start + np.flatnonzero(shares == share)).tolist(), share, "REPLACE")
