"""Reach and Look At."""

from typing import Any

from ...engine.model.pins import PinKind
from ...scene.data.store import active_item, store_of
from ..operators.base import active_rig
from .fields import RigTool, form
from .lists import draw_boxes

_TIMING = ("start", "end", "ease_in", "ease_out", "influence", "chain_length")
PIN_FIELDS = {
    PinKind.REACH: (*_TIMING, "solver", "spine", "pole", "softness"),
    PinKind.LOOK_AT: (*_TIMING, "widest"),
}


def draw_pin(layout: Any, pin: Any, kind: PinKind, context: Any) -> None:
    """`pin` is a stored one, or an operator's, which knows its objects by name."""
    rig: Any = active_rig(context)
    column = form(layout)
    column.prop_search(pin, "bone", rig.data, "bones")
    for name in ("target", *PIN_FIELDS[kind]):
        if name in ("target", "pole"):
            column.prop_search(pin, name, context.scene, "objects")
        else:
            column.prop(pin, name)


def draw_skill_pins(layout: Any, skill: Any, context: Any) -> None:
    for pin, top, box in draw_boxes(layout, skill, "pins", "Add Pin"):
        top.prop(pin, "kind", text="")
        draw_pin(box, pin, PinKind[pin.kind], context)


class SUREFOOT_PT_pins(RigTool):
    bl_label = "Reach and Look At"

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
