"""Finds what is wrong with a controller or a take before it is simulated."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import SurefootError
from ..model.behaviour.choices import NodeType
from ..model.behaviour.graph import BehaviourNode
from ..model.conditions import INPUT_SUBJECTS, NAMED_SUBJECTS, Condition, Subject, Test
from ..model.controller import MOVE, RUN, TURN, Controller
from ..model.jump import JUMP_EVENTS
from ..model.machines import Machine, State, Transition
from ..model.motions import SIGNALS, Motion, nested
from ..model.skills import ANY_TYPE, Skill, SkillKind, resolve_skills
from ..model.take import Key, KeyKind, Take
from ..schema import Link
from .behaviour.check import NodeFault, behaviour_faults
from .defaults import INPUTS

FASTEST = 1000.0
"""Capsule heights a second."""

Address = tuple[tuple[str, int], ...]
"""Lists, and an item of each, from the controller down; from its behaviour, if the first is "trees"; or
"keys", and a key of the take."""
Skills = dict[str, Skill]


class Problem(NamedTuple):
    text: str
    fatal: bool = False
    """Nothing can be simulated until it is put right."""
    culprit: Address = ()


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
    for number, skill in enumerate(controller.skills):
        found += _within("skills", number, _skill_problems(skills[skill.name], controller, skills))
    for number, motion in enumerate(controller.motions):
        found += _within("motions", number, _motion_problems(motion, controller))
    for number, machine in enumerate(controller.machines):
        found += _within("machines", number, _machine_problems(machine, controller, skills))
    for number, layer in enumerate(controller.layers):
        place = f'Layer "{layer.name}"'
        if layer.weight_input:
            found += _within(
                "layers", number, _unknown(place, "input", layer.weight_input, controller.input_kinds)
            )
        gone = [entry.bone for entry in layer.bones if entry.bone not in bones]
        found += _within(
            "layers", number, (Problem(f'{place} lists the bone "{bone}", which is gone') for bone in gone)
        )
    read = inputs_read(controller)
    used = read | {node.input for node in _nodes(controller, NodeType.INPUT)}
    for number, entry in enumerate(controller.inputs):
        # Every character gets the usual inputs, whether it has clips for them or not.
        if entry.name not in used and all(entry.name != usual.name for usual in INPUTS):
            found.append(Problem(f'Nothing reads the input "{entry.name}"', culprit=(("inputs", number),)))
    # A behaviour stands in the way only of a take that it steers.
    steers = take is None or take.decides
    for fault in behaviour_faults(controller):
        found.append(Problem(str(fault), fault.fatal and steers, _address_of(fault, controller)))
    found += _speed_problems(controller, take)
    if take:
        found += _take_problems(take, controller, skills, read)
    return sorted(dict.fromkeys(found), key=lambda problem: not problem.fatal)


def raise_if_fatal(found: list[Problem]) -> None:
    if found and found[0].fatal:
        raise SurefootError(found[0].text)


def inputs_read(controller: Controller) -> set[str]:
    """The names that make a difference to the character when a take sets them."""
    holders: list[Skill | Transition] = [
        *controller.skills,
        *(way for machine in controller.machines for way in machine.transitions),
    ]
    conditions = [condition for holder in holders for condition in holder.conditions]
    return {
        *(MOVE, RUN, *([TURN] if controller.motor.strafe else [])),
        *(name for skill in controller.skills for name in (skill.input, skill.jump.intensity_source)),
        *(layer.weight_input for layer in controller.layers),
        *(signal for motion in controller.motions for signal in motion.signals),
        *(condition.name for condition in conditions if condition.subject_link is Link.INPUT),
    }


def event_names(controller: Controller) -> list[str]:
    names = [event.name for skill in controller.skills for event in skill.events]
    names += [node.event for node in _nodes(controller, NodeType.EVENT) if node.event]
    return list(dict.fromkeys((*JUMP_EVENTS, *names)))


def _nodes(controller: Controller, kind: NodeType) -> list[BehaviourNode]:
    return [node for tree in controller.behaviour.trees for node in tree.nodes if node.type is kind]


def _address_of(fault: NodeFault, controller: Controller) -> Address:
    trees = controller.behaviour.trees
    number = [tree.name for tree in trees].index(fault.tree)
    node = (("nodes", trees[number].nodes.index(fault.node)),) if fault.node else ()
    return (("trees", number), *node)


def _speed_problems(controller: Controller, take: Take | None) -> Iterator[Problem]:
    motor = controller.motor
    speeds = {"Walk Speed": motor.walk_speed, "Run Speed": motor.run_speed}
    speeds |= {f'The start velocity of "{take.name}"': math.hypot(*take.start.velocity)} if take else {}
    for label, speed in speeds.items():
        if speed > (limit := FASTEST * motor.height):
            yield Problem(f"{label} is {speed:.3g}, and can be at most {limit:.3g}: lower it", fatal=True)


def _within(field: str, number: int, found: Iterable[Problem]) -> list[Problem]:
    return [problem._replace(culprit=((field, number), *problem.culprit)) for problem in found]


def _unknown(place: str, kind: str, name: str, known: Iterable[str]) -> Iterator[Problem]:
    if name not in (known := list(known)):
        yield Problem(
            f'{place} names the unknown {kind} "{name}". Known: {", ".join(known) or "none"}', fatal=True
        )


def _repeats(field: str, items: Sequence[Any], of: str = "") -> Iterator[Problem]:
    last = {item.name: number for number, item in enumerate(items)}
    for name, count in Counter(item.name for item in items).items():
        if count > 1:
            yield Problem(
                f'{count} {field}{of} are called "{name}": rename one', True, ((field, last[name]),)
            )


def _skill_problems(skill: Skill, controller: Controller, skills: Skills) -> Iterator[Problem]:
    place = f'Skill "{skill.name}"'
    if skill.input:
        yield from _unknown(place, "input", skill.input, controller.input_kinds)
    for layer in {*skill.layers, *skill.moving_layers, *skill.locks_layers} - {ANY_TYPE}:
        yield from _unknown(place, "layer", layer, (layer.name for layer in controller.layers))
    yield from _condition_problems(place, skill.conditions, controller)
    if any(not pin.target for pin in skill.pins):
        yield Problem(f"{place} has a pin with no target")
    if any(other.extends == skill.name for other in controller.skills):
        return
    if skill.kind is SkillKind.CLIP and not skill.plays:
        yield Problem(f"{place} has no clip")
    for machine in controller.machines:
        if machine.states and all(_keeps_out(skill, state, machine, skills) for state in machine.states):
            rival = skills[machine.states[0].skill]
            yield Problem(
                f'{place} can never start: raise its priority above the {rival.priority} of "{rival.name}", '
                "or let it interrupt that type"
            )


def _keeps_out(skill: Skill, state: State, machine: Machine, skills: Skills) -> bool:
    """Whether the skill is refused while the machine is in that state."""
    rival = skills.get(state.skill)
    if rival is None or skill.forced:
        return False
    if rival.endless and any(other.skill == skill.name for other in machine.states):
        return False  # A machine's own loop gives way.
    yields = skill.priority > rival.priority or rival.is_in((*skill.overlaps, *skill.interrupts))
    return rival.fatal or skill.is_in(rival.locks_types) or not yields


def _motion_problems(motion: Motion, controller: Controller) -> Iterator[Problem]:
    place = f'Motion "{motion.name}"'
    for signal in motion.signals:
        yield from _unknown(place, "input", signal, [*SIGNALS, *controller.input_kinds])
    if not motion.samples or not all(sample.clip or sample.motion for sample in motion.samples):
        yield Problem(f"{place} is missing a clip")


def _condition_problems(
    place: str, conditions: Sequence[Condition], controller: Controller
) -> Iterator[Problem]:
    for condition in conditions:
        if condition.subject in NAMED_SUBJECTS and not condition.name:
            yield Problem(f"{place} has a condition with no name: choose one")
        elif condition.subject in INPUT_SUBJECTS:
            yield from _unknown(place, "input", condition.name, controller.input_kinds)
        elif condition.subject is Subject.EVENT and condition.name not in event_names(controller):
            yield Problem(f'{place} waits for the event "{condition.name}", which no skill fires')
    switches = {(condition.subject, condition.name, condition.test) for condition in conditions}
    if any(test is Test.ON and (subject, name, Test.OFF) in switches for subject, name, test in switches):
        yield Problem(f"{place} needs something to be both on and off, so it can never start")


def _machine_problems(machine: Machine, controller: Controller, skills: Skills) -> Iterator[Problem]:
    names = [state.name for state in machine.states]
    groups = dict.fromkeys(group for state in machine.states for group in state.groups)
    yield from _repeats("states", machine.states, f' of "{machine.name}"')
    reached = _reached(machine, skills)
    for number, state in enumerate(machine.states):
        found = list(_unknown(f'State "{state.name}"', "skill", state.skill, skills)) if state.skill else []
        if state not in reached:
            found.append(Problem(f'Nothing leads to the state "{state.name}" of "{machine.name}"'))
        if number and _is_dead_end(state, machine, skills.get(state.skill)):
            found.append(
                Problem(f'The state "{state.name}" of "{machine.name}" has no way out: add a transition')
            )
        yield from _within("states", number, found)
    for number, way in enumerate(machine.transitions):
        place = f"The transition from {way.source or 'any state'} to {way.target or 'nowhere'}"
        found = list(_unknown(place, "state", way.target, names))
        if way.source:
            found += _unknown(place, "state or group", way.source, [*names, *groups])
        found += _condition_problems(place, way.conditions, controller)
        yield from _within("transitions", number, found)


def _reached(machine: Machine, skills: Skills) -> list[State]:
    """A request for a skill, as by its input, takes the machine to the first state that has it."""
    firsts = {state.skill: state for state in reversed(machine.states) if state.skill in skills}
    shared = Counter(state.skill for state in machine.states)
    reached = [*machine.states[:1]]
    reached += [state for name, state in firsts.items() if skills[name].input or shared[name] > 1]
    for state in reached:
        targets = {way.target for way in machine.transitions if way.starts_from(state)}
        reached.extend(other for other in machine.states if other.name in targets and other not in reached)
    return reached


def _is_dead_end(state: State, machine: Machine, skill: Skill | None) -> bool:
    """Death is meant to be one, and a way into death is no way out. A loop never finishes."""
    if skill and skill.fatal:
        return False
    ways = [way for way in machine.transitions if way.starts_from(state)]
    ways = [way for way in ways if way.source or _leads_on(way.target, machine)]
    if skill and skill.endless:
        ways = [way for way in ways if Condition(Subject.SKILL_FINISHED) not in way.conditions]
    return not ways


def _leads_on(target: str, machine: Machine) -> bool:
    states = [state for state in machine.states if state.name == target]
    return states[:1] == list(machine.states[:1]) or any(
        way.starts_from(state) for state in states for way in machine.transitions
    )


def _take_problems(take: Take, controller: Controller, skills: Skills, read: set[str]) -> Iterator[Problem]:
    inputs, unread = controller.input_kinds, set()
    for number, key in enumerate(take.keys):
        place = f'Key {number + 1} of "{take.name}"'
        if key.kind is not KeyKind.INPUT:
            yield from _within("keys", number, _request_problems(place, key, controller, skills))
        elif key.name not in inputs:
            yield from _within("keys", number, _unknown(place, "input", key.name, inputs))
        elif key.value and key.name not in read and key.name not in unread:
            unread.add(key.name)
            why = "does nothing without Strafe" if key.name == TURN else "nothing reads"
            yield Problem(f'{place} sets "{key.name}", which {why}', culprit=(("keys", number),))


def _request_problems(place: str, key: Key, controller: Controller, skills: Skills) -> Iterator[Problem]:
    if key.kind is KeyKind.SKILL:
        yield from _unknown(place, "skill", key.name, skills)
    elif key.kind is KeyKind.CLIP and not key.clip:
        yield Problem(f"{place} has lost its clip: choose one, or remove the key", fatal=True)
    elif key.kind is KeyKind.CLIP and key.layer:
        yield from _unknown(place, "layer", key.layer, (layer.name for layer in controller.layers))
