"""Keeps our settings on a library override.

Blender makes a nested group only when it is first read. From 5.0 on, a group that the override has and its
linked original lacks is recorded as a swapped pointer, which cannot be applied when the file is opened again.
Reading the original's groups makes them exist, so that each setting is recorded by itself.
"""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import PropertyGroup


def mirror_groups(rig: Any) -> None:
    if rig.override_library and rig.override_library.reference:
        for each in (rig, rig.override_library.reference):
            _read_groups(each.surefoot)


def _read_groups(group: Any) -> None:
    for entry in group.bl_rna.properties:
        if entry.type in ("POINTER", "COLLECTION") and entry.is_runtime:
            value = getattr(group, entry.identifier)
            for inner in value if entry.type == "COLLECTION" else [value]:
                if isinstance(inner, PropertyGroup):
                    _read_groups(inner)


@persistent
def _mirror_all(*_: Any) -> None:
    for found in bpy.data.objects:
        if found.type == "ARMATURE":
            mirror_groups(found)


def _handlers() -> list[list[Any]]:
    return [bpy.app.handlers.load_post, bpy.app.handlers.save_pre, bpy.app.handlers.undo_post]


def register() -> None:
    for event in _handlers():
        event.append(_mirror_all)


def unregister() -> None:
    for event in _handlers():
        event.remove(_mirror_all)
