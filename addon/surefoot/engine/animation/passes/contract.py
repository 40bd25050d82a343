"""What every pose pass is given, and has to do."""

from dataclasses import dataclass, field

from ...maths.arrays import Array
from ...maths.placement import Placement
from ...pose.poses import Poses
from ...runtime.agent import Agent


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
    messages: list[str] = field(default_factory=list)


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
