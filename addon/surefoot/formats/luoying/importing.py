"""Adds elements to a controller: skills under their ids, channels as layers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...engine.model.controller import Controller
from ...engine.model.layers import Layer
from ...engine.model.skills import ANY_TYPE, Skill, SkillKind, as_child, resolve_skills
from ...engine.schema import Link, linked
from .attributes import BONE_ATTRIBUTES, CLIP_ATTRIBUTES, Fields, Host, to_layer, to_skill
from .elements import ATTRIBUTES, CHANNEL, JUMP, Element, inherit
from .exporting import channel_elements, skill_elements


def joined(controller: Controller, elements: Sequence[Element], host: Host) -> tuple[Controller, list[str]]:
    """The controller, and what the user should know. Of two elements with one id the last wins."""
    channels = {element.id: element for element in elements if element.tag == CHANNEL}
    skills = {element.id: element for element in elements if element.is_known and element.tag != CHANNEL}
    # What the controller has already may be a parent, and may have been waiting for one.
    all_skills = skill_elements(controller, host) | skills
    all_channels = channel_elements(controller, host) | channels
    controller = _with_skills(controller, all_skills, skills, host)
    controller = _with_channels(controller, all_channels, channels, host)
    absent = _absent_layers(controller)
    controller = replace(controller, layers=(*controller.layers, *map(_channel_layer, absent)))
    jumps = [element for element in _affected(all_skills, skills) if element.tag == JUMP]
    controller = _with_jump(controller, jumps, host)

    orphans = [e.parent for e in skills.values() if e.parent not in all_skills]
    orphans += [e.parent for e in channels.values() if e.parent not in all_channels]
    clips = [Fields(e).text(key) for e in skills.values() for key in CLIP_ATTRIBUTES]
    bones = [name for e in channels.values() for key in BONE_ATTRIBUTES for name in Fields(e).names(key)]
    keys = [key for e in (*skills.values(), *channels.values()) for key in e.attributes]
    notes = {
        "Clips not found": [name for name in dict.fromkeys(clips) if not host.clip(name)],
        "Bones not found": [name for name in dict.fromkeys(bones) if not host.bone(name)],
        "Not defined yet, so import the file that has them too": [*orphans, *absent],
        "No meaning here, but kept for export": sorted(key for key in keys if key not in ATTRIBUTES),
        "Left out, as they are no skills or channels": [e.tag for e in elements if not e.is_known],
    }
    listed = {text: ", ".join(filter(None, dict.fromkeys(names))) for text, names in notes.items()}
    return controller, [f"{text}: {names}" for text, names in listed.items() if names]


def _affected(elements: Mapping[str, Element], new: Mapping[str, Element]) -> Iterator[Element]:
    """The new elements and their descendants, parents first, with all that they inherit."""
    seen = set(new)
    for name, element in inherit(elements).items():
        if name in seen or element.parent in seen:
            seen.add(name)
            yield element


def _with_skills(
    controller: Controller, elements: Mapping[str, Element], new: Mapping[str, Element], host: Host
) -> Controller:
    declared, full = {skill.name: skill for skill in controller.skills}, resolve_skills(controller.skills)
    for element in _affected(elements, new):
        name, parent = element.id, full.get(element.parent)
        base = full.get(name) or replace(parent or Skill(), input="")
        skill = replace(to_skill(element, base, host), extends="", own=(), luoying=str(elements[name]))
        if _stands_for(skill, base, controller):
            skill = replace(skill, clip=base.clip, duration=base.duration, repeat=base.repeat)
        elif skill.clip:
            skill = replace(skill, motion="")
        full[name] = skill
        declared[name] = as_child(full[name], parent) if parent else full[name]
    return replace(controller, skills=tuple(declared.values()))


def _stands_for(skill: Skill, base: Skill, controller: Controller) -> bool:
    """Whether its clip is only what was exported in place of a blend space or a fall, which XML lacks."""
    if base.kind is skill.kind is SkillKind.FALL:
        return skill.clip == base.jump.air
    motions = (motion for motion in controller.motions if motion.name == base.motion)
    return any(not skill.clip or skill.clip in linked(motion, Link.ACTION) for motion in motions)


def _with_channels(
    controller: Controller, elements: Mapping[str, Element], new: Mapping[str, Element], host: Host
) -> Controller:
    layers = {layer.name: layer for layer in controller.layers}
    for element in _affected(elements, new):
        layer = to_layer(element, layers.get(element.id, _channel_layer(element.id)), host)
        layers[element.id] = replace(layer, luoying=str(elements[element.id]))
    return replace(controller, layers=tuple(layers.values()))


def _channel_layer(name: str) -> Layer:
    return Layer(name, soft_edge=0)


def _absent_layers(controller: Controller) -> list[str]:
    known = {ANY_TYPE, *(layer.name for layer in controller.layers)}
    named = (name for skill in controller.skills for name in (*skill.layers, *skill.locks_layers))
    return [name for name in dict.fromkeys(named) if name not in known]


def _with_jump(controller: Controller, jumps: Sequence[Element], host: Host) -> Controller:
    """The jump that suits the character best takes over the old one's button and states."""
    parents = {jump.parent for jump in jumps}

    def merit(jump: Element) -> tuple[int, bool, bool, bool]:
        clips = sum(bool(host.clip(Fields(jump).text(key))) for key in CLIP_ATTRIBUTES)
        return clips, jump.id not in parents, jump.id == controller.jump, "jumpForce" in jump.attributes

    old = controller.jump
    new = max(reversed(jumps), key=merit).id if jumps else old
    if new == old:
        return controller
    button = next((skill.input for skill in controller.skills if skill.name == old), "")
    buttons = {old: "", new: button}
    skills = tuple(replace(skill, input=buttons.get(skill.name, skill.input)) for skill in controller.skills)
    machines = tuple(
        replace(machine, states=tuple(replace(s, skill=new) if s.skill == old else s for s in machine.states))
        for machine in controller.machines
    )
    return replace(controller, jump=new, skills=skills, machines=machines)
