"""A sparse octree of free space. A cube is looked at, and split, only when a search comes to it."""

import math
from collections.abc import Callable, Iterator
from itertools import product

from ..schema import Triple

Cube = tuple[int, int, int, int]
"""Its level, and its place among the cubes of that level. Each level's cubes are twice as large."""

HALF_DIAGONAL = math.sqrt(3.0) / 2.0


class Octree:
    def __init__(self, room: Callable[[Triple], float], size: float, top: int) -> None:
        """`room` is how far the body can move from a point. Cubes of level 0 have that `size`."""
        self._room, self._size, self._top = room, size, top
        self._rooms: dict[Cube, float] = {}
        self._holders: dict[Cube, Cube | None] = {}

    def size(self, cube: Cube) -> float:
        return self._size * (1 << cube[0])

    def middle(self, cube: Cube) -> Triple:
        size = self.size(cube)
        return (cube[1] + 0.5) * size, (cube[2] + 0.5) * size, (cube[3] + 0.5) * size

    def room(self, cube: Cube) -> float:
        """At its middle."""
        if cube not in self._rooms:
            self._rooms[cube] = self._room(self.middle(cube))
        return self._rooms[cube]

    def around(self, point: Triple, finest: int) -> set[Cube]:
        """The leaves at and next to a point."""
        i, j, k = (math.floor(part / (self._size * (1 << finest))) for part in point)
        cubes = [(finest, i + x, j + y, k + z) for x, y, z in product((-1, 0, 1), repeat=3)]
        return {leaf for cube in cubes for leaf in self._leaves(cube, finest, 1, 0)}

    def neighbours(self, cube: Cube, finest: int) -> Iterator[Cube]:
        """The leaves that touch its faces. Each is all free, or of the `finest` level and free midway."""
        level, i, j, k = cube
        for way in (-1, 1):
            beside = ((level, i + way, j, k), (level, i, j + way, k), (level, i, j, k + way))
            for axis, other in enumerate(beside, start=1):
                yield from self._leaves(other, finest, axis, int(way < 0))

    def _leaves(self, cube: Cube, finest: int, axis: int, side: int) -> Iterator[Cube]:
        """Those on one side of a cube, or the one that holds it."""
        level, i, j, k = cube
        if holder := self._holder(cube):
            yield holder
        elif level > finest:
            for half in product((0, 1), repeat=3):
                if half[axis - 1] == side:
                    child = (level - 1, 2 * i + half[0], 2 * j + half[1], 2 * k + half[2])
                    yield from self._leaves(child, finest, axis, side)
        elif self.room(cube) > 0.0:
            yield cube

    def _holder(self, cube: Cube) -> Cube | None:
        """The largest cube that holds this one, or is it, and is all free."""
        if cube not in self._holders:
            level, i, j, k = cube
            above = self._holder((level + 1, i >> 1, j >> 1, k >> 1)) if level < self._top else None
            self._holders[cube] = above or (
                cube if self.room(cube) >= HALF_DIAGONAL * self.size(cube) else None
            )
        return self._holders[cube]
