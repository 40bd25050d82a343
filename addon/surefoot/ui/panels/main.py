"""The first panel: only what the first minute needs."""

from typing import Any

from ...engine.model.controller import FORMAT
from ...engine.runtime.report import report_from_text
from ...scene.data.store import current_record, store_of
from ...scene.timeline import frame_rate
from ..common.context import active_rig
from ..common.fields import Sidebar, draw_leap, draw_value, paragraph
from ..translations import translated
from ..viewport.overlay import overlay


class SUREFOOT_PT_main(Sidebar):
    bl_label = "Character"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig = active_rig(context)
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
        layout.operator("surefoot.setup_character", icon="ARMATURE_DATA")
        if skill := store.controller.skills.get(store.controller.jump):
            draw_leap(layout, skill.jump.leap, context.scene)
        row = layout.row(align=True)
        row.scale_y = 1.5
        row.operator("surefoot.simulate_jump", icon="SPHERECURVE")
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
            layout.operator("surefoot.add_polish_layer", icon="NLA")
            report = report_from_text(record.report)
            mean, worst, when = report.slide
            frame = record.take.start.frame + when * frame_rate(context.scene)
            column = layout.column(align=True)
            draw_value(column, "Foot Slide", f"{mean:.2%} {translated('of a leg')}")
            draw_value(column, "Worst Slide", f"{worst:.2%} {translated('of a leg')}")
            draw_value(column, "Worst Frame", f"{frame:.0f}")
            for message in report.messages[:3]:
                paragraph(layout, context, message, "INFO")


CLASSES = (SUREFOOT_PT_main,)
