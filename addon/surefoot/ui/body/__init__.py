"""The front, the floor and the limbs: seen in the viewport, and corrected from the selected bones."""

import bpy

from . import operators, overlay


def register() -> None:
    bpy.utils.register_class(operators.SUREFOOT_OT_correct_body)
    overlay.register()


def unregister() -> None:
    overlay.unregister()
    bpy.utils.unregister_class(operators.SUREFOOT_OT_correct_body)
