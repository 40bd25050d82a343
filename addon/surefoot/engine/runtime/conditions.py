"""Turns a condition into a test of an agent's state."""

from collections.abc import Callable

from ..model.conditions import Condition, Subject, Test
from .state import AgentState, MachineState

Check = Callable[[AgentState, MachineState | None], float]
"""Any number but zero means that it holds."""


def compiled(condition: Condition) -> Check:
    """A function that tells whether the condition holds. A skill's conditions have no state to look at."""
    read, value = _reader(condition.subject, condition.name), condition.value
    checks: dict[Test, Check] = {
        Test.ON: read,
        Test.OFF: lambda state, machine: not read(state, machine),
        Test.ABOVE: lambda state, machine: read(state, machine) > value,
        Test.BELOW: lambda state, machine: read(state, machine) < value,
    }
    return checks[condition.test]


def _reader(subject: Subject, name: str) -> Check:
    readers: dict[Subject, Check] = {
        Subject.ALWAYS: lambda state, _: True,
        Subject.INPUT: lambda state, _: state.inputs.values.get(name, 0.0),
        Subject.PRESSED: lambda state, _: name in state.inputs.pressed,
        Subject.SPEED: lambda state, _: state.motor.ground_speed,
        Subject.GROUNDED: lambda state, _: state.motor.grounded,
        Subject.VERTICAL_SPEED: lambda state, _: state.motor.velocity[2],
        Subject.TIME_IN_STATE: lambda state, machine: state.time - machine.entered if machine else state.time,
        Subject.SKILL_FINISHED: lambda _, machine: (
            not machine or not machine.instance or machine.instance.end is not None
        ),
        Subject.EVENT: lambda state, _: name in state.events,
        Subject.TIME_IN_AIR: lambda state, _: state.time - state.air.last_grounded,
        Subject.SKILL_RUNNING: lambda state, _: any(
            name == instance.skill.name or name in instance.skill.types for instance in state.skills.running
        ),
    }
    return readers[subject]
