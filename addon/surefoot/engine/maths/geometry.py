"""Points, spheres and planes against one triangle, on plain floats: quicker than numpy, and in doubles."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

from ..schema import Triple

Pair = tuple[float, float]
Plane = tuple[float, float, float, float]
"""A unit normal and an offset. A point is on the free side when normal · point >= offset."""

ZERO: Triple = (0.0, 0.0, 0.0)
UP: Triple = (0.0, 0.0, 1.0)
DOWN: Triple = (0.0, 0.0, -1.0)


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Sequence[float], b: Sequence[float]) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def along(point: Triple, direction: Sequence[float], amount: float) -> Triple:
    return (
        point[0] + direction[0] * amount,
        point[1] + direction[1] * amount,
        point[2] + direction[2] * amount,
    )


def minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def unit(vector: Sequence[float]) -> Triple:
    """Scaled to length one; a zero vector stays zero."""
    size = sqrt(dot(vector, vector)) or 1.0
    return vector[0] / size, vector[1] / size, vector[2] / size


def facing(normal: Triple, direction: Triple) -> Triple:
    """`normal` or its opposite, whichever leans toward `direction`."""
    return normal if dot(normal, direction) >= 0.0 else (-normal[0], -normal[1], -normal[2])


class Triangle(NamedTuple):
    """In world space. `sides` holds each edge's start, its vector, and its inward normal in the face."""

    normal: Triple
    sides: tuple[tuple[float, ...], ...]

    @staticmethod
    def of(a: Triple, b: Triple, c: Triple) -> "Triangle":
        edges = minus(b, a), minus(c, b), minus(a, c)
        normal = unit(cross(edges[0], edges[1]))
        sides = zip((a, b, c), edges, strict=True)
        return Triangle(normal, tuple((*start, *edge, *cross(normal, edge)) for start, edge in sides))

    def height_of(self, point: Triple) -> float:
        """Signed distance from the triangle's plane."""
        corner, (nx, ny, nz) = self.sides[0], self.normal
        return (point[0] - corner[0]) * nx + (point[1] - corner[1]) * ny + (point[2] - corner[2]) * nz

    def closest(self, point: Triple) -> Triple:
        x, y, z = point
        best, found = inf, None
        for ax, ay, az, ex, ey, ez, ix, iy, iz in self.sides:
            dx, dy, dz = x - ax, y - ay, z - az
            if dx * ix + dy * iy + dz * iz < 0.0:
                share = (dx * ex + dy * ey + dz * ez) / (ex * ex + ey * ey + ez * ez)
                share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
                dx, dy, dz = dx - ex * share, dy - ey * share, dz - ez * share
                squared = dx * dx + dy * dy + dz * dz
                if squared < best:
                    best, found = squared, (x - dx, y - dy, z - dz)
        return found or along(point, self.normal, -self.height_of(point))

    def resting_height(self, x: float, y: float, radius: float) -> float:
        """Height of the centre of a sphere dropped on the triangle at (x, y); -inf if it passes by."""
        nx, ny, nz = facing(self.normal, UP)
        if nz > 1e-6:
            px, py, corner = x - radius * nx, y - radius * ny, self.sides[0]
            pz = corner[2] - ((px - corner[0]) * nx + (py - corner[1]) * ny) / nz
            for ax, ay, az, _, _, _, ix, iy, iz in self.sides:
                if (px - ax) * ix + (py - ay) * iy + (pz - az) * iz < 0.0:
                    break
            else:
                return pz + radius * nz
        return max([_resting_on_edge(side, x, y, radius) for side in self.sides])


def _resting_on_edge(side: tuple[float, ...], x: float, y: float, radius: float) -> float:
    ax, ay, az, ex, ey, ez, _, _, _ = side
    dx, dy, run = x - ax, y - ay, ex * ex + ey * ey
    if run == 0.0:
        return -inf  # The ends of an upright edge belong to the other two as well.
    section = radius * radius - (dx * ey - dy * ex) ** 2 / run
    if section < 0.0:
        return -inf
    share = (dx * ex + dy * ey) / run + ez * sqrt(section / (run * (run + ez * ez)))
    share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
    above = radius * radius - (dx - ex * share) ** 2 - (dy - ey * share) ** 2
    return az + ez * share + sqrt(above) if above >= 0.0 else -inf


def nearest_free(point: Triple, planes: Sequence[Plane], slack: float) -> Triple | None:
    """The point nearest to `point` that is behind no plane by more than `slack`; None if there is none."""
    found = point
    for i, first in enumerate(planes):
        if dot(first, found) >= first[3] - slack:
            continue
        found = on_first = along(point, first, first[3] - dot(first, point))
        for j, second in enumerate(planes[:i]):
            if dot(second, found) >= second[3] - slack:
                continue
            crease = cross(first, second)
            on_crease = _meeting(on_first, cross(crease, first), second)
            if on_crease is None:
                return None
            found = on_crease
            for third in planes[:j]:
                if dot(third, found) < third[3] - slack:
                    corner = _meeting(on_crease, crease, third)
                    if corner is None:
                        return None
                    found = corner
    return found


def _meeting(point: Triple, direction: Triple, plane: Plane) -> Triple | None:
    closing = dot(direction, plane)
    return along(point, direction, (plane[3] - dot(plane, point)) / closing) if abs(closing) > 1e-12 else None
