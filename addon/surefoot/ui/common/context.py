"""Finds the character that the user means."""

from typing import Any

from bpy.types import Object

from ...scene.data.store import aims_at


def active_rig(context: Any) -> Object | None:
    """The active armature, or the one whose mesh, or jump target, is active.

    So the sidebar and the arc stay while the user drags a target about.
    """
    active = context.view_layer.objects.active if context.view_layer else None
    if active is None or active.type == "ARMATURE":
        return active
    owner = active.find_armature() or active.parent
    if owner and owner.type == "ARMATURE":
        return owner
    rigs = (found for found in context.view_layer.objects if found and found.type == "ARMATURE")
    return next((rig for rig in rigs if aims_at(rig, active)), None)


def last_operator(context: Any) -> int:
    """Changes when an operator has run. Settings that one writes cause no update of the scene."""
    done = context.window_manager.operators
    return done[-1].as_pointer() if done else 0
