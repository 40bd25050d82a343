"""Finds the shape-key curves that go with an armature's action."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Action, FCurve, Key, Object

from ..objects import ancestors
from .slots import best_slot, resolves, slot_curves


def shaped_meshes(rig: Object) -> dict[str, Key]:
    """The editable shape keys of the character's meshes, by the name of one object that has them."""
    found: dict[Key, str] = {}
    for keys in bpy.data.shape_keys:
        for mesh in bpy.data.objects if keys.is_editable else ():
            if mesh.data == keys.user and (mesh.find_armature() == rig or rig in ancestors(mesh)):
                found.setdefault(keys, mesh.name)
    return {name: keys for keys, name in found.items()}


def shape_curves(action: Action, rig: Object, mesh: str) -> list[FCurve]:
    """Those in the action itself, or else in the partner that an importer made for the mesh."""
    data: Any = bpy.data.objects[mesh].data
    keys = data.shape_keys
    for candidate in (action, *_partners(action, rig, keys, (keys.name, mesh, data.name))):
        slot = best_slot(candidate, keys)
        if slot and slot.name_display != keys.name and _is_for_sibling(slot, rig):
            continue
        if curves := [curve for curve in slot_curves(candidate, slot) if _is_shape(keys, curve)]:
            return curves
    return []


def _is_shape(keys: Key, curve: FCurve) -> bool:
    return curve.data_path.startswith(("key_blocks[", "eval_time")) and resolves(keys, curve.data_path)


def _is_for_sibling(slot: Any, rig: Object) -> bool:
    """Two meshes of one character may have shapes of the same name, and only one of them be keyed."""
    return any(keys.name == slot.name_display for keys in shaped_meshes(rig).values())


def _partners(action: Action, rig: Object, keys: Key, names: tuple[str, ...]) -> Iterator[Action]:
    """On an NLA track of the same name, or named like the action with the mesh in place of the armature."""
    if rig.animation_data and keys.animation_data:
        for track in rig.animation_data.nla_tracks:
            twin = keys.animation_data.nla_tracks.get(track.name)
            if twin and [strip.action for strip in track.strips] == [action]:
                yield from (strip.action for strip in twin.strips if strip.action)
    for name in names:
        for guess in (action.name.replace(rig.name, name), f"{action.name}_{name}"):
            if partner := bpy.data.actions.get(guess):
                yield partner
