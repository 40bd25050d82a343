"""Go To and Follow."""

import bpy

from . import operators

register, unregister = bpy.utils.register_classes_factory(operators.CLASSES)
