"""Keeps our settings on a library override.

Blender makes a nested group only when it is first read. From 5.0 on, a group that the override has and its
linked original lacks is recorded as a swapped pointer, which cannot be applied when the file is opened again.
Reading the original's groups makes them exist, so that each setting is recorded by itself.
"""

from typing import Any

import bpy

from ..handlers import Handlers
from .properties import groups_in

_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister


def mirror_groups(rig: Any) -> None:
    if rig.override_library and rig.override_library.reference:
        for each in (rig, rig.override_library.reference):
            list(groups_in(each.surefoot))


@_handlers.on("load_post", "save_pre", "undo_post")
def _mirror_all(*_: Any) -> None:
    for found in bpy.data.objects:
        if found.type == "ARMATURE":
            mirror_groups(found)
