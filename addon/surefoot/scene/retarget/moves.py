"""Add Move: a clip becomes a skill that is ready to play. One of another skeleton is retargeted first."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.authoring.moves import MoveKind, with_move
from ...engine.errors import SurefootError
from ...engine.model.controller import Controller, Input
from ...engine.model.retargeting import Retargeting, RootMotion
from ...engine.schema import unused_name
from ..character import setup
from ..character.bound import find_action
from ..data import properties
from ..data.store import read_controller, readable_store
from ..nla import stacked_actions
from .retargeting import retarget


class AddedMove(NamedTuple):
    skill: str
    input: Input
    messages: list[str]


def add_move(
    rig: Object,
    scene: Scene,
    view_layer: ViewLayer,
    clip: str,
    name: str = "",
    kind: MoveKind = MoveKind.WHOLE_BODY,
    keys_in_use: Collection[str] = (),
) -> AddedMove:
    """With no `name`, it is named after its clip. `keys_in_use` are live play's own."""
    if not clip:
        raise SurefootError("Choose the clip of the move")
    setup.check_rig(rig)
    action = find_action(clip)
    pending = setup.propose(rig, scene, view_layer) if setup.needs_set_up(rig) else None
    controller = pending.controller if pending else read_controller(rig)
    name = name if name.strip() else unused_name(action.name, {skill.name for skill in controller.skills})

    def with_clip(played: Action) -> Controller:
        return with_move(controller, name, played.name_full, kind, keys_in_use)

    added, messages = with_clip(action), list[str]()
    if action not in setup.fitting_actions(rig, any_origin=True):
        # The controller reads a clip's root motion from the hips.
        settings = properties.read(readable_store(rig).retargeting, Retargeting)
        settings = replace(settings, root_motion=RootMotion.HIPS)
        source = _source_of(action, rig, scene)
        made = retarget(rig, source, scene, view_layer, action, assign=False, settings=settings)
        added, messages = with_clip(made.action), made.messages
    if pending:
        setup.keep(rig, *pending)
    stored = readable_store(rig).controller
    properties.write(stored, added)
    stored.skills_index, stored.inputs_index = len(added.skills) - 1, len(added.inputs) - 1
    return AddedMove(name, added.inputs[-1], messages)


def _source_of(action: Action, rig: Object, scene: Scene) -> Object:
    """The armature that holds the action, or else one that it fits."""
    rigs = [found for found in scene.objects if found.type == "ARMATURE" and found != rig]
    fitting = [found for found in rigs if action in setup.fitting_actions(found, any_origin=True)]
    if not fitting:
        raise SurefootError(
            f'"{action.name}" fits no armature in this scene: import the one that it came with, '
            "so that it can be retargeted"
        )
    return next((found for found in fitting if action in stacked_actions(found)), fitting[0])
