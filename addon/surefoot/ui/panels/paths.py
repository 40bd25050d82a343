"""The path of the current take, and its marks."""

from typing import Any

from ...scene.bake.paths import path_record
from ..common.fields import Section, draw_fields, form, paragraph
from .lists import Rows, draw_list

KIND_ICONS = {"WAYPOINT": "EMPTY_AXIS", "TAKE_OFF": "EXPORT", "LANDING": "IMPORT"}


class SUREFOOT_UL_marks(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        split = layout.split(factor=0.7)
        split.label(
            text=item.target.name if item.target else "–", icon=KIND_ICONS[item.kind], translate=False
        )
        if item.pinned:
            split.label(text=str(item.frame), icon="PINNED")


class SUREFOOT_PT_path(Section):
    bl_label = "Path"
    bl_parent_id = "SUREFOOT_PT_animate"
    bl_order = 1

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        if record := path_record(controller.id_data):
            draw_fields(
                form(layout),
                record.take.path,
                "curve",
                "speed",
                *(() if record.take.path.curve else ("find_way",)),
            )
            _draw_marks(layout, record.take.path)
        else:
            paragraph(layout, context, "Select a curve or some marks, then the armature. Or:")
            layout.operator("surefoot.add_take", text="New Path", icon="CURVE_DATA")
        layout.operator("surefoot.add_marks", icon="EMPTY_AXIS")
        row = layout.row()
        row.scale_y = 1.5
        row.operator("surefoot.follow_path", icon="CON_FOLLOWPATH")


def _draw_marks(layout: Any, route: Any) -> None:
    if mark := draw_list(
        layout, route, "marks", ordered=True, kind="SUREFOOT_UL_marks", add="surefoot.add_marks"
    ):
        frame = ("frame",) if mark.pinned else ()
        draw_fields(form(layout), mark, "target", "kind", "pinned", *frame, "facing", "hold", "skill")
        draw_fields(form(layout), mark, "speed", *(() if mark.kind == "WAYPOINT" else ("jump_height",)))


CLASSES = (SUREFOOT_UL_marks, SUREFOOT_PT_path)
