"""Practice, and what there is to tune in it."""

from typing import Any

from ...scene.data.store import store_of
from ..common.fields import Section, draw_fields, form
from .settings import jump_of


class SUREFOOT_PT_practice(Section):
    bl_label = "Practice"
    bl_parent_id = "SUREFOOT_PT_animate"
    bl_order = 4

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        layout.operator("surefoot.play", text="Practice", icon="PLAY").practice = True
        column = form(layout)
        if jump := jump_of(controller):
            column.prop(jump.leap, "height", text="Jump Height")
            for name in ("rise_time", "fall_time"):
                column.prop(store_of(controller.id_data), name)
        draw_fields(column, controller.motor, "walk_speed", "run_speed", "acceleration", "air_control")


CLASSES = (SUREFOOT_PT_practice,)
