"""Copies a character's objects for the members of a crowd. Meshes, bones and clips are shared, not copied."""

from collections.abc import Sequence

import bpy
from bpy.types import Collection, Object

from ...engine.model.pins import Pinning
from ..data import properties
from ..data.store import store_of
from ..objects import constraint_targets, deformers, repoint, repoint_settings

NOT_PARTS = ("CAMERA", "LIGHT", "SPEAKER", "ARMATURE")


def parts_of(rig: Object) -> list[Object]:
    """The armature, and then whatever is parented, skinned or constrained to it."""
    parts = [rig]
    others = [one for one in bpy.data.objects if one.users_collection and one.type not in NOT_PARTS]
    for holder in parts:
        for one in others:
            if one not in parts and holder in (one.parent, *deformers(one), *constraint_targets(one)):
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
        repoint(copy, copies)
        for skill in store_of(copy).controller.skills if copy.pose else ():
            repoint_settings(skill.events, copies)
    return list(copies.values())
