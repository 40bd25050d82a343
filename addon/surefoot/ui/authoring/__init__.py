"""Moves, the shot list, Check, editing in the picture, and keeping a bake up to date."""

import bpy

from . import checking, keys, moves, picture, tabs, typed, updating

CLASSES = (*moves.CLASSES, *keys.CLASSES, *checking.CLASSES, *picture.CLASSES)
PARTS = (tabs, typed, updating)


def register() -> None:
    for made in CLASSES:
        bpy.utils.register_class(made)
    for part in PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(PARTS):
        part.unregister()
    for made in reversed(CLASSES):
        bpy.utils.unregister_class(made)
