"""Reads an armature's structure."""

from typing import Any

import numpy as np
from bpy.types import Object, PoseBone

from ...engine.maths.arrays import Array
from ...engine.pose.skeleton import OBJECT, Bone, Extra, Skeleton


def read_skeleton(rig: Object, extras: tuple[Extra, ...] = ()) -> Skeleton:
    bones = [object_bone(rig)]
    numbers: dict[str, int] = {}
    for posed in sorted(pose_bones(rig), key=lambda posed: len(posed.parent_recursive)):
        bone = posed.bone
        numbers[bone.name] = len(bones)
        bones.append(
            Bone(
                name=bone.name,
                parent=numbers[bone.parent.name] if bone.parent else OBJECT,
                rest=np.array(bone.matrix_local),
                length=bone.length,
                deforms=bone.use_deform,
                connected=bone.use_connect and bone.parent is not None,
                inherits_rotation=bone.use_inherit_rotation,
                inherits_scale=bone.inherit_scale,
                local_location=bone.use_local_location,
                rotation_mode=posed.rotation_mode,
                constrained=any(constraint.enabled for constraint in posed.constraints),
                ik_limits=_ik_limits(posed),
            )
        )
    return Skeleton(tuple(bones), extras)


def _ik_limits(posed: PoseBone) -> Array | None:
    spans = {}
    for axis in "xyz":
        if getattr(posed, f"lock_ik_{axis}"):
            spans[axis] = (0.0, 0.0)
        elif getattr(posed, f"use_ik_limit_{axis}"):
            spans[axis] = (getattr(posed, f"ik_min_{axis}"), getattr(posed, f"ik_max_{axis}"))
    return np.array([spans.get(axis, (-np.inf, np.inf)) for axis in "xyz"]).T if spans else None


def object_bone(rig: Object) -> Bone:
    return Bone("", -1, np.eye(4), deforms=False, rotation_mode=rig.rotation_mode)


def pose_bones(rig: Object) -> list[PoseBone]:
    return list(rig.pose.bones) if rig.pose else []


def selectable(posed: Any) -> Any:
    """What has a pose bone's `select`: from Blender 5 on, itself."""
    return posed if hasattr(posed, "select") else posed.bone


def active_bone(rig: Any) -> str:
    return rig.data.bones.active.name if rig.data.bones.active else ""
