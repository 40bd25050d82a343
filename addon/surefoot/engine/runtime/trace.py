"""What an agent did, as plain data that is only ever added to. Times are seconds of its take."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..clock import TICK
from ..jumps.record import Exertion
from ..maths.arrays import Array
from ..model.jump import Leap
from ..model.motions import Weights
from ..model.skills import Fade, Skill
from ..motor.motor import MotorState
from ..schema import Triple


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
class JumpRecord:
    """When a jump or fall left the ground and met it again."""

    leap: Leap
    timing: Timing
    launch: float | None = None
    apex: float | None = None
    contact: float | None = None
    expected: float = 1.0
    """How long the flight would take with nothing in the way."""
    goal: Triple | None = None
    """Where the capsule is meant to land."""
    body: Exertion = field(default_factory=Exertion)

    def airtime(self, foreseen: bool) -> float:
        """How long the flight takes, or where that cannot be known is expected to."""
        known = foreseen and self.launch is not None and self.contact is not None
        return (self.contact or 0.0) - (self.launch or 0.0) if known else self.expected


@dataclass(eq=False)
class SkillRecord:
    """One playing of a skill: which clips it played, when, and at what weights."""

    skill: Skill
    start: float
    period: float
    """Seconds for one pass."""
    fade: float = 0.0
    trim: tuple[float, float] = (0.0, 0.0)
    key: int | None = None
    """The take's key that asked for it."""
    flight: JumpRecord | None = None
    end: float | None = None
    mixes: list[tuple[float, Weights]] = field(default_factory=list)
    """(time, the weight of each clip), whenever that changed."""
    clock: list[float] = field(default_factory=list)
    """For a clip that is played by distance or angle: its own time at each tick from `start`."""


class LogKind(Enum):
    STATE = "state"
    EVENT = "event"
    LOOP = "loop"
    REFUSED = "refused"
    WARNING = "warning"
    MISSED = "missed"
    """A jump or a path did not do what it was asked to."""


class LogEntry(NamedTuple):
    time: float
    kind: LogKind
    subject: str
    """The machine or skill."""
    text: str
    """The state, the event, or the reason."""
    key: int | None = None


class LayerTransition(NamedTuple):
    """From `start` on, a layer fades to a skill, or to nothing."""

    instance: SkillRecord | None
    start: float
    fade: float
    curve: Fade = Fade.EASED


@dataclass(eq=False)
class Trace:
    path: list[MotorState] = field(default_factory=list)
    """The motor at each tick."""
    skills: list[SkillRecord] = field(default_factory=list)
    jumps: list[SkillRecord] = field(default_factory=list)
    """Those of the skills that are jumps or falls."""
    transitions: dict[str, list[LayerTransition]] = field(default_factory=dict)
    log: list[LogEntry] = field(default_factory=list)
    strides: list[float] = field(default_factory=lambda: [0.0])
    """At each tick, the phase that all walks and runs share, in cycles."""
    afoot: list[bool] = field(default_factory=lambda: [False])
    """At each tick, whether the steps of a Natural character carry it."""
    inputs: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """For each input, (time, value) whenever it was set."""
    points: dict[str, list[tuple[float, float, float]]] = field(default_factory=dict)
    """For each motion, (time, x, y) whenever its point moved."""
    players: dict[str, set[str]] = field(default_factory=dict)
    """For each motion, the skills that have played it, directly or within another."""
    blows: list[tuple[float, tuple[float, float]]] = field(default_factory=list)
    """(time, the world direction) of each hit that the agent gave way to."""
    phase: float = 0.0
    """The share of a cycle by which its loops are ahead, so that a crowd is not in step."""
    gazes: list[tuple[float, float, float]] = field(default_factory=list)
    """(time, yaw, pitch) of where the agent is told to look, from its own front."""
    foreseen: bool = True
    """Whether poses may get ready for what comes later, which live play cannot know."""

    def ticks_at(self, times: Array) -> list[int]:
        """The nearest of each."""
        return np.minimum(np.rint(times / TICK).astype(int), len(self.path) - 1).tolist()

    @property
    def duration(self) -> float:
        return (len(self.path) - 1) * TICK
