"""Everything about a clip's action that decides how it plays, as plain values that can be compared."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Action, FCurve, Object

from ...engine.pose.skeleton import Skeleton
from ..actions.partners import shape_curves
from ..actions.read import BEZIER, key_modes, key_values, playing
from ..actions.slots import curves_for, frame_span


def clip_content(action: Action, rig: Object, skeleton: Skeleton) -> list[object]:
    """The action's frame range and the curves that play on the rig and on the skeleton's shape keys."""
    meshes = dict.fromkeys(extra.owner for extra in skeleton.extras if extra.owner)
    groups = [curves_for(action, rig), *(shape_curves(action, rig, mesh) for mesh in meshes)]
    return [frame_span(action), *([tuple(_curve_content(c)) for c in playing(curves)] for curves in groups)]


def _curve_content(curve: FCurve) -> Iterator[object]:
    """Reading keys is most of the cost, so what their interpolation does not use is not read."""
    keys, modes = curve.keyframe_points, key_modes(curve)
    yield curve.data_path, curve.array_index, curve.extrapolation, bytes(modes), key_values(curve).tobytes()
    if BEZIER in modes:
        yield key_values(curve, "handle_left").tobytes(), key_values(curve, "handle_right").tobytes()
    if max(modes, default=BEZIER) > BEZIER:
        yield [(key.easing, key.back, key.amplitude, key.period) for key in keys]
    if not modes:
        yield [point.co[:] for point in curve.sampled_points]
    if curve.modifiers:
        yield [_settings(modifier) for modifier in curve.modifiers]


def _settings(holder: Any) -> list[object]:
    """The values of all properties of a modifier, or of one of its control points."""
    values: list[object] = []
    for entry in holder.bl_rna.properties:
        value = getattr(holder, entry.identifier)
        if entry.type == "COLLECTION":
            values.append([_settings(item) for item in value])
        elif entry.type != "POINTER":
            values.append(value[:] if getattr(entry, "is_array", False) else value)
    return values
