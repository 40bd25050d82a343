"""Reads which bones aim the knees and elbows of a rig's own IK."""

import numpy as np
from bpy.types import Object

from ...engine.anatomy.rig import Rig
from ...engine.ik.swivels import Swivel
from .armature import pose_bones

SAME_JOINT = 0.05
"""In shin lengths: a bone whose head is this near the knee bends the knee."""


def read_swivels(rig: Object, figure: Rig) -> dict[int, Swivel]:
    """From the IK constraints that bend each limb's knee or elbow."""
    skeleton = figure.skeleton
    swivels: dict[int, Swivel] = {}
    solvers = [
        (bone, c) for bone in pose_bones(rig) for c in bone.constraints if c.type == "IK" and bone.parent
    ]
    for limb in (limb for limb in figure.limbs if limb.goal):
        knee = skeleton.bones[limb.lower]
        for bone, constraint in solvers:
            owner = skeleton.bones[skeleton.index[bone.name]]
            if np.linalg.norm(owner.rest[:3, 3] - knee.rest[:3, 3]) < SAME_JOINT * knee.length:
                known = swivels.get(limb.upper, Swivel())
                pole = skeleton.index.get(getattr(constraint, "pole_subtarget", ""))
                # A solver with a pole has no use for an aim, and flips if it starts from a deep fold.
                aims = not (pole or skeleton.bones[owner.parent].constrained)
                swivels[limb.upper] = Swivel(owner.parent if aims else known.aim, pole or known.pole)
    return swivels
