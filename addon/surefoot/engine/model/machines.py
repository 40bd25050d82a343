"""A state machine says when: entering a state starts its skill."""

from dataclasses import dataclass

from ..schema import Link, Names, Unit, setting, stored_as
from .conditions import Condition
from .skills import Fade

FARTHEST = 300
"""Cells from the top left of a machine's picture."""


@stored_as("State")
@dataclass(frozen=True)
class State:
    KNOWN_BY = "name"

    name: str = setting("STATE", "Name", "What transitions call it")
    skill: str = setting("", "Skill", "The skill that entering this state starts", link=Link.SKILL)
    groups: Names = setting((), "Groups", "Groups of states that a transition can start from")
    column: int = setting(
        0, "Column", "Where its box is in the picture; 0 is automatic", low=0, high=FARTHEST
    )
    row: int = setting(0, "Row", "Where its box is in the picture; 0 is automatic", low=0, high=FARTHEST)


@stored_as("Transition")
@dataclass(frozen=True)
class Transition:
    source: str = setting("", "From", "A state or a group of states; empty means any state", link=Link.STATE)
    target: str = setting("", "To", "The state to enter", link=Link.STATE)
    conditions: tuple[Condition, ...] = setting((), "Conditions", "All of these must hold")
    fade: float = setting(0.15, "Fade", "How long the blend takes", unit=Unit.TIME, low=0.0, high=10.0)
    fade_curve: Fade = setting(Fade.EASED, "Fade Curve", "How the two poses blend")
    exit_time: float = setting(
        0.0, "Exit Passes", "Passes of the old state's skill that must play first", low=0.0
    )

    def starts_from(self, state: State) -> bool:
        return self.target != state.name and self.source in ("", state.name, *state.groups)


@stored_as("Machine")
@dataclass(frozen=True)
class Machine:
    KNOWN_BY = "name"

    name: str = setting("Machine", "Name", "What the status and the markers call it")
    states: tuple[State, ...] = setting((), "States", "The machine starts in the first")
    transitions: tuple[Transition, ...] = setting(
        (), "Transitions", "The first that holds and is admitted fires"
    )
