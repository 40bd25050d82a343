"""Marks the actions that Surefoot makes."""

from enum import StrEnum

import bpy
from bpy.types import Action

TAG = "surefoot"


class Made(StrEnum):
    """What an action of ours is. None of them is ever picked as a clip."""

    BAKE = "bake"
    EDITED = "edited"
    POLISH = "polish"
    BLEND = "blend"
    PINS = "pins"
    HOLD = "hold"


def made_as(action: Action | None) -> str:
    return str(action.get(TAG, "")) if action else ""


def tag(action: Action, made: Made) -> Action:
    action[TAG] = made.value
    return action


def retire(old: Action, edited: bool) -> list[str]:
    """Removes a bake that has been replaced, unless the user has worked on it or uses it elsewhere."""
    if edited:
        tag(old, Made.EDITED).use_fake_user = True
        old.name = f"{old.name} (edited)"
        return [f'You had edited the last bake, so it is kept as "{old.name}"']
    if not old.users:
        bpy.data.actions.remove(old)
    return []
