"""Puts poses on a rig without keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from bpy.types import Object

from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Skeleton
from ..actions.channels import (
    SIZES,
    channel_values,
    read_extra,
    read_transform,
    transform_channels,
    write_extra,
    write_transform,
)
from .armature import pose_bones


class Poser:
    """Sets a rig's bones, and its other keyed numbers, to one pose after another."""

    def __init__(self, rig: Object, skeleton: Skeleton) -> None:
        self._rig: Any = rig
        self.skeleton = skeleton
        self._order = np.array([skeleton.index[bone.name] for bone in pose_bones(rig)])
        self._rows = np.argsort(self._order)
        self._unusual = [
            channel
            for channel in transform_channels(skeleton)
            if channel.bone != OBJECT and channel.attribute in ("rotation_euler", "rotation_axis_angle")
        ]

    def each(self, poses: Poses) -> Iterator[int]:
        """Shows each pose in turn, and yields its number."""
        arrays = {"location": poses.location, "scale": poses.scale, "rotation_quaternion": poses.rotation}
        columns = {name: array[:, self._order].astype(np.float32) for name, array in arrays.items()}
        for channel in self._unusual:
            if channel.attribute not in columns:
                columns[channel.attribute] = np.tile(self._read(channel.attribute), (len(poses), 1, 1))
            values = channel_values(self.skeleton, poses, channel)
            columns[channel.attribute][:, self._rows[channel.bone - 1]] = values
        for frame in range(len(poses)):
            self._write(
                {name: values[frame] for name, values in columns.items()}, poses.extras[frame].tolist()
            )
            yield frame

    def show(self, pose: Poses) -> None:
        next(self.each(pose))

    @contextmanager
    def restoring(self) -> Iterator[None]:
        """Afterwards the rig's channels are exactly as they were."""
        columns = {name: self._read(name) for name in SIZES}
        extras = [read_extra(self._rig, extra) for extra in self.skeleton.extras]
        placed = read_transform(self._rig)
        try:
            yield
        finally:
            self._write(columns, extras)
            write_transform(self._rig, placed)

    def matrices(self, evaluated: Any) -> Array:
        """[bone, 4, 4] in the armature's space, without the object."""
        values = np.empty(16 * len(self._order), dtype=np.float32)
        evaluated.pose.bones.foreach_get("matrix", values)
        return values.reshape(-1, 4, 4).transpose(0, 2, 1)[self._rows]

    def _read(self, name: str) -> Array:
        values = np.empty(SIZES[name] * len(self._order), dtype=np.float32)
        self._rig.pose.bones.foreach_get(name, values)
        return values.reshape(len(self._order), -1)

    def _write(self, columns: dict[str, Array], extras: list[float]) -> None:
        for name, values in columns.items():
            self._rig.pose.bones.foreach_set(name, values.ravel())
        for extra, value in zip(self.skeleton.extras, extras, strict=True):
            if read_extra(self._rig, extra) != value:
                write_extra(self._rig, extra, value)
        self._rig.update_tag(refresh={"OBJECT", "DATA"})
