"""Writes actions in the form that glTF stores, so that its exporter need not sample them."""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ...engine.export.bones import ROOT
from ...engine.export.thinning import Keyed, thin
from ...engine.maths import rotations
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import Channel, channel_values, transform_channels
from ..actions.read import LINEAR, sample_action
from ..actions.slots import CurveMaker
from ..actions.write import STILL, write_action
from ..refine.reduction import reduce_action

AT_REST = 1e-5
"""Above the noise of Blender's 32-bit matrices."""
SMOOTHING_SHARE = 0.25
"""Of the tolerance; the rest goes to thinning, which is what saves room."""
RADIUS = 0.03
"""Metres from each joint at which the error is measured."""


def moving_channels(skeleton: Skeleton, animations: Iterable[Poses]) -> list[Channel]:
    """The root's, and those that any animation moves. All are keyed in each, lest one go stale."""
    every = Poses.joined([Poses.at_rest(len(skeleton)), *animations])
    every.rotation[:] = rotations.aligned(every.rotation, rotations.IDENTITY)
    return [
        channel
        for channel in transform_channels(skeleton)
        if channel.bone == ROOT
        or (
            channel.bone != OBJECT
            and np.ptp(getattr(every, channel.part)[:, channel.bone], axis=0).max() > AT_REST
        )
    ]


def reduced(
    rig: Object, scene: Scene, skeleton: Skeleton, exact: Poses, tolerance_mm: float, quantise: bool
) -> tuple[Poses, Keyed]:
    """The poses after key reduction, and the frames of them that hold the tolerance."""
    frames = np.arange(float(len(exact)))
    made = [write_action("Surefoot Export", rig, skeleton, exact, frames)]
    try:
        made.append(reduce_action(rig, made[0], scene, SMOOTHING_SHARE * tolerance_mm, quantise).action)
        poses = sample_action(made[1], rig, skeleton, frames, Poses.at_rest(len(skeleton)))
    finally:
        bpy.data.batch_remove(made)
    metres = scene.unit_settings.scale_length
    return poses, thin(skeleton, poses, exact, tolerance_mm / 1e3 / metres, RADIUS / metres)


def write_bones(
    action: Action, rig: Object, skeleton: Skeleton, channels: Iterable[Channel], poses: Poses, keyed: Keyed
) -> None:
    """A channel that `keyed` does not have gets a key on every frame."""
    maker = CurveMaker(action, rig)
    for channel in channels:
        targets = [(channel.path, component) for component in range(4 if channel.part == "rotation" else 3)]
        values = channel_values(skeleton, poses, channel)
        write_together(maker, targets, values, keyed.get((channel.bone, channel.part)))


def write_together(
    maker: CurveMaker, targets: list[tuple[str, int]], values: Array, frames: Array | None = None
) -> None:
    """Curves for `values` [frame, target] with their keys on the same frames: the two ends at least."""
    if np.ptp(values, axis=0).max() <= STILL:
        frames = np.array([0, len(values) - 1])
    elif frames is None:
        frames = np.arange(len(values))
    for (path, component), column in zip(targets, values[frames].T, strict=True):
        curve = maker.new(path, component, "")
        points = curve.keyframe_points
        points.add(len(frames))
        points.foreach_set("co", np.column_stack([frames, column]).astype(np.float32).ravel())
        points.foreach_set("interpolation", np.full(len(frames), LINEAR, dtype=np.int32))
        curve.update()
