"""Operators, panels and overlays. They hold no logic."""

import bpy

from ..scene import colliders, store
from . import overlay
from .operators import character, controller, jump, takes
from .panels import controller as controller_panels
from .panels import lists, main, motions, settings
from .panels import takes as take_panels

OPERATORS = (character, controller, jump, takes)
PANELS = (lists, main, take_panels, settings, controller_panels, motions)
CLASSES = tuple(made for module in (*OPERATORS, *PANELS) for made in module.CLASSES)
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
