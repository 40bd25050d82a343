"""Add Clips: makes the animation in other files into actions that fit a rig."""

import math
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.maths import rotations
from ...engine.maths.arrays import UP, Array, length
from ...engine.pose.poses import Poses
from ...engine.pose.refit import Refit, are_copies, find_refit, pair_bones
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import bone_path, find_extras, read_pose, transform_channels
from ..actions.ownership import unnumbered
from ..actions.read import key_values, playing, sample_action
from ..actions.slots import channel_of, curves_for, frame_span, resolves
from ..actions.write import write_action
from ..character.setup import check_rig, fitting_actions, set_up
from ..data.store import readable_store
from ..rig.armature import read_skeleton
from ..rig.mount import parent_space
from ..timeline import frame_rate
from .importing import Arrival, imported

SAME_FRAME = 0.01
"""Frames that differ by less than this are one."""
ORIGIN = "surefoot_origin"
"""On an added action: a checksum of what arrived, which outlives renaming and editing."""
SAME_POSE = 1e-3
FBX_LAYER = r"[^|]*(Layer ?\d*|BaseAnimation)"


@dataclass(frozen=True, eq=False)
class FittedClip:
    name: str
    skeleton: Skeleton
    poses: Poses
    frames: Array
    paths: set[str]

    @property
    def checksum(self) -> str:
        words = "\n".join([self.name, *sorted(self.paths)]).encode()
        numbers = np.column_stack([self.frames, self.poses.packed()]).round(4) + 0.0
        return f"{zlib.crc32(words + numbers.tobytes()):08x}"


@dataclass
class Added:
    new: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    """Clips that were there already."""
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        known = f"; {len(self.known)} were there already" if self.known else ""
        return (f'Added "{self.new[0]}"' if len(self.new) == 1 else f"Added {len(self.new)} clips") + known


def add_clips(rig: Object, paths: Iterable[Path], scene: Scene, view_layer: ViewLayer) -> Added:
    """Adds what it can and sets the character up again. If no file is of use, it raises and adds nothing."""
    check_rig(rig)
    store = readable_store(rig)
    rate = store.controller.clip_rate if store.format else frame_rate(scene)
    added, clips = Added(), []
    for path in paths:
        try:
            with imported(path, scene, view_layer) as arrival:
                clips += _fitted_clips(arrival, path, rig, rate)
        except SurefootError as error:
            added.problems.append(str(error))
    if not clips:
        raise SurefootError("\n".join(added.problems) or "Choose at least one file")
    for clip in clips:
        _add(clip, rig, added)
    try:
        set_up(rig, scene, view_layer)
    except SurefootError:
        bpy.data.batch_remove([bpy.data.actions[name] for name in added.new])
        raise
    return added


def _add(clip: FittedClip, rig: Object, added: Added) -> None:
    checksum, namesake = clip.checksum, bpy.data.actions.get(clip.name)
    known = next((action for action in bpy.data.actions if action.get(ORIGIN) == checksum), None)
    if known := known or (namesake if namesake and _plays_the_same(namesake, clip, rig) else None):
        added.known.append(known.name)
        return
    action = write_action(clip.name, rig, clip.skeleton, clip.poses, clip.frames, True, clip.paths)
    action.use_fake_user, action[ORIGIN] = True, checksum
    if len(clip.frames) > 1 and frame_span(action)[1] < clip.frames[-1] - SAME_POSE:
        # A held pose has one key a curve, which would lose its length.
        action.use_frame_range, action.frame_start, action.frame_end = True, clip.frames[0], clip.frames[-1]
    added.new.append(action.name)
    if namesake:
        added.problems.append(
            f'Another "{clip.name}" exists, so this one is "{action.name}": choose it in a skill to use it'
        )


def _plays_the_same(action: Action, clip: FittedClip, rig: Object) -> bool:
    first, last = frame_span(action)
    if abs(last - first - np.ptp(clip.frames)) > SAME_FRAME or not any(
        curve.data_path in clip.paths for curve in curves_for(action, rig)
    ):
        return False
    theirs = sample_action(action, rig, clip.skeleton, clip.frames - clip.frames[0] + first, clip.poses[:1])
    theirs = replace(theirs, rotation=rotations.aligned(theirs.rotation, clip.poses.rotation))
    return np.allclose(theirs.packed(), clip.poses.packed(), rtol=SAME_POSE, atol=SAME_POSE)


def _fitted_clips(arrival: Arrival, path: Path, rig: Object, rate: float) -> list[FittedClip]:
    skeleton = read_skeleton(rig)
    # A .blend may hold actions and no armature.
    sources = [found for found in arrival.armatures if are_copies(read_skeleton(found), skeleton)]
    if arrival.armatures and not sources:
        shared = max(len(pair_bones(read_skeleton(found), skeleton)) - 1 for found in arrival.armatures)
        raise SurefootError(
            f'"{path.name}" is for another skeleton: it has {shared} of the {len(skeleton.index)} bones of '
            f'"{rig.name}". Export it for this character, or import it and retarget it'
        )
    clips: dict[Action, FittedClip] = {}
    for source in sources or [rig]:
        refit = find_refit(read_skeleton(source), skeleton, _up(source), _up(rig))
        for action in fitting_actions(source):
            if action in arrival.actions and action not in clips:
                clip = _fitted(action, source, rig, refit, rate / arrival.frame_rate)
                clips[action] = replace(clip, name=own_name(action, source, arrival))
    if not clips:
        raise SurefootError(f'"{path.name}" has no clip for "{rig.name}": export it with its animation')
    return [replace(clip, name=path.stem) if len(clips) == 1 else clip for clip in clips.values()]


def _fitted(action: Action, source: Object, rig: Object, refit: Refit, stretch: float) -> FittedClip:
    """`stretch` is the clip's frames in one of the action's."""
    keyed = {channel_of(curve) for curve in playing(curves_for(action, source))}
    refit = _with_extras(refit, source, rig, keyed)
    frames = _frames(action, source, stretch)
    theirs = sample_action(action, source, refit.source, frames, read_pose(source, refit.source))
    poses = refit.poses(theirs)
    poses.extras[:] = theirs.extras
    moves = any(np.ptp(part[:, OBJECT], axis=0).max() > SAME_POSE for part in theirs.arrays[:2])
    if moves:
        _carry_object(theirs, poses, source, rig, refit)
    paths = _paths(refit, {path for path, _ in keyed}, moves)
    return FittedClip(action.name, refit.target, poses, 1.0 + (frames - frames[0]) * stretch, paths)


def _with_extras(refit: Refit, source: Object, rig: Object, keyed: set[tuple[str, int]]) -> Refit:
    """With the keyed switches and properties that both have."""
    bones = {twin: bone for bone, twin in refit.pairs.items()}
    shared = {}
    for extra in find_extras(source, "", keyed, refit.source):
        if (bone := bones.get(extra.bone)) is not None:
            old, new = (
                bone_path(refit.source.bones[extra.bone].name),
                bone_path(refit.target.bones[bone].name),
            )
            if resolves(rig, path := extra.path.replace(old, new, 1)):
                shared[extra] = extra._replace(path=path, bone=bone)
    return replace(
        refit,
        source=replace(refit.source, extras=tuple(shared)),
        target=replace(refit.target, extras=tuple(shared.values())),
    )


def _frames(action: Action, source: Object, stretch: float) -> Array:
    """Those of its keys, and enough between them that none is much over a frame of the clip from the next."""
    span = frame_span(action)
    keys = [key_values(curve)[:, 0] for curve in curves_for(action, source)]
    frames = np.unique(np.clip(np.concatenate([span, *keys]), *span).round(3))
    steps = [math.ceil(gap * stretch - SAME_FRAME) or 1 for gap in np.diff(frames)]
    return np.interp(np.arange(sum(steps) + 1), np.cumsum([0, *steps]), frames)


def _paths(refit: Refit, keyed: set[str], with_object: bool) -> set[str]:
    """The target's channels that the keyed ones move, so that a sparse clip stays sparse."""
    theirs = {(each.bone, each.part) for each in transform_channels(refit.source) if each.path in keyed}
    paths = {extra.path for extra in refit.target.extras}
    for channel in transform_channels(refit.target):
        if channel.bone == OBJECT:
            moved = with_object and channel.part != "scale"
        else:
            drivers = refit.drivers(channel.bone) if channel.bone in refit.pairs else []
            moved = len(drivers) > 1 or any((twin, channel.part) in theirs for twin in drivers)
        if moved:
            paths.add(channel.path)
    return paths


def _carry_object(theirs: Poses, poses: Poses, source: Object, rig: Object, refit: Refit) -> None:
    """Some clips keep their travel, or even the hips, on the armature object."""
    sizes = [length(np.array(found.matrix_world)[:3, 0]) for found in (source, rig)]
    between = np.linalg.solve(parent_space(rig)[:3, :3], parent_space(source)[:3, :3])
    placed = between @ theirs.basis(OBJECT)[:, :3]
    poses.location[:, OBJECT] = placed[..., 3] * refit.scale * sizes[1] / sizes[0]
    poses.rotation[:, OBJECT] = rotations.from_matrix(placed[..., :3] @ refit.axes[OBJECT])


def _up(rig: Object) -> Array:
    """The axis of the armature's space that points most nearly up."""
    up = UP @ np.array(rig.matrix_world)[:3, :3]
    return np.sign(up) * (np.arange(3) == np.abs(up).argmax())


def own_name(action: Action, source: Object, arrival: Arrival) -> str:
    """The name in the file, less what importers add: the armature's name, a layer's, and a number."""
    owner = re.escape(unnumbered(source.name)) + r"(\.\d{3,})?"
    name = unnumbered(action.name)
    taken = bpy.data.actions.get(name)
    name = name if taken and taken not in arrival.actions else action.name
    return re.sub(rf"^({owner}\|)+|\|{FBX_LAYER}$|_{owner}$", "", name) or name
