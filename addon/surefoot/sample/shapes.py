"""Smooth closed shapes from a few cross-sections."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..engine.maths.arrays import Array

Section = tuple[float, float, float, float]
"""Place along the axis, half width (X), half depth, and the centre's shift in depth."""

SIDES = 20
RINGS_PER_SECTION = 3


@dataclass(frozen=True)
class MeshBuilder:
    points: Array
    faces: list[list[int]]

    def moved(self, offset: Sequence[float] | Array) -> "MeshBuilder":
        return MeshBuilder(self.points + offset, self.faces)

    def turned(self, matrix: Array) -> "MeshBuilder":
        """Through a 3×3 matrix. The faces still look outwards if it mirrors."""
        faces = self.faces if np.linalg.det(matrix) > 0.0 else [face[::-1] for face in self.faces]
        return MeshBuilder(self.points @ matrix.T, faces)


def loft(*sections: Section, squareness: float = 2.0) -> MeshBuilder:
    """A shape along Z, with depth along Y, rounded off inside its sections, which go upwards.

    A `squareness` of 2 gives ellipses; more gives rounded boxes.
    """
    first, last = np.multiply([sections[0], sections[-1]], (1.0, 0.0, 0.0, 1.0))
    control = np.array([first, first, *sections, last, last])
    t = np.linspace(0.0, 1.0, RINGS_PER_SECTION, endpoint=False)[:, None]
    before, at, after = control[:-2, None], control[1:-1, None], control[2:, None]
    quadratic_spline = 0.5 * (1.0 - t) ** 2 * before + (0.5 + t - t * t) * at + 0.5 * t * t * after
    return _skin(quadratic_spline.reshape(-1, 4)[2:-1], squareness)


def ball(radius: float) -> MeshBuilder:
    latitude = np.linspace(-1.45, 1.45, 10)
    girth = radius * np.cos(latitude)
    return _skin(np.stack([radius * np.sin(latitude), girth, girth, 0.0 * girth], axis=-1), 2.0)


def _skin(rings: Array, squareness: float) -> MeshBuilder:
    angle = np.linspace(0.0, 2.0 * np.pi, SIDES, endpoint=False)
    outline = np.stack([np.cos(angle), np.sin(angle)])
    x, y = outline / (np.abs(outline) ** squareness).sum(axis=0) ** (1.0 / squareness)
    along, wide, deep, shift = rings.T[..., None]
    points = np.stack(np.broadcast_arrays(wide * x, deep * y + shift, along), axis=-1)
    grid = np.arange(len(rings) * SIDES).reshape(-1, SIDES)
    onward = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], axis=-1).reshape(-1, 4)
    return MeshBuilder(points.reshape(-1, 3), [*quads.tolist(), grid[0, ::-1].tolist(), grid[-1].tolist()])
