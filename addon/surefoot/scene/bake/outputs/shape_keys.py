"""Bakes the shape keys of a take onto the character's meshes."""

import bpy
from bpy.types import Object

from ....engine.maths.arrays import Array
from ....engine.pose.poses import Poses
from ....engine.pose.skeleton import Skeleton
from ...actions.partners import shaped_meshes
from ...actions.slots import CurveMaker
from ...actions.write import write_keys
from ...data.store import SurefootRecord
from . import companions


def bake_shape_keys(
    rig: Object, skeleton: Skeleton, poses: Poses, frames: Array, record: SurefootRecord
) -> None:
    for mesh, keys in shaped_meshes(rig).items():
        columns = [number for number, extra in enumerate(skeleton.extras) if extra.owner == mesh]
        if not columns:
            continue
        action = bpy.data.actions.new("Surefoot Shapes")
        maker = CurveMaker(action, keys)
        for column in columns:
            extra = skeleton.extras[column]
            curve = maker.new(extra.path, extra.component, "")
            write_keys(curve, frames, poses.extras[:, column], extra.stepped)
        companions.install(keys, action, record)
