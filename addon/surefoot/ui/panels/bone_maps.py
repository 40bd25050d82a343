"""The table of which bone follows which, and the batch buttons."""

from typing import Any

from bpy.types import Menu

from ...scene.data.store import store_of
from ...scene.retarget.bone_maps import preset_names, stored_map
from ..common.context import active_rig
from ..common.fields import Sidebar, draw_fields, draw_value, form, paragraph
from .lists import Rows, draw_list


class SUREFOOT_UL_pairs(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        # Colour and plain labels, as icons and fields would leave no room for the names.
        split = layout.split(factor=0.5, align=True)
        split.alert = item.doubtful
        for bone in (item.target, item.source):
            split.label(text=bone.rpartition(":")[2] or "–", translate=False)

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        wanted = self.filter_name.casefold()
        names = [f"{pair.target} {pair.source}".casefold() for pair in getattr(data, property)]
        return [self.bitflag_filter_item * (wanted in name) for name in names], []


class SUREFOOT_MT_map_presets(Menu):
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in preset_names():
            layout.operator("surefoot.load_map", text=name, translate=False).preset = name
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("surefoot.save_map", icon="ADD")


class RetargetSection(Sidebar):
    bl_parent_id = "SUREFOOT_PT_retarget"
    bl_options = {"DEFAULT_CLOSED"}


class SUREFOOT_PT_bone_map(RetargetSection):
    bl_label = "Bone Map"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig: Any = active_rig(context)
        source = store_of(rig).retargeting.source
        if not source or source.type != "ARMATURE":
            paragraph(layout, context, "Choose an armature as the Source to see its map")
            return
        row = layout.row(align=True)
        row.operator("surefoot.auto_map", icon="GROUP_BONE")
        row.menu("SUREFOOT_MT_map_presets")
        if not (stored := stored_map(rig, source)):
            return
        if doubtful := sum(pair.doubtful for pair in stored.pairs):
            draw_value(layout, "Doubtful", f"{doubtful} / {len(stored.pairs)}")
        if pair := draw_list(layout, stored, "pairs", kind="SUREFOOT_UL_pairs", rows=8):
            _draw_pair(form(layout), pair, source)


def _draw_pair(column: Any, pair: Any, source: Any) -> None:
    draw_fields(column, pair, "target", "control")
    column.prop_search(pair, "source", source.data, "bones")
    column.prop(pair, "follow")
    column.prop_search(pair, "toward", source.data, "bones")
    if pair.toward:
        column.prop(pair, "share")
    draw_fields(column, pair, "correction", "doubtful")


class SUREFOOT_PT_retarget_batch(RetargetSection):
    bl_label = "Batch"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        column.operator("surefoot.retarget_all", icon="ACTION")
        column.operator("surefoot.retarget_files", icon="FILE_FOLDER")
        column.operator("surefoot.retarget_controller", icon="OUTLINER_OB_ARMATURE")
        column.operator(
            "surefoot.retarget_controller", text="With All Actions", icon="BLANK1"
        ).all_actions = True


CLASSES = (SUREFOOT_UL_pairs, SUREFOOT_MT_map_presets, SUREFOOT_PT_bone_map, SUREFOOT_PT_retarget_batch)
