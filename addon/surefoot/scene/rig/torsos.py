"""Measures the bulk of a character's torso and arms, on its meshes where it has them."""

from typing import Any

import numpy as np
from bpy.types import Object, ViewLayer

from ...engine.anatomy.rig import Rig
from ...engine.maths.arrays import Array
from ...engine.retarget.bulk import fit_torso
from ...engine.retarget.hands import arm_pair
from ...engine.retarget.torso import Torso
from .measuring import posed_meshes
from .skin import deforming_groups

MOST_POINTS = 4000
"""Of each mesh; reading weights is slow."""
MOSTLY_RIGID = 2
"""With this many times more vertices on bones than skinned ones, those are the body."""


def measure_torso(rig: Object, figure: Rig, view_layer: ViewLayer) -> Torso:
    """In the figure's reference pose. Without a left and a right arm it has no sections."""
    if not arm_pair(figure):
        return Torso((), 0.0)
    return fit_torso(figure, *_owned_points(rig, figure, view_layer))


def _owned_points(rig: Object, figure: Rig, view_layer: ViewLayer) -> tuple[Array, Array]:
    """Vertices, and the bone that moves each most. Beside a skin, meshes on bones are capes and weapons."""
    skinned: list[tuple[Array, int]] = []
    rigid: list[tuple[Array, int]] = []
    skeleton = figure.skeleton
    for mesh, points in posed_meshes(rig, figure, view_layer).items():
        evaluated: Any = mesh.evaluated_get(view_layer.depsgraph)
        vertices = evaluated.data.vertices
        bones = deforming_groups(mesh, skeleton)
        for number in range(0, min(len(points), len(vertices)), len(points) // MOST_POINTS + 1):
            weights = [(g.weight, bones[g.group]) for g in vertices[number].groups if g.group in bones]
            if weights:
                skinned.append((points[number], max(weights)[1]))
            elif mesh.parent_type == "BONE" and mesh.parent_bone in skeleton.index:
                rigid.append((points[number], skeleton.index[mesh.parent_bone]))
    found = skinned + rigid if len(rigid) > MOSTLY_RIGID * len(skinned) else skinned
    return np.array([point for point, _ in found]).reshape(-1, 3), np.array([bone for _, bone in found])
