"""Tilts a whole body into its acceleration. The hips stay over the path, and the feet go outward."""

import math

import numpy as np

from ....anatomy.rig import Rig
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, cross, length
from ....maths.placement import Placement, front_of
from ....pose.editing import carry_bones, move_bone, turn_bone
from ....pose.kinematics import forward, head
from ....pose.poses import Poses
from ..contract import Lean

GRAVITY = 11.5
"""Legs a second squared: a person's, so that a giant and a mouse lean alike."""
BIPED, BEAST = (0.8, 0.55, 0.5), (0.65, 0.08, 0.1)
"""Shares of the lean that would balance the acceleration: into a turn, speeding up, and braking."""
STEEPEST = np.radians(26.0)
WIDEST_HIPS = 0.6
"""Legs. Wider hips tilt less, or the outer leg could not reach the ground."""


def tilts(rig: Rig, pushes: Array, yaws: Array) -> Array:
    """[frame, 3]: axis times angle, for level accelerations [frame, 3] in the world."""
    sideways, speeding, braking = BEAST if len(rig.legs) > 2 else BIPED
    if len(rig.legs) == 2:
        width = math.dist(*(head(rig.standing, leg.upper)[0] for leg in rig.legs))
        sideways *= min(WIDEST_HIPS * rig.leg / max(width, TINY), 1.0)
    front = front_of(yaws)
    ahead = (pushes * front).sum(axis=1, keepdims=True)
    leaning = sideways * pushes + (np.where(ahead > 0.0, speeding, braking) - sideways) * ahead * front
    slope = np.maximum(length(leaning) / (GRAVITY * rig.leg), 1e-9)
    angle = np.minimum(np.arctan(slope), STEEPEST)
    return cross(UP, leaning) * (angle / (slope * GRAVITY * rig.leg))[:, None]


def lean_body(rig: Rig, poses: Poses, path: Placement, tilt: Array) -> Lean:
    """Changes world-space `poses` in place."""
    turn = rotations.from_vector(tilt)
    above = rig.centre(rig.standing)[0, 2] * UP
    pivot = path.position - rotations.rotate(turn, above) * LEVEL
    offset = pivot - rotations.rotate(turn, path.position)
    if _hangs_from_hips(rig):
        joints = forward(rig.skeleton, poses, [rig.hips_mover])
        hips = head(joints, rig.hips_mover)
        move_bone(rig.skeleton, poses, joints, rig.hips_mover, rotations.rotate(turn, hips) + offset - hips)
        turn_bone(poses, joints, rig.hips_mover, turn)
    else:
        carry_bones(rig.skeleton, poses, offset, turn)
    return Lean(turn, pivot)


def _hangs_from_hips(rig: Rig) -> bool:
    """If so, the root bone can stay upright, as a game engine expects."""
    skeleton, limbs = rig.skeleton, rig.limbs
    ends = [rig.number(rig.body.head, rig.body.hips), *(limb.end for limb in limbs)]
    return not any(limb.goal for limb in limbs) and all(
        rig.hips_mover in skeleton.lineage(end)
        and not any(skeleton.bones[bone].constrained for bone in skeleton.lineage(end))
        for end in ends
    )
