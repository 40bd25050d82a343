"""Everything about a clip's action that decides how it plays, as plain values that can be compared."""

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
    return [frame_span(action), *([_curve_content(curve) for curve in playing(curves)] for curves in groups)]


def _curve_content(curve: FCurve) -> list[object]:
    """Reading keys is most of the cost, so what their interpolation does not use is not read."""
    modes = key_modes(curve)
    content = [
        curve.data_path,
        curve.array_index,
        curve.extrapolation,
        bytes(modes),
        key_values(curve).tobytes(),
    ]
    if BEZIER in modes:
        content += key_values(curve, "handle_left").tobytes(), key_values(curve, "handle_right").tobytes()
    if not modes:
        content += [point.co[:] for point in curve.sampled_points]
    elif max(modes) > BEZIER:
        content += [(key.easing, key.back, key.amplitude, key.period) for key in curve.keyframe_points]
    if curve.modifiers:
        content += map(_settings, curve.modifiers)
    return content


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
