"""Keeps our settings on a library override.

Blender makes a nested group only when it is first read. From 5.0 on, a group that the override has and its
linked original lacks is recorded as a swapped pointer, which cannot be applied when the file is opened again.
Reading the original's groups makes them exist, so that each setting is recorded by itself.
"""

from typing import Any

import bpy
from bpy.types import PropertyGroup

from ..handlers import Handlers

_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister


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


@_handlers.on("load_post", "save_pre", "undo_post")
def _mirror_all(*_: Any) -> None:
    for found in bpy.data.objects:
        if found.type == "ARMATURE":
            mirror_groups(found)
