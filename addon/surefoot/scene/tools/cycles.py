"""Make Cycle: writes the best stride of a rig's active action as a new action that loops."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.anatomy.stance import Stance
from ...engine.authoring.clip_names import unnamed_clips
from ...engine.cycles.looping import make_cycle
from ...engine.errors import SurefootError
from ...engine.maths import rotations
from ...engine.model.controller import Controller
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ..actions.changed import changed_paths
from ..actions.channels import transform_channels
from ..actions.read import sample_action
from ..actions.slots import all_curves, frame_span, keyed_paths, sampled_span
from ..actions.write import write_action
from ..character.bound import BoundCharacter, bind_character
from ..character.setup import check_rig
from ..data.store import pose_to_text, read_controller, readable_store
from ..nla import activate, check_editable, overlays, stash
from ..refine import layering
from ..rig.anatomy import find_body
from ..rig.armature import read_skeleton
from ..timeline import frame_rate

LONGEST_STEM = 57
"""Bytes; Blender cuts a name off at 63."""
SLOW_MOTION = 2.5
"""Seconds; a longer stride was probably recorded at a higher rate than it plays at."""
UNCHANGED = 1e-5
"""A channel that differs from rest by less, outright and relatively, needs no keys."""
FRAME_ROUNDING = 0.01


class MadeCycle(NamedTuple):
    action: Action
    first: float
    last: float
    """The frames of the original that it was made from."""
    seconds: float
    messages: list[str]

    @property
    def summary(self) -> str:
        return f'Made "{self.action.name}" from frames {self.first:.0f} to {self.last:.0f}'

    @property
    def cautions(self) -> list[str]:
        slow = (
            f"The stride takes {self.seconds:.1f} s: set Source FPS if that is slow motion, or choose a walk"
        )
        return [*self.messages, slow] if self.seconds > SLOW_MOTION else self.messages


def add_cycle(
    rig: Object,
    scene: Scene,
    view_layer: ViewLayer,
    span: tuple[float, float] = (0.0, 0.0),
    root_motion: bool = False,
    name: str = "",
    source_rate: float = 0.0,
) -> MadeCycle:
    """The cycle becomes the active action. A 0 in `span` is that end of the action."""
    view_layer.update()
    check_rig(rig)
    check_editable(rig)
    source, slot = overlays.require_active(rig)
    made = write_cycle(rig, source, scene, span, root_motion, name, source_rate)
    with layering.lifted(rig, scene, view_layer, made.messages):
        activate(rig, made.action)
        if not source.users:
            stash(rig, source, slot)
    return made


def write_cycle(
    rig: Object,
    source: Action,
    scene: Scene,
    span: tuple[float, float],
    root_motion: bool,
    name: str,
    source_rate: float,
) -> MadeCycle:
    """The cycle of any action that fits the rig, which is not assigned."""
    first, last = _within(source, span)
    frames = np.linspace(first, last, math.ceil(last - first - FRAME_ROUNDING) + 1)
    controller = _bare_controller(rig, scene)
    with bind_character(rig, controller, _resting(rig, source), [source]) as bound:
        figure = bound.character.rig
        resting = bound.mount.to_local(bound.home.poses(figure.reference))
        played = bound.mount.to_world(sample_action(source, rig, bound.skeleton, frames, resting))
        stretch = controller.clip_rate / max(source_rate, 1.0) if source_rate else 1.0
        cycle = make_cycle(figure, bound.home.inverse().poses(played), root_motion, stretch)
    poses = bound.mount.to_local(bound.home.poses(cycle.poses))
    action = _write(name or _default_name(source, cycle.gait), bound, poses, resting)
    seconds = (len(poses) - 1) / controller.clip_rate
    return MadeCycle(action, frames[cycle.stride.first], frames[cycle.stride.last], seconds, [])


def cycle_name(source: Action) -> str:
    stem = source.name.encode()[:LONGEST_STEM].decode(errors="ignore")
    return f"{stem} Cycle"


def _default_name(source: Action, gait: str) -> str:
    """After its source; or after its gait, if the source's name says nothing and that one is free."""
    plain = f"{gait} Cycle"
    return plain if unnamed_clips([source.name]) and plain not in bpy.data.actions else cycle_name(source)


def _within(action: Action, span: tuple[float, float]) -> tuple[float, float]:
    start, end = sampled_span(action)
    first, last = max(span[0] or start, start), min(span[1] or end, end)
    if first >= last:
        raise SurefootError(
            f'No stride was found: "{action.name}" has frames {start:g} to {end:g}, so choose a Start and '
            "a later End among those"
        )
    return first, last


def _bare_controller(rig: Object, scene: Scene) -> Controller:
    """Just a body, with the user's corrections if the character is set up."""
    if not readable_store(rig).format:
        return Controller(body=find_body(rig), clip_rate=frame_rate(scene))
    own = read_controller(rig)
    return Controller(body=own.body, clip_rate=own.clip_rate, stance=Stance(turn=own.stance.turn))


def _resting(rig: Object, action: Action) -> str:
    """The pose with the keyed bones at rest, so that the current frame makes no difference."""
    skeleton = read_skeleton(rig)
    first = np.array(frame_span(action)[:1])
    pose = sample_action(action, rig, skeleton, first, overlays.pose_beneath(rig, skeleton))
    keyed, rest = keyed_paths(action, rig), Poses.at_rest(1)
    for channel in transform_channels(skeleton):
        if channel.path in keyed and channel.bone != OBJECT and channel.part != "scale":
            getattr(pose, channel.part)[:, channel.bone] = getattr(rest, channel.part)[:, 0]
    return pose_to_text(pose, skeleton)


def _write(name: str, bound: BoundCharacter, poses: Poses, resting: Poses) -> Action:
    """Keys what the original keyed, and whatever else had to move."""
    poses.rotation[:] = rotations.aligned(poses.rotation, resting.rotation)
    paths = bound.keyed | changed_paths(bound.skeleton, poses, resting, UNCHANGED, relative=UNCHANGED)
    action = write_action(name, bound.rig, bound.skeleton, poses, 1.0 + np.arange(len(poses)), True, paths)
    action.use_fake_user = action.use_frame_range = action.use_cyclic = True
    action.frame_start, action.frame_end = 1.0, len(poses)
    for curve in all_curves(action):
        if len(curve.keyframe_points) > 1:
            repeat: Any = curve.modifiers.new("CYCLES")
            if curve.data_path.endswith("location"):
                repeat.mode_before = repeat.mode_after = "REPEAT_OFFSET"
    return action
