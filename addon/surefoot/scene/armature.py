"""Reads an armature's structure."""

import numpy as np
from bpy.types import Object, PoseBone

from ..engine.pose.skeleton import OBJECT, Bone, Extra, Skeleton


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
            )
        )
    return Skeleton(tuple(bones), extras)


def object_bone(rig: Object) -> Bone:
    return Bone("", -1, np.eye(4), deforms=False, rotation_mode=rig.rotation_mode)


def pose_bones(rig: Object) -> list[PoseBone]:
    return list(rig.pose.bones) if rig.pose else []
