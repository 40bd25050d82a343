"""Places the stick figure of a rig with no mesh."""

import numpy as np
from bpy.types import Object

from ...engine.anatomy.sticks import Stick, sticks_of
from ...engine.maths.arrays import Array, transform
from .anatomy import find_body
from .armature import pose_bones, read_skeleton


def find_sticks(rig: Object) -> list[Stick]:
    return sticks_of(read_skeleton(rig), find_body(rig))


def stick_ends(rig: Object, sticks: list[Stick]) -> Array:
    """[stick, end, 3], in the world, of an evaluated rig."""
    posed = {bone.name: bone for bone in pose_bones(rig)}
    ends = [
        [posed[start].head, posed[end].tail if start == end else posed[end].head] for start, end, _ in sticks
    ]
    return transform(np.array(rig.matrix_world), np.array(ends))
