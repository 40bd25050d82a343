"""A character's takes, and what the last bake did."""

from typing import Any

from ...engine.runtime.report import report_from_text
from ...engine.runtime.trace import LogKind
from ...scene.bake.takes import current_report
from ...scene.data.store import current_record, store_of
from ...scene.timeline import frame_in, time_in
from ..common.context import active_rig
from ..common.fields import Section, draw_fields, draw_value, form, paragraph
from ..translations import marked, translated

MOST_REFUSALS = 8
MARKERS = {"keys": marked("Keys"), "states": marked("States"), "events": marked("Events")}


class SUREFOOT_PT_takes(Section):
    bl_label = "Takes"
    bl_parent_id = "SUREFOOT_PT_animate"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        store, record = store_of(controller.id_data), current_record(controller.id_data)
        row = layout.row()
        row.template_list("SUREFOOT_UL_items", "takes", store, "takes", store, "takes_index", rows=3)
        buttons = row.column(align=True)
        for operator, icon in (
            ("add_take", "ADD"),
            ("remove_take", "REMOVE"),
            ("import_take", "IMPORT"),
            ("export_take", "EXPORT"),
        ):
            buttons.operator(f"surefoot.{operator}", text="", icon=icon)
        if record is None:
            return
        draw_fields(
            form(layout), record.take, "fit_length", *(() if record.take.fit_length else ("duration",))
        )
        layout.label(text="Markers")
        row = layout.row(align=True)
        for kind, text in MARKERS.items():
            shown = getattr(store, f"mark_{kind}")
            row.operator("surefoot.toggle_markers", text=translated(text), depress=shown).kind = kind
        if record.bake:
            layout.operator("surefoot.add_polish_layer", icon="NLA")
            _draw_slide(layout.column(align=True), record, context.scene)
            _draw_weight(layout.column(align=True), record, context.scene)


def _draw_slide(column: Any, record: Any, scene: Any) -> None:
    slide = report_from_text(record.report).slide
    if not slide:
        draw_value(column, "Foot Slide", translated("Not measured"))
        return
    mean, worst, when = slide
    draw_value(column, "Foot Slide", f"{mean:.2%} {translated('of a leg')}")
    draw_value(column, "Worst Slide", f"{worst:.2%} {translated('of a leg')}")
    draw_value(column, "Worst Frame", f"{frame_in(record.take, when, scene):.0f}")


def _draw_weight(column: Any, record: Any, scene: Any) -> None:
    if weight := report_from_text(record.report).weight:
        off_arc, least, greatest, when = weight
        draw_value(column, "Off the Arc", f"{off_arc:.2%} {translated('of a leg')}")
        draw_value(column, "Body Load", f"{least:.1f} … {greatest:.1f} g")
        draw_value(column, "Worst Frame", f"{frame_in(record.take, when, scene):.0f}")


class TakeSection(Section):
    bl_parent_id = "SUREFOOT_PT_takes"

    @classmethod
    def poll(cls, context: Any) -> bool:
        rig = active_rig(context)
        return super().poll(context) and rig is not None and current_record(rig) is not None


class SUREFOOT_PT_start(TakeSection):
    bl_label = "Start"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        layout.operator("surefoot.start_here")
        record: Any = current_record(controller.id_data)
        draw_fields(form(layout), record.take.start, "frame", "position", "facing", "velocity")


class SUREFOOT_PT_status(TakeSection):
    bl_label = "Why Did It Do That?"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        record, report = current_record(controller.id_data), current_report(controller.id_data)
        if not record or not report:
            paragraph(layout, context, "Simulate the take to see what it does.")
            return
        now = time_in(record.take, context.scene)
        status = report.status(now)
        column = layout.column(align=True)
        for machine, state in status.states.items():
            draw_value(column, machine, state)
        draw_value(column, "Skills", ", ".join(status.skills))
        draw_value(column, "Phase", translated(status.phase))
        draw_value(column, "Ground", translated(status.ground))
        refusals = report.entries(LogKind.REFUSED)
        if refusals:
            layout.label(text="Refused", icon="CANCEL")
        for time, skill, reason in sorted(
            sorted(refusals, key=lambda entry: abs(entry[0] - now))[:MOST_REFUSALS]
        ):
            paragraph(
                layout.box(), context, f"{frame_in(record.take, time, context.scene):.0f}  {skill}: {reason}"
            )


CLASSES = (SUREFOOT_PT_takes, SUREFOOT_PT_start, SUREFOOT_PT_status)
