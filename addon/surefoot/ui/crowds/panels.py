"""The panels for a character among others."""

from typing import Any

from ...scene.crowds import previews
from ...scene.data.store import current_record
from ..common.fields import Section, Sidebar, draw_fields, form


class SUREFOOT_PT_together(Sidebar):
    bl_label = "Together"
    bl_parent_id = "SUREFOOT_PT_scene"
    bl_options = {"HIDE_HEADER"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator("surefoot.simulate_scene", icon="COMMUNITY")
        row, is_shown = layout.row(align=True), context.scene.session_uid in previews.shown
        row.operator("surefoot.ask_crowd", icon="ADD")
        row.operator("surefoot.preview_scene", icon="MESH_CAPSULE", depress=is_shown)


class SUREFOOT_PT_company(Section):
    bl_label = "Among Others"
    bl_parent_id = "SUREFOOT_PT_scene"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        column, record = form(layout), current_record(controller.id_data)
        draw_fields(column, controller.company, "locked")
        if record:
            draw_fields(column, record.take, "played", "background")
        draw_fields(column, controller.company, "avoid")
        if controller.company.avoid:
            draw_fields(column, controller.company, "priority", "personal_space")
        draw_fields(column, controller.company, "team", "health", "hit_skill", "death_skill")


CLASSES = (SUREFOOT_PT_together, SUREFOOT_PT_company)
