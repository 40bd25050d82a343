"""A skill while it runs: its record in the trace, and what the simulator needs to go on with it."""

from dataclasses import dataclass

from ..clips.footwork import FootworkClip
from ..model.motions import Weights
from ..model.skills import Fade
from ..schema import Names, Triple
from .trace import JumpRecord, SkillRecord


@dataclass(eq=False)
class JumpState(JumpRecord):
    point: Triple | None = None
    """Where to land, unless the leap's target is a collider."""
    facing: float | None = None
    """The yaw to land with, in place of the way to the target."""
    yaws: tuple[float, float] | None = None
    """From and to, for the turn in the air."""
    blocker: str = ""
    miss: str = ""
    """Why the jump did not land where it was aimed."""

    @property
    def aimed(self) -> bool:
        return bool(self.leap.target or self.point)


@dataclass(eq=False)
class SkillInstance(SkillRecord):
    flight: JumpState | None = None
    layers: Names = ()
    curve: Fade = Fade.EASED
    strides: bool = False
    """Whether it follows the phase that walks and runs share."""
    passes: float = 0.0
    fired: int = 0
    """How many of its events have fired, counting on through every pass."""
    aim: Weights = ()
    """The mix that its blend space asks for."""
    blend: Weights = ()
    """Its own mix now, on the way to `aim`. The trace's may have steps or a stance added."""
    stands_in_until: float = 0.0
    """When it last had the legs in another skill's place."""


@dataclass(eq=False)
class StandIn:
    """What shows for a while in place of a running skill: a run's last steps, or a start, stop or turn."""

    instance: SkillInstance
    layers: Names
    since: float
    clip: FootworkClip | None = None
    progress: float = 0.0
    """Through the clip."""
    scale: float = 1.0
    """The clip's progress for each unit of the character's."""
