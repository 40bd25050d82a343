"""The path of the current take, and its marks."""

from typing import Any

from bpy.types import UIList

from ...scene.paths import path_record
from .fields import Section, draw_fields, form, paragraph
from .lists import list_button

KIND_ICONS = {"WAYPOINT": "EMPTY_AXIS", "TAKE_OFF": "EXPORT", "LANDING": "IMPORT"}


class SUREFOOT_UL_marks(UIList):
    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        split = layout.split(factor=0.7)
        split.label(
            text=item.target.name if item.target else "–", icon=KIND_ICONS[item.kind], translate=False
        )
        if item.pinned:
            split.label(text=str(item.frame), icon="PINNED")


class SUREFOOT_PT_path(Section):
    bl_label = "Path"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        if record := path_record(controller.id_data):
            draw_fields(form(layout), record.take.path, "curve", "speed")
            _draw_marks(layout, record.take.path)
        else:
            paragraph(layout, context, "Select a curve or some marks, then the armature. Or:")
            layout.operator("surefoot.add_take", text="New Path", icon="CURVE_DATA")
        layout.operator("surefoot.add_marks", icon="EMPTY_AXIS")
        row = layout.row()
        row.scale_y = 1.5
        row.operator("surefoot.follow_path", icon="CON_FOLLOWPATH")


def _draw_marks(layout: Any, route: Any) -> None:
    row = layout.row()
    row.template_list("SUREFOOT_UL_marks", "", route, "marks", route, "marks_index", rows=4)
    buttons = row.column(align=True)
    for change, icon in (("ADD", "ADD"), ("REMOVE", "REMOVE"), ("UP", "TRIA_UP"), ("DOWN", "TRIA_DOWN")):
        list_button(buttons, route, "marks", change, icon)
    if route.marks:
        mark = route.marks[min(route.marks_index, len(route.marks) - 1)]
        frame = ("frame",) if mark.pinned else ()
        draw_fields(form(layout), mark, "target", "kind", "pinned", *frame, "facing", "hold", "skill")


CLASSES = (SUREFOOT_UL_marks, SUREFOOT_PT_path)
