"""Finds what is wrong with a controller or a take before it is simulated."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ..errors import SurefootError
from ..model.conditions import INPUT_SUBJECTS, Condition, Subject
from ..model.controller import Controller
from ..model.jump import JUMP_EVENTS
from ..model.machines import Machine
from ..model.motions import SIGNALS, Motion, nested
from ..model.skills import ANY_TYPE, Skill, SkillKind, resolve_skills
from ..model.take import KeyKind, Take


class Problem(NamedTuple):
    text: str
    fatal: bool = False
    """Nothing can be simulated until it is put right."""


def problems(controller: Controller, bones: Container[str], take: Take | None = None) -> list[Problem]:
    """The fatal ones first."""
    try:
        skills = resolve_skills(controller.skills)
        motions = {motion.name: motion for motion in controller.motions}
        for name in (*motions, *(skill.motion for skill in skills.values() if skill.motion)):
            list(nested(motions, name))
    except SurefootError as error:
        return [Problem(str(error), fatal=True)]
    found = [*_repeats("skills", controller.skills), *_repeats("layers", controller.layers)]
    for skill in skills.values():
        found += _skill_problems(skill, controller)
    for motion in controller.motions:
        found += _motion_problems(motion, controller)
    for machine in controller.machines:
        found += _machine_problems(machine, controller, skills)
    for layer in controller.layers:
        if layer.weight_input:
            found += _unknown(f'Layer "{layer.name}"', "input", layer.weight_input, controller.input_kinds)
        gone = [entry.bone for entry in layer.bones if entry.bone not in bones]
        found += [Problem(f'Layer "{layer.name}" lists the bone "{bone}", which is gone') for bone in gone]
    if take:
        found += _take_problems(take, controller, skills)
    return sorted(found, key=lambda problem: not problem.fatal)


def raise_if_fatal(found: list[Problem]) -> None:
    if found and found[0].fatal:
        raise SurefootError(found[0].text)


def _unknown(place: str, kind: str, name: str, known: Iterable[str]) -> Iterator[Problem]:
    if name not in (known := list(known)):
        yield Problem(
            f'{place} names the unknown {kind} "{name}". Known: {", ".join(known) or "none"}', fatal=True
        )


def _repeats(kind: str, items: Iterable[object]) -> Iterator[Problem]:
    for name, count in Counter(getattr(item, "name", "") for item in items).items():
        if count > 1:
            yield Problem(f'{count} {kind} are called "{name}": rename one', fatal=True)


def _skill_problems(skill: Skill, controller: Controller) -> Iterator[Problem]:
    place = f'Skill "{skill.name}"'
    if skill.input:
        yield from _unknown(place, "input", skill.input, controller.input_kinds)
    for layer in {*skill.layers, *skill.moving_layers, *skill.locks_layers} - {ANY_TYPE}:
        yield from _unknown(place, "layer", layer, (layer.name for layer in controller.layers))
    yield from _condition_problems(place, skill.conditions, controller)
    is_parent = any(other.extends == skill.name for other in controller.skills)
    if skill.kind is SkillKind.CLIP and not skill.plays and not is_parent:
        yield Problem(f"{place} has no clip")


def _motion_problems(motion: Motion, controller: Controller) -> Iterator[Problem]:
    place = f'Motion "{motion.name}"'
    for signal in motion.signals:
        yield from _unknown(place, "input", signal, [*SIGNALS, *controller.input_kinds])
    if not motion.samples or not all(sample.clip or sample.motion for sample in motion.samples):
        yield Problem(f"{place} is missing a clip")


def _condition_problems(
    place: str, conditions: Iterable[Condition], controller: Controller
) -> Iterator[Problem]:
    for condition in conditions:
        if condition.subject in INPUT_SUBJECTS:
            yield from _unknown(place, "input", condition.name, controller.input_kinds)
        elif condition.subject is Subject.EVENT and condition.name not in event_names(controller):
            yield Problem(f'{place} waits for the event "{condition.name}", which no skill fires')


def event_names(controller: Controller) -> list[str]:
    return [*JUMP_EVENTS, *dict.fromkeys(event.name for skill in controller.skills for event in skill.events)]


def _machine_problems(
    machine: Machine, controller: Controller, skills: dict[str, Skill]
) -> Iterator[Problem]:
    names = [state.name for state in machine.states]
    groups = dict.fromkeys(group for state in machine.states for group in state.groups)
    yield from _repeats(f'states of "{machine.name}"', machine.states)
    for state in machine.states:
        if state.skill:
            yield from _unknown(f'State "{state.name}"', "skill", state.skill, skills)
    for way in machine.transitions:
        place = f"The transition from {way.source or 'any state'} to {way.target or 'nowhere'}"
        yield from _unknown(place, "state", way.target, names)
        if way.source:
            yield from _unknown(place, "state or group", way.source, [*names, *groups])
        yield from _condition_problems(place, way.conditions, controller)

    # An input that requests a state's skill takes the machine there too.
    bound = [state for state in machine.states if state.skill in skills and skills[state.skill].input]
    reached = [*machine.states[:1], *bound]
    for state in reached:
        targets = {way.target for way in machine.transitions if way.starts_from(state)}
        reached.extend(other for other in machine.states if other.name in targets and other not in reached)
    for state in machine.states:
        if state not in reached:
            yield Problem(f'Nothing leads to the state "{state.name}" of "{machine.name}"')


def _take_problems(take: Take, controller: Controller, skills: dict[str, Skill]) -> Iterator[Problem]:
    inputs = controller.input_kinds
    for number, key in enumerate(take.keys, start=1):
        place = f'Key {number} of "{take.name}"'
        if key.kind is KeyKind.INPUT:
            yield from _unknown(place, "input", key.name, inputs)
        elif key.kind is KeyKind.SKILL:
            yield from _unknown(place, "skill", key.name, skills)
        elif key.kind is KeyKind.ORDER:
            continue
        elif not key.clip:
            yield Problem(f"{place} has lost its clip: choose one, or remove the key", fatal=True)
        elif key.layer:
            yield from _unknown(place, "layer", key.layer, (layer.name for layer in controller.layers))
