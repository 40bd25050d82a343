"""Go To and Follow."""

import bpy

from . import operators, overlay, panels

_register, _unregister = bpy.utils.register_classes_factory((*operators.CLASSES, *panels.CLASSES))


def register() -> None:
    overlay.register()
    _register()


def unregister() -> None:
    _unregister()
    overlay.unregister()
