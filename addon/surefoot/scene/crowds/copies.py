"""Copies a character's objects for the members of a crowd. Meshes, bones and clips are shared, not copied."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import bpy
from bpy.types import Collection, Object

from ...engine.model.pins import Pinning
from ..data import properties
from ..data.store import store_of
from ..world.collider_choice import constraint_targets

NOT_PARTS = ("CAMERA", "LIGHT", "SPEAKER", "ARMATURE")


def parts_of(rig: Object) -> list[Object]:
    """The armature, and then whatever is parented, skinned or constrained to it."""
    parts = [rig]
    others = [one for one in bpy.data.objects if one.users_collection and one.type not in NOT_PARTS]
    for holder in parts:
        for one in others:
            skins = (
                getattr(modifier, "object", None) for modifier in one.modifiers if modifier.type == "ARMATURE"
            )
            if one not in parts and holder in (one.parent, *skins, *constraint_targets(one)):
                parts.append(one)
    return parts


def blank_copy(parts: Sequence[Object]) -> list[Object]:
    """With the controller, but with no takes, pins or animation. It is in no collection."""
    copies = copied(parts)
    for animation in filter(None, (one.animation_data for one in copies)):
        animation.action, animation.action_blend_type, animation.action_influence = None, "REPLACE", 1.0
        for track in list(animation.nla_tracks):
            animation.nla_tracks.remove(track)
    store = store_of(copies[0])
    store.takes.clear()
    store.identity = store.called = store.markers = ""
    store.camera, store.mark_keys, store.mark_states, store.mark_events = None, False, False, False
    properties.write(store.pinning, Pinning())
    return copies


def copied(parts: Sequence[Object], name: str = "", collection: Collection | None = None) -> list[Object]:
    """Whatever in them is about one of the parts is about its copy."""
    copies = {part: part.copy() for part in parts}
    for number, (part, copy) in enumerate(copies.items()):
        if name:
            copy.name = " ".join((name, part.name.rsplit(".", 1)[0])) if number else name
        if collection:
            collection.objects.link(copy)
        if part.parent in copies:
            inverse = part.matrix_parent_inverse.copy()
            copy.parent, copy.parent_type = copies[part.parent], part.parent_type
            copy.parent_bone, copy.matrix_parent_inverse = part.parent_bone, inverse
        for holder in _holders(copy):
            _repoint(holder, copies)
    return list(copies.values())


def _holders(owner: Any) -> Iterator[Any]:
    bones = owner.pose.bones if owner.pose else ()
    for constraint in (*owner.constraints, *(one for bone in bones for one in bone.constraints)):
        yield from (constraint, *getattr(constraint, "targets", ()))
    yield from owner.modifiers
    for curve in owner.animation_data.drivers if owner.animation_data else ():
        yield from (target for variable in curve.driver.variables for target in variable.targets)
    for skill in store_of(owner).controller.skills if owner.pose else ():
        yield from skill.events


def _repoint(holder: Any, copies: Mapping[Object, Object]) -> None:
    for entry in holder.bl_rna.properties:
        if entry.type == "POINTER" and not entry.is_readonly:
            value = getattr(holder, entry.identifier)
            if isinstance(value, Object) and value in copies:
                setattr(holder, entry.identifier, copies[value])
