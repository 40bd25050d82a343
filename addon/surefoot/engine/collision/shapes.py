"""Triangle meshes, and where they stand."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from ..maths.arrays import Array, cross, dot, transform
from ..maths.geometry import Triangle, along, unit
from ..maths.geometry import cross as cross3
from ..maths.geometry import dot as dot3
from ..schema import Triple

Rows = tuple[float, ...]
"""The upper three rows of a 4×4 matrix, one after another."""
Box = tuple[float, ...]
"""The lowest x, y and z, then the highest."""

UNSTRETCHED = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)
MOST_REMEMBERED = 20_000
MOST_STRETCHES = 1024


class Shape:
    """Triangles in their own space, shared by every collider that shows them. The tree is built on demand."""

    def __init__(self, vertices: Array, triangles: Array) -> None:
        self.vertices = np.asarray(vertices, dtype=np.float64).reshape(-1, 3)
        self._all_triangles = np.asarray(triangles, dtype=np.int32).reshape(-1, 3)
        self._stretched: dict[tuple[float, ...], Shape] = {}
        finite = self.vertices[np.isfinite(self.vertices).all(axis=1)]
        low, high = (finite.min(axis=0), finite.max(axis=0)) if len(finite) else np.zeros((2, 3))
        self.middle: Triple = tuple(((low + high) / 2).tolist())
        self.half_size: Triple = tuple(((high - low) / 2).tolist())

    @staticmethod
    def from_faces(vertices: Sequence[Sequence[float]], faces: Iterable[Sequence[int]]) -> "Shape":
        """From convex faces with any number of corners."""
        fans = [(face[0], face[i], face[i + 1]) for face in faces for i in range(1, len(face) - 1)]
        return Shape(np.array(vertices), np.array(fans))

    @property
    def is_empty(self) -> bool:
        return not len(self._all_triangles)

    @cached_property
    def triangles(self) -> Array:
        """Only those with an area: the rest have no normal."""
        a, b, c = (self.vertices[corner] for corner in self._all_triangles.T)
        normals = cross(b - a, c - a)
        return self._all_triangles[dot(normals, normals) > 1e-14 * dot(b - a, b - a) * dot(c - a, c - a)]

    @cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(self.vertices.tolist(), self.triangles.tolist(), all_triangles=True)

    def is_made_of(self, vertices: Array, triangles: Array) -> bool:
        return np.array_equal(self.vertices, vertices) and np.array_equal(self._all_triangles, triangles)

    def stretched(self, stretch: tuple[float, ...]) -> "Shape":
        """This shape through a 3×3 matrix, given row by row. Faces keep their outward side."""
        key = tuple([round(entry, 6) for entry in stretch])
        if max([abs(a - b) for a, b in zip(stretch, UNSTRETCHED, strict=True)]) < 4e-6:
            return self
        if key not in self._stretched:
            if len(self._stretched) * max(len(self.vertices), 1000) > MOST_STRETCHES * 1000:
                self._stretched.clear()
            matrix = np.reshape(key, (3, 3))
            winding = -1 if np.linalg.det(matrix) < 0 else 1
            self._stretched[key] = Shape(self.vertices @ matrix.T, self._all_triangles[:, ::winding])
        return self._stretched[key]


class Collider:
    """A shape at one place. Distances in a tree hold only under even scale, so the rest goes in the shape."""

    def __init__(self, name: str, shape: Shape, matrix: Matrix | Array | None = None) -> None:
        """`matrix` is any 4×4 transform, as rows: mirrored, sheared and flattened ones too."""
        rows = (np.eye(4) if matrix is None else np.array(matrix, dtype=np.float64)).tolist()
        *columns, origin = zip(*rows[:3], strict=True)
        axes = _axes(columns)
        scale = max([sqrt(dot3(column, column)) for column in columns]) or 1.0
        self.name = name
        self.shape = shape.stretched(tuple([dot3(a, column) / scale for a in axes for column in columns]))
        self.scale = scale
        self.to_world: Rows = tuple(
            [entry for i in range(3) for entry in (*[axis[i] * scale for axis in axes], origin[i])]
        )
        self.to_local: Rows = tuple([entry / scale for a in axes for entry in (*a, -dot3(a, origin))])
        middle = apply(self.to_world, self.shape.middle)
        half = [dot3([abs(e) for e in self.to_world[i : i + 3]], self.shape.half_size) for i in (0, 4, 8)]
        self.box: Box = (*along(middle, half, -1.0), *along(middle, half, 1.0))
        self._triangles: dict[int, Triangle] = {}

    @property
    def matrix(self) -> Array:
        return np.reshape((*self.to_world, 0.0, 0.0, 0.0, 1.0), (4, 4))

    def corners(self, faces: Array | slice = slice(None)) -> Array:
        """[face, corner, 3] of the tree's triangles, in world space."""
        return transform(self.matrix, self.shape.vertices[self.shape.triangles[faces]])

    def triangle(self, index: int) -> Triangle:
        """One triangle of the tree, in world space and double precision."""
        found = self._triangles.get(index)
        if found is None:
            if len(self._triangles) > MOST_REMEMBERED:
                self._triangles.clear()
            corners = self.shape.vertices[self.shape.triangles[index]].tolist()
            found = self._triangles[index] = Triangle.of(*[apply(self.to_world, at) for at in corners])
        return found


def apply(rows: Rows, point: Triple) -> Triple:
    a, b, c, d, e, f, g, h, i, j, k, m = rows
    x, y, z = point
    return a * x + b * y + c * z + d, e * x + f * y + g * z + h, i * x + j * y + k * z + m


def turn(rows: Rows, direction: Triple) -> Triple:
    a, b, c, _, e, f, g, _, i, j, k, _ = rows
    x, y, z = direction
    return a * x + b * y + c * z, e * x + f * y + g * z, i * x + j * y + k * z


def _axes(columns: Sequence[Sequence[float]]) -> tuple[Triple, Triple, Triple]:
    """A right-handed frame that follows the first two columns; the world's own if they span no plane."""
    x, z = unit(columns[0]), unit(cross3(columns[0], columns[1]))
    return (x, cross3(z, x), z) if any(z) else ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
