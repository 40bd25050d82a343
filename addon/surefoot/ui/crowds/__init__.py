"""Simulate Scene and crowds."""

import bpy

from . import capsules, operators, panels

_register, _unregister = bpy.utils.register_classes_factory((*operators.CLASSES, *panels.CLASSES))


def register() -> None:
    _register()
    capsules.handlers.register()


def unregister() -> None:
    capsules.handlers.unregister()
    capsules.forget()
    _unregister()
