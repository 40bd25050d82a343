"""The follow camera's settings."""

from typing import Any

from ...engine.model.camera import Preset
from ...scene.data.store import store_of
from ..common.fields import Section, draw_fields, form


class SUREFOOT_PT_camera(Section):
    bl_label = "Camera"
    bl_parent_id = "SUREFOOT_PT_animate"
    bl_order = 3

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        camera, column = controller.camera, form(layout)
        draw_fields(column, camera, "preset")
        if Preset[camera.preset] is not Preset.FIRST_PERSON:
            draw_fields(column, camera, "distance", "height", "tilt", "partner", "cast")
        draw_fields(column, camera, "smoothing", "shake", "shake_events")
        column.separator()
        column.prop(store_of(controller.id_data), "camera")
        layout.operator("surefoot.bake_camera", icon="VIEW_CAMERA")


CLASSES = (SUREFOOT_PT_camera,)
