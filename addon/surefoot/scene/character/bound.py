"""Reads an armature, its controller and its clips into engine values."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action, Object

from ...engine.anatomy.stance import stand
from ...engine.maths.placement import Placement
from ...engine.model.controller import Controller
from ...engine.model.skills import resolve_skills
from ...engine.pose.skeleton import Skeleton
from ...engine.runtime.character import Character
from ...engine.schema import Link, linked
from ..actions.channels import read_pose
from ..actions.read import sample_action
from ..actions.slots import frame_span
from ..data.store import pose_from_text
from ..rig.kinematics import RigKinematics
from ..rig.mount import Mount, level_axes
from ..rig.opening import open_rig
from ..rig.skin import kept_skin
from .clip_cache import ClipReader, SharedLibrary, find_action

__all__ = ["BoundCharacter", "bind_character", "find_action"]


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
        return self.character.rig.skeleton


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
        figure = replace(figure, skin=kept_skin(rig, skeleton))
        reader = ClipReader(rig, figure, mount, home, reference, controller.clip_rate)
        library = SharedLibrary(reader, controller, opened.kinematics.is_plain)
        yield BoundCharacter(
            rig, Character(controller, library), mount, opened.kinematics, home, opened.keyed
        )
