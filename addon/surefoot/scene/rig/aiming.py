"""The point of an object that a pin aims at."""

from collections.abc import Callable
from typing import Any

from ...engine.errors import SurefootError
from ...engine.model.pins import PinTarget
from ...engine.schema import Triple
from ..data.store import store_of
from .anatomy import find_body


def aim_point(found: Any, target: PinTarget) -> Callable[[Any], Triple]:
    """Reads the world point from the object, or from an evaluated copy of it."""
    bone = _bone_of(found, target)
    if not bone:
        return lambda shown: shown.matrix_world.translation[:]
    return lambda shown: (shown.matrix_world @ shown.pose.bones[bone].head)[:]


def _bone_of(found: Any, target: PinTarget) -> str:
    if found.type != "ARMATURE":
        return ""
    if target.bone and target.bone not in found.pose.bones:
        raise SurefootError(f'"{found.name}" has no bone called "{target.bone}": choose another Target Bone')
    if target.bone or not target.head:
        return target.bone
    head = store_of(found).controller.body.head
    return head if head in found.pose.bones else find_body(found).head
