"""The scene's clock.

A frame is always one on which keys and markers lie. Under Time Stretching the playhead counts other ones.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from bpy.types import Scene

FRAME_ROUNDING = 1e-3


class FrameRange(NamedTuple):
    first: int
    last: int


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def current_frame(scene: Scene) -> int:
    """The whole frame that the scene shows."""
    return round(scene.frame_current / _stretch(scene))


def frame_range(scene: Scene) -> FrameRange:
    """The whole frames that the scene plays."""
    return FrameRange(
        math.floor(scene.frame_start / _stretch(scene)), math.ceil(scene.frame_end / _stretch(scene))
    )


def time_in(take: Any, scene: Scene) -> float:
    """Seconds from the start of a take, stored or read, to what the scene shows."""
    return (scene.frame_current_final - take.start.frame) / frame_rate(scene)


def frame_in(take: Any, time: float, scene: Scene) -> float:
    """The frame that is that many seconds into a take."""
    return take.start.frame + time * frame_rate(scene)


def extend_to(scene: Scene, frame: float) -> None:
    """Makes the scene play at least until `frame`."""
    scene.frame_end = max(scene.frame_end, math.ceil((frame - FRAME_ROUNDING) * _stretch(scene)))


def go_to(scene: Scene, frame: float) -> None:
    if frame == scene.frame_current_final:
        refresh(scene)  # Stretching it back could round to the frame before.
    else:
        playhead = round(frame * _stretch(scene), 6)
        scene.frame_set(math.floor(playhead), subframe=playhead % 1.0)


def refresh(scene: Scene) -> None:
    """Plays all animation again where the playhead is, which drops what has not been keyed."""
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


@contextmanager
def returning(scene: Scene) -> Iterator[None]:
    """Comes back to the current frame afterwards."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def _stretch(scene: Scene) -> float:
    """How far the playhead goes while one frame plays."""
    return scene.render.frame_map_new / scene.render.frame_map_old
