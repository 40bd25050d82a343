"""Puts poses on a rig without keys, and asks Blender where constraints take them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..engine.pose.arrays import Array
from ..engine.pose.kinematics import Joints, forward
from ..engine.pose.poses import Poses
from ..engine.pose.skeleton import OBJECT, Skeleton
from .actions.channels import bone_path, channel_values, read_extra, transform_channels, write_extra
from .actions.slots import assign
from .actions.write import write_action
from .armature import pose_bones

SIZES = {"location": 3, "scale": 3, "rotation_quaternion": 4, "rotation_euler": 3, "rotation_axis_angle": 4}
WORTH_KEYING = 12
"""Frames."""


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
        placed = {name: getattr(self._rig, name)[:] for name in SIZES}
        try:
            yield
        finally:
            self._write(columns, extras)
            for name, values in placed.items():
                setattr(self._rig, name, values)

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


class RigKinematics:
    """Plain bones are worked out here. For the others a copy of the rig is posed in a scene of its own."""

    def __init__(self, rig: Object, skeleton: Skeleton) -> None:
        self._rig = rig
        self._skeleton = skeleton
        self._indirect = _indirect_bones(rig, skeleton)
        self._understudy: _Understudy | None = None

    def __call__(self, poses: Poses, bones: Iterable[int]) -> Joints:
        needed = self._skeleton.with_ancestors([OBJECT, *bones])
        if self._indirect.isdisjoint(needed):
            return forward(self._skeleton, poses, needed)
        self._understudy = self._understudy or _Understudy(self._rig, self._skeleton)
        return self._understudy.joints(poses, needed)

    def close(self) -> None:
        """Removes the copy, until it is needed again."""
        if self._understudy:
            self._understudy.remove()
            self._understudy = None


class _Understudy:
    def __init__(self, rig: Object, skeleton: Skeleton) -> None:
        self._copy: Any = rig.copy()
        if self._copy.animation_data:
            self._copy.animation_data.action = None
            self._copy.animation_data.use_nla = False
        self._copy.hide_viewport = False
        targets = {getattr(c, "target", None) for bone in pose_bones(self._copy) for c in bone.constraints}
        if targets <= {None, self._copy}:
            # Where the rig happens to be would show in the last digits, and so in the keys.
            self._copy.parent, self._copy.matrix_basis = None, Matrix.Diagonal((*rig.scale[:], 1.0))
        self._scene = bpy.data.scenes.new("Surefoot Evaluation")
        self._scene.collection.objects.link(self._copy)
        self._layer: Any = self._scene.view_layers[0]
        self._own = [number for number, extra in enumerate(skeleton.extras) if not extra.owner]
        self._poser = Poser(
            self._copy, Skeleton(skeleton.bones, tuple(skeleton.extras[n] for n in self._own))
        )

    def joints(self, poses: Poses, bones: list[int]) -> Joints:
        rows = np.array(bones[1:]) - 1
        found = np.empty((len(rows), len(poses), 4, 4))
        for frame in self._show(Poses(*poses.arrays[:3], poses.extras[:, self._own])):
            found[:, frame] = self._poser.matrices(self._copy.evaluated_get(self._layer.depsgraph))[rows]
        placed = poses.basis(OBJECT)
        return {OBJECT: placed, **dict(zip(bones[1:], placed @ found, strict=True))}

    def _show(self, poses: Poses) -> Iterator[int]:
        """Setting a pose makes Blender copy the whole rig; playing keys does not."""
        for frame in self._poser.each(poses[: len(poses) if len(poses) < WORTH_KEYING else 1]):
            self._layer.update()
            yield frame
        if len(poses) < WORTH_KEYING:
            return
        skeleton = self._poser.skeleton
        varies = {
            part: np.ptp(getattr(poses, part), axis=0).any(axis=-1)
            for part in ("location", "rotation", "scale")
        }
        paths = {
            channel.path for channel in transform_channels(skeleton) if varies[channel.part][channel.bone]
        }
        paths |= {extra.path for extra in skeleton.extras}
        action = write_action(
            "Surefoot Evaluation", self._copy, skeleton, poses, np.arange(len(poses)), paths=paths
        )
        try:
            assign(self._copy, action)
            for frame in range(1, len(poses)):
                self._scene.frame_set(frame)
                yield frame
        finally:
            assign(self._copy, None)
            bpy.data.actions.remove(action)

    def remove(self) -> None:
        bpy.data.objects.remove(self._copy)
        bpy.data.scenes.remove(self._scene)


def _indirect_bones(rig: Object, skeleton: Skeleton) -> set[int]:
    """Those that a constraint or a driver moves."""
    found = {number for number, bone in enumerate(skeleton.bones) if bone.constrained}
    driven = (
        {driver.data_path.rpartition(".")[0] for driver in rig.animation_data.drivers}
        if rig.animation_data
        else ()
    )
    for bone in pose_bones(rig):
        if bone_path(bone.name) in driven:
            found.add(skeleton.index[bone.name])
        for constraint in bone.constraints:
            if constraint.enabled and constraint.type in ("IK", "SPLINE_IK"):
                count = getattr(constraint, "chain_count", 0) or len(skeleton)
                found.update(skeleton.lineage(skeleton.index[bone.name])[:-1][: count + 1])
    return found
