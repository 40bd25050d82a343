"""The first panel: only what the first minute needs."""

from typing import Any

from ...engine.model.controller import FORMAT
from ...engine.model.jump import Leap
from ...engine.model.take import Key
from ...engine.runtime.report import report_from_text
from ...engine.schema import settings_of
from ...scene.bake.cues import jump_here
from ...scene.data import properties
from ...scene.data.store import current_record, store_of
from ...scene.rig.parts import top_of_parts
from ...scene.timeline import current_frame
from ..common.context import active_rig
from ..common.fields import Sidebar, draw_fields, draw_leap, draw_value, form, paragraph
from ..viewport.overlay import overlay


class SUREFOOT_PT_main(Sidebar):
    bl_label = "Character"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig = active_rig(context)
        if rig is None and top_of_parts(context.view_layer.objects.active):
            paragraph(layout, context, "These parts are animated, but have no armature.")
            layout.operator("surefoot.setup_character", text="Make Rigged Copy", icon="ARMATURE_DATA")
            return
        if rig is None:
            paragraph(layout, context, "Select an armature, or try the sample.")
            layout.operator("surefoot.add_sample", icon="OUTLINER_OB_ARMATURE")
            return
        store = store_of(rig)
        if store.format > FORMAT:
            paragraph(
                layout,
                context,
                "A newer Surefoot set this character up. Update the add-on to use it.",
                "ERROR",
            )
            return
        column = layout.column(align=True)
        column.operator("surefoot.setup_character", icon="ARMATURE_DATA")
        column.operator("surefoot.add_clips", icon="IMPORT")
        row = _draw_jump(layout, rig, context.scene)
        if store.format:
            row.prop(context.window_manager, "surefoot_overlay", text="", icon="OVERLAY")
        layout.operator("surefoot.play", icon="PLAY")
        if (
            context.window_manager.surefoot_overlay
            and store.format
            and overlay.preview
            and overlay.preview.problem
        ):
            paragraph(layout, context, overlay.preview.problem, "ERROR")
        record = current_record(rig)
        if record and record.bake:
            for message in report_from_text(record.report).messages[:3]:
                paragraph(layout, context, message, "INFO")


def _draw_jump(layout: Any, rig: Any, scene: Any) -> Any:
    """The settings of the jump under the playhead, or else of the next. Returns the row of their button."""
    controller, key = store_of(rig).controller, jump_here(rig, scene)
    if key is None:
        if skill := controller.skills.get(controller.jump):
            draw_leap(layout, skill.jump.leap, scene)
        row = _tall_row(layout)
        row.operator("surefoot.simulate_jump", icon="SPHERECURVE")
        return row
    own, names = properties.read(key, Key).own, [entry.name for entry in settings_of(Leap)]
    draw_value(layout, "Jump at", str(key.frame))
    if is_whole := set(own) == set(names):
        draw_leap(layout, key.leap, scene)
    else:
        draw_fields(form(layout), key.leap, *(name for name in names if name in own))
    row = _tall_row(layout)
    if is_whole and key.frame == current_frame(scene) and key.name == controller.jump:
        # This replaces the jump, and so also takes in a move of the rig by hand.
        button = row.operator("surefoot.simulate_jump", icon="SPHERECURVE")
        for name in names:
            value = getattr(key.leap, name)
            setattr(button, name, (value.name_full if value else "") if name == "target" else value)
    else:
        row.operator("surefoot.simulate", text="Update Jump", icon="SPHERECURVE")
    return row


def _tall_row(layout: Any) -> Any:
    row = layout.row(align=True)
    row.scale_y = 1.5
    return row


CLASSES = (SUREFOOT_PT_main,)
