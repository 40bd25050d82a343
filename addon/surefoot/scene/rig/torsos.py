"""Measures the bulk of a character's torso and arms, on its meshes where it has them."""

from typing import Any

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.rig import Rig
from ...engine.maths.arrays import TINY, UP, Array, cross, dot, length, rejection, transform, unit
from ...engine.pose.kinematics import head
from ...engine.pose.skeleton import OBJECT
from ...engine.retarget.hands import arm_pair
from ...engine.retarget.torso import Torso, TorsoSection
from .measuring import posed_meshes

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
FEWEST_POINTS, MOST_POINTS = 8, 4000


def measure_torso(rig: Object, figure: Rig, view_layer: ViewLayer) -> Torso:
    """In the figure's reference pose. Without a left and a right arm it has no sections."""
    arms = arm_pair(figure)
    if not arms:
        return Torso((), 0.0)
    points, owners = _owned_points(rig, figure, view_layer)
    limbs = _arm_bones(figure)
    above = figure.skeleton.branch(figure.number(figure.body.head)) if figure.body.head else []
    trunk = points[~np.isin(owners, [*limbs, *above])]
    return Torso(_sections(figure, trunk), GIVE * _arm_radius(figure, points[np.isin(owners, limbs)]))


def _owned_points(rig: Object, figure: Rig, view_layer: ViewLayer) -> tuple[Array, Array]:
    """Vertices, and the bone that moves each most. Beside a skin, meshes on bones are capes and weapons."""
    skinned: list[tuple[Array, int]] = []
    rigid: list[tuple[Array, int]] = []
    skeleton = figure.skeleton
    for mesh, points in posed_meshes(rig, figure, view_layer).items():
        evaluated: Any = mesh.evaluated_get(view_layer.depsgraph)
        vertices = evaluated.data.vertices
        bones = {group.index: skeleton.index.get(group.name, OBJECT) for group in mesh.vertex_groups}
        bones = {group: bone for group, bone in bones.items() if bone and skeleton.bones[bone].deforms}
        for number in range(0, min(len(points), len(vertices)), len(points) // MOST_POINTS + 1):
            weights = [(g.weight, bones[g.group]) for g in vertices[number].groups if g.group in bones]
            if weights:
                skinned.append((points[number], max(weights)[1]))
            elif mesh.parent_type == "BONE" and mesh.parent_bone in skeleton.index:
                rigid.append((points[number], skeleton.index[mesh.parent_bone]))
    found = skinned + rigid if len(rigid) > 2 * len(skinned) else skinned
    return np.array([point for point, _ in found]).reshape(-1, 3), np.array([bone for _, bone in found])


def _arm_bones(figure: Rig) -> list[int]:
    """Also those that only lie along an arm, as the deforming bones of a control rig do."""
    skeleton, joints = figure.skeleton, figure.standing
    heads = np.array([head(joints, bone)[0] for bone in range(len(skeleton))])
    tops = set()
    for arm in figure.arms:
        for joint in (arm.upper, arm.lower, arm.end):
            near = np.flatnonzero(length(heads - heads[joint]) < 0.02 * arm.length(joints)[0])
            tops.update(near.tolist())
    return sorted({bone for top in tops for bone in skeleton.branch(top)})


def _arm_radius(figure: Rig, points: Array) -> float:
    arm = figure.arms[0]
    elbow, wrist = (head(figure.standing, bone)[0] for bone in (arm.lower, arm.end))
    size = float(arm.length(figure.standing)[0])
    along = dot(points - elbow, wrist - elbow) / max(float(dot(wrist - elbow, wrist - elbow)), TINY)
    away = length(rejection(points - elbow, unit(wrist - elbow)))
    around = away[(along > 0.0) & (along < 1.0) & (away < 0.4 * size)]
    return float(np.median(around)) if len(around) >= FEWEST_POINTS else BARE_ARM * size


def _sections(figure: Rig, trunk: Array) -> tuple[TorsoSection, ...]:
    joints = figure.standing
    left, right = (head(joints, arm.upper)[0] for arm in arm_pair(figure))
    base = figure.centre(joints)[0]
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
            low, high = np.percentile(ring, [3, 97], axis=0)
            middle, radii = 0.5 * (low + high), 0.5 * (high - low)
        placed = upright.copy()
        placed[:3, 3] = transform(upright, np.append(middle, 0.0) + level * UP)
        bone = _spine_bone(figure, base + level * up, up)
        placement = np.linalg.pinv(joints[bone][0]) @ placed
        sections.append(TorsoSection(bone, placement, np.append(radii, HALF_HEIGHT * height)))
    return tuple(sections)


def _spine_bone(figure: Rig, point: Array, up: Array) -> int:
    """The highest that starts below the point; the hips if none does."""
    skeleton = figure.skeleton
    below_hips = skeleton.lineage(figure.hips)
    spine = [bone for bone in skeleton.lineage(figure.number(figure.body.chest)) if bone not in below_hips]
    return next((bone for bone in spine if (point - head(figure.standing, bone)[0]) @ up > 0.0), figure.hips)
