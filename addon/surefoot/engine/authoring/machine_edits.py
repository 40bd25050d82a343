"""Edits of a state machine that leave it valid, and leave every take as it was."""

from collections.abc import Collection
from dataclasses import replace

from ..model.conditions import Condition, Subject
from ..model.controller import Controller
from ..model.machines import Machine, State, Transition
from ..model.skills import resolve_skills
from ..schema import unused_name
from .moves import with_input

FINISHED = (Condition(Subject.SKILL_FINISHED),)


def with_machine(controller: Controller, number: int, machine: Machine) -> Controller:
    machines = controller.machines
    return replace(controller, machines=(*machines[:number], machine, *machines[number + 1 :]))


def with_state(machine: Machine) -> Machine:
    """Nothing leads to the new state yet. Once its skill is over, it goes back to the first."""
    state = State(unused_name(State.name, {state.name for state in machine.states}))
    back = [Transition(state.name, first.name, FINISHED) for first in machine.states[:1]]
    return replace(machine, states=(*machine.states, state), transitions=(*machine.transitions, *back))


def with_transition(
    controller: Controller, number: int, source: str, target: str, keys_in_use: Collection[str] = ()
) -> Controller:
    """In the machine of that number. It fires when a skill that has no other way on is over; or else on a
    press of a new input, named after the target."""
    machine, skills = controller.machines[number], resolve_skills(controller.skills)
    state = next((state for state in machine.states if state.name == source), None)
    goes_on = any(state and way.starts_from(state) for way in machine.transitions)
    if state and state.skill in skills and not skills[state.skill].endless and not goes_on:
        conditions = FINISHED
    else:
        controller = with_input(controller, target.lower(), keys_in_use)
        conditions = (Condition(Subject.PRESSED, controller.inputs[-1].name),)
    ways = (*machine.transitions, Transition(source, target, conditions))
    return with_machine(controller, number, replace(machine, transitions=ways))
