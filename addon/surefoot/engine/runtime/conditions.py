"""Turns a condition into a test of an agent's state."""

import math
from collections.abc import Callable

from ..model.conditions import Condition, Subject, Test
from .state import AgentState, MachineState

Check = Callable[[AgentState, MachineState | None], bool]


def compiled(condition: Condition) -> Check:
    """A function that tells whether the condition holds. A skill's conditions have no state to look at."""
    read, value = _reader(condition.subject, condition.name), condition.value
    checks: dict[Test, Check] = {
        Test.ON: lambda now, place: read(now, place) != 0,
        Test.OFF: lambda now, place: read(now, place) == 0,
        Test.ABOVE: lambda now, place: read(now, place) > value,
        Test.BELOW: lambda now, place: read(now, place) < value,
    }
    return checks[condition.test]


def _reader(subject: Subject, name: str) -> Callable[[AgentState, MachineState | None], float]:
    readers: dict[Subject, Callable[[AgentState, MachineState | None], float]] = {
        Subject.INPUT: lambda now, _: now.inputs.get(name, 0.0),
        Subject.PRESSED: lambda now, _: name in now.pressed,
        Subject.SPEED: lambda now, _: math.hypot(*now.motor.velocity[:2]),
        Subject.GROUNDED: lambda now, _: now.motor.grounded,
        Subject.VERTICAL_SPEED: lambda now, _: now.motor.velocity[2],
        Subject.TIME_IN_STATE: lambda now, place: now.time - place.entered if place else now.time,
        Subject.SKILL_FINISHED: lambda _, place: not place or not place.run or place.run.end is not None,
        Subject.EVENT: lambda now, _: name in now.events,
        Subject.TIME_IN_AIR: lambda now, _: now.time - now.last_grounded,
        Subject.SKILL_RUNNING: lambda now, _: any(
            name == run.skill.name or name in run.skill.types for run in now.roster.running
        ),
    }
    return readers[subject]
