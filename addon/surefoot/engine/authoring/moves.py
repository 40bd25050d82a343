"""Add Move: all that a controller needs for a clip to play on request, and then give way."""

from collections.abc import Collection
from dataclasses import replace

from ..errors import SurefootError
from ..model.conditions import Condition, Subject, Test
from ..model.controller import Controller, Input
from ..model.machines import Machine, State, Transition
from ..model.motions import SIGNALS
from ..model.skills import Repeat, Skill, SkillKind, resolve_skills
from ..schema import Choice, Names, unused_name
from .defaults import EVERYTHING, IN_AIR, OF_ARMS, ON_FOOT, UPPER_BODY

MOVE_PRIORITY, GESTURE_PRIORITY = 20, 10
MOVE_TYPE, GESTURE_TYPE = "move", "gesture"
HOLDS, RELEASED = "Holds", "READY"
"""The machine of the moves that loop while they are held, and its first state."""
PLAY_KEYS = ("Q", "F", "G", "Z", "X", "C", "V", "B", "T", "H", "EIGHT", "NINE", "ZERO", *"YUIOPJKLNM")
"""Those nearest to a hand on W, A, S and D come first."""


class MoveKind(Choice):
    WHOLE_BODY = 0, "Whole Body", "The character stops, plays the clip once, and goes on"
    UPPER_BODY = 1, "Upper Body", "The arms and chest play the clip once, while the legs go on"
    HELD = 2, "Loop While Held", "The character stops, and repeats the clip for as long as its input is on"


def with_move(
    controller: Controller, name: str, clip: str, kind: MoveKind, keys_in_use: Collection[str] = ()
) -> Controller:
    """The move is the last skill, and its input the last input. `keys_in_use` are live play's own."""
    if any(skill.name == name for skill in controller.skills):
        raise SurefootError(
            f'There is a skill called "{name}" already: choose another name, or remove that one'
        )
    skill = replace(move_skill(controller, kind), name=name, clip=clip)
    controller = with_input(controller, name, keys_in_use)
    button = controller.inputs[-1].name
    if kind is MoveKind.HELD:
        return replace(
            controller,
            skills=(*controller.skills, skill),
            machines=_with_hold(controller.machines, name, button),
        )
    return replace(controller, skills=(*controller.skills, replace(skill, input=button)))


def move_skill(controller: Controller, kind: MoveKind = MoveKind.WHOLE_BODY) -> Skill:
    """One that is admitted over this controller's standing, walking and running, whatever they are called."""
    skills = resolve_skills(controller.skills).values()
    loops = [skill for skill in skills if skill.endless and GESTURE_TYPE not in skill.types]
    on_foot, in_air = (
        _types(ON_FOOT, loops),
        _types(IN_AIR, [skill for skill in skills if skill.kind is not SkillKind.CLIP]),
    )
    above_loops = max((skill.priority + 1 for skill in loops), default=0)
    if kind is MoveKind.UPPER_BODY:
        layers = (_upper_layer(controller),)
        return Skill(
            layers=layers,
            types=(GESTURE_TYPE,),
            priority=max(GESTURE_PRIORITY, above_loops),
            overlaps=(*on_foot, *in_air),
            interrupts=OF_ARMS,
            locks_layers=layers,
        )
    rooted = Skill(
        move_factor=0.0,
        turn_factor=0.0,
        priority=max(MOVE_PRIORITY, above_loops),
        conditions=(Condition(Subject.GROUNDED),),
    )
    if kind is MoveKind.WHOLE_BODY:
        return replace(rooted, types=(MOVE_TYPE,), interrupts=(*on_foot, *in_air, *OF_ARMS, MOVE_TYPE))
    # The legs' loop runs on unseen, so that it is there to fade to on release.
    return replace(
        rooted,
        repeat=Repeat.LOOP,
        types=(GESTURE_TYPE,),
        overlaps=on_foot,
        interrupts=in_air,
        locks_types=("jump", GESTURE_TYPE),
        locks_layers=EVERYTHING,
    )


def with_input(controller: Controller, name: str, keys_in_use: Collection[str] = ()) -> Controller:
    """With one more button, on the first key that is free. A name that is taken gets a number."""
    taken = {*keys_in_use, *(entry.key for entry in controller.inputs)}
    key = next((key for key in PLAY_KEYS if key not in taken), "")
    added = Input(unused_name(name, {*controller.input_kinds, *SIGNALS}), key=key)
    return replace(controller, inputs=(*controller.inputs, added))


def held_inputs(controller: Controller) -> dict[str, str]:
    """By skill, the button that keeps it looping: turning it off leaves the skill's state."""
    buttons = {entry.name for entry in controller.inputs}
    return {
        state.skill: way.conditions[0].name
        for machine in controller.machines
        for state in machine.states
        for way in machine.transitions
        if state.skill and way.source == state.name and len(way.conditions) == 1
        if way.conditions[0].name in buttons and way.conditions[0] == _released(way.conditions[0].name)
    }


def _released(button: str) -> Condition:
    return Condition(name=button, test=Test.OFF)


def _types(usual: Names, skills: list[Skill]) -> Names:
    return tuple(dict.fromkeys((*usual, *(name for skill in skills for name in skill.types))))


def _upper_layer(controller: Controller) -> str:
    masks = [layer for layer in controller.layers[1:] if layer.bones]
    names = [layer.name for layer in masks if layer.name == UPPER_BODY]
    names += [layer.name for layer in masks if layer.whole_body]
    if not names:
        raise SurefootError(
            "The character has no upper body to play it on: "
            "under Layers, press Upper and Lower Body, or choose Whole Body"
        )
    return names[0]


def _with_hold(machines: tuple[Machine, ...], skill: str, button: str) -> tuple[Machine, ...]:
    """A request takes a machine to the first state with that skill, so one that plays it once comes first."""
    old = next((machine for machine in machines if machine.name == HOLDS and machine.states), None)
    machine = old or Machine(HOLDS, (State(RELEASED),))
    names, rest = {state.name for state in machine.states}, machine.states[0].name
    held = unused_name(skill.upper(), names)
    once = unused_name(f"{held} ONCE", names)
    ways = (
        Transition(rest, held, (Condition(name=button),)),
        Transition(held, rest, (_released(button),), fade=0.2),
        Transition(once, rest, fade=0.2, exit_time=1.0),
    )
    states = (*machine.states, State(once, skill), State(held, skill))
    machine = replace(machine, states=states, transitions=(*machine.transitions, *ways))
    return tuple(machine if one is old else one for one in machines) if old else (*machines, machine)
