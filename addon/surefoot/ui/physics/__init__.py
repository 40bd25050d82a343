"""Ragdolls and springs."""

import bpy

from . import operators, panels

register, unregister = bpy.utils.register_classes_factory((*operators.CLASSES, *panels.CLASSES))
