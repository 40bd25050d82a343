"""The centre of mass's path beside the true arc. Like a motion path, it is worked out on request."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...scene.handlers import REPLACED, Handlers
from ...scene.refine.flights import ArcView
from ...scene.timeline import current_frame
from ..common import drawing
from ..common.context import active_rig

KEYED, TRUE, BETWEEN = (1.0, 0.6, 0.15, 0.95), (0.3, 1.0, 0.55, 0.95), (1.0, 1.0, 1.0, 0.3)
MARK = 0.07
"""Legs."""

handlers = Handlers()
_shown: dict[int, list[ArcView]] = {}


def shown(rig: Object | None) -> list[ArcView]:
    return _shown.get(rig.session_uid, []) if rig else []


def show(context: Any, rig: Object, flights: list[ArcView]) -> None:
    _shown[rig.session_uid] = flights
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


@handlers.on(*REPLACED)
def forget(*_: Any) -> None:
    _shown.clear()


@handlers.draws("POST_VIEW")
def _draw() -> None:
    context: Any = bpy.context
    for flight in shown(active_rig(context)) if context.space_data.overlay.show_overlays else ():
        drawing.draw_lines(np.stack([flight.centres, flight.arc], axis=1).reshape(-1, 3), BETWEEN, 1.0)
        now = flight.frames == current_frame(context.scene)
        for path, colour in ((flight.centres, KEYED), (flight.arc, TRUE)):
            crosses = [point + way * MARK * flight.leg * np.eye(3) for point in path[now] for way in (-1, 1)]
            marks = np.stack(crosses, axis=1).reshape(-1, 3) if crosses else np.empty((0, 3))
            drawing.draw_lines(np.concatenate([drawing.segments(path), marks]), colour, 2.5)
