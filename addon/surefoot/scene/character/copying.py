"""Gives one character's controller to another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bpy.types import Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.model.controller import Controller
from ...engine.model.skills import Skill
from ...engine.schema import Link, Setting, linked, mapped, resized
from ..data import properties
from ..data.store import read_controller, store_of
from ..rig.armature import pose_bones
from . import setup

SAME_SIZE = 0.02
"""Characters whose sizes differ by less than this share get the same settings."""
SPEEDS = ("walk_speed", "run_speed", "acceleration")


def copy_controller(
    source: Object,
    targets: Sequence[Object],
    scene: Scene,
    view_layer: ViewLayer,
    edited: Controller | None = None,
) -> list[str]:
    """Returns a message for each target that cannot play some of the clips.

    `edited` is given in place of the source's controller.
    """
    if not targets:
        raise SurefootError("Select the armatures to copy to, then the one to copy from")
    proposals = [setup.propose(target, scene, view_layer) for target in targets]
    if setup.needs_set_up(source):
        setup.set_up(source, scene, view_layer)
    controller = edited or read_controller(source)
    height = properties.read(store_of(source).generated, Controller).motor.height
    messages = []
    for target, (_, own, pose) in zip(targets, proposals, strict=True):
        factor = own.motor.height / height
        sized = controller if abs(factor - 1.0) < SAME_SIZE else resized(controller, factor)
        playable = {action.name_full for action in setup.fitting_actions(target)}
        bones = {bone.name for bone in pose_bones(target)}
        setup.keep(target, fitted_to(sized, own, bones, playable), own, pose)
        if lost := [clip for clip in linked(sized, Link.ACTION) if clip not in playable]:
            messages.append(f'"{target.name}" cannot play {", ".join(lost)}: retarget them, or choose others')
    return messages


def fitted_to(controller: Controller, own: Controller, bones: set[str], playable: set[str]) -> Controller:
    """With the rig's own body, masks and clips wherever the copied ones are for other bones."""

    def fits(group: Any) -> bool:
        return set(linked(group, Link.BONE)) <= bones

    controller = _with_playable_motions(controller, own, playable)
    lost = [clip for clip in linked(controller, Link.ACTION) if clip not in playable]

    def without_lost(entry: Setting, value: Any) -> Any:
        return "" if entry.spec.link is Link.ACTION and value in lost else value

    masks, skills = (
        {layer.name: layer.bones for layer in own.layers},
        {skill.name: skill for skill in own.skills},
    )
    fitted = []
    for skill in controller.skills:
        if (spare := skills.get(skill.name)) and set(linked(skill, Link.ACTION)) & set(lost):
            skill = with_clips_of(skill, spare)
        fitted.append(skill)
    layers = tuple(
        layer if fits(layer) else replace(layer, bones=masks.get(layer.name, ()))
        for layer in controller.layers
    )
    controller = replace(controller, skills=tuple(fitted), layers=layers)
    if not fits(controller.body):
        controller = replace(controller, body=own.body, stance=own.stance)
    return mapped(controller, without_lost)


def _with_playable_motions(controller: Controller, own: Controller, playable: set[str]) -> Controller:
    """A blend space that lacks clips gives way to the character's own, which comes with its own speeds."""
    spare = {motion.name: motion for motion in own.motions}
    motions = tuple(
        motion if set(linked(motion, Link.ACTION)) <= playable else spare.get(motion.name, motion)
        for motion in controller.motions
    )
    if motions == controller.motions:
        return controller
    motor = replace(controller.motor, **{name: getattr(own.motor, name) for name in SPEEDS})
    return replace(controller, motions=motions, motor=motor)


def with_clips_of(skill: Skill, other: Skill) -> Skill:
    clips = {name: getattr(other.jump, name) for name in ("take_off", "air", "landing", "whole")}
    return replace(skill, clip=other.clip, jump=replace(skill.jump, **clips))
