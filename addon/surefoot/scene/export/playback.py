"""Reads a take's bake as it plays: with the layers above it, and on a parent that moves."""

from dataclasses import replace

import numpy as np
from bpy.types import Action

from ...engine.maths.arrays import Array
from ...engine.pose.kinematics import Joints
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ..actions.channels import read_pose
from ..actions.read import sample_action
from ..actions.slots import assign
from ..character.bound import BoundCharacter
from ..evaluation.frames import sample_frames
from ..evaluation.scratch import ScratchScene
from ..nla import OVERLAYS, Made, made_as, playing_actions, polish_layers, strips_of
from ..rig.mount import mount_moves, parent_space
from ..rig.posing import Poser


def played(bound: BoundCharacter, bake: Action, frames: Array) -> tuple[Poses, Joints]:
    """In the world. Polish and overlays belong to the timeline, so a bake that is not on it gets none."""
    rig, skeleton = bound.rig, bound.skeleton
    poses = sample_action(bake, rig, skeleton, frames, read_pose(rig, skeleton))
    playing = playing_actions(rig)
    layered = polish_layers(rig) or any(made_as(action) in OVERLAYS for action in playing)
    # Blender's IK can bend a straight knee either way, so constraints are read where the user sees them.
    if bake in playing and (layered or mount_moves(rig) or any(bone.constrained for bone in skeleton.bones)):
        shown, spaces, bones = _stepped_through(bound, bake, frames)
        shapes = [bool(extra.owner) for extra in skeleton.extras]
        shown.extras[:] = np.where(shapes, poses.extras, shown.extras)
        placed = replace(bound.mount, parent=spaces).to_world(shown).basis(OBJECT)
        return shown, dict(enumerate([placed, *(placed @ np.swapaxes(bones, 0, 1))]))
    mount = (
        replace(bound.mount, parent=_stepped_through(bound, bake, frames)[1])
        if mount_moves(rig)
        else bound.mount
    )
    return mount.to_world(poses), bound.kinematics(poses, range(len(skeleton)))


def _stepped_through(bound: BoundCharacter, bake: Action, frames: Array) -> tuple[Poses, Array, Array]:
    """The channels, the parent's space and the bones' matrices, from a copy that plays no other take."""
    with ScratchScene() as scratch:
        copy = scratch.add_copy(bound.rig)
        others = {action for action in playing_actions(copy) if made_as(action) == Made.BAKE} - {bake}
        for _, strip in strips_of(copy):
            strip.mute = strip.action in others
        if copy.animation_data and copy.animation_data.action in others:
            assign(copy, None)
        poser = Poser(copy, bound.skeleton)

        def read() -> tuple[Poses, Array, Array]:
            evaluated = scratch.evaluated(copy)
            return read_pose(evaluated, bound.skeleton), parent_space(evaluated), poser.matrices(evaluated)

        poses, spaces, bones = zip(*sample_frames(scratch.scene, frames, read), strict=True)
    return Poses.joined(poses), np.array(spaces), np.array(bones)
