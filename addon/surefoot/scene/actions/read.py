"""Samples actions into poses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from bpy.types import Action, FCurve, Object

from ...engine.maths import rotations
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from .channels import Channel, channel_values, holder_of, to_quaternions, transform_channels
from .partners import shape_curves
from .slots import channel_of, curves_for

CONSTANT, LINEAR, BEZIER = 0, 1, 2
"""Blender's numbers for kinds of interpolation, as `foreach_get` gives them."""
FEW_FRAMES = 20
"""Asking a curve for this many is quicker than checking whether they are all on keys."""
MANY_KEYS = 500
"""And it is quicker than reading this many keys."""


def playing(curves: Iterable[FCurve]) -> list[FCurve]:
    return [
        curve for curve in curves if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def key_values(curve: FCurve, attribute: str = "co") -> Array:
    """[key, (frame, value)] of the keys, or of their left or right handles."""
    keys = curve.keyframe_points
    values = np.empty(2 * len(keys), dtype=np.float32)
    keys.foreach_get(attribute, values)
    return values.reshape(-1, 2)


def key_modes(curve: FCurve) -> bytearray:
    """The kind of interpolation of each key. Blender copies bytes five times as fast as other numbers."""
    keys = curve.keyframe_points
    modes = bytearray(len(keys))
    keys.foreach_get("interpolation", modes)
    return modes


def sample_curves(curves: Sequence[FCurve], frames: Array) -> Array:
    """[curve, frame]. Straight curves with keys on the same frames, as importers make, are done together."""
    table = np.empty((len(curves), len(frames)))
    straight: dict[bytes, dict[int, Array]] = defaultdict(dict)
    for row, curve in enumerate(curves):
        if len(frames) <= FEW_FRAMES and len(curve.keyframe_points) > MANY_KEYS:
            table[row] = [curve.evaluate(frame) for frame in frames.tolist()]
            continue
        keys = key_values(curve)
        if len(keys) == len(frames) and not curve.modifiers and (keys[:, 0] == frames).all():
            table[row] = keys[:, 1]
        elif _is_straight(curve, keys, frames):
            straight[keys[:, 0].tobytes()][row] = keys[:, 1]
        else:
            table[row] = [curve.evaluate(frame) for frame in frames.tolist()]
    for times, rows in straight.items():
        values = np.array(list(rows.values()), dtype=float)
        places = np.interp(frames, np.frombuffer(times, np.float32), np.arange(values.shape[1]))
        before, after = (values[:, key.astype(np.intp)] for key in (places, np.ceil(places)))
        table[list(rows)] = before + (after - before) * (places % 1.0)
    return table


def sample_action(action: Action, rig: Object, skeleton: Skeleton, frames: Array, unkeyed: Poses) -> Poses:
    """The action's poses at `frames`. Channels that it does not key take their value from `unkeyed`."""
    poses = unkeyed.repeated(len(frames))
    channels = {channel.path: channel for channel in transform_channels(skeleton)}
    keyed: dict[Channel, dict[int, FCurve]] = defaultdict(dict)
    for curve in playing(curves_for(action, rig)):
        if (channel := channels.get(curve.data_path)) and (part := curve.array_index) < channel.size:
            keyed[channel][part] = curve

    rows = iter(sample_curves([curve for curves in keyed.values() for curve in curves.values()], frames))
    for channel, curves in keyed.items():
        values = target = getattr(poses, channel.part)[:, channel.bone]
        is_whole = len(curves) == channel.size
        if channel.part == "rotation" and not (is_whole and channel.attribute == "rotation_quaternion"):
            values = np.empty((len(frames), channel.size), order="F")
            if not is_whole:
                near = np.array(getattr(holder_of(rig, skeleton, channel.bone), channel.attribute)[:])
                values[:] = channel_values(skeleton, unkeyed, channel, near)
        for part in curves:
            values[:, part] = next(rows)
        if values is not target:
            target[:] = to_quaternions(skeleton.bones[channel.bone], values)
    rotations.normalize(poses.rotation)

    for owner in {extra.owner for extra in skeleton.extras}:
        columns = {(e.path, e.component): n for n, e in enumerate(skeleton.extras) if e.owner == owner}
        for curve in playing(shape_curves(action, rig, owner) if owner else curves_for(action, rig)):
            if (column := columns.get(channel_of(curve))) is not None:
                poses.extras[:, column] = sample_curves([curve], frames)[0]
    return poses


def _is_straight(curve: FCurve, keys: Array, frames: Array) -> bool:
    """Whether lines between its keys give its values at `frames`."""
    if not len(keys) or curve.modifiers or curve.extrapolation != "CONSTANT":
        return False
    kinds = set(key_modes(curve)[:-1])
    if kinds <= {LINEAR}:
        return True
    if _is_flat(keys[:, 1]) and (kinds <= {CONSTANT, LINEAR} or _has_flat_handles(curve, keys[0, 1])):
        return True
    return len(frames) > FEW_FRAMES and set(np.clip(frames, *keys[[0, -1], 0]).tolist()) <= set(
        keys[:, 0].tolist()
    )


def _is_flat(values: Array) -> bool:
    return values.tobytes() == values[:1].tobytes() * len(values)


def _has_flat_handles(curve: FCurve, value: float) -> bool:
    return all((key_values(curve, side)[:, 1] == value).all() for side in ("handle_left", "handle_right"))
