"""Reads a take's bake as it plays: with the layers above it, and on a parent that moves."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action

from ...engine.pose.arrays import Array
from ...engine.pose.poses import Poses
from ..actions.channels import read_pose
from ..actions.read import sample_action
from ..actions.slots import assign
from ..characters import Cast
from ..mount import mount_moves, parent_space
from ..stack import Made, made_as, playing_actions, strips_of
from ..timeline import go_to


def played(cast: Cast, bake: Action, frames: Array) -> Poses:
    """In the world. Polish and pins belong to the timeline, so a bake that is not on it gets none."""
    rig = cast.rig
    poses = sample_action(bake, rig, cast.skeleton, frames, read_pose(rig, cast.skeleton))
    playing = playing_actions(rig)
    layered = bake in playing and any(made_as(action) in (Made.POLISH, Made.PINS) for action in playing)
    if not layered and not mount_moves(rig):
        return cast.mount.to_world(poses)

    shown, spaces = _stepped_through(cast, bake, frames)
    if layered:
        shapes = [bool(extra.owner) for extra in cast.skeleton.extras]
        poses = replace(shown, extras=np.where(shapes, poses.extras, shown.extras))
    return replace(cast.mount, parent=spaces).to_world(poses)


def _stepped_through(cast: Cast, bake: Action, frames: Array) -> tuple[Poses, Array]:
    """The channels and the parent's space, from a copy in a scene of its own, with no other take."""
    copy: Any = cast.rig.copy()
    scene: Any = bpy.data.scenes.new("Surefoot Evaluation")
    try:
        scene.collection.objects.link(copy)
        copy.hide_viewport = False
        others = {action for action in playing_actions(copy) if made_as(action) == Made.BAKE} - {bake}
        for _, strip in strips_of(copy):
            strip.mute = strip.action in others
        if copy.animation_data and copy.animation_data.action in others:
            assign(copy, None)
        poses, spaces = [], []
        for frame in frames.tolist():
            go_to(scene, frame)
            evaluated = copy.evaluated_get(scene.view_layers[0].depsgraph)
            poses.append(read_pose(evaluated, cast.skeleton))
            spaces.append(parent_space(evaluated))
        return Poses.joined(poses), np.array(spaces)
    finally:
        bpy.data.batch_remove([copy, scene])
