"""Everything that a character can collide with. Faces collide from both sides; all is in world space."""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import dist, inf
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array
from ..maths.geometry import DOWN, UP, ZERO, Triangle, along, dot, facing, minus, unit
from ..schema import Triple
from .shapes import Box, Collider, Shape, apply, turn
from .surfaces import cast_down, standable_top

Movers = Callable[[float], Sequence[Collider]]
"""The moving colliders at a time in seconds: always the same ones, in the same order."""

FLOOR = "Floor"
STILL = -1
FEW = 6
"""Colliders; with no more than this, searching their bounds saves nothing."""
NO_REGION: tuple[Box, Sequence[Collider]] = ((inf, inf, inf, -inf, -inf, -inf), ())


class Hit(NamedTuple):
    point: Triple
    normal: Triple
    """Faces the ray, or the sphere."""
    distance: float
    name: str


class Face(NamedTuple):
    triangle: Triangle
    name: str
    mover: int
    """Its collider's place among the movers, or STILL."""


class World:
    """Still colliders, moving ones, and perhaps an endless floor. Several colliders may share a name."""

    def __init__(
        self, colliders: Iterable[Collider] = (), movers: Movers | None = None, floor: float | None = None
    ) -> None:
        self.colliders = tuple(colliders)
        self.movers = movers
        self.floor = floor
        self._boxes = np.array([collider.box for collider in self.colliders]).reshape(-1, 6)
        self._last_region = NO_REGION

    @staticmethod
    def from_meshes(
        meshes: Mapping[str, tuple[Sequence[Sequence[float]], Iterable[Sequence[int]]]],
        floor: float | None = None,
    ) -> "World":
        """From each name's vertices and convex faces."""
        return World([Collider(name, Shape.from_faces(*mesh)) for name, mesh in meshes.items()], None, floor)

    def view(self, without: Collection[str] = (), floor: float | None = None, delay: float = 0.0) -> "World":
        """The same colliders for one agent, with a cache of its own.

        It passes through those named in `without`, may have an endless `floor`, and counts time from `delay`.
        """
        seen, movers = copy.copy(self), self.movers
        seen._last_region = NO_REGION
        seen.floor = self.floor if floor is None else floor
        if without:
            kept = [index for index, collider in enumerate(self.colliders) if collider.name not in without]
            seen.colliders, seen._boxes = tuple(self.colliders[index] for index in kept), self._boxes[kept]
        if movers and (without or delay):
            seen.movers = lambda time: [one for one in movers(time + delay) if one.name not in without]
        return seen

    def moving(self, time: float) -> Sequence[Collider]:
        return self.movers(time) if self.movers else ()

    def around(self, point: Triple, reach: float, time: float) -> Sequence[Collider]:
        """At least those colliders whose bounds come within `reach` of `point`, in a fixed order."""
        found: Sequence[Collider] = self.colliders
        if len(found) > FEW:
            x, y, z = point
            (x0, y0, z0, x1, y1, z1), found = self._last_region
            inside = x0 < x - reach < x + reach < x1 and y0 < y - reach < y + reach < y1
            if not (inside and z0 < z - reach < z + reach < z1 and x1 - x0 < 32.0 * reach):
                region = (*along(point, (1, 1, 1), -3.0 * reach), *along(point, (1, 1, 1), 3.0 * reach))
                found = self._within(region)
                self._last_region = region, found
        return (*found, *self.movers(time)) if self.movers else found

    def clearance(self, point: Triple, reach: float, time: float) -> float:
        """Distance to the nearest surface in single precision, or `reach` if that is less."""
        return self._closest(point, reach, time)[0]

    def nearest(self, point: Triple, reach: float, time: float) -> tuple[float, Face | None]:
        """`clearance`, and the face at that distance."""
        distance, collider, index = self._closest(point, reach, time)
        if collider is not None:
            mover = STILL
            if self.movers and collider in (moving := self.movers(time)):
                mover = moving.index(collider)
            return distance, Face(collider.triangle(index), collider.name, mover)
        if self.floor is None or distance >= reach:
            return reach, None
        x, y, z, size = point[0], point[1], self.floor, 1000.0 * reach
        patch = Triangle.of((x - size, y - size, z), (x + size, y - size, z), (x, y + size, z))
        return distance, Face(patch, FLOOR, STILL)

    def raycast(self, origin: Triple, direction: Triple, distance: float, time: float = 0.0) -> Hit | None:
        """The first surface within `distance`, which may be infinite. None for a zero direction."""
        direction = unit(direction)
        if not any(direction):
            return None
        best = None
        if self.floor is not None and direction[2]:
            travel = (self.floor - origin[2]) / direction[2]
            if 0.0 <= travel <= distance:
                distance = travel
                best = Hit(along(origin, direction, travel), UP if direction[2] < 0 else DOWN, travel, FLOOR)
        distance = min(distance, 1e30)
        x0, y0, z0, x1, y1, z1 = box = _box_of(origin, along(origin, direction, distance))
        short = distance < 1e29
        found = self.around(origin, distance, time) if short else (*self._within(box), *self.moving(time))
        for collider in found:
            a, b, c, d, e, f = collider.box
            if a <= x1 and b <= y1 and c <= z1 and d >= x0 and e >= y0 and f >= z0:
                hit = cast(collider, origin, direction, distance)
                if hit is not None and (best is None or hit.distance < distance):
                    point, normal, distance, name = hit
                    best = Hit(point, facing(normal, minus(ZERO, direction)), distance, name)
        return best

    def sweep_sphere(
        self, origin: Triple, radius: float, direction: Triple, distance: float, time: float = 0.0
    ) -> Hit | None:
        """Where a moving sphere first touches something; the hit's distance is how far its centre got.

        A sphere that starts overlapping hits at distance zero. Grazes under 1% of the radius are missed.
        """
        direction = unit(direction)
        free = travel = 0.0
        while True:
            gap, face = self.nearest(along(origin, direction, travel), radius + distance - free, time)
            if face is not None and gap < radius:
                break
            if face is None or travel >= distance:
                return None
            free, travel = travel, min(distance, travel + max(gap - radius, 0.25 * radius, 1e-4 * distance))
        for _ in range(24):
            middle = 0.5 * (free + travel)
            touched = self.nearest(along(origin, direction, middle), radius, time)[1]
            free, travel, face = (middle, travel, face) if touched is None else (free, middle, touched)
        centre = along(origin, direction, free)
        point = face.triangle.closest(centre)
        return Hit(point, unit(minus(centre, point)), free, face.name)

    def ground_below(self, points: Array, reach: float, times: Array) -> tuple[Array, Array]:
        """Height and upward normal of the first surface at most `reach` below each point.

        Where there is none, the height is nan and the normal is straight up.
        """
        points = np.asarray(points, dtype=np.float64).reshape(-1, 3)
        heights, normals = np.full(len(points), np.nan), np.tile(UP, (len(points), 1))
        if not len(points):
            return heights, normals
        if self.floor is not None:
            heights[(points[:, 2] >= self.floor) & (points[:, 2] - reach <= self.floor)] = self.floor
        rows = np.arange(len(points))
        low, high = np.nanmin(points, axis=0) - (0.0, 0.0, reach), np.nanmax(points, axis=0)
        for collider in self._within((*low, *high)):
            cast_down(collider, points, rows, reach, heights, normals)
        if self.movers:
            order = np.argsort(times, kind="stable")
            moments, starts = np.unique(np.asarray(times)[order], return_index=True)
            for moment, group in zip(moments.tolist(), np.split(order, starts[1:]), strict=True):
                for collider in self.movers(moment):
                    cast_down(collider, points, group, reach, heights, normals)
        return heights, normals

    def top_of(self, name: str, time: float = 0.0) -> Triple | None:
        """Where to land on a collider: on top, as near to the middle of its bounds as there is footing.

        None when nothing has that name, or it has no face to stand on.
        """
        named = [collider for collider in (*self.colliders, *self.moving(time)) if collider.name == name]
        return standable_top(named) if named else None

    def _within(self, box: Box) -> list[Collider]:
        touching = (self._boxes[:, :3] <= box[3:]).all(axis=1) & (self._boxes[:, 3:] >= box[:3]).all(axis=1)
        return [self.colliders[index] for index in np.flatnonzero(touching).tolist()]

    def _closest(self, point: Triple, reach: float, time: float) -> tuple[float, Collider | None, int]:
        x, y, z = point
        colliders = self.around(point, reach, time)
        best, triangle = None, 0
        if self.floor is not None:
            reach = min(reach, abs(z - self.floor))
        for collider in colliders:
            x0, y0, z0, x1, y1, z1 = collider.box
            if x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach and z0 - reach < z < z1 + reach:
                scale = collider.scale
                found = collider.shape.tree.find_nearest(apply(collider.to_local, point), reach / scale)
                if found[2] is not None:
                    reach, best, triangle = found[3] * scale, collider, found[2]
        return reach, best, triangle


def cast(collider: Collider, origin: Triple, direction: Triple, distance: float) -> Hit | None:
    """A ray of unit `direction` against one collider. Unlike the world's, the normal is the face's own."""
    scale, rows = collider.scale, collider.to_local
    local = along(ZERO, turn(rows, direction), scale)
    _, _, index, rough = collider.shape.tree.ray_cast(apply(rows, origin), local, min(distance / scale, 1e30))
    if index is None:
        return None
    triangle = collider.triangle(index)
    closing = dot(triangle.normal, direction)
    travel = -triangle.height_of(origin) / closing if abs(closing) > 1e-3 else rough * scale
    return Hit(along(origin, direction, travel), triangle.normal, max(travel, 0.0), collider.name)


def _box_of(start: Triple, end: Triple) -> Box:
    """Grown a little, so that a ray along a collider's very edge still reaches it."""
    (x0, y0, z0), (x1, y1, z1) = start, end
    pad = 1e-6 * min(dist(start, end), 1.0)
    x0, x1 = (x0, x1) if x0 < x1 else (x1, x0)
    y0, y1 = (y0, y1) if y0 < y1 else (y1, y0)
    z0, z1 = (z0, z1) if z0 < z1 else (z1, z0)
    return x0 - pad, y0 - pad, z0 - pad, x1 + pad, y1 + pad, z1 + pad
