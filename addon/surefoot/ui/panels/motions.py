"""Blend spaces, and notes on clips."""

from typing import Any

from ..common.fields import draw_fields, form
from .controller import ControllerSection
from .lists import draw_boxes, draw_list


class SUREFOOT_PT_motions(ControllerSection):
    bl_label = "Motions"
    part = "motions"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        motion = draw_list(layout, controller, "motions")
        if motion is None:
            return
        layout.prop(context.window_manager, "surefoot_motion_picture", toggle=True, icon="MESH_DATA")
        axes = ("x",) if motion.space == "LINE" else ("x", "y")
        draw_fields(form(layout), motion, "space", *axes, "smoothing")
        if sample := draw_list(layout, motion, "samples"):
            draw_fields(form(layout), sample, "clip", "motion", *axes)


class SUREFOOT_PT_clip_notes(ControllerSection):
    bl_label = "Clip Notes"
    part = "clips"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        note = draw_list(layout, controller, "clips")
        if note is None:
            return
        draw_fields(form(layout), note, "clip", "upper", "footwork", "own_contacts")
        layout.operator("surefoot.find_contacts", icon="MOD_DYNAMICPAINT")
        if note.own_contacts:
            for contact, top, box in draw_boxes(layout, note, "contacts", "Add Contact"):
                top.prop(contact, "leg")
                draw_fields(box.row(align=True), contact, "start", "end")


CLASSES = (SUREFOOT_PT_motions, SUREFOOT_PT_clip_notes)
