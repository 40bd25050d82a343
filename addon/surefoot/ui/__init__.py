"""Operators, panels and overlays. They hold no logic."""

import bpy

from ..scene import colliders, store
from . import overlay
from .operators import character, jump
from .panels import main, settings

CLASSES = (*character.CLASSES, *jump.CLASSES, *main.CLASSES, *settings.CLASSES)
PARTS = (store, colliders, overlay)


def register() -> None:
    for part in PARTS:
        part.register()
    for made in CLASSES:
        bpy.utils.register_class(made)


def unregister() -> None:
    for made in reversed(CLASSES):
        bpy.utils.unregister_class(made)
    for part in reversed(PARTS):
        part.unregister()
