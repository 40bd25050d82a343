"""Reads an armature, its controller and its clips into engine values."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from bpy.types import Action, Object

from ...engine.anatomy.stance import stand
from ...engine.clips.library import Library, Sampled
from ...engine.clips.masks import bone_mask
from ...engine.errors import SurefootError
from ...engine.maths.placement import Placement
from ...engine.model.controller import Controller
from ...engine.model.layers import Layer
from ...engine.model.skills import resolve_skills
from ...engine.pose.skeleton import Skeleton
from ...engine.runtime.character import Character
from ...engine.schema import Link, linked
from ..actions.channels import read_pose
from ..actions.read import sample_action
from ..actions.slots import frame_span
from ..data.properties import find
from ..data.store import pose_from_text
from ..rig.kinematics import RigKinematics
from ..rig.mount import Mount, level_axes
from ..rig.opening import open_rig

SAMPLES_PER_SECOND = 120
"""At least; a multiple of 24, 30 and 60, so that the frames of all three are sampled exactly."""


@dataclass(frozen=True, eq=False)
class BoundCharacter:
    """A character, with what ties it to its armature."""

    rig: Object
    character: Character
    mount: Mount
    kinematics: RigKinematics
    home: Placement
    """Where the reference pose stands in the world of the clips."""
    keyed: set[str]
    """The paths that its clips, or the other actions given, have keys on."""

    @property
    def skeleton(self) -> Skeleton:
        return self.character.figure.skeleton


@contextmanager
def bind_character(
    rig: Object, controller: Controller, pose: str, others: Iterable[Action] = ()
) -> Iterator[BoundCharacter]:
    """`pose` is the one stored at set-up, or empty. Whatever `others` key becomes part of every pose."""
    actions = {*others, *(find_action(name) for name in linked(controller, Link.ACTION))}
    with open_rig(rig, actions, controller.body, shape_keys=True) as opened:
        skeleton, mount = opened.skeleton, opened.mount
        reference = read_pose(rig, skeleton)
        if pose:
            reference = pose_from_text(pose, skeleton, reference)
        idle = resolve_skills(controller.skills).get(controller.idle)
        if idle and idle.clip:
            action = find_action(idle.clip)
            reference = sample_action(action, rig, skeleton, np.array(frame_span(action)[:1]), reference)
        standing = mount.to_world(reference.copy())
        axes = level_axes(standing, mount)
        figure, home = stand(opened.rig_map, controller.stance, standing, axes, bool(idle and idle.clip))

        def load(name: str) -> Sampled:
            action = find_action(name)
            first, last = frame_span(action)
            per_frame = math.ceil(SAMPLES_PER_SECOND / controller.clip_rate - 1e-3)
            frames = np.linspace(first, last, round((last - first) * per_frame + 0.01) + 1)
            poses = mount.to_world(sample_action(action, rig, skeleton, frames, reference))
            return Sampled(
                home.inverse().place(poses), frames, round((last - first) / controller.clip_rate, 6)
            )

        upper_body = [layer for layer in controller.layers[1:] if layer.whole_body] or [Layer()]
        library = Library(figure, load, controller.clips, bone_mask(upper_body[0], figure) > 0.0)
        yield BoundCharacter(
            rig, Character(controller, library), mount, opened.kinematics, home, opened.keyed
        )


def find_action(name: str) -> Action:
    action = find(Link.ACTION, name)
    if action is None:
        raise SurefootError(f'There is no action called "{name}": import it, or choose another clip')
    return action
