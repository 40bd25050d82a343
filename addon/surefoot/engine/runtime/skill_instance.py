"""One playing of a skill, from its admission to its end."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..model.jump import Leap
from ..model.motions import Weights
from ..model.skills import Fade, Skill
from ..schema import Names, Triple


class Timing(NamedTuple):
    """When a jump's phases happen, in seconds from its start."""

    entry: float
    """The time in the take-off clip at which it is joined."""
    launch: float
    take_off_end: float
    air_pass: float
    landing_rate: float
    recovery: float
    """From contact to the end."""


@dataclass(eq=False)
class JumpState:
    """What happened in a jump or fall. Times are the take's."""

    leap: Leap
    timing: Timing
    launch: float | None = None
    apex: float | None = None
    contact: float | None = None
    expected: float = 1.0
    """How long the flight would take with nothing in the way."""
    goal: Triple | None = None
    """Where the capsule is meant to land."""
    yaws: tuple[float, float] | None = None
    """From and to, for the turn toward a target."""
    blocker: str = ""


@dataclass(eq=False)
class SkillInstance:
    skill: Skill
    start: float
    period: float
    """Seconds for one pass."""
    layers: Names = ()
    fade: float = 0.0
    trim: tuple[float, float] = (0.0, 0.0)
    key: int | None = None
    """The take's key that asked for it."""
    curve: Fade = Fade.EASED
    flight: JumpState | None = None
    strides: bool = False
    """Whether it follows the phase that walks and runs share."""
    passes: float = 0.0
    end: float | None = None
    fired: int = 0
    """How many of its events have fired, counting on through every pass."""
    aim: Weights = ()
    """The mix that its blend space asks for."""
    mixes: list[tuple[float, Weights]] = field(default_factory=list)
    """(time, the weight of each clip), whenever that changed."""
