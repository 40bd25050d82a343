"""The scene's clock."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Scene


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def go_to(scene: Scene, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1.0)


@contextmanager
def returning(scene: Scene) -> Iterator[None]:
    """Comes back to the current frame afterwards."""
    # Not `frame_current_final`, which Time Stretching scales.
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
