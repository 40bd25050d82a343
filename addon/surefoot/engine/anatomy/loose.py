"""Carries along bones with skin that hang from outside the body, such as a sword under the root."""

from collections.abc import Collection

import numpy as np

from ..maths import rotations
from ..maths.arrays import LEVEL, length, transform
from ..pose.editing import move_bone, turn_bone
from ..pose.kinematics import head
from ..pose.poses import Poses
from ..pose.skeleton import OBJECT
from .rig import Rig

HELD = 0.15
"""Of the skin's height; a bone that starts further from the body is not held by it."""


def loose_bones(rig: Rig) -> list[int]:
    """The tops of the branches with skin that no hips, limb or constraint would take along."""
    skeleton = rig.skeleton
    limbs = rig.limb_bones
    used = set(skeleton.with_ancestors([rig.hips, rig.hips_mover, *limbs]))
    tops = (top for above in skeleton.lineage(rig.hips_mover)[1:] for top in skeleton.children[above])
    free = (top for top in tops if top not in used and rig.skin_below([top]).any())
    loose = [
        top for top in free if not any(skeleton.bones[bone].constrained for bone in skeleton.branch(top))
    ]
    return loose if rig.skin_below([rig.hips_mover]).any() else []


def carry_loose(rig: Rig, poses: Poses, but: Collection[int] = ()) -> list[int]:
    """Each follows the part of the body that holds it, or else the hips' travel. Returns those it moved."""
    tops = [top for top in loose_bones(rig) if top not in but]
    for top in tops:
        holder, start = _holder(rig, top), head(rig.standing, top)
        joints = rig.kinematics(poses, [top, holder or rig.hips])
        if holder:
            moved = joints[holder] @ np.linalg.inv(rig.standing[holder])
            turn = rotations.from_matrix(moved @ rig.standing[top] @ np.linalg.inv(joints[top]))
            turn_bone(poses, joints, top, turn)
            place = transform(moved, start)
        else:
            place = start + (head(joints, rig.hips) - head(rig.standing, rig.hips)) * LEVEL
        move_bone(rig.skeleton, poses, joints, top, place - head(joints, top))
    return tops


def _holder(rig: Rig, top: int) -> int:
    """The bone of the nearest skin above the legs; the object if that is far away."""
    body = np.flatnonzero(rig.skin_below([rig.hips_mover]) & ~rig.skin_below(leg.upper for leg in rig.legs))
    gaps = length(rig.standing_skin[body] - head(rig.standing, top))
    is_held = gaps.min(initial=np.inf) < HELD * rig.skin_height
    return int(rig.skin.owners[body[gaps.argmin()]]) if is_held else OBJECT
