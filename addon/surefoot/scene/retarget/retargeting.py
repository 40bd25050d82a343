"""Puts an action of one armature on another."""

import json
import math
import zlib
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.model.retargeting import Pair, Retargeting, RootMotion
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT
from ...engine.retarget.coverage import mapped_bones, misses_every_limb, retarget_findings, unmapped_bones
from ...engine.retarget.hands import meet_hands
from ...engine.retarget.pipeline import RetargetResult, retarget_poses, standing_source
from ...engine.retarget.torso import clear_torso
from ...engine.retarget.travel import move_travel
from .. import nla
from ..actions import ownership, slots
from ..actions.changed import changed_paths
from ..actions.channels import transform_channels
from ..actions.write import write_action
from ..data import properties
from ..data.store import readable_store
from ..evaluation.frames import at_frame
from ..refine import layering
from ..refine.pinned import has_pins
from ..rig.posing import Poser
from ..rig.skin import kept_skin
from ..rig.torsos import measure_torso
from ..timeline import extend_to, frame_rate, go_to
from .bone_maps import check_source, keep_map, pairs_for
from .rigs import BoundRetargetRig, open_retarget_rig
from .sources import source_motion

ORIGIN, CONTENT = "surefoot_retargeted", "surefoot_content"
"""On a result: the names of its clip and rig, and a checksum of that clip."""
SOURCES = ("", nla.Made.BAKE, nla.Made.EDITED)
MOST_FRAMES = 500_000
FRAME_ROUNDING = 1e-3
CHECKSUM_FRAMES = 5
AT_REST = 1e-4
"""A channel that stays this near its rest value needs no keys."""


class Retargeted(NamedTuple):
    action: Action
    slide: float | None
    """In legs. Each figure is None where there was nothing to measure."""
    arm_error: float | None
    leg_error: float | None
    """In degrees."""
    unmapped: list[str]
    messages: list[str]
    true_rate: float = 0.0
    """Set where the source seems to have been recorded at a higher rate than it plays at."""

    @property
    def summary(self) -> str:
        figures = (self.slide, "{:.2%} of a leg"), (self.arm_error, "{:.1f}°"), (self.leg_error, "{:.1f}°")
        slide, arms, legs = (
            "not measured" if value is None else text.format(value) for value, text in figures
        )
        return f"Slide {slide}; limb error {arms} (arms), {legs} (legs); {len(self.unmapped)} bones unmapped"


def retarget(
    target: Object,
    source: Object,
    scene: Scene,
    view_layer: ViewLayer,
    action: Action | None = None,
    name: str = "",
    assign: bool = True,
    settings: Retargeting | None = None,
) -> Retargeted:
    """Makes a new action for `target` from one of `source`'s, by default its active one."""
    view_layer.update()
    as_played, action = action is None, _checked(target, source, action)
    motion = source_motion(source, action, as_played)
    settings = settings or properties.read(readable_store(target).retargeting, Retargeting)
    first, last = motion.span
    pace = (settings.source_rate or frame_rate(scene)) / frame_rate(scene)
    start = math.floor(first + FRAME_ROUNDING)
    frames = start + np.arange(math.ceil((last - start) / pace - FRAME_ROUNDING) + 1.0)
    if len(frames) > MOST_FRAMES:
        raise SurefootError(f'"{action.name}" has over {MOST_FRAMES} frames: give it a shorter manual range')

    with (
        # A source that is carried round is compared with its target as it starts.
        at_frame(scene, first) if motion.is_carried else nullcontext(),
        open_retarget_rig(source, view_layer, motion.actions) as bound_source,
        open_retarget_rig(target, view_layer) as bound_target,
    ):
        figure = replace(bound_target.role.rig, skin=kept_skin(target, bound_target.role.rig.skeleton))
        pairs = pairs_for(target, source, figure.body, bound_source.role.rig.body)
        played = motion.world_poses(bound_source, scene, frames[0] + (frames - frames[0]) * pace)
        theirs = bound_source.home.inverse().place(played)
        donor = standing_source(bound_source.role, theirs, figure, frame_rate(scene))
        result = retarget_poses(
            donor, theirs, replace(bound_target.role, rig=figure), pairs, frame_rate(scene), settings
        )
        # These depart from the source on purpose, so they come after the limb error has been measured.
        moving, step = slice(result.lead_in, None), 1.0 / result.true_rate
        if settings.meet_hands:
            meet_hands(donor.rig, theirs[moving], figure, result.poses[moving], step)
        if settings.clear_torso:
            clear_torso(figure, result.poses[moving], measure_torso(target, figure, view_layer), step)
        findings = retarget_findings(figure, result, frames)
        move_travel(figure, result.poses, settings.root_motion, result.true_rate, result.lead_in)

    made = _write(bound_target, result, frames, settings.root_motion)
    made[CONTENT] = _checksum(action, source)
    bound_source.remember()
    bound_target.remember()
    keep_map(target, source, pairs)
    outcome = _outcome(made, result, bound_target, pairs, frame_rate(scene))
    outcome.messages.extend(findings)
    if has_pins(source):
        outcome.messages.append(f'The pins of "{source.name}" are no part of its action, and are left out')
    if assign:
        with layering.lifted(target, scene, view_layer, outcome.messages):
            _show(bound_target, made, scene)
        readable_store(target).retarget_report = json.dumps(outcome._asdict() | {"action": action.name})
    take_place_of_earlier(made, name or f"{action.name} ({target.name})")
    if assign:
        # Last, since after any change to the action Blender copies all of its keys again.
        go_to(scene, scene.frame_current_final)
    return outcome


def _checked(target: Object, source: Object, action: Action | None) -> Action:
    check_source(target, source)
    nla.check_editable(target)
    # Under pins, the user's action is on a track rather than active.
    action = action or next(
        (one for one in reversed(nla.playing_actions(source)) if nla.made_as(one) in SOURCES), None
    )
    if action is None or not slots.curves_for(action, source):
        raise SurefootError(f'"{source.name}" has no action to take: make one active on it')
    return action


def _write(
    bound_target: BoundRetargetRig, result: RetargetResult, frames: Array, travel: RootMotion
) -> Action:
    """Bones with no source stay unkeyed, unless the mapped ones hang from them and they are not at rest."""
    skeleton = bound_target.role.rig.skeleton
    poses = bound_target.mount.to_local(bound_target.home.place(result.poses))
    needed = skeleton.with_ancestors({*(bone for bone, _ in result.keyed), *skeleton.roots[:1]})
    rest = Poses.at_rest(len(skeleton))
    posed = {
        path for pose in (poses, bound_target.shown) for path in changed_paths(skeleton, pose, rest, AT_REST)
    }
    paths = set()
    for channel in transform_channels(skeleton):
        bone, part = channel.bone, channel.part
        if bone == OBJECT:
            keyed = travel is RootMotion.OBJECT and part == "location"
        else:
            keyed = (bone, part) in result.keyed or (bone in needed and channel.path in posed)
        if keyed:
            paths.add(channel.path)
    return write_action("Surefoot Retarget", bound_target.rig, skeleton, poses, frames, True, paths)


def _outcome(
    made: Action, result: RetargetResult, bound_target: BoundRetargetRig, pairs: tuple[Pair, ...], fps: float
) -> Retargeted:
    figure = bound_target.role.rig
    mapped = mapped_bones(figure, pairs, result)
    slow = result.true_rate > fps
    messages = [f"The source seems to be {result.true_rate:g} fps data, so it plays in slow motion"] * slow
    if misses_every_limb(figure, mapped):
        messages.append("No arm or leg has a source, so none moves and none was measured: see Bone Map")
    arms, legs = (error and math.degrees(error) for error in (result.arm_error, result.leg_error))
    unmapped = unmapped_bones(figure, mapped)
    return Retargeted(made, result.slide, arms, legs, unmapped, messages, result.true_rate * slow)


def _show(bound_target: BoundRetargetRig, made: Action, scene: Scene) -> None:
    """Makes it the active action, on the rig as it was before any other result posed it."""
    rig = bound_target.rig
    animation = slots.animation_of(rig)
    earlier, slot = animation.action, slots.slot_of(animation)
    slots.assign(rig, made)
    if earlier and not earlier.users and not earlier.get(ORIGIN):
        nla.stash(rig, earlier, slot)
    elif earlier and earlier.get(ORIGIN):
        earlier.use_fake_user = True
    nla.blend_active(animation, "REPLACE")
    for _ in Poser(rig, bound_target.role.rig.skeleton).each(bound_target.shown):
        rig.location = bound_target.shown.location[0, OBJECT].tolist()
    extend_to(scene, slots.frame_span(made)[1])


def _checksum(action: Action, source: Object) -> str:
    """Tells clips of one name apart, as all of Mixamo's are."""
    frames = np.linspace(*slots.frame_span(action), CHECKSUM_FRAMES)
    values = [
        curve.evaluate(frame) for curve in slots.curves_for(action, source) for frame in frames.tolist()
    ]
    return f"{zlib.crc32(np.append(frames, values).tobytes()):x}"


def take_place_of_earlier(made: Action, origin: str, short_name: str = "") -> None:
    """Retargeting the same again replaces the last result, unless the user has edited or renamed it."""
    made[ORIGIN] = origin
    for earlier in [action for action in bpy.data.actions if action != made and action.get(ORIGIN) == origin]:
        if earlier.get(CONTENT) == made[CONTENT] and not ownership.users_claim(earlier):
            made.use_fake_user |= earlier.use_fake_user
            earlier.user_remap(made)
            bpy.data.actions.remove(earlier)
    name = short_name if short_name and short_name not in bpy.data.actions else origin
    ownership.sign(made, name, just_written=True)
