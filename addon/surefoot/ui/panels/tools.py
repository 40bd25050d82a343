"""What works on any action, with no controller; and the way out to a game."""

from typing import Any

from ..common.fields import RigTool


class SUREFOOT_PT_tools(RigTool):
    bl_label = "Tools"
    bl_order = 4

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        column.operator("surefoot.make_cycle", icon="FILE_REFRESH")
        column.operator("surefoot.make_cycle", text="Make All Cycles", icon="BLANK1").all_actions = True
        column.operator("surefoot.blend_actions", text="Blend Actions…", icon="ACTION")
        column.operator("surefoot.reduce_keys", icon="IPO_BEZIER")


class SUREFOOT_PT_export(RigTool):
    bl_label = "Export"
    bl_order = 5

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        row = layout.row()
        row.scale_y = 1.5
        row.operator("surefoot.export_game", icon="EXPORT")
        column = layout.column(align=True)
        column.operator("surefoot.export_controller", icon="OUTLINER_OB_ARMATURE")
        column.operator("surefoot.export_take", icon="ACTION")


CLASSES = (SUREFOOT_PT_tools, SUREFOOT_PT_export)
