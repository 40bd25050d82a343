"""Blend Actions: one action on the lower body and another on the upper, with no controller."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Action, NlaStrip, Object, Scene, ViewLayer

from ...engine.anatomy.rig import RigMap
from ...engine.animation.overlay import lay_over
from ...engine.animation.pairing import PairingSchedule, schedule, within_pass
from ...engine.clips.masks import bone_mask, extra_mask
from ...engine.cycles.travel import travel_per_pass
from ...engine.errors import SurefootError
from ...engine.maths import rotations
from ...engine.maths.arrays import Array
from ...engine.model.layers import Layer
from ...engine.model.pairing import Pairing, PairingResult
from ...engine.pose.poses import Poses
from .. import nla
from ..actions.channels import channel_values, transform_channels
from ..actions.read import playing, sample_action
from ..actions.slots import CurveMaker, curves_for, frame_span, sampled_span
from ..actions.write import write_keys
from ..character.bound import find_action
from ..character.layers import body_layers
from ..character.setup import check_rig, fitting_actions
from ..nla import Made, overlays
from ..refine import layering
from ..rig.opening import open_rig
from ..timeline import extend_to, frame_range, go_to


class _Curves(NamedTuple):
    """One property's values [frame, component] in each half."""

    path: str
    group: str
    lower: Array
    upper: Array | None
    first_component: int = 0
    stepped: bool = False

    def mixed(self, weights: Array) -> Array:
        """Number by number, as the NLA does it, so that both results play the same."""
        if self.upper is None:
            return self.lower
        values = self.lower + (self.upper - self.lower) * weights[:, None]
        if self.path.endswith("rotation_quaternion"):
            return rotations.normalized(values)
        return np.trunc(values) if self.stepped else values


def blend_actions(
    rig: Object, scene: Scene, view_layer: ViewLayer, pairing: Pairing
) -> tuple[str, list[str]]:
    """Makes the blend play from the scene's first frame. Returns its name, and warnings."""
    check_rig(rig)
    nla.check_editable(rig)
    lower, upper = (_fitting_action(rig, name) for name in (pairing.lower, pairing.upper))
    lengths = [last - first for first, last in map(sampled_span, (lower, upper))]
    start = frame_range(scene).first
    timing = schedule(pairing, lengths[0], lengths[1], max(pairing.start - start, 0))
    curves = _both_halves(rig, pairing, lower, upper, timing)
    frames = start + np.arange(len(timing.weights), dtype=float)
    name = f"{lower.name} + {upper.name}"

    messages: list[str] = []
    with layering.lifted(rig, scene, view_layer, messages):
        nla.set_aside(rig, Made.BLEND)
        if pairing.result is PairingResult.ACTION:
            action = _write(name, rig, [(entry, entry.mixed(timing.weights)) for entry in curves], frames)
            action.use_fake_user = True
            nla.activate(rig, action)
        else:
            _add_tracks(rig, name, curves, frames, timing)
        extend_to(scene, frames[-1])
        go_to(scene, scene.frame_current_final)
    return name, messages


def _fitting_action(rig: Object, name: str) -> Action:
    if not name:
        raise SurefootError("Choose an action for the lower body and one for the upper body")
    action = find_action(name)
    if action not in fitting_actions(rig, any_origin=True):
        raise SurefootError(f'"{name}" does not key the bones of "{rig.name}": choose one of its own actions')
    return action


def _both_halves(
    rig: Object, pairing: Pairing, lower: Action, upper: Action, timing: PairingSchedule
) -> list[_Curves]:
    """The NLA has no weight for each bone, so the upper half has the soft edge mixed in already."""
    keyed = [{curve.data_path for curve in playing(curves_for(action, rig))} for action in (lower, upper)]
    with open_rig(rig, (lower, upper)) as opened:
        skeleton, rig_map = opened.skeleton, opened.rig_map
        layer = body_layers(skeleton, opened.body)[1]
        layer = replace(layer, soft_edge=pairing.soft_edge, space=pairing.space)
        if not layer.bones:
            raise SurefootError(
                f'Found no spine to split "{rig.name}" at: press Set Up Character, and choose one under Body'
            )

        def sample(action: Action, fractions: Array, unkeyed: Poses) -> Poses:
            first, last = frame_span(action)
            return sample_action(action, rig, skeleton, first + fractions * (last - first), unkeyed)

        # What only one action keys starts from that action, never from whatever was playing.
        unkeyed = sample(lower, np.zeros(1), sample(upper, np.zeros(1), overlays.pose_beneath(rig, skeleton)))
        passes, fractions = within_pass(timing.lower)
        below, ends = sample(lower, fractions, unkeyed), sample(lower, np.arange(2), unkeyed)
        travel = travel_per_pass(rig_map, ends, opened.mount.to_world(ends.copy()))
        below.location[:] += passes[:, None, None] * travel
        whole, above = below.copy(), sample(upper, within_pass(timing.upper)[1], unkeyed)
        lay_over(rig_map, layer, whole, above, np.ones(len(whole)), unkeyed)
    return list(_curves(rig_map, layer, below, whole, keyed, int(np.argmax(timing.weights > 0.0))))


def _curves(
    rig_map: RigMap, layer: Layer, below: Poses, whole: Poses, keyed: list[set[str]], entry: int
) -> Iterator[_Curves]:
    """The upper half's rotations are written the way that is nearest the lower's on the frame `entry`."""
    skeleton, mask = rig_map.skeleton, bone_mask(layer, rig_map)
    for channel in transform_channels(skeleton):
        covered = bool(mask[channel.bone])
        aims = channel.part == "rotation" and not np.allclose(
            below.rotation[:, channel.bone], whole.rotation[:, channel.bone]
        )
        if channel.path in keyed[0] or (covered and (channel.path in keyed[1] or aims)):
            lower, upper = channel_values(skeleton, below, channel), None
            if covered:
                upper = lower.copy()
                upper[entry:] = channel_values(skeleton, whole[entry:], channel, lower[entry])
                upper[:entry] = upper[entry]
            yield _Curves(channel.path, skeleton.bones[channel.bone].name, lower, upper)
    for number, (extra, share) in enumerate(
        zip(skeleton.extras, extra_mask(layer, rig_map, mask), strict=True)
    ):
        if extra.path in keyed[0] or (share and extra.path in keyed[1]):
            lower, upper = below.extras[:, [number]], whole.extras[:, [number]] if share else None
            yield _Curves(extra.path, "", lower, upper, extra.component, extra.stepped)


def _write(name: str, rig: Object, columns: list[tuple[_Curves, Array]], frames: Array) -> Action:
    action = nla.tag(bpy.data.actions.new(name), Made.BLEND)
    maker = CurveMaker(action, rig)
    for entry, values in columns:
        for component, column in enumerate(values.T, start=entry.first_component):
            write_keys(maker.new(entry.path, component, entry.group), frames, column, entry.stepped)
    action.use_frame_range, action.frame_start, action.frame_end = True, frames[0], frames[-1]
    return action


def _add_tracks(
    rig: Object, name: str, curves: list[_Curves], frames: Array, timing: PairingSchedule
) -> None:
    nla.add_track(rig, _write(f"{name} (lower)", rig, [(entry, entry.lower) for entry in curves], frames))
    showing = np.flatnonzero(timing.weights)
    span = slice(max(showing[0] - 1, 0), showing[-1] + 2)
    masked = [(entry, entry.upper[span]) for entry in curves if entry.upper is not None]
    strip = nla.add_track(rig, _write(f"{name} (upper)", rig, masked, frames[span]))
    _key_influence(strip, frames[span], timing.weights[span])


def _key_influence(strip: NlaStrip, frames: Array, weights: Array) -> None:
    """With keys only at the ends, and where the influence is changing."""
    strip.use_animated_influence = True
    curve = strip.fcurves[0]
    curve.keyframe_points.clear()
    changes = np.diff(weights) != 0.0
    needed = np.append(True, changes) | np.append(changes, True)
    write_keys(curve, frames[needed], weights[needed])
