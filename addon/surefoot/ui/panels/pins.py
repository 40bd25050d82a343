"""Reach and Look At."""

from typing import Any

from ...engine.model.pins import PinKind
from ...scene.data.store import active_item, store_of
from ..common.context import active_rig
from ..common.fields import RigTool
from ..common.pin_fields import draw_pin
from .lists import draw_boxes


def draw_skill_pins(layout: Any, skill: Any, context: Any) -> None:
    for pin, top, box in draw_boxes(layout, skill, "pins", "Add Pin"):
        top.prop(pin, "kind", text="")
        draw_pin(box, pin, PinKind[pin.kind], context)


class SUREFOOT_PT_pins(RigTool):
    bl_label = "Reach and Look At"
    bl_parent_id = "SUREFOOT_PT_animate"
    bl_order = 2

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        buttons = layout.row(align=True)
        buttons.operator("surefoot.reach", text="Reach…", icon="CON_KINEMATIC")
        buttons.operator("surefoot.look_at", text="Look At…", icon="HIDE_OFF")
        pinning = store_of(active_rig(context)).pinning
        if pin := active_item(pinning, "pins"):
            row = layout.row()
            row.template_list("SUREFOOT_UL_items", "pins", pinning, "pins", pinning, "pins_index", rows=3)
            row.operator("surefoot.remove_pin", text="", icon="REMOVE")
            draw_pin(layout, pin, PinKind[pin.kind], context)
            layout.operator("surefoot.update_pins", icon="FILE_REFRESH")


CLASSES = (SUREFOOT_PT_pins,)
