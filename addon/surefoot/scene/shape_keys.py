"""Shape keys as part of a pose: finds those that clips key, and bakes them."""

from collections.abc import Collection

import bpy
from bpy.types import Action, Object

from ..engine.pose.arrays import Array
from ..engine.pose.poses import Poses
from ..engine.pose.skeleton import Extra, Skeleton
from . import companions
from .actions.channels import find_extras
from .actions.partners import shape_curves, shaped_meshes
from .actions.slots import CurveMaker
from .actions.write import write_keys
from .store import SurefootRecord


def shape_extras(rig: Object, actions: Collection[Action], skeleton: Skeleton) -> list[Extra]:
    """The shape keys of the character's meshes that any of `actions`, or their partners, key."""
    extras = []
    for mesh, keys in shaped_meshes(rig).items():
        keyed = {(c.data_path, c.array_index) for action in actions for c in shape_curves(action, rig, mesh)}
        extras += find_extras(keys, mesh, keyed, skeleton)
    return extras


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
