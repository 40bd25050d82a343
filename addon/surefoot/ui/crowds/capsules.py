"""Draws the previewed paths of a scene, with a capsule on each at the current frame."""

from typing import Any

import bpy
import numpy as np

from ...scene.crowds.previews import shown
from ...scene.handlers import REPLACED, Handlers
from ...scene.timeline import current_frame
from ..common import drawing

CAPSULE, PATH = (1.0, 0.75, 0.3, 0.9), (1.0, 0.75, 0.3, 0.35)
PATH_POINTS = 40

handlers = Handlers()


@handlers.draws("POST_VIEW")
def _draw() -> None:
    context: Any = bpy.context
    tracks, frame = shown.get(context.scene.session_uid), current_frame(context.scene)
    if tracks and context.space_data.overlay.show_overlays:
        paths = [drawing.segments(one.soles[:: len(one.soles) // PATH_POINTS + 1]) for one in tracks]
        drawing.draw_lines(np.concatenate(paths), PATH, 1.0)
        capsules = [drawing.capsule(one.at(frame), one.radius, one.height) for one in tracks]
        drawing.draw_lines(np.concatenate(capsules), CAPSULE, 1.5)


@handlers.on(*REPLACED)
def forget(*_: Any) -> None:
    shown.clear()
