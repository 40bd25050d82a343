"""Operators, panels and overlays. They hold no logic."""

import bpy

from ..scene import colliders, store
from .operators import character, jump

CLASSES = (*character.CLASSES, *jump.CLASSES)
PARTS = (store, colliders)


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
