"""Finds the ground under many points at once, and the top of an object."""

from collections.abc import Sequence
from math import cos, radians

import numpy as np

from ..maths.arrays import Array, cross, length, transform, unit
from ..maths.geometry import DOWN
from ..schema import Triple
from .shapes import Collider, turn

STANDABLE = cos(radians(45.1))
MOST_CANDIDATES = 2000


def cast_down(
    collider: Collider, points: Array, rows: Array, reach: float, heights: Array, normals: Array
) -> None:
    """Raises `heights`, and sets `normals`, in those `rows` where the collider is within reach below."""
    box, chosen = np.array(collider.box), points[rows]
    pad = 1e-6 * (box[3:] - box[:3]).max()
    rows = rows[((chosen >= box[:3] - pad) & (chosen <= box[3:] + pad + (0.0, 0.0, reach))).all(axis=1)]
    if not len(rows):
        return
    scale, ray_cast = collider.scale, collider.shape.tree.ray_cast
    down = [entry * scale for entry in turn(collider.to_local, DOWN)]
    limit = min(reach / scale, 1e30)
    origins = transform(np.reshape(collider.to_local, (3, 4)), points[rows]).tolist()
    faces = np.array([ray_cast(origin, down, limit)[2] for origin in origins], dtype=np.float64)
    struck = ~np.isnan(faces)
    rows = rows[struck]
    corners = collider.corners(faces[struck].astype(np.int64))
    normal = unit(_area_normals(corners))
    normal[normal[:, 2] < 0.0] *= -1.0
    sideways = ((points[rows, :2] - corners[:, 0, :2]) * normal[:, :2]).sum(axis=1)
    height = corners[:, 0, 2] - sideways / np.maximum(normal[:, 2], 1e-9)
    higher = ~(height <= heights[rows]) & (normal[:, 2] > 1e-4)
    heights[rows[higher]], normals[rows[higher]] = height[higher], normal[higher]


def standable_top(colliders: Sequence[Collider]) -> Triple | None:
    """The point of the upper surface, no steeper than 45°, that is nearest to the middle of the bounds."""
    boxes = np.array([collider.box for collider in colliders])
    low, high = boxes[:, :3].min(axis=0), boxes[:, 3:].max(axis=0)
    size = float((high - low).max())
    middle = (low + high)[:2] / 2

    def first_standable(places: Array) -> Triple | None:
        points = np.column_stack([places, np.full(len(places), high[2] + 0.01 * size)])
        heights, normals = np.full(len(points), np.nan), np.zeros_like(points)
        for collider in colliders:
            cast_down(collider, points, np.arange(len(points)), 2.0 * size, heights, normals)
        for row in np.flatnonzero(normals[:, 2] >= STANDABLE).tolist():
            return float(points[row, 0]), float(points[row, 1]), float(heights[row])
        return None

    return first_standable(middle[None]) or first_standable(_flat_places(colliders, middle))


def _flat_places(colliders: Sequence[Collider], middle: Array) -> Array:
    """The middles of the flattish faces, seen from above, nearest first."""
    corners = np.concatenate([one.corners() for one in colliders])
    places = corners[np.abs(unit(_area_normals(corners))[:, 2]) >= STANDABLE].mean(axis=1)[:, :2]
    order = np.argsort(length(places - middle), kind="stable")
    return places[order[:: 1 + len(order) // MOST_CANDIDATES]]


def _area_normals(corners: Array) -> Array:
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
