"""Takes, their keys, and what the last bake did."""

from typing import Any

from bpy.types import Menu

from ...engine.model.controller import MOVE, RUN, TURN
from ...engine.runtime.trace import LogKind
from ...scene.bake.takes import current_report
from ...scene.data.store import current_record, store_of
from ...scene.timeline import frame_rate
from ..common.context import active_rig
from ..common.fields import Section, draw_fields, draw_leap, draw_value, form, paragraph
from ..translations import marked, translated
from .lists import draw_list

MOST_REFUSALS = 8
MARKERS = {"keys": marked("Keys"), "states": marked("States"), "events": marked("Events")}


def _key_button(layout: Any, text: str, name: str, **values: Any) -> None:
    button = layout.operator("surefoot.add_key", text=text, translate=False)
    for field, value in {"name": name, **values}.items():
        setattr(button, field, value)


class SUREFOOT_MT_add_key(Menu):
    """Add a key on the current frame"""

    bl_label = "Add Key"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        controller = store_of(active_rig(context)).controller
        row = layout.row()
        moves, inputs, skills = row.column(), row.column(), row.column()
        moves.label(text="Move")
        for text, right, forward in (
            (translated("Forward"), 0, 1),
            (translated("Back"), 0, -1),
            (translated("Left"), -1, 0),
            (translated("Right"), 1, 0),
            (translated("Stop"), 0, 0),
        ):
            _key_button(moves, text, MOVE, right=right, forward=forward)
        for text, name, value in (
            (translated("Run"), RUN, 1),
            (translated("Walk"), RUN, 0),
            (translated("Turn"), TURN, 1),
        ):
            _key_button(moves, text, name, value=value)
        inputs.label(text="Input")
        for entry in controller.inputs:
            _key_button(inputs, entry.name, entry.name, value=1)
        skills.label(text="Skill")
        for skill in controller.skills[:30]:
            _key_button(skills, skill.name, skill.name, kind="SKILL")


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
        row = layout.row()
        row.scale_y = 1.5
        row.operator("surefoot.simulate", icon="PLAY")
        layout.operator("surefoot.play_clip", icon="ACTION")
        if record is None:
            layout.menu("SUREFOOT_MT_add_key", icon="ADD")
            return
        draw_fields(
            form(layout), record.take, "fit_length", *(() if record.take.fit_length else ("duration",))
        )
        if key := draw_list(layout, record.take, "keys", menu="SUREFOOT_MT_add_key"):
            _draw_key(layout, record, key, context)
        row = layout.row(align=True)
        for kind, text in MARKERS.items():
            shown = getattr(store, f"mark_{kind}")
            row.operator(
                "surefoot.toggle_markers", text=translated(text), icon="MARKER", depress=shown
            ).kind = kind


def _draw_key(layout: Any, record: Any, key: Any, context: Any) -> None:
    column = form(layout)
    column.prop(record, "key_frame")
    if key.kind == "INPUT":
        draw_fields(column, key, "name", *(("right", "forward") if key.name == MOVE else ("value",)))
    elif key.kind == "CLIP":
        draw_fields(column, key, "clip", "trim_start", "trim_end", "layer", "on_landing")
    else:
        draw_fields(column, key, "name", "on_landing")
        if key.own:
            draw_leap(layout, key.leap, context.scene, everything=True)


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
        start, fps = record.take.start.frame, frame_rate(context.scene)
        now = (context.scene.frame_current_final - start) / fps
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
            paragraph(layout.box(), context, f"{start + time * fps:.0f}  {skill}: {reason}")


CLASSES = (SUREFOOT_MT_add_key, SUREFOOT_PT_takes, SUREFOOT_PT_start, SUREFOOT_PT_status)
