"""Opens a tree of a behaviour in a node editor, with the nodes that matter in view."""

from functools import partial
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...scene.behaviour import editor
from ...scene.handlers import Handlers
from ..common.fields import Sidebar
from .watching import light_branches

EDITOR_SHARE = 0.45
"""Of the viewport, which a new node editor takes."""
TOP_PART, MARGIN = 300.0, 40.0
"""In the editor's units."""
DRAWN_SECONDS = 0.1
handlers = Handlers()


def show_tree(context: Any, rig: Object, tree: int, node: int | None = None) -> None:
    """The tree of that number. The `node` of that number becomes the only one that is selected."""
    shown = editor.open_editor(rig, tree)
    if node is not None:
        editor.select(shown, editor.stored_tree(shown).nodes[node].name)
    light_branches(context.scene)
    if not context.area or bpy.app.background:
        return
    space = _editor_area(context).spaces.active
    if space.node_tree != shown or node is not None:
        space.node_tree, space.show_region_ui = shown, True
        # A node has no size until it has been drawn.
        handlers.call_later(partial(_settle, only_selected=node is not None), DRAWN_SECONDS)


def _editor_area(context: Any) -> Any:
    areas = list(context.screen.areas)
    area = next((one for one in areas if one.ui_type == editor.TREE_TYPE), None)
    if area is None:
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=EDITOR_SHARE)
        area = next((one for one in context.screen.areas if one not in areas), context.area)
        area.ui_type = editor.TREE_TYPE
    return area


def _settle(only_selected: bool) -> None:
    context: Any = bpy.context
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.ui_type == editor.TREE_TYPE and (shown := area.spaces.active.node_tree):
                regions = {region.type: region for region in area.regions}
                if not regions["UI"].is_property_readonly("active_panel_category"):  # Once it has been drawn.
                    regions["UI"].active_panel_category = Sidebar.bl_category
                with context.temp_override(window=window, area=area, region=regions["WINDOW"]):
                    if nodes := _wanted(shown.nodes, only_selected):
                        _frame(nodes, context)
                area.tag_redraw()


def _wanted(nodes: Any, only_selected: bool) -> list[Any]:
    """Or else the running branch, or the top of the tree: all of a preset would be too small to read."""
    if only_selected:
        return [node for node in nodes if node.select]
    top = max((node.location.y for node in nodes), default=0.0)
    lit = [node for node in nodes if node.use_custom_color]
    return lit or [node for node in nodes if node.location.y > top - TOP_PART]


def _frame(nodes: list[Any], context: Any) -> None:
    """At no more than their natural size. Blender's View Selected would leave them half as large."""
    region, scale = context.region, context.preferences.system.ui_scale
    corners = np.array([node.location for node in nodes]) * scale
    corners = np.vstack([corners, corners + np.array([node.dimensions for node in nodes]) * (1, -1)])
    low, high = corners.min(axis=0), corners.max(axis=0)
    half = np.maximum(high - low + MARGIN, (region.width, region.height)) / 2
    (left, bottom), (right, top) = (
        region.view2d.view_to_region(*((low + high) / 2 + side * half), clip=False) for side in (-1, 1)
    )
    bpy.ops.view2d.zoom_border(xmin=left, xmax=right, ymin=bottom, ymax=top, wait_for_input=False)
