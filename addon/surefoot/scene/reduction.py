"""Replaces an action's keys with few smooth ones, within a tolerance in the world."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object, Scene

from ..engine.errors import SurefootError
from ..engine.pose.arrays import Array
from ..engine.pose.skeleton import OBJECT, Extra, Skeleton
from ..engine.reduction.fitting import fit
from ..engine.reduction.tracks import Animation, Track
from . import stack
from .actions.channels import (
    find_extras,
    holder_of,
    read_extra,
    read_pose,
    to_quaternions,
    transform_channels,
)
from .actions.read import CONSTANT, playing, sample_action, sample_curve
from .actions.slots import assign, curves_for, frame_span, remove_curve, slot_of
from .actions.write import STILL, write_keys, write_smooth_keys
from .armature import read_skeleton
from .mount import read_mount
from .posing import SIZES, RigKinematics
from .timeline import frame_rate

FINEST_MM = 0.01
"""Blender's own rounding comes near this."""
MOST_FRAMES = 100_000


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
    with removed_on_error(copy):
        error = reduce_in_place(rig, copy, scene, tolerance_mm, quantise)
    copy.name, copy.use_fake_user = f"{action.name} Reduced", False
    copy.pop(stack.TAG, None)
    _drop_resting(rig, copy, action)
    if frame_span(copy) != frame_span(action):
        copy.use_frame_range = True
        copy.frame_start, copy.frame_end = frame_span(action)
    return Reduced(copy, count_keys(action, rig), count_keys(copy, rig), error)


def reduce_active(rig: Object, scene: Scene, tolerance_mm: float, quantise: bool) -> Reduced:
    """Plays a reduced copy in place of the active action, which stays in the file."""
    animation = rig.animation_data
    if not (animation and animation.action):
        raise SurefootError(f'"{rig.name}" has no active action: choose one in the Action Editor')
    stack.check_editable(rig)
    original, slot = animation.action, slot_of(animation)
    reduced = reduce_action(rig, original, scene, tolerance_mm, quantise)
    if stack.stacked_actions(rig).count(original) == 1:
        stack.stash(rig, original, slot)
    assign(rig, reduced.action)
    return reduced


@contextmanager
def removed_on_error(action: Action) -> Iterator[None]:
    try:
        yield
    except SurefootError:
        bpy.data.actions.remove(action)
        raise


def count_keys(action: Action, rig: Object) -> int:
    return sum(len(curve.keyframe_points) for curve in curves_for(action, rig))


def reduce_in_place(rig: Object, action: Action, scene: Scene, tolerance_mm: float, quantise: bool) -> float:
    """For an action of our own. Every channel keeps at least one key. Returns the error in millimetres."""
    if not FINEST_MM <= tolerance_mm < math.inf:
        raise SurefootError(f"The tolerance must be at least {FINEST_MM} mm")
    curves = playing(curves_for(action, rig))
    keyed = [(curve.data_path, curve.array_index) for curve in curves]
    skeleton = read_skeleton(rig, tuple(find_extras(rig, "", keyed, read_skeleton(rig))))
    tracks = _tracks(skeleton)
    curves = [curve for curve, channel in zip(curves, keyed, strict=True) if channel in tracks]
    if not curves:
        raise SurefootError(f'The action has no keys for "{rig.name}": choose one that animates it')
    frames = _frames(curves)
    sampled = [
        _Sampled(
            curve,
            tracks[curve.data_path, curve.array_index],
            np.zeros(len(frames)) + sample_curve(curve, frames),
        )
        for curve in curves
    ]
    if not all(np.isfinite(entry.values).all() for entry in sampled):
        raise SurefootError("The action has keys that are no numbers: delete them in the Graph Editor")
    free = [entry for entry in sampled if _is_plain(entry.curve, frames)]
    steps = [np.ptp(entry.values) <= STILL or _is_stepped(entry, skeleton) for entry in free]
    smooth = [entry for entry, stepped in zip(free, steps, strict=True) if not stepped]
    error = _write_fitted(rig, action, scene, skeleton, frames, sampled, smooth, tolerance_mm, quantise)
    for entry, stepped in zip(free, steps, strict=True):
        if stepped:
            _write_steps(entry, frames)
    return error


def _tracks(skeleton: Skeleton) -> dict[tuple[str, int], Track]:
    tracks = {
        (channel.path, component): Track(channel.bone, channel.part, component)
        for channel in transform_channels(skeleton)
        for component in range(SIZES[channel.attribute])
    }
    return tracks | {(e.path, e.component): Track(e.bone, "extras", n) for n, e in enumerate(skeleton.extras)}


def _frames(curves: list[FCurve]) -> Array:
    first = math.floor(min(curve.range()[0] for curve in curves))
    last = math.ceil(max(curve.range()[1] for curve in curves))
    if last - first > MOST_FRAMES:
        raise SurefootError(
            f"The action is longer than {MOST_FRAMES:,} frames: split it, or delete stray keys"
        )
    return np.arange(first, last + 1.0)


def _is_plain(curve: FCurve, frames: Array) -> bool:
    """Whether new keys would play the same beyond the ends too."""
    repeats = all(modifier.type == "CYCLES" for modifier in curve.modifiers)
    whole = tuple(curve.range()) == (frames[0], frames[-1])
    plain = not curve.modifiers or (repeats and whole)
    return plain and curve.extrapolation == "CONSTANT" and len(curve.keyframe_points) > 0


def _is_stepped(entry: _Sampled, skeleton: Skeleton) -> bool:
    modes = np.empty(len(entry.curve.keyframe_points), dtype=np.int32)
    entry.curve.keyframe_points.foreach_get("interpolation", modes)
    whole_numbers = entry.track.part == "extras" and skeleton.extras[entry.track.component].stepped
    return whole_numbers or bool((modes[:-1] == CONSTANT).all())


def _write_steps(entry: _Sampled, frames: Array) -> None:
    """A key wherever the value changes, unless the curve has fewer already."""
    changes = np.append(True, np.diff(entry.values) != 0.0)
    changes[-1] |= bool(entry.curve.modifiers)
    if changes.sum() < len(entry.curve.keyframe_points) or np.ptp(entry.values) <= STILL:
        entry.curve.keyframe_points.clear()
        write_keys(entry.curve, frames[changes], entry.values[changes], np.ptp(entry.values) > STILL)


def _write_fitted(
    rig: Object,
    action: Action,
    scene: Scene,
    skeleton: Skeleton,
    frames: Array,
    sampled: list[_Sampled],
    smooth: list[_Sampled],
    tolerance_mm: float,
    quantise: bool,
) -> float:
    given, mount = sample_action(action, rig, skeleton, frames, read_pose(rig, skeleton)), read_mount(rig)
    stored = _stored_rotations(rig, skeleton, sampled)
    metres = scene.unit_settings.scale_length
    with closing(RigKinematics(rig, skeleton)) as kinematics:
        while smooth:
            tracks, values = [entry.track for entry in smooth], np.array([entry.values for entry in smooth])
            animation = Animation(
                skeleton, tracks, given, stored, to_quaternions, mount.to_world, mount.parent, kinematics
            )
            splines, error = fit(animation, values, tolerance_mm / 1e3, metres, frame_rate(scene), quantise)
            # Curves that were sparser as they were stay so, and the others are fitted round them.
            gains = [
                quantise or keyed.sum() <= len(e.curve.keyframe_points)
                for e, keyed in zip(smooth, splines.keyed, strict=True)
            ]
            if all(gains):
                for number, keyed in enumerate(splines.keyed):
                    keys = frames[keyed], splines.values[number, keyed], splines.slopes[number, keyed]
                    write_smooth_keys(smooth[number].curve, *keys)
                return 1e3 * error
            smooth = [entry for entry, gain in zip(smooth, gains, strict=True) if gain]
    return 0.0


def _stored_rotations(rig: Object, skeleton: Skeleton, sampled: list[_Sampled]) -> list[Array]:
    stored = [
        np.tile(
            getattr(holder_of(rig, skeleton, channel.bone), channel.attribute)[:], (len(sampled[0].values), 1)
        )
        for channel in transform_channels(skeleton)
        if channel.part == "rotation"
    ]
    for _, track, values in sampled:
        if track.part == "rotation":
            stored[track.bone][:, track.component] = values
    return stored


def _drop_resting(rig: Object, action: Action, original: Action) -> None:
    """Removes bones' curves that only hold the rest value, unless something else would then show."""
    below = (other for other in stack.playing_actions(rig) if other != original)
    covered = {curve.data_path for other in below for curve in curves_for(other, rig)}
    tracks = _tracks(read_skeleton(rig))
    for curve in playing(curves_for(action, rig)):
        path, component = curve.data_path, curve.array_index
        track = tracks.get((path, component))
        if (
            not track
            or track.bone == OBJECT
            or path in covered
            or curve.modifiers
            or len(curve.keyframe_points) != 1
        ):
            continue
        ones = {"scale": component, "rotation_quaternion": 0, "rotation_axis_angle": 2}
        rest = float(ones.get(path.rpartition(".")[2]) == component)
        values = curve.keyframe_points[0].co[1], read_extra(rig, Extra("", path, component))
        if all(abs(value - rest) <= STILL for value in values):
            remove_curve(action, curve)
