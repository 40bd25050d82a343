"""The Go To panel, and what can be marked in the level for it."""

from typing import Any

import bpy

from ...engine.model.navigation import LinkKind
from ...scene.data.store import store_of
from ..common.context import active_rig
from ..common.fields import RigTool, Section, draw_fields, draw_value, form, paragraph
from ..panels.lists import draw_boxes, draw_list
from .overlay import TOGGLES, current_preview, routes


class SUREFOOT_PT_go_to(RigTool):
    bl_label = "Go To"
    bl_parent_id = "SUREFOOT_PT_animate"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        store = store_of(active_rig(context))
        if store.format:
            draw_fields(form(layout), store.controller.navigation, "target", "speed", "jumps")
        if not store.controller.navigation.target:
            paragraph(layout, context, "Select an object to go to, then the armature.")
        row = layout.row(align=True)
        row.scale_y = 1.5
        row.operator("surefoot.go_to", icon="TRACKING")
        row.operator("surefoot.follow", icon="COMMUNITY")
        if store.format:
            row = layout.row(align=True)
            for name in TOGGLES:
                row.prop(context.window_manager, name, toggle=True)
            _draw_preview(layout, context)
            layout.operator("surefoot.edit_route", icon="CURVE_DATA")


def _draw_preview(layout: Any, context: Any) -> None:
    if not (preview := current_preview(context)):
        return
    if routes.job:
        layout.progress(factor=routes.progress, text="Searching")
    if preview.problem:
        paragraph(layout, context, preview.problem, "ERROR")
    elif len(preview.line):
        column = layout.column(align=True)
        draw_value(column, "Distance", preview.length)
        draw_value(column, "Duration", f"{preview.seconds:.1f} s")
        draw_value(column, "Jumps", str(preview.jumps))


class RouteSection(Section):
    bl_parent_id = "SUREFOOT_PT_go_to"


class SUREFOOT_PT_getting_about(RouteSection):
    bl_label = "Gets About"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        settings, column = controller.navigation, form(layout)
        draw_fields(column, settings, "medium")
        if settings.medium == "WALK":
            draw_fields(column, settings, "deepest_drop")
        else:
            draw_fields(column, settings, "stroke", "glide", "banking", "water")
        draw_fields(column, settings, "roads", "road_collection")


class SUREFOOT_PT_areas(RouteSection):
    bl_label = "Areas"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        if area := draw_list(layout, controller.navigation, "areas", ordered=True):
            column = form(layout)
            draw_fields(column, area, "target", "collection")
            column.prop_search(area, "material", bpy.data, "materials")
            draw_fields(column, area, "volume", "no_go", *(() if area.no_go else ("cost",)))


class SUREFOOT_PT_links(RouteSection):
    bl_label = "Links"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        for link, top, box in draw_boxes(layout, controller.navigation, "links", "Add Link"):
            top.prop(link, "kind", text="")
            draw_fields(form(box), link, "start", *(() if link.kind == LinkKind.FORBIDDEN.name else ("end",)))


CLASSES = (SUREFOOT_PT_go_to, SUREFOOT_PT_getting_about, SUREFOOT_PT_areas, SUREFOOT_PT_links)
