"""Everything about one agent that changes as it is simulated, grouped by the part that writes it."""

from dataclasses import dataclass, field

from ..model.motions import Weights
from ..motor.motor import MotorState
from .active_skills import ActiveSkills
from .presence import Blow
from .skill_instance import SkillInstance, StandIn
from .trace import LogEntry, LogKind, Trace


@dataclass(eq=False)
class MachineState:
    """Where one state machine is."""

    state: str
    entered: float = 0.0
    previous: str = ""
    instance: SkillInstance | None = None
    refused: str = ""
    """The state whose refusal was logged last, so that one that lasts is logged once."""


@dataclass(eq=False)
class InputState:
    """Written by input sources, through the agent."""

    values: dict[str, float] = field(default_factory=dict)
    move: tuple[float, float] = (0.0, 0.0)
    """The move input, to the right and forward."""
    pressed: set[str] = field(default_factory=set)
    """The inputs that came on in this tick."""


@dataclass(eq=False)
class AirState:
    """Written by the jumper."""

    last_grounded: float = 0.0
    jumps: int = 0
    """Since the agent was last on the ground."""
    lost: bool = False
    """A jump or fall has timed out, and the agent has not landed since."""


@dataclass(eq=False)
class GaitState:
    """Written by the gait clock."""

    stride: float = 0.0
    """The phase that all walks and runs share, in cycles."""
    rate: float = 0.0
    slope: float = 0.0
    climb: float = 0.0
    """The slope again, evened out over a stride."""
    last_strode: float = float("-inf")
    points: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Where in each blend space the agent is."""


@dataclass(eq=False)
class StepState:
    """Written by the stepper, for a Natural character."""

    share: float = 0.0
    """How much of a gait is mixed into the stance."""
    until: float = float("-inf")
    """The phase at which the last step ends."""
    least_rate: float = 0.0
    """In cycles a second."""
    effort: float = 0.0
    """How much faster than it goes its gait looks, while it pushes hard."""
    swivel: float = 0.0
    """How far the body has turned since its last step."""
    to_turn: float = 0.0
    """What is left of the turn that it was asked for."""
    to_stop: float | None = None
    """The distance at which it will stand, if that is known."""
    afoot: list[SkillInstance] = field(default_factory=list)
    """The idles, walks and runs that show."""
    walker: SkillInstance | None = None
    """The latest walk or run."""
    stance: Weights = ()
    """What the latest idle plays."""
    stand_in: StandIn | None = None


@dataclass(eq=False)
class AgentState:
    motor: MotorState
    tick: int = 0
    time: float = 0.0
    """Seconds since the start of the agent's take."""
    turn_rate: float = 0.0
    events: set[str] = field(default_factory=set)
    """Those that fired in the last tick."""
    health: float = 1.0
    blows: list[Blow] = field(default_factory=list)
    """Those that landed on it at the start of this tick."""
    knock: tuple[tuple[float, float], float] | None = None
    """The velocity of a knockback that is under way, and when it began."""
    disturbed: float = -1.0
    """When another character last changed what it does; negative if none has."""
    roused: float = -1.0
    """When it was last hit, or had to step aside from where it stood."""
    stepping: bool | None = None
    """What the machines take the move input for in the next tick, while another is being avoided."""
    inputs: InputState = field(default_factory=InputState)
    air: AirState = field(default_factory=AirState)
    gait: GaitState = field(default_factory=GaitState)
    steps: StepState = field(default_factory=StepState)
    skills: ActiveSkills = field(default_factory=ActiveSkills)
    machines: list[MachineState] = field(default_factory=list)
    trace: Trace = field(default_factory=Trace)

    def note(
        self, kind: LogKind, subject: str, text: str, key: int | None = None, time: float | None = None
    ) -> None:
        self.trace.log.append(LogEntry(self.time if time is None else time, kind, subject, text, key))

    def fire(self, instance: SkillInstance, event: str, time: float) -> None:
        self.events.add(event)
        self.note(LogKind.EVENT, instance.skill.name, event, instance.key, time)
