"""Gives a character another's controller, with all of its clips retargeted."""

import math
from dataclasses import replace
from typing import Any

from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.authoring.pacing import paced
from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...engine.model.controller import Controller
from ...engine.model.retargeting import RootMotion
from ...engine.schema import Link, Setting, linked, mapped
from ..actions.slots import frame_span
from ..character import setup
from ..character.bound import find_action
from ..character.copying import copy_controller
from ..data import properties
from ..data.store import read_controller, store_of
from ..timeline import frame_rate
from . import bone_maps
from .batch import Batch, actions_of, open_batch
from .retargeting import FRAME_ROUNDING
from .rigs import open_retarget_rig


def retarget_controller(
    target: Object, source: Object, scene: Scene, view_layer: ViewLayer, all_actions: bool = False
) -> Job[Batch]:
    """A source that has not been set up is set up first. With `all_actions` its spare clips come too."""
    bone_maps.check_source(target, source)
    controller = setup.current(source, scene, view_layer).controller
    clips = linked(controller, Link.ACTION)
    if not clips:
        raise SurefootError(
            f'The controller of "{source.name}" has no clips: add some, or use Copy Controller'
        )
    if all_actions:
        clips = list(dict.fromkeys([*clips, *(action.name_full for action in actions_of(source, target))]))
    setup.propose(target, scene, view_layer)  # If it cannot be set up, say so before any clip is made.
    with open_batch(target, scene, view_layer) as batch:
        # The controller reads a clip's speed from its travel.
        batch.settings = replace(batch.settings, root_motion=RootMotion.HIPS)
        for number, clip in enumerate(clips):
            yield number / len(clips)
            with batch.attempt(clip):
                action = find_action(clip)
                batch.add(clip, source, action, frame_rate(scene) * _whole_frames(action))
    _hand_over(batch, source, controller)
    return batch


def _whole_frames(action: Action) -> float:
    """The step, near to 1, that lands on the action's last key, so that a loop stays closed."""
    first, last = frame_span(action)
    span = last - math.floor(first + FRAME_ROUNDING)
    return span / round(span) if span >= 1.0 else 1.0


def _hand_over(batch: Batch, source: Object, controller: Controller) -> None:
    target = batch.target
    pace = _leg(target, batch.view_layer) / _leg(source, batch.view_layer)
    before = read_controller(target) if store_of(target).format else None
    renamed = _renamed(controller, batch, source)
    batch.problems += copy_controller(source, [target], batch.scene, batch.view_layer, renamed)

    own = _generated(target)
    fitted = paced(read_controller(target), controller, _generated(source), own, pace)
    properties.write(
        store_of(target).controller, replace(fitted, body=(before or own).body, stance=own.stance)
    )


def _renamed(controller: Controller, batch: Batch, source: Object) -> Controller:
    """With the new clips, and with the target's bones in its skills."""
    bones = {pair.source: pair.target for pair in bone_maps.kept_pairs(batch.target, source) if pair.source}

    def new_clip(entry: Setting, value: Any) -> Any:
        made = batch.results.get(value) if entry.spec.link is Link.ACTION else None
        return made.action.name_full if made else value

    def new_bone(entry: Setting, value: Any) -> Any:
        return bones.get(value, value) if entry.spec.link is Link.BONE else value

    skills = tuple(mapped(skill, new_bone) for skill in controller.skills)
    return mapped(replace(controller, skills=skills), new_clip)


def _generated(rig: Object) -> Controller:
    return properties.read(store_of(rig).generated, Controller)


def _leg(rig: Object, view_layer: ViewLayer) -> float:
    with open_retarget_rig(rig, view_layer) as bound:
        return bound.role.rig.leg
