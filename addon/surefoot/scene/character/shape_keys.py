"""Finds the shape keys that a character's clips key, which become part of its pose."""

from collections.abc import Collection

from bpy.types import Action, Object

from ...engine.pose.skeleton import Extra, Skeleton
from ..actions.channels import find_extras
from ..actions.partners import shape_curves, shaped_meshes


def shape_extras(rig: Object, actions: Collection[Action], skeleton: Skeleton) -> list[Extra]:
    """The shape keys of the character's meshes that any of `actions`, or their partners, key."""
    extras = []
    for mesh, keys in shaped_meshes(rig).items():
        keyed = {(c.data_path, c.array_index) for action in actions for c in shape_curves(action, rig, mesh)}
        extras += find_extras(keys, mesh, keyed, skeleton)
    return extras
