"""Retargeting, for any armature."""

import json
from typing import Any

from ...engine.model.controller import FORMAT
from ...scene.data.store import store_of
from ..common.context import active_rig
from ..common.fields import Sidebar, draw_fields, draw_value, form, paragraph
from ..translations import translated

MOST_NAMES = 8


class SUREFOOT_PT_retarget(Sidebar):
    bl_label = "Retarget"
    bl_parent_id = "SUREFOOT_PT_tools"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        rig = active_rig(context)
        return rig is not None and store_of(rig).format <= FORMAT

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        store = store_of(active_rig(context))
        draw_fields(form(layout), store.retargeting, "source")
        row = layout.row()
        row.scale_y = 1.5
        row.operator("surefoot.retarget", icon="ARMATURE_DATA")
        draw_fields(
            form(layout),
            store.retargeting,
            "root_motion",
            "source_rate",
            "plant_feet",
            "meet_hands",
            "clear_torso",
        )
        if store.retarget_report:
            _draw_report(layout.box(), context, json.loads(store.retarget_report))


def _figure(value: float | None, pattern: str) -> str:
    return translated("Not measured") if value is None else pattern.format(value)


def _draw_report(layout: Any, context: Any, report: dict[str, Any]) -> None:
    column = layout.column(align=True)
    column.label(text=report["action"], icon="ACTION", translate=False)
    draw_value(column, "Foot Slide", _figure(report["slide"], f"{{:.2%}} {translated('of a leg')}"))
    draw_value(column, "Arm Error", _figure(report["arm_error"], "{:.1f}°"))
    draw_value(column, "Leg Error", _figure(report["leg_error"], "{:.1f}°"))
    draw_value(column, "Unmapped", str(len(report["unmapped"])))
    if report["unmapped"]:
        paragraph(layout, context, ", ".join(report["unmapped"][:MOST_NAMES]))
    for message in report["messages"]:
        paragraph(layout, context, message, "INFO")
    if report["true_rate"]:
        layout.operator("surefoot.retarget", text="Retarget at Real Speed", icon="TIME").source_rate = report[
            "true_rate"
        ]


CLASSES = (SUREFOOT_PT_retarget,)
