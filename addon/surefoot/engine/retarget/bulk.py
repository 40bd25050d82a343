"""Measures the bulk of a character's torso and arms, on its skin where it has one."""

import numpy as np

from ..anatomy.rig import Rig
from ..maths.arrays import TINY, UP, Array, cross, dot, length, rejection, transform, unit
from ..pose.kinematics import head
from .hands import arm_pair
from .torso import Torso, TorsoSection

LEVELS = np.linspace(-0.1, 0.9, 6)
"""Where the sections are, from the tops of the legs (0) to the shoulders (1)."""
HALF_HEIGHT = 0.3
"""Of a section, on the same scale."""
BARE_TORSO = np.array([0.7, 0.5])
"""Half of the width and depth of a torso with no mesh, in half shoulder widths."""
BARE_ARM = 0.06
"""Arms."""
GIVE = 0.8
"""The share of an arm's radius that is kept clear: flesh and cloth may touch."""
FEWEST_POINTS = 8
"""With fewer vertices than this, a part counts as bare."""
SAME_JOINT = 0.02
"""Arms; a bone that starts this near a joint of the arm is part of the arm."""
THICKEST_ARM = 0.4
"""Arms; what is further from the forearm is not its skin."""
TRIMMED = (3, 97)
"""The percentiles of a section's vertices that bound it, which leaves out belts and buckles."""


def fit_torso(rig: Rig, points: Array, owners: Array) -> Torso:
    """The torso of a rig with a left and a right arm, from its vertices in the reference pose.

    `owners` has, for each of `points`, the bone that moves it most. Both may be empty.
    """
    limbs = _arm_bones(rig)
    above = rig.skeleton.branch(rig.number(rig.body.head)) if rig.body.head else []
    trunk = points[~np.isin(owners, [*limbs, *above])]
    return Torso(_sections(rig, trunk), GIVE * _arm_radius(rig, points[np.isin(owners, limbs)]))


def _arm_bones(rig: Rig) -> list[int]:
    """Also those that only lie along an arm, as the deforming bones of a control rig do."""
    skeleton, joints = rig.skeleton, rig.standing
    heads = np.array([head(joints, bone)[0] for bone in range(len(skeleton))])
    tops = set()
    for arm in rig.arms:
        for joint in (arm.upper, arm.lower, arm.end):
            near = np.flatnonzero(length(heads - heads[joint]) < SAME_JOINT * arm.length(joints)[0])
            tops.update(near.tolist())
    return sorted({bone for top in tops for bone in skeleton.branch(top)})


def _arm_radius(rig: Rig, points: Array) -> float:
    arm = rig.arms[0]
    elbow, wrist = (head(rig.standing, bone)[0] for bone in (arm.lower, arm.end))
    size = float(arm.length(rig.standing)[0])
    along = dot(points - elbow, wrist - elbow) / max(float(dot(wrist - elbow, wrist - elbow)), TINY)
    away = length(rejection(points - elbow, unit(wrist - elbow)))
    around = away[(along > 0.0) & (along < 1.0) & (away < THICKEST_ARM * size)]
    return float(np.median(around)) if len(around) >= FEWEST_POINTS else BARE_ARM * size


def _sections(rig: Rig, trunk: Array) -> tuple[TorsoSection, ...]:
    joints = rig.standing
    left, right = (head(joints, arm.upper)[0] for arm in arm_pair(rig))
    base = rig.centre(joints)[0]
    spine = 0.5 * (left + right) - base
    up, height = unit(spine), float(length(spine))
    side = unit(rejection(left - right, up))
    upright = np.eye(4)
    upright[:3] = np.column_stack([side, cross(up, side), up, base])
    local = (trunk - base) @ upright[:3, :3]

    sections = []
    for level in LEVELS * height:
        ring = local[np.abs(local[:, 2] - level) < 0.5 * HALF_HEIGHT * height, :2]
        middle, radii = np.zeros(2), BARE_TORSO * 0.5 * length(left - right)
        if len(ring) >= FEWEST_POINTS:
            low, high = np.percentile(ring, TRIMMED, axis=0)
            middle, radii = 0.5 * (low + high), 0.5 * (high - low)
        placed = upright.copy()
        placed[:3, 3] = transform(upright, np.append(middle, 0.0) + level * UP)
        bone = _spine_bone(rig, base + level * up, up)
        placement = np.linalg.pinv(joints[bone][0]) @ placed
        sections.append(TorsoSection(bone, placement, np.append(radii, HALF_HEIGHT * height)))
    return tuple(sections)


def _spine_bone(rig: Rig, point: Array, up: Array) -> int:
    """The highest that starts below the point; the hips if none does."""
    skeleton = rig.skeleton
    below_hips = skeleton.lineage(rig.hips)
    spine = [bone for bone in skeleton.lineage(rig.number(rig.body.chest)) if bone not in below_hips]
    return next((bone for bone in spine if (point - head(rig.standing, bone)[0]) @ up > 0.0), rig.hips)
