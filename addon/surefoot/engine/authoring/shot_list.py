"""A take as an animator reads it: the moves that can be asked for, and what each key is called."""

from typing import NamedTuple

from ..model.conditions import Subject
from ..model.controller import BUILT_IN_INPUTS, Controller, InputKind
from ..model.skills import SkillKind, resolve_skills
from ..model.take import Key, KeyKind
from .moves import held_inputs

HELD_SECONDS = 2.0
"""From the key that starts a held move to the one that ends it, until the user moves that."""


class Move(NamedTuple):
    skill: str
    label: str
    """Its clip's name, unless another skill has that clip too."""
    input: str
    held: bool

    @property
    def keys(self) -> tuple[Key, ...]:
        """With their times from the first."""
        if self.held:
            return Key(name=self.input, value=1.0), Key(HELD_SECONDS, name=self.input)
        return (Key(kind=KeyKind.SKILL, name=self.skill),)


def moves_of(controller: Controller) -> list[Move]:
    """Each once. Standing, walking, falling and the character's own jump are not moves."""
    held, skills = held_inputs(controller), resolve_skills(controller.skills)
    driven = {state.skill for machine in controller.machines for state in machine.states}
    offered = [
        skill
        for skill in skills.values()
        if (skill.plays if skill.kind is SkillKind.CLIP else skill.kind is SkillKind.JUMP)
        and skill.name != controller.jump
        and (skill.name in held or not (skill.endless and skill.name in driven))
    ]
    taken = {skill.clip for skill in skills.values() if skill not in offered} | {""}
    moves = []
    for skill in offered:
        label = skill.name if skill.clip in taken else skill.clip
        moves.append(Move(skill.name, label, held.get(skill.name, skill.input), skill.name in held))
        taken.add(skill.clip)
    return moves


def input_keys(controller: Controller, name: str) -> tuple[Key, ...]:
    """They turn an input on, and a button off again so that it can be pressed anew."""
    if controller.input_kinds[name] is not InputKind.BUTTON:
        return (Key(name=name, value=1.0),)
    return Key(name=name, value=1.0), Key(HELD_SECONDS, name=name)


def other_inputs(controller: Controller, read: set[str]) -> list[str]:
    """Of the inputs that are `read`, those that no move, jump or order stands for."""
    covered = {*BUILT_IN_INPUTS, *held_inputs(controller).values(), *(one.input for one in controller.skills)}
    covered |= _reactions(controller)
    return [entry.name for entry in controller.inputs if entry.name in read - covered]


def _reactions(controller: Controller) -> set[str]:
    """The buttons that play a skill once from any state or from a group, just as asking for it does."""
    skills = resolve_skills(controller.skills)
    moves = {move.skill for move in moves_of(controller)}
    found = set()
    for machine in controller.machines:
        states = {state.name: skills.get(state.skill) for state in machine.states}
        for way in machine.transitions:
            skill = states.get(way.target)
            if way.source not in states and skill and (skill.name in moves or not skill.plays):
                found |= {one.name for one in way.conditions if one.subject is Subject.PRESSED}
    return found
