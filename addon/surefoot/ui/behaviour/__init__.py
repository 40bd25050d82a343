"""Behaviours: the sidebar's panel, the node editor, and what the viewport shows of the senses."""

from typing import Any

import bpy

from . import nodes, opening, operators, panels, watching

CLASSES = (*nodes.CLASSES, *operators.CLASSES, *panels.CLASSES)
ADD_MENU: Any = bpy.types.NODE_MT_add


def register() -> None:
    for made in CLASSES:
        bpy.utils.register_class(made)
    ADD_MENU.append(nodes.draw_add_menu)
    watching.register()
    opening.handlers.register()


def unregister() -> None:
    watching.unregister()
    opening.handlers.unregister()
    ADD_MENU.remove(nodes.draw_add_menu)
    for made in reversed(CLASSES):
        bpy.utils.unregister_class(made)
