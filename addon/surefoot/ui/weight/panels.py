"""The Fix Arc panel."""

from typing import Any

from ...scene.data.store import store_of
from ..common.context import active_rig
from ..common.fields import RigTool, draw_value
from ..translations import translated
from . import overlay

MOST_LISTED = 6


class SUREFOOT_PT_arcs(RigTool):
    bl_label = "Fix Arc"
    bl_parent_id = "SUREFOOT_PT_tools"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig = active_rig(context)
        flights, fixes = overlay.shown(rig), store_of(rig).arcs.fixes
        layout.operator("surefoot.fix_arc", icon="SPHERECURVE")
        row = layout.row(align=True)
        row.operator("surefoot.show_arc", icon="HIDE_OFF")
        if flights:
            row.operator("surefoot.hide_arc", text="", icon="X")
            column = layout.column(align=True)
            column.label(text="Off the arc, as keyed")
            for flight in flights[:MOST_LISTED]:
                draw_value(column, flight.label, f"{flight.off_arc:.0%} {translated('of a leg')}")
        for index, fix in enumerate(fixes):
            column = layout.box().column(align=True)
            row = column.row()
            row.prop(fix, "angular_momentum")
            row.operator("surefoot.remove_arc", text="", icon="X", emboss=False).index = index
            column.prop(fix, "start")
            column.prop(fix, "end")
        if fixes:
            layout.operator("surefoot.update_arcs", icon="FILE_REFRESH")


CLASSES = (SUREFOOT_PT_arcs,)
