"""What a simulation needs to know of the scene."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..collision.world import World
from ..maths.arrays import Array
from ..model.pins import PinTarget
from ..navigation.signs import NO_SIGNS, Signs
from ..schema import Triple
from .presence import Bystanders


class Mark(NamedTuple):
    """Where an object is."""

    position: Triple
    yaw: float


@dataclass(frozen=True)
class SceneQuery:
    world: World
    gravity: float
    fps: float
    frame: float
    """The frame of time 0."""
    mark: Callable[[str, float], Mark]
    """An object by name, at a time."""
    number: Callable[[str, float], float]
    """A custom property of the armature by name, at a time."""
    track: Callable[[str | PinTarget, Array], Array]
    """World points [time, 3] of an object by name, or of a pin's target, at those times."""
    distance_text: Callable[[float], str]
    curve: Callable[[str, float], Array]
    """World points [n, 3] along a curve object, by name, at a time."""
    curves: Container[str] = ()
    """Those of the named objects that are curves."""
    bystanders: Bystanders = field(default_factory=Bystanders)
    signs: Signs = NO_SIGNS
    """What is marked in the level for this character's routes."""

    def starting_at(self, frame: float) -> "SceneQuery":
        """The same scene for an agent whose own time 0 is that frame."""
        delay = (frame - self.frame) / self.fps
        return replace(
            self,
            world=self.world.view(delay=delay),
            frame=frame,
            mark=lambda name, time: self.mark(name, time + delay),
            number=lambda name, time: self.number(name, time + delay),
            track=lambda name, times: self.track(name, times + delay),
            curve=lambda name, time: self.curve(name, time + delay),
        )
