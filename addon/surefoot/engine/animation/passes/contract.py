"""What every pose pass is given, and has to do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...maths import rotations
from ...maths.arrays import Array
from ...maths.placement import Placement
from ...pose.poses import Poses
from ...runtime.agent import Agent


class Lean(NamedTuple):
    turn: Array
    """[frame, 4]"""
    pivot: Array
    """[frame, 3]: the point of the floor that it is about."""

    def levelled(self, points: Array) -> Array:
        """[frame, ..., 3] as they would be if the body stood upright on the pivot."""
        shape = (len(points), *[1] * (points.ndim - 2), -1)
        pivot = self.pivot.reshape(shape)
        return rotations.rotate(rotations.inverse(self.turn).reshape(shape), points - pivot) + pivot


@dataclass(eq=False)
class Frames:
    """The poses on their way through the passes: those of a whole take, or of one frame of live play."""

    times: Array
    """Evenly spaced seconds of the take."""
    poses: Poses
    """The object's channels are in world space."""
    path: Placement
    """Where the motor has put the soles."""
    in_flight: Array
    contacts: Array
    """[frame, leg], from 0 to 1."""
    resting: Array
    """How much of the legs' pose is a stance."""
    strides: Callable[[], Array]
    """Gives [frame, 3]: how the cycles that play mean to move, in character space."""
    messages: list[str] = field(default_factory=list)
    lean: Lean | None = None
    """How the whole body has been tilted, which its feet should not be."""


class PosePass:
    """Corrects one agent's poses in place."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def apply(self, frames: Frames) -> None:
        """For a bake, which knows the whole take."""
        raise NotImplementedError

    def step(self, frame: Frames, seconds: float) -> None:
        """For live play, which knows only the past. `seconds` have gone by since the last frame."""
        raise NotImplementedError
