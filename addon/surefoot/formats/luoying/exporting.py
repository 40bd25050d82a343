"""A controller's skills and layers as elements. What was imported and not changed goes out as it came in."""

from collections.abc import Iterable

from ...engine.errors import SurefootError
from ...engine.model.controller import Controller
from ...engine.model.layers import Layer
from ...engine.model.skills import Skill, SkillKind, resolve_skills
from ..text import BadValue
from .attributes import (
    CLIP_ATTRIBUTES,
    JUMP_RULES,
    Fields,
    Host,
    layer_attributes,
    skill_attributes,
    to_layer,
    to_skill,
)
from .elements import CHANNEL, DEAD, JUMP, PLAIN, Element, extended, inherit, parents_first, parse

TAG_OF_TYPE = {
    "idle": "skillIdle",
    "wait": "skillWait",
    "walk": "skillWalk",
    "run": "skillRun",
    "skin": "skillSkin",
    "attack": "skillAttack",
    "defend": "skillDefend",
    "hurt": "skillHurt",
}
USUAL_TYPES = {*TAG_OF_TYPE, "jump", "dead", "duck", "fight", "magic", "reset", "trick"}
"""Those that LuoYing's own game defines."""


def type_notes(elements: Iterable[Element]) -> list[str]:
    """About the skill types that a game may lack."""
    keys = "types", "overlapTypes", "interruptTypes"
    used = {name for element in elements for key in keys for name in Fields(element).names(key)}
    others = ", ".join(sorted(used - USUAL_TYPES))
    return (
        [f"LuoYing runs only skill types that the game defines, so define these: {others}"] if others else []
    )


def skill_elements(controller: Controller, host: Host) -> dict[str, Element]:
    skills = resolve_skills(controller.skills)
    elements = {name: _draft(skill, skills) for name, skill in skills.items()}
    full: dict[str, Element] = {}
    for element in parents_first(elements):
        parent = full.get(element.parent)
        given = extended(element, parent)
        was = skill_attributes(to_skill(given, Skill(), host), given, host)
        now = skill_attributes(skills[element.id], given, host)
        # The name of a clip that this character lacks is still of use in the game.
        element.attributes.update(
            {
                key: text
                for key, text in now.items()
                if text != was[key] and (text or key not in CLIP_ATTRIBUTES)
            }
        )
        if "jumpForce" in element.attributes and now.get("jumpForce") != was.get("jumpForce"):
            element.attributes["walkForceIntensity"] = now["walkForceIntensity"]
        full[element.id] = extended(element, parent)
    return elements


def channel_elements(controller: Controller, host: Host) -> dict[str, Element]:
    """Without the empty layers that only stand in for channels in another file."""
    layers = {layer.name: layer for layer in controller.layers if layer.bones or layer.luoying}
    elements = {name: _imported(layer, CHANNEL) for name, layer in layers.items()}
    for name, given in inherit(elements).items():
        now = layer_attributes(layers[name])
        if now != layer_attributes(to_layer(given, Layer(), host)):
            now["toRootBones"] = ""
            elements[name].attributes.update(
                {k: text for k, text in now.items() if text or k in given.attributes}
            )
    return elements


def _draft(skill: Skill, skills: dict[str, Skill]) -> Element:
    """As it was imported, with the tag and the parent that it has now."""
    usual = DEAD if skill.fatal else next((TAG_OF_TYPE[t] for t in skill.types if t in TAG_OF_TYPE), PLAIN)
    element = _imported(skill, usual)
    if skill.extends:
        element.attributes["extends"] = skill.extends
    elif element.parent in skills:
        del element.attributes["extends"]
    tag = JUMP if skill.kind is SkillKind.JUMP else usual if element.tag == JUMP else element.tag
    stands_alone = tag == JUMP and not skill.luoying and not skill.extends
    return Element(tag, element.attributes | (JUMP_RULES if stands_alone else {}))


def _imported(item: Skill | Layer, usual_tag: str) -> Element:
    try:
        element = parse(item.luoying)[0] if item.luoying else Element(usual_tag, {})
    except BadValue as error:
        raise SurefootError(f'The LuoYing XML kept with "{item.name}" is broken ({error})') from error
    return Element(element.tag, element.attributes | {"id": item.name})
