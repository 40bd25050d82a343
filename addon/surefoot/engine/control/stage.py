"""What a simulation needs to know of the scene."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..motor.world import World
from ..schema import Triple


class Mark(NamedTuple):
    """Where an object is."""

    position: Triple
    yaw: float


@dataclass(frozen=True)
class Stage:
    world: World
    gravity: float
    fps: float
    mark: Callable[[str, float], Mark]
    """An object by name, at a time of the take."""
    number: Callable[[str, float], float]
    """A custom property of the armature by name, at a time of the take."""
    distance_text: Callable[[float], str] = lambda distance: f"{distance:.3g} m"
