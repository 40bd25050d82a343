"""Switches a rig's own animation off during live play.

The way back is kept on the rig, since an undo step or an autosave may be made meanwhile.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Object

from ..actions.channels import read_pose, read_transform, write_transform
from ..actions.slots import animation_of, assign, slot_of
from ..data.store import pose_from_text, pose_to_text, store_of
from .armature import read_skeleton
from .posing import Poser


@contextmanager
def silenced(rig: Object) -> Iterator[None]:
    animation: Any = animation_of(rig)
    store, skeleton, slot = store_of(rig), read_skeleton(rig), slot_of(animation)
    store.silenced_action = animation.action
    store.silenced = json.dumps(
        {
            "slot": slot and slot.handle,
            "layered": animation.use_nla,
            "pose": pose_to_text(read_pose(rig, skeleton), skeleton),
            "object": read_transform(rig),
        }
    )
    animation.action, animation.use_nla = None, False
    try:
        yield
    finally:
        _wake(rig)


def wake_all() -> None:
    """After going back to a state of the file from the middle of play."""
    for found in bpy.data.objects:
        if found.type == "ARMATURE" and found.is_editable and store_of(found).silenced:
            _wake(found)


def _wake(rig: Object) -> None:
    store, skeleton = store_of(rig), read_skeleton(rig)
    before, action = json.loads(store.silenced), store.silenced_action
    slots = (slot for slot in getattr(action, "slots", ()) if slot.handle == before["slot"])
    animation_of(rig).use_nla = before["layered"]
    assign(rig, action, next(slots, None))
    Poser(rig, skeleton).show(pose_from_text(before["pose"], skeleton, read_pose(rig, skeleton)))
    write_transform(rig, before["object"])
    store.silenced, store.silenced_action = "", None
