"""Reads an armature, its controller and its clips into engine values."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action, Object

from ...engine.anatomy.rig import RigMap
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
from ..actions.channels import find_extras, read_pose
from ..actions.read import sample_action
from ..actions.slots import curves_for, frame_span
from ..data.properties import find
from ..data.store import pose_from_text
from ..rig.armature import read_skeleton
from ..rig.kinematics import RigKinematics
from ..rig.mount import Mount, level_axes, read_mount
from .shape_keys import shape_extras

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
    keyed = {(curve.data_path, curve.array_index) for action in actions for curve in curves_for(action, rig)}
    skeleton = read_skeleton(rig)
    extras = (*find_extras(rig, "", keyed, skeleton), *shape_extras(rig, actions, skeleton))
    skeleton = replace(skeleton, extras=extras)
    mount = read_mount(rig)
    reference = read_pose(rig, skeleton)
    if pose:
        reference = pose_from_text(pose, skeleton, reference)
    idle = resolve_skills(controller.skills).get(controller.idle)
    if idle and idle.clip:
        action = find_action(idle.clip)
        reference = sample_action(action, rig, skeleton, np.array(frame_span(action)[:1]), reference)

    with closing(RigKinematics(rig, skeleton)) as kinematics:
        standing = mount.to_world(reference.copy())
        axes = level_axes(standing, mount)
        frame = RigMap(skeleton, controller.body, kinematics)
        figure, home = stand(frame, controller.stance, standing, axes, bool(idle and idle.clip))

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
            rig,
            Character(controller, library),
            mount,
            kinematics,
            home,
            {path for path, _ in keyed},
        )


def find_action(name: str) -> Action:
    action = find(Link.ACTION, name)
    if action is None:
        raise SurefootError(f'There is no action called "{name}": import it, or choose another clip')
    return action
