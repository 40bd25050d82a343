"""What input sources ask of an agent, and what they hear back."""

from enum import Enum, auto
from math import inf, nan
from typing import NamedTuple

from ..maths.geometry import Pair
from ..model.jump import Leap
from ..model.skills import Skill
from ..schema import Triple
from .skill_instance import SkillInstance


class Intent(NamedTuple):
    """How an input source wants the agent to move in the coming tick."""

    velocity: Pair | None = None
    """World x and y. None brakes."""
    facing: float | None = None
    """The yaw to turn toward."""
    turn: float | None = None
    """Radians a second, in place of a facing."""
    planned: bool = False
    """The source has allowed for running skills and the agent's agility, so the motor gets this as it is."""
    bends: bool = False
    """Avoidance may change it although it is planned."""
    stop: float = inf
    """The distance within which the source means to halt. Whoever is beyond that is not in the way."""
    goal: complex = nan
    """Where the source is taking it in the end, as x + iy. Those with one goal queue for it."""
    to_stop: float | None = None
    """The distance at which the source will have it stand, so that a stop clip can be fitted."""
    to_turn: float = 0.0
    """What is left of a planned turn on the spot, so that a turn clip can be fitted."""
    climb: float | None = None
    """The upward speed of a flier or a swimmer, which gets all of its velocity as it is."""


class Request(NamedTuple):
    """Asks for a skill to start. All after `trim` is for jumps."""

    skill: Skill
    key: int | None = None
    """The take's key that asks."""
    trim: tuple[float, float] = (0.0, 0.0)
    leap: Leap | None = None
    """In place of the skill's own."""
    point: Triple | None = None
    """Where to land."""
    facing: float | None = None
    """The yaw to land with."""
    wind_up: float | None = None
    """Seconds until the launch."""


class Cause(Enum):
    """Why a skill cannot start."""

    DEAD = auto()
    LOCKED = auto()
    CONDITION = auto()
    AIRBORNE = auto()
    TAKING_OFF = auto()
    COOLDOWN = auto()
    PRIORITY = auto()


class Refusal(NamedTuple):
    cause: Cause
    text: str
    """For the user, as a clause: "it is not on the ground"."""


class RequestStatus(Enum):
    RUNNING = auto()
    DONE = auto()
    REFUSED = auto()


class RequestHandle(NamedTuple):
    """What came of a request: a skill that started, or a refusal."""

    instance: SkillInstance | None = None
    refusal: Refusal | None = None

    @property
    def status(self) -> RequestStatus:
        if self.instance is None:
            return RequestStatus.REFUSED
        return RequestStatus.RUNNING if self.instance.end is None else RequestStatus.DONE


class Blocked(NamedTuple):
    """An input source cannot get its agent any further."""

    text: str
    """The cause and the fix, for the user."""
    position: Triple
    fatal: bool
    """The take has missed something that it promised, such as a pinned frame, so it is not worth baking."""
