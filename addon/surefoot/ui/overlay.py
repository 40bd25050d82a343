"""Shows the capsule, the arc and the landing point of the next jump.

Drawing only reads the last preview. A timer makes a new one, and only after something has changed.
"""

from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ..engine.model.controller import FORMAT
from ..scene.bake.preview import Preview, Previewer
from ..scene.data.store import store_of
from . import drawing
from .operators.base import active_rig

DELAY = 0.05
CAPSULE, GOOD, BAD = (0.55, 0.8, 1.0, 0.45), (0.3, 1.0, 0.55, 0.95), (1.0, 0.35, 0.25, 0.95)


class Overlay:
    def __init__(self) -> None:
        self.previewer = Previewer()
        self.preview: Preview | None = None
        self.stale = True
        self.paused = False
        self.last_operator = 0
        self.handle: Any = None


overlay = Overlay()


def _wanted(context: Any) -> Any:
    """The rig to show a preview for."""
    rig = active_rig(context)
    playing = any(window.screen.is_animation_playing for window in context.window_manager.windows)
    if not rig or playing or overlay.paused or not context.window_manager.surefoot_overlay:
        return None
    return rig if store_of(rig).format == FORMAT and context.mode in ("OBJECT", "POSE") else None


def _draw() -> None:
    if not _wanted(bpy.context):
        return
    _notice_operators(bpy.context)
    if overlay.stale and not bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.register(_refresh, first_interval=DELAY)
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


def _notice_operators(context: Any) -> None:
    """Settings that an operator writes, as Set Up Character does, cause no update of the scene."""
    done = context.window_manager.operators
    last = done[-1].as_pointer() if done else 0
    if last != overlay.last_operator:
        overlay.last_operator, overlay.stale = last, True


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


@persistent
def _changed(*_: Any) -> None:
    overlay.stale = True


@persistent
def _replaced(*_: Any) -> None:
    """After an undo or a file load, the rig that was read is gone."""
    overlay.previewer.forget()
    overlay.preview, overlay.stale = None, True


def _handlers() -> list[tuple[list[Any], Any]]:
    handlers = bpy.app.handlers
    changes = [(event, _changed) for event in (handlers.depsgraph_update_post, handlers.frame_change_post)]
    return changes + [
        (event, _replaced) for event in (handlers.undo_post, handlers.redo_post, handlers.load_post)
    ]


def register() -> None:
    manager: Any = bpy.types.WindowManager
    manager.surefoot_overlay = bpy.props.BoolProperty(
        name="Preview",
        description="Show the capsule, the arc and the landing point of the next jump",
        default=True,
    )
    overlay.handle = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")
    for event, handler in _handlers():
        event.append(handler)


def unregister() -> None:
    for event, handler in _handlers():
        event.remove(handler)
    if bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.unregister(_refresh)
    bpy.types.SpaceView3D.draw_handler_remove(overlay.handle, "WINDOW")
    _replaced()
    manager: Any = bpy.types.WindowManager
    del manager.surefoot_overlay
