"""Notices when the current bake is out of date, and bakes it again if Auto Update is on.

Dragging a marker tells no handler, so a timer looks for signs of change. Only once they have settled does it
compare the bake's stamp.
"""

from dataclasses import dataclass
from typing import Any

import bpy

from ...engine.errors import SurefootError
from ...scene.bake.live import Live
from ...scene.bake.outputs import freshness
from ...scene.bake.takes import retimed_take
from ...scene.data.store import current_record, is_set_up, read_controller
from ...scene.handlers import REPLACED, Handlers
from ..common.context import active_rig, last_operator
from ..viewport.overlay import redraw
from .checking import check, findings

INTERVAL = 0.3


@dataclass
class Watch:
    updates: int = 0
    seen: object = None
    checked: object = None
    stale: bool = False
    tried: str = ""
    """The digest that was baked last. One that fails is not tried again."""
    undone: bool = False
    """An undo is not answered with a bake, or there would be no way back past it."""
    problem: str = ""


watch = Watch()
_handlers = Handlers()
_handlers.setting(
    "surefoot_auto_update",
    bpy.props.BoolProperty(name="Auto Update", description="Bake the take again whenever it is out of date"),
)


def _signs(context: Any, rig: Any) -> object:
    markers = [marker.frame for marker in context.scene.timeline_markers]
    is_on = context.window_manager.surefoot_auto_update
    return watch.updates, rig.session_uid, last_operator(context), markers, is_on


def _is_busy(context: Any) -> bool:
    return Live.is_running or any(window.modal_operators for window in context.window_manager.windows)


def _look() -> float:
    context: Any = bpy.context
    rig = active_rig(context)
    if rig is None or rig.mode == "EDIT" or not is_set_up(rig) or _is_busy(context):
        return INTERVAL
    signs, last = _signs(context, rig), watch.seen
    watch.seen = signs
    if signs == last and signs != watch.checked:
        watch.checked, before = signs, _shown(rig)
        try:
            if findings.get(rig.session_uid):
                check(context, rig)
            _compare(context, rig)
        except SurefootError as error:
            watch.stale, watch.problem = True, str(error)
        if before != _shown(rig):
            redraw(context)
    return INTERVAL


def _shown(rig: Any) -> object:
    return watch.stale, watch.problem, findings.get(rig.session_uid)


def _compare(context: Any, rig: Any) -> None:
    record, undone = current_record(rig), watch.undone
    watch.stale = watch.undone = False
    if record is None or not (record.take.keys or record.bake):
        return
    take = retimed_take(context.scene, rig, record)
    now = freshness.digest(read_controller(rig), take, context.scene, context.view_layer)
    watch.stale, is_new = freshness.is_stale(record, now), now != watch.tried
    if is_new or not watch.stale:
        watch.problem = watch.tried = ""
    if watch.stale and is_new and context.window_manager.surefoot_auto_update:
        watch.tried = now
        if not undone:
            _bake(context)


def _bake(context: Any) -> None:
    operators: Any = bpy.ops
    try:
        with context.temp_override(window=context.window_manager.windows[0]):
            operators.surefoot.simulate("EXEC_DEFAULT", True)
        watch.stale = False
    except RuntimeError as error:
        watch.problem = str(error).removeprefix("Error: ").strip()


@_handlers.on("depsgraph_update_post")
def _updated(*_: Any) -> None:
    watch.updates += 1


@_handlers.on(*REPLACED)
def _replaced(*_: Any) -> None:
    watch.updates, watch.undone = watch.updates + 1, True


def register() -> None:
    _handlers.register()
    if not bpy.app.background:
        bpy.app.timers.register(_look, first_interval=INTERVAL, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(_look):
        bpy.app.timers.unregister(_look)
    _handlers.unregister()
