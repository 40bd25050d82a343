"""Reads what a source does in the world: its action, its strips, and whatever carries it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Action, Object, Scene

from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from .. import nla
from ..actions.read import sample_action
from ..actions.slots import frame_span, sampled_span
from ..evaluation.frames import sample_frames
from ..rig.mount import mount_moves, parent_space, world_pose
from .rigs import BoundRetargetRig


class SourceMotion(NamedTuple):
    actions: list[Action]
    span: tuple[float, float]
    is_stack: bool
    """Whether only Blender can tell what its strips add up to."""
    is_carried: bool
    """Whether a parent or a constraint moves it meanwhile."""

    def world_poses(self, source: BoundRetargetRig, scene: Scene, frames: Array) -> Poses:
        rig, skeleton, mount = source.rig, source.role.rig.skeleton, source.mount
        if self.is_stack:
            return Poses.joined(sample_frames(scene, frames, lambda: world_pose(rig, skeleton))).by_channel()
        if self.is_carried:
            mount = replace(mount, parent=np.array(sample_frames(scene, frames, lambda: parent_space(rig))))
        return mount.to_world(sample_action(self.actions[0], rig, skeleton, frames, source.shown))


def source_motion(source: Object, action: Action, as_played: bool) -> SourceMotion:
    """Of that action; or `as_played`, of all the strips that the user has laid out on the source."""
    players = nla.players_of(source)
    is_laid_out = any(player.strip and not player.made for player in players)
    if as_played and is_laid_out and not any(player.made == nla.Made.PINS for player in players):
        spans = [
            (p.strip.frame_start, p.strip.frame_end) if p.strip else frame_span(p.action) for p in players
        ]
        return SourceMotion(
            [p.action for p in players], (np.min(spans), np.max(spans)), True, mount_moves(source)
        )
    is_carried = mount_moves(source) and any(player.action == action for player in players)
    return SourceMotion([action], sampled_span(action), False, is_carried)
