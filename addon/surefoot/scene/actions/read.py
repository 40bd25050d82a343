"""Samples actions into poses."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from bpy.types import Action, FCurve, Object

from ...engine.pose.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import Skeleton
from .channels import channel_values, holder_of, to_quaternions, transform_channels
from .partners import shape_curves
from .slots import curves_for

CONSTANT, LINEAR, BEZIER = 0, 1, 2
"""Blender's numbers for kinds of interpolation, as `foreach_get` gives them."""


def playing(curves: Iterable[FCurve]) -> list[FCurve]:
    return [
        curve for curve in curves if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def key_values(curve: FCurve, attribute: str = "co") -> Array:
    """[key, (frame, value)] of the keys, or of their left or right handles."""
    values = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
    curve.keyframe_points.foreach_get(attribute, values)
    return values.reshape(-1, 2)


def sample_curve(curve: FCurve, frames: Array) -> Array | float:
    """A curve's values at `frames`; a single number if it is flat."""
    keys = key_values(curve)
    if len(keys) == len(frames) and not curve.modifiers and (keys[:, 0] == frames).all():
        return keys[:, 1].astype(float)
    if len(keys) and not curve.modifiers and curve.extrapolation == "CONSTANT":
        values, modes = keys[:, 1], [0] * len(keys)
        curve.keyframe_points.foreach_get("interpolation", modes)
        kinds = set(modes[:-1])
        if _is_flat(values) and (kinds <= {CONSTANT, LINEAR} or _has_flat_handles(curve, values[0])):
            return float(values[0])
        if kinds == {LINEAR} or np.isin(np.clip(frames, keys[0, 0], keys[-1, 0]), keys[:, 0]).all():
            return np.interp(frames, keys[:, 0], values)
    return np.array([curve.evaluate(frame) for frame in frames.tolist()])


def sample_action(action: Action, rig: Object, skeleton: Skeleton, frames: Array, unkeyed: Poses) -> Poses:
    """The action's poses at `frames`. Channels that it does not key take their value from `unkeyed`."""
    poses = unkeyed.repeated(len(frames))
    by_path: dict[str, list[FCurve]] = defaultdict(list)
    for curve in playing(curves_for(action, rig)):
        by_path[curve.data_path].append(curve)

    for channel in transform_channels(skeleton):
        curves = by_path.get(channel.path)
        if not curves:
            continue
        target = getattr(poses, channel.part)[:, channel.bone]
        size = 4 if channel.attribute in ("rotation_quaternion", "rotation_axis_angle") else 3
        values = np.empty((len(frames), size), order="F")
        if len({curve.array_index for curve in curves} & set(range(size))) < size:
            near = np.array(getattr(holder_of(rig, skeleton, channel.bone), channel.attribute)[:])
            values[:] = channel_values(skeleton, unkeyed, channel, near)
        for curve in curves:
            if curve.array_index < size:
                values[:, curve.array_index] = sample_curve(curve, frames)
        target[:] = (
            to_quaternions(skeleton.bones[channel.bone], values) if channel.part == "rotation" else values
        )

    for owner in {extra.owner for extra in skeleton.extras}:
        extras = {(e.path, e.component): (n, e) for n, e in enumerate(skeleton.extras) if e.owner == owner}
        for curve in playing(shape_curves(action, rig, owner) if owner else curves_for(action, rig)):
            if found := extras.get((curve.data_path, curve.array_index)):
                poses.extras[:, found[0]] = sample_curve(curve, frames)
    return poses


def _is_flat(values: Array) -> bool:
    return values.tobytes() == values[:1].tobytes() * len(values)


def _has_flat_handles(curve: FCurve, value: float) -> bool:
    return all((key_values(curve, side)[:, 1] == value).all() for side in ("handle_left", "handle_right"))
