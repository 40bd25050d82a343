"""Writes poses as keys, in bulk."""

import zlib
from collections.abc import Container, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve, Object

from ...engine.maths.arrays import Array, stretches
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from .channels import channel_values, owner_of, transform_channels
from .read import BEZIER, CONSTANT, LINEAR, key_modes, key_values
from .slots import CurveMaker, all_curves

FREE_HANDLE, ALIGNED_HANDLE = 0, 3
KEY_PROPERTIES = (
    *("co", "type", "interpolation", "easing", "back", "amplitude", "period"),
    *("handle_left_type", "handle_right_type", "handle_left", "handle_right"),
)
LAST_FRAME = 1_048_574
JUST_WRITTEN = "surefoot_checksum"
STILL = 1e-6
"""A channel that changes by less than this is constant, and gets one key."""
HELD = 1e-5
"""A rotation's number that changes by less is being held."""


def write_action(
    name: str,
    rig: Object,
    skeleton: Skeleton,
    poses: Poses,
    frames: Array,
    with_object: bool = False,
    paths: Container[str] | None = None,
    sparse: bool = False,
) -> Action:
    """A new action with the poses at `frames`: every bone's channels, or just those in `paths`.

    The object's channels are relative to its parent. The action is not assigned. In a `sparse` one, a bone's
    rotation has no keys while it hardly changes.
    """
    action, checksum = bpy.data.actions.new(name), 0
    maker = CurveMaker(action, rig)
    for channel in transform_channels(skeleton):
        if (with_object or channel.bone != OBJECT) and (paths is None or channel.path in paths):
            group = skeleton.bones[channel.bone].name or "Object Transforms"
            table = channel_values(skeleton, poses, channel).T
            thins = sparse and channel.part == "rotation" and channel.bone != OBJECT
            for component, keys in enumerate(_key_rows(frames, table, thins)):
                checksum += _set_keys(maker.new(channel.path, component, group), keys)
    for extra, values in zip(skeleton.extras, poses.extras.T, strict=True):
        if owner_of(rig, extra) == rig and (paths is None or extra.path in paths):
            curve = maker.new(extra.path, extra.component, "")
            checksum += write_keys(
                curve, frames, np.round(values) if extra.stepped else values, extra.stepped
            )
    action[JUST_WRITTEN] = str(checksum)
    return action


def write_held(name: str, owner: ID, values: Mapping[tuple[str, int], float], frame: float) -> Action:
    """A new action with one key for each data path and component."""
    action = bpy.data.actions.new(name)
    maker = CurveMaker(action, owner)
    for (path, component), value in values.items():
        write_keys(maker.new(path, component, ""), np.array([frame]), np.array([value]))
    return action


def write_keys(curve: FCurve, frames: Array, values: Array, stepped: bool = False) -> int:
    """Returns a checksum of the keys."""
    return _set_keys(curve, _key_rows(frames[: len(values)], values[None])[0], stepped)


def _key_rows(frames: Array, table: Array, thins: bool = False) -> list[Array]:
    """For each row of values, its keys [key, (frame, value)]. A constant has one.

    If it `thins`, those within a hold are left out, unless they are too few to make up for slower writing.
    """
    keys = np.empty((*table.shape, 2), dtype=np.float32)
    # Rounding drops the noise of the last digits, which would show as a difference between two bakes.
    keys[..., 0], keys[..., 1] = frames, table.round(9)
    changes = (table.max(axis=1) - table.min(axis=1) > STILL).tolist()
    rows = [row if changing else row[:1] for row, changing in zip(keys, changes, strict=True)]
    if thins and any(changes):
        levels, needed = np.rint(table / HELD), np.ones(table.shape, dtype=bool)
        moves = levels[:, 1:] != levels[:, :-1]
        needed[:, 1:-1] = moves[:, 1:] | moves[:, :-1]
        for number, count in enumerate(needed.sum(axis=1).tolist()):
            if changes[number] and 2 * count < len(frames):
                rows[number] = keys[number].compress(needed[number], axis=0)
    return rows


def _set_keys(curve: FCurve, keys: Array, stepped: bool = False) -> int:
    curve.auto_smoothing = "NONE"  # Straight segments have no use for it, and it slows the update.
    first, count, points = int(keys[0, 0]), len(keys), curve.keyframe_points
    if not stepped and count > 1 and keys[:, 0].tobytes() == _whole_frames(first, count):
        # Unlike keys, samples are copied in as one block, and they become linear keys: twice as fast.
        points.add(1)
        curve.convert_to_samples(first, first + count)
        curve.sampled_points.foreach_set("co", keys.ravel())
        curve.convert_to_keyframes(first, first + count)
    else:
        points.add(count)
        points.foreach_set("co", keys.ravel())
        points.foreach_set("interpolation", bytearray([CONSTANT if stepped else LINEAR]) * count)
        curve.update()
    return zlib.crc32(keys.data)


def _whole_frames(first: int, count: int) -> bytes:
    """As keys hold them; none beyond the range that Blender can sample."""
    end = first + count
    return np.arange(first, end, dtype=np.float32).tobytes() if max(-first, end) < LAST_FRAME else b""


def write_smooth_keys(curve: FCurve, frames: Array, values: Array, slopes: Array) -> None:
    """Replaces a curve's keys with two or more Bézier keys, or one if it is flat. Slopes are per frame."""
    points = curve.keyframe_points
    points.clear()
    if np.ptp(values) == 0.0 and not slopes.any():
        write_keys(curve, frames, values)
        return
    points.add(len(frames))
    keys, thirds = np.column_stack([frames, values]), np.pad(np.diff(frames), 1, "edge") / 3.0
    points.foreach_set("co", keys.astype(np.float32).ravel())
    points.foreach_set("interpolation", np.full(len(keys), BEZIER, dtype=np.int32))
    for side, reach in (("left", -thirds[:-1]), ("right", thirds[1:])):
        handles = keys + np.column_stack([reach, reach * slopes])
        points.foreach_set(f"handle_{side}_type", np.full(len(keys), ALIGNED_HANDLE, dtype=np.int32))
        points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())


def copy_keys(source: FCurve, curve: FCurve) -> None:
    """Makes an empty curve play as `source` does."""
    curve.extrapolation, curve.mute = source.extrapolation, source.mute
    curve.keyframe_points.add(len(source.keyframe_points))
    for key, copy in zip(source.keyframe_points, curve.keyframe_points, strict=True):
        for name in KEY_PROPERTIES:
            setattr(copy, name, getattr(key, name))
    for modifier in source.modifiers:
        _copy_modifier(modifier, curve.modifiers.new(modifier.type))
    curve.update()


def _copy_modifier(modifier: Any, copy: Any) -> None:
    for entry in modifier.bl_rna.properties:
        if not entry.is_readonly:
            setattr(copy, entry.identifier, getattr(modifier, entry.identifier))
    if points := getattr(modifier, "control_points", ()):
        for point in points:
            copy.control_points.add(point.frame)
        # Setting a single point can crash Blender.
        for side in ("min", "max"):
            copy.control_points.foreach_set(side, [getattr(point, side) for point in points])


def round_arcs(curve: FCurve, in_flight: Array) -> None:
    """Makes a curve with a key on every frame an exact parabola between the frames in flight."""
    points = curve.keyframe_points
    arcs = [(first, last) for first, last in stretches(in_flight) if last - first >= 3]
    if len(points) != len(in_flight) or not arcs:
        return
    keys = key_values(curve)
    thirds = np.column_stack([np.gradient(keys[:, 0]), np.gradient(keys[:, 1])]) / 3.0
    modes = np.full(len(keys), LINEAR, dtype=np.int32)
    for first, last in arcs:
        thirds[first:last, 1] = np.gradient(keys[first:last, 1], edge_order=2) / 3.0
        modes[first : last - 1] = BEZIER
    points.foreach_set("interpolation", modes)
    for side, handles in (("left", keys - thirds), ("right", keys + thirds)):
        points.foreach_set(f"handle_{side}_type", np.full(len(keys), FREE_HANDLE, dtype=np.int32))
        points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())


def fingerprint(action: Action, just_written: bool = False) -> str:
    """Changes when someone edits the action's keys, other than those on our own settings.

    Reading keys back is slow; those that `write_action` has `just_written` need not be.
    """
    curves = [curve for curve in all_curves(action) if not curve.data_path.startswith("surefoot.")]
    known = action.pop(JUST_WRITTEN, None) if just_written else None
    total = int(known) if known else sum(zlib.crc32(key_values(curve).data) for curve in curves)
    for curve in curves:
        total += curve.mute + 2 * len(curve.modifiers) + 3 * (curve.extrapolation != "CONSTANT")
        total += _shape_checksum(curve)
    return f"{total:x}"


def _shape_checksum(curve: FCurve) -> int:
    """Of how it goes from key to key; 0 for straight lines."""
    modes = key_modes(curve)
    if modes.count(LINEAR) == len(modes):
        return 0
    handles = (key_values(curve, side) for side in ("handle_left", "handle_right"))
    return sum(zlib.crc32(numbers.data) for numbers in (np.array(modes, dtype=np.int32), *handles))
