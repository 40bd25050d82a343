"""Everything that changes as a take is simulated, and the trace that it leaves."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ..inputs.path.state import PathState
from ..model.skills import Fade
from ..motor.motor import MotorState
from .active_skills import ActiveSkills
from .skill_instance import SkillInstance

TICKS_PER_SECOND = 60
TICK = 1.0 / TICKS_PER_SECOND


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
    """From `start` on, a layer fades to a run, or to nothing."""

    run: SkillInstance | None
    start: float
    fade: float
    curve: Fade = Fade.EASED


@dataclass(eq=False)
class Trace:
    path: list[MotorState] = field(default_factory=list)
    """The motor at each tick."""
    runs: list[SkillInstance] = field(default_factory=list)
    showings: dict[str, list[LayerTransition]] = field(default_factory=dict)
    log: list[LogEntry] = field(default_factory=list)
    strides: list[float] = field(default_factory=lambda: [0.0])
    """At each tick, the phase that all walks and runs share, in cycles."""
    inputs: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """For each input, (time, value) whenever it was set."""
    points: dict[str, list[tuple[float, float, float]]] = field(default_factory=dict)
    """For each motion, (time, x, y) whenever its point moved."""
    players: dict[str, set[str]] = field(default_factory=dict)
    """For each motion, the skills that have played it, directly or within another."""

    foreseen: bool = True
    """Whether poses may get ready for what comes later, which live play cannot know."""

    @property
    def duration(self) -> float:
        return (len(self.path) - 1) * TICK


@dataclass(eq=False)
class MachineState:
    """Where one state machine is."""

    state: str
    entered: float = 0.0
    previous: str = ""
    run: SkillInstance | None = None
    refused: str = ""
    """The state whose refusal was logged last, so that one that lasts is logged once."""


@dataclass(eq=False)
class AgentState:
    motor: MotorState
    tick: int = 0
    time: float = 0.0
    inputs: dict[str, float] = field(default_factory=dict)
    move: tuple[float, float] = (0.0, 0.0)
    pressed: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    buffered: dict[str, float] = field(default_factory=dict)
    """Jumps that were pressed too early, with when they were."""
    next_key: int = 0
    waiting: list[int] = field(default_factory=list)
    """Keys that wait for a landing."""
    last_grounded: float = 0.0
    jumps_since_grounded: int = 0
    lost: bool = False
    """A jump or fall has timed out, and it has not landed since."""
    stride: float = 0.0
    stride_rate: float = 0.0
    turn_rate: float = 0.0
    slope: float = 0.0
    last_strode: float = float("-inf")
    points: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Where in each blend space the character is."""
    roster: ActiveSkills = field(default_factory=ActiveSkills)
    journey: PathState = field(default_factory=PathState)
    places: list[MachineState] = field(default_factory=list)
    trace: Trace = field(default_factory=Trace)

    def note(
        self, kind: LogKind, subject: str, text: str, key: int | None = None, time: float | None = None
    ) -> None:
        self.trace.log.append(LogEntry(self.time if time is None else time, kind, subject, text, key))

    def fire(self, run: SkillInstance, event: str, time: float) -> None:
        self.events.add(event)
        self.note(LogKind.EVENT, run.skill.name, event, run.key, time)

    def saved(self) -> "AgentState":
        """A copy to resume from. What never changes is shared rather than copied."""
        trace = self.trace
        parts: list[Sequence[object]] = [trace.path, trace.strides, trace.log, *trace.points.values()]
        shared: dict[int, object] = {id(part): list(part) for part in parts}
        shared |= {id(run.skill): run.skill for run in trace.runs} | {id(self.motor): self.motor}
        return copy.deepcopy(self, shared)
