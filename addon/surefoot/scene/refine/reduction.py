"""Replaces an action's keys with few smooth ones, within a tolerance in the world."""

import math
from contextlib import closing
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Action, FCurve, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array
from ...engine.pose.kinematics import Kinematics
from ...engine.pose.skeleton import OBJECT, Extra, Skeleton
from ...engine.reduction.fitting import Tolerance, fit
from ...engine.reduction.tracks import Track, TrackSet
from .. import nla
from ..actions.channels import SIZES, find_extras, holder_of, read_extra, to_quaternions, transform_channels
from ..actions.ownership import drafting
from ..actions.read import CONSTANT, key_modes, playing, sample_curves
from ..actions.slots import (
    Slot,
    assign,
    best_slot,
    channel_of,
    curves_for,
    frame_span,
    remove_curve,
    slot_curves,
)
from ..actions.write import JUST_WRITTEN, STILL, write_keys, write_smooth_keys
from ..nla import overlays
from ..rig.armature import read_skeleton
from ..rig.kinematics import RigKinematics
from ..rig.mount import read_mount
from ..timeline import frame_rate
from . import layering

FINEST_MM = 0.01
"""Blender's own rounding comes near this."""
MOST_FRAMES = 100_000
ONE_AT_REST = {"rotation_quaternion": [0], "rotation_axis_angle": [2], "scale": [0, 1, 2]}


class Reduced(NamedTuple):
    action: Action
    keys_before: int
    keys_after: int
    error_mm: float
    """The worst on any whole frame, of any point 3 cm from a joint along one of its axes."""


class _Sampled(NamedTuple):
    curve: FCurve
    track: Track
    values: Array


def reduce_action(
    rig: Object, action: Action, scene: Scene, tolerance_mm: float, quantise: bool = False
) -> Reduced:
    """A new action, which is not assigned. `action` is unchanged."""
    copy: Any = action.copy()
    with drafting() as drafts:
        drafts.append(copy)
        error = reduce_in_place(rig, copy, scene, tolerance_mm, quantise, _slot_in(copy, rig, action))
    copy.name, copy.use_fake_user = f"{action.name} Reduced", False
    if nla.made_as(copy) == nla.Made.BAKE:
        nla.tag(copy, nla.Made.EDITED)  # No take owns it.
    _drop_resting(rig, copy, action)
    if frame_span(copy) != frame_span(action):
        copy.use_frame_range = True
        copy.frame_start, copy.frame_end = frame_span(action)
    before, after = (count_keys(slot_curves(each, _slot_in(each, rig, action))) for each in (action, copy))
    return Reduced(copy, before, after, error)


def reduce_active(
    rig: Object, scene: Scene, view_layer: ViewLayer, tolerance_mm: float, quantise: bool
) -> tuple[Reduced, list[str]]:
    """Plays a reduced copy in place of the active action, which stays in the file. Also returns warnings."""
    original, slot = overlays.require_active(rig)
    nla.check_editable(rig)
    reduced = reduce_action(rig, original, scene, tolerance_mm, quantise)
    messages: list[str] = []
    with layering.lifted(rig, scene, view_layer, messages):
        if nla.stacked_actions(rig).count(original) == 1:
            nla.stash(rig, original, slot)
        assign(rig, reduced.action, _slot_in(reduced.action, rig, original))
    return reduced, messages


def reduce_in_place(
    rig: Object, action: Action, scene: Scene, tolerance_mm: float, quantise: bool, slot: Slot = None
) -> float:
    """For an action of our own. Every channel keeps at least one key. Returns the error in millimetres."""
    if not FINEST_MM <= tolerance_mm < math.inf:
        raise SurefootError(f"The tolerance must be at least {FINEST_MM} mm")
    action.pop(JUST_WRITTEN, None)
    skeleton, frames, sampled = _sample(rig, playing(slot_curves(action, slot or best_slot(action, rig))))
    stepped: list[int] = []
    smooth: list[int] = []
    for number, entry in enumerate(sampled):
        if _is_plain(entry.curve, frames):
            (stepped if _is_stepped(entry, skeleton) else smooth).append(number)
    goal = Tolerance(tolerance_mm / 1e3, scene.unit_settings.scale_length, frame_rate(scene), quantise)
    with closing(RigKinematics(rig, skeleton)) as kinematics:
        error = _write_fitted(_animation(rig, skeleton, sampled, kinematics), sampled, smooth, frames, goal)
    for number in stepped:
        _write_steps(sampled[number], frames)
    return 1e3 * error


def count_keys(curves: list[FCurve]) -> int:
    return sum(len(curve.keyframe_points) for curve in curves)


def _slot_in(action: Action, rig: Object, original: Action) -> Slot:
    """In the original or a copy of it: the slot that the rig plays, or else the one that suits it."""
    active, slot = overlays.active_beneath(rig)
    return action.slots[slot.identifier] if slot and active == original else best_slot(action, rig)


def _tracks(skeleton: Skeleton) -> dict[tuple[str, int], Track]:
    tracks = {
        (channel.path, component): Track(channel.bone, channel.part, component)
        for channel in transform_channels(skeleton)
        for component in range(SIZES[channel.attribute])
    }
    return tracks | {(e.path, e.component): Track(e.bone, "extras", n) for n, e in enumerate(skeleton.extras)}


def _sample(rig: Object, curves: list[FCurve]) -> tuple[Skeleton, Array, list[_Sampled]]:
    """Those curves that animate the rig, on every whole frame that any of them spans."""
    channels = {channel_of(curve): curve for curve in curves}
    skeleton = read_skeleton(rig, tuple(find_extras(rig, "", channels, read_skeleton(rig))))
    found = [
        (channels[channel], track) for channel, track in _tracks(skeleton).items() if channel in channels
    ]
    if not found:
        raise SurefootError(f'The action has no keys for "{rig.name}": choose one that animates it')
    spans = np.array([curve.range()[:] for curve, _ in found])
    if np.ptp(spans) > MOST_FRAMES:
        raise SurefootError(
            f"The action is longer than {MOST_FRAMES:,} frames: split it, or delete stray keys"
        )
    frames = np.arange(np.floor(spans.min()), np.ceil(spans.max()) + 1.0)
    table = sample_curves([curve for curve, _ in found], frames)
    sampled = [_Sampled(curve, track, values) for (curve, track), values in zip(found, table, strict=True)]
    if not all(np.isfinite(entry.values).all() for entry in sampled):
        raise SurefootError("The action has keys that are no numbers: delete them in the Graph Editor")
    return skeleton, frames, sampled


def _is_plain(curve: FCurve, frames: Array) -> bool:
    """Whether new keys would play the same beyond the ends too."""
    repeats = all(modifier.type == "CYCLES" for modifier in curve.modifiers)
    whole = curve.range()[:] == (frames[0], frames[-1])
    plain = not curve.modifiers or (repeats and whole)
    return plain and curve.extrapolation == "CONSTANT" and len(curve.keyframe_points) > 0


def _is_stepped(entry: _Sampled, skeleton: Skeleton) -> bool:
    """A constant counts too."""
    whole_numbers = entry.track.part == "extras" and skeleton.extras[entry.track.component].stepped
    return bool(
        whole_numbers or np.ptp(entry.values) <= STILL or set(key_modes(entry.curve)[:-1]) <= {CONSTANT}
    )


def _animation(rig: Object, skeleton: Skeleton, sampled: list[_Sampled], kinematics: Kinematics) -> TrackSet:
    count, mount = len(sampled[0].values), read_mount(rig)
    stored = [
        np.tile(getattr(holder_of(rig, skeleton, channel.bone), channel.attribute)[:], (count, 1))
        for channel in transform_channels(skeleton)
        if channel.part == "rotation"
    ]
    tracks, given = [entry.track for entry in sampled], overlays.pose_beneath(rig, skeleton).repeated(count)
    return TrackSet(skeleton, tracks, given, stored, to_quaternions, mount.to_world, mount.parent, kinematics)


def _write_fitted(
    animation: TrackSet, sampled: list[_Sampled], free: list[int], frames: Array, goal: Tolerance
) -> float:
    """Curves that were sparser as they were stay so, and the other `free` ones are fitted round them."""
    values = np.array([entry.values for entry in sampled])
    while free:
        splines, error = fit(animation.only(free, values), values[free], goal)
        gains = splines.keyed.sum(axis=1) <= [len(sampled[number].curve.keyframe_points) for number in free]
        if goal.quantise or gains.all():
            for number, keyed, *columns in zip(
                free, splines.keyed, splines.values, splines.slopes, strict=True
            ):
                write_smooth_keys(sampled[number].curve, frames[keyed], *(row[keyed] for row in columns))
            return error
        free = list(compress(free, gains))
    return 0.0


def _write_steps(entry: _Sampled, frames: Array) -> None:
    """A key wherever the value changes, unless the curve has fewer already."""
    changes, moves = np.append(True, np.diff(entry.values) != 0.0), bool(np.ptp(entry.values) > STILL)
    changes[-1] |= bool(entry.curve.modifiers)
    if not moves or changes.sum() < len(entry.curve.keyframe_points):
        entry.curve.keyframe_points.clear()
        write_keys(entry.curve, frames[changes], entry.values[changes], moves)


def _drop_resting(rig: Object, action: Action, original: Action) -> None:
    """Removes bones' curves that only hold the rest value, unless another value would then show."""
    below = (other for other in nla.playing_actions(rig) if other != original)
    covered = {curve.data_path for other in below for curve in curves_for(other, rig)}
    bones = {c.path: c.attribute for c in transform_channels(read_skeleton(rig)) if c.bone != OBJECT}
    for curve in playing(slot_curves(action, _slot_in(action, rig, original))):
        path, component = curve.data_path, curve.array_index
        if path in covered or path not in bones or component >= SIZES[bones[path]]:
            continue
        if len(curve.keyframe_points) == 1 and not curve.modifiers:
            rest = float(component in ONE_AT_REST.get(bones[path], ()))
            values = curve.keyframe_points[0].co[1], read_extra(rig, Extra("", path, component))
            if all(abs(value - rest) <= STILL for value in values):
                remove_curve(action, curve)
