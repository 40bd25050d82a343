"""What a simulation needs to know of the scene."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..collision.world import World
from ..errors import SurefootError
from ..maths.arrays import Array
from ..schema import Triple


class Mark(NamedTuple):
    """Where an object is."""

    position: Triple
    yaw: float


def _no_curve(name: str) -> Array:
    raise SurefootError(f'There is no curve called "{name}": choose another path')


@dataclass(frozen=True)
class SceneQuery:
    world: World
    gravity: float
    fps: float
    mark: Callable[[str, float], Mark]
    """An object by name, at a time of the take."""
    number: Callable[[str, float], float]
    """A custom property of the armature by name, at a time of the take."""
    track: Callable[[str, Array], Array]
    """World points [time, 3] of an object by name, at times of the take."""
    distance_text: Callable[[float], str] = lambda distance: f"{distance:.3g} m"
    curve: Callable[[str], Array] = _no_curve
    """World points [n, 3] along a curve object, by name, at the take's start."""
