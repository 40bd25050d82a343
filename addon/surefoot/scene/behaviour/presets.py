"""Gives a character one of the preset behaviours."""

from dataclasses import replace

from bpy.types import Object

from ...engine.authoring.behaviour.presets import BehaviourPreset, PresetSetting, preset_behaviour
from ...engine.errors import SurefootError
from ..character.sessions import Session
from ..data import properties
from ..data.store import store_of
from ..objects import besides
from ..world.query import find_object

NEED_TARGET = (BehaviourPreset.GUARD, BehaviourPreset.FLEE, BehaviourPreset.FIGHT, BehaviourPreset.COMPANION)


def default_target(rig: Object, selected: list[Object]) -> str:
    """The one that its behaviour has, or else the other selected object."""
    others = (found.find_armature() or found for found in besides(rig, selected))
    target = store_of(rig).controller.behaviour.target or next(others, None)
    return target.name_full if target else ""


def add_behaviour(
    session: Session, preset: BehaviourPreset, target: str, selected: list[Object]
) -> list[str]:
    """In place of any that it has. With no `target`, it takes the `default_target`."""
    rig, character = session.rig, session.bound.character
    old, motor = character.controller.behaviour, character.controller.motor
    target = target or default_target(rig, selected)
    found = find_object(target, session.scene) if target else None
    if found and found.type == "MESH":
        found = found.find_armature() or found
    if found == rig:
        raise SurefootError(f'"{rig.name}" cannot be its own target: choose another object')
    if found is None and preset in NEED_TARGET and not character.controller.company.team:
        raise SurefootError(f"{preset.label} needs a target: choose one, or give the character a Team")
    hits = {
        name: event.hit
        for name, skill in character.skills.items()
        for event in skill.events
        if event.hit.enabled
    }
    if preset is BehaviourPreset.FIGHT and not hits:
        raise SurefootError("No skill of this character hits: turn Hits on for an event of its attack")
    reach = min((hit.reach for hit in hits.values()), default=0.0) * motor.height + motor.radius
    fit = PresetSetting(character.rig.leg, round(max(reach, 2.8 * motor.radius), 3), tuple(hits))
    name, kind = (found.name_full, found.type) if found else ("", "")
    if preset is BehaviourPreset.PATROL and kind != "ARMATURE":
        fit = fit._replace(curve=name) if kind == "CURVE" else fit._replace(waypoint=name)
    else:
        fit = fit._replace(target=name)
    session.keep_set_up()
    properties.write(
        store_of(rig).controller.behaviour, replace(preset_behaviour(preset, fit), seed=old.seed)
    )
    lacking = (
        [name for name in hits if not character.skills[name].plays] if preset is BehaviourPreset.FIGHT else []
    )
    return [f'The skill "{name}" has no clip, so its blows will not show: choose one' for name in lacking]
