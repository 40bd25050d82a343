"""Fix Arc, and the overlay of the centre of mass."""

import bpy

from . import operators, overlay, panels

_register, _unregister = bpy.utils.register_classes_factory((*operators.CLASSES, *panels.CLASSES))


def register() -> None:
    _register()
    overlay.handlers.register()


def unregister() -> None:
    overlay.handlers.unregister()
    overlay.forget()
    _unregister()
