"""Shows the capsule, the arc and the landing point of the next jump, and where the last bake was blocked.

Drawing only reads the last preview. A timer makes a new one, and only after something has changed.
"""

from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...engine.runtime.simulation.obstructions import Obstruction
from ...scene.bake.preview import Preview, Previewer
from ...scene.character.sessions import last_obstructions
from ...scene.data.store import is_set_up
from ...scene.handlers import REPLACED, UPDATED, Handlers
from ..common import drawing
from ..common.context import active_rig, last_operator
from ..translations import translated

DELAY = 0.05
CAPSULE, GOOD, BAD = (0.55, 0.8, 1.0, 0.45), (0.3, 1.0, 0.55, 0.95), (1.0, 0.35, 0.25, 0.95)


class Overlay:
    def __init__(self) -> None:
        self.previewer = Previewer()
        self.preview: Preview | None = None
        self.stale = True
        self.paused = False
        self.last_operator = 0


overlay = Overlay()
_handlers = Handlers()
_handlers.setting(
    "surefoot_overlay",
    bpy.props.BoolProperty(
        name="Preview",
        description="Show the capsule, the arc and the landing point of the next jump",
        default=True,
    ),
)


def _wanted(context: Any) -> Any:
    """The rig to show a preview for."""
    rig = active_rig(context)
    playing = any(window.screen.is_animation_playing for window in context.window_manager.windows)
    if not rig or playing or overlay.paused or not context.window_manager.surefoot_overlay:
        return None
    return rig if is_set_up(rig) and context.mode in ("OBJECT", "POSE") else None


@_handlers.draws("POST_VIEW")
def _draw() -> None:
    if not _wanted(bpy.context):
        return
    _notice_operators(bpy.context)
    if overlay.stale:
        refresh_soon()
    preview, space = overlay.preview, getattr(bpy.context.space_data, "overlay", None)
    if not preview or not preview.radius or not (space and space.show_overlays):
        return
    drawing.draw_lines(drawing.capsule(preview.capsule, preview.radius, preview.height), CAPSULE, 1.5)
    if len(preview.arc):
        spots = [
            drawing.ring(preview.arc[-1], preview.radius * size) for size in (1.0, 0.15) if preview.lands
        ]
        lines = np.concatenate([drawing.segments(preview.arc), *spots])
        drawing.draw_lines(lines, BAD if preview.problem else GOOD, 2.5)


def _obstructions(context: Any) -> list[Obstruction]:
    rig, shown = active_rig(context), context.space_data.overlay.show_overlays and not overlay.paused
    return last_obstructions.get(rig.session_uid, []) if rig and shown else []


@_handlers.draws("POST_VIEW")
def _draw_obstructions() -> None:
    for spot in _obstructions(bpy.context):
        drawing.draw_lines(drawing.capsule(np.array(spot.soles), spot.radius, spot.height), BAD, 3.0)


@_handlers.draws("POST_PIXEL")
def _label_obstructions() -> None:
    context: Any = bpy.context
    for spot in _obstructions(context):
        above = np.add(spot.soles, (0.0, 0.0, spot.height)).tolist()
        if pixel := location_3d_to_region_2d(context.region, context.region_data, above):
            canvas = drawing.Canvas(pixel.x, pixel.y, context.preferences.system.ui_scale)
            canvas.text(translated("Blocked here"), (0.0, -14.0), BAD, 14.0, 300.0)


def _notice_operators(context: Any) -> None:
    if (last := last_operator(context)) != overlay.last_operator:
        overlay.last_operator, overlay.stale = last, True


def refresh_soon() -> None:
    """Makes a new preview once Blender has finished drawing."""
    _handlers.call_later(_refresh, DELAY)


def _refresh() -> None:
    context: Any = bpy.context
    if rig := _wanted(context):
        overlay.preview = overlay.previewer.preview(rig, context.scene, context.view_layer)
        # Changes that the preview itself caused are flushed first, so that they do not ask for another.
        context.view_layer.update()
        overlay.stale = False
        redraw(context)


def redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


@_handlers.on(*UPDATED)
def _changed(*_: Any) -> None:
    overlay.stale = True


@_handlers.on(*REPLACED)
def _replaced(*_: Any) -> None:
    """After an undo or a file load, the rig that was read is gone."""
    overlay.previewer.forget()
    last_obstructions.clear()
    overlay.preview, overlay.stale = None, True


def register() -> None:
    _handlers.register()


def unregister() -> None:
    _handlers.unregister()
    _replaced()
