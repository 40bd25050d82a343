"""Steps a scene through frames and reads back what Blender makes of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from bpy.types import Scene

from ...engine.maths.arrays import Array
from ..timeline import go_to, returning

Reading = TypeVar("Reading")


def sample_frames(scene: Scene, frames: Array, read: Callable[[], Reading]) -> list[Reading]:
    """What `read` gives on each of `frames`, which it must copy. The scene ends on the frame it was on."""
    readings = []
    with returning(scene):
        for frame in frames.tolist():
            go_to(scene, frame)
            readings.append(read())
    return readings


@contextmanager
def at_frame(scene: Scene, frame: float) -> Iterator[None]:
    """The scene is on `frame` inside the `with`, and back where it was afterwards."""
    with returning(scene):
        go_to(scene, frame)
        yield
