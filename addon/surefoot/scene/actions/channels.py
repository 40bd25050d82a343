"""Between a rig's animatable properties and the arrays of a pose."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Object

from ...engine.maths import rotations
from ...engine.maths.arrays import Array
from ...engine.pose.poses import Poses
from ...engine.pose.skeleton import OBJECT, Bone, Extra, Skeleton
from .slots import resolves

ROTATION_PROPERTIES = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
SIZES = {"location": 3, "scale": 3, "rotation_quaternion": 4, "rotation_euler": 3, "rotation_axis_angle": 4}
TRANSFORM_PROPERTIES = tuple(SIZES)


class Channel(NamedTuple):
    """The location, rotation or scale of one bone."""

    bone: int
    part: str
    """The array of `Poses` that holds it."""
    attribute: str
    path: str

    @property
    def size(self) -> int:
        return SIZES[self.attribute]


def bone_path(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def transform_channels(skeleton: Skeleton) -> Iterator[Channel]:
    for number, bone in enumerate(skeleton.real_bones):
        prefix = "" if number == OBJECT else bone_path(bone.name) + "."
        rotation = ROTATION_PROPERTIES.get(bone.rotation_mode, "rotation_euler")
        for part, attribute in (("location", "location"), ("rotation", rotation), ("scale", "scale")):
            yield Channel(number, part, attribute, prefix + attribute)


def holder_of(rig: Object, skeleton: Skeleton, bone: int) -> Any:
    """The object or pose bone that has this bone's properties."""
    return rig if bone == OBJECT or rig.pose is None else rig.pose.bones[skeleton.bones[bone].name]


def to_quaternions(bone: Bone, values: Array) -> Array:
    if bone.rotation_mode == "QUATERNION":
        return rotations.normalized(values)
    if bone.rotation_mode == "AXIS_ANGLE":
        return rotations.from_axis_angle(values)
    return rotations.from_euler(values, bone.rotation_mode)


def channel_values(skeleton: Skeleton, poses: Poses, channel: Channel, near: Array | None = None) -> Array:
    """[frame, component] as Blender stores them. Rotations never flip, and start `near` a value, or none."""
    values = getattr(poses, channel.part)[:, channel.bone]
    if channel.part != "rotation":
        return values
    mode = skeleton.bones[channel.bone].rotation_mode
    if mode == "QUATERNION":
        values = rotations.continuous(values)
        return -values if values[0] @ (rotations.IDENTITY if near is None else near) < 0.0 else values
    if mode == "AXIS_ANGLE":
        return rotations.to_axis_angle(values, np.zeros(4) if near is None else near)
    return rotations.to_euler(values, mode, np.zeros(3) if near is None else near)


def read_pose(rig: Object, skeleton: Skeleton) -> Poses:
    """The channels as they are now; the object's are relative to its parent."""
    pose = Poses.at_rest(len(skeleton), len(skeleton.extras))
    for number, bone in enumerate(skeleton.real_bones):
        holder = holder_of(rig, skeleton, number)
        pose.location[0, number] = holder.location[:]
        pose.scale[0, number] = holder.scale[:]
        if bone.rotation_mode == "QUATERNION":
            pose.rotation[0, number] = holder.rotation_quaternion[:]
        else:
            values = getattr(holder, ROTATION_PROPERTIES.get(bone.rotation_mode, "rotation_euler"))
            pose.rotation[0, number] = to_quaternions(bone, np.array(values[:]))
    pose.rotation[:] = rotations.normalized(pose.rotation)
    pose.extras[0] = [read_extra(rig, extra) for extra in skeleton.extras]
    return pose


def read_transform(found: Object) -> dict[str, tuple[float, ...]]:
    """The object's own channels, in every rotation mode."""
    return {name: getattr(found, name)[:] for name in SIZES}


def write_transform(found: Object, channels: Mapping[str, Sequence[float]]) -> None:
    """Sets only those that differ, so that Blender has nothing to update for the others."""
    for name, values in channels.items():
        if getattr(found, name)[:] != tuple(values):
            setattr(found, name, values)


def owner_of(rig: ID, extra: Extra) -> ID:
    if not extra.owner:
        return rig
    mesh: Any = bpy.data.objects[extra.owner].data
    return mesh.shape_keys


def read_extra(rig: ID, extra: Extra) -> float:
    owner = owner_of(rig, extra)
    value: Any = owner.path_resolve(extra.path)
    if isinstance(value, str):
        menu: Any = owner.path_resolve(extra.path, False)
        return float(menu.data.bl_rna.properties[extra.path.rpartition(".")[2]].enum_items[value].value)
    return float(value[extra.component] if hasattr(value, "__len__") else value)


def find_extras(owner: ID, name: str, keyed: Iterable[tuple[str, int]], skeleton: Skeleton) -> list[Extra]:
    """Those of the keyed (path, component) pairs that are numbers of `owner` but no transforms."""
    found = []
    bones = {bone_path(bone): number for bone, number in skeleton.index.items()}
    for path, component in sorted(pair for pair in keyed if not pair[0].endswith(TRANSFORM_PROPERTIES)):
        if path.startswith("surefoot."):
            continue
        try:
            value: Any = owner.path_resolve(path)
            if hasattr(value, "__len__") and not isinstance(value, str):
                value = value[component]
        except (ValueError, IndexError, KeyError):
            continue  # A curve for something that is gone does nothing in Blender either.
        if isinstance(value, float | int) or (isinstance(value, str) and not path.endswith("]")):
            bone = next((number for prefix, number in bones.items() if path.startswith(prefix)), OBJECT)
            found.append(Extra(name, path, component, not isinstance(value, float), bone))
    return found


def write_extra(rig: ID, extra: Extra, value: float) -> None:
    owner: Any = owner_of(rig, extra)
    old = owner.path_resolve(extra.path)
    if hasattr(old, "__len__") and not isinstance(old, str):
        old[extra.component] = type(old[extra.component])(round(value) if extra.stepped else value)
    elif extra.path.endswith('"]'):
        start = extra.path.rindex('["')
        holder = owner.path_resolve(extra.path[:start]) if start else owner
        key = bpy.utils.unescape_identifier(extra.path[start + 2 : -2])
        holder[key] = type(old)(round(value) if extra.stepped else value)
    else:
        parent, _, name = extra.path.rpartition(".")
        holder = owner.path_resolve(parent) if parent else owner
        if isinstance(old, str):
            items = holder.bl_rna.properties[name].enum_items
            setattr(
                holder, name, next((item.identifier for item in items if item.value == round(value)), old)
            )
        else:
            setattr(holder, name, type(old)(round(value) if extra.stepped else value))


def write_values(owner: ID, values: Iterable[tuple[str, int, float]]) -> None:
    """Sets each (path, component) to its value, passing over what the owner no longer has."""
    for path, component, value in values:
        if resolves(owner, path):
            write_extra(owner, Extra("", path, component), value)
