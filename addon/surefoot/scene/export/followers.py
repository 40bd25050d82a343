"""Finds the objects that move with a character, and the bone that carries each."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Object, ViewLayer

from ..rig.armature import pose_bones

CARRYING = ("CHILD_OF", "ARMATURE", "COPY_TRANSFORMS", "COPY_LOCATION")
DEFORMING = {"ARMATURE": "object", "MESH_DEFORM": "object", "HOOK": "object", "SURFACE_DEFORM": "target"}
"""Modifiers that take a mesh along, and their properties for what leads it."""
SOLID = ("MESH", "CURVE", "SURFACE", "FONT")
"""The types that can become a mesh."""
UNSEEN = ("EMPTY", "ARMATURE", "LATTICE", "CAMERA", "SPEAKER")


def find_followers(rig: Object, view_layer: ViewLayer) -> dict[Object, str]:
    """Hidden ones too, each with its bone: "" if only the armature object carries it."""
    ties = {found: list(_carriers(found)) for found in view_layer.objects if found and found != rig}
    bones, holders = {bone.name for bone in pose_bones(rig)}, {rig: ""}
    while new := {
        found: (bone if bone in bones else "") if carrier == rig else holders[carrier]
        for found, carriers in ties.items()
        if found not in holders
        for carrier, bone in carriers
        if carrier in holders
    }:
        holders |= new
    del holders[rig]
    return holders


def shown_followers(rig: Object, followers: dict[Object, str], view_layer: ViewLayer) -> list[Object]:
    """Those that a render has something of."""
    shapes = {bone.custom_shape for bone in pose_bones(rig)}
    return [
        found
        for found in followers
        if found not in shapes and found.visible_get(view_layer=view_layer)
        if found.type not in UNSEEN or found.instance_type == "COLLECTION"
    ]


def _carriers(found: Any) -> Iterator[tuple[Object | None, str]]:
    """(object, bone) of all that moves it. The last has most say."""
    for modifier in found.modifiers:
        if modifier.type in DEFORMING:
            yield getattr(modifier, DEFORMING[modifier.type]), ""
    yield found.parent, found.parent_bone if found.parent_type == "BONE" else ""
    carrying = [c for c in found.constraints if c.type in CARRYING and c.enabled]
    for constraint in sorted(carrying, key=lambda constraint: constraint.influence):
        for holder in getattr(constraint, "targets", [constraint]):
            yield holder.target, holder.subtarget
