"""The half-planes that keep a swerving agent off walls and ledges."""

import math
from collections.abc import Sequence

import numpy as np

from ...maths.arrays import TINY, Array
from ...maths.neighbours import ranks_within
from ...navigation.navigator import Navigator
from ...navigation.sharing import navigator_of
from ..agent import Agent
from .orca import NO_BOUND, dot

WALLS = 3
"""How many count for one agent."""
HORIZON = 0.7
"""Seconds."""
CELL, SIGHT = 2.0, 5.0
"""Radii: walls are looked up once for each square of that size, and that far from it."""


class Walls:
    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = agents
        self._known: dict[tuple[Navigator, int, int, int], Array] = {}

    def half_planes(self, numbers: Array, places: Array, wishes: Array) -> tuple[Array, Array]:
        """[agent, wall]. None forbids what the agent wants anyway, such as to walk off a ledge."""
        normals, bounds = np.ones((len(numbers), WALLS), complex), np.full((len(numbers), WALLS), NO_BOUND)
        found = [self._around(self._agents[number]) for number in numbers.tolist()]
        rows = np.repeat(np.arange(len(numbers)), [len(walls) for walls in found])
        if not len(rows):
            return normals, bounds
        starts, ends = np.concatenate(found).T
        sides, offsets = ends - starts, places[numbers[rows]] - starts
        along = offsets / sides
        away = offsets - sides * np.clip(along.real, 0.0, 1.0)
        # The capsule itself can go a little beyond the navmesh's border.
        gaps, beyond = np.abs(away), along.imag <= 0.0
        ways = np.where(beyond, 1j * sides / np.abs(sides), away / (gaps + TINY))
        radii = np.array([self._agents[number].motor.settings.radius for number in numbers.tolist()])[rows]
        faces = ~beyond | ((gaps < 0.5 * radii) & (along.real > 0.0) & (along.real < 1.0))
        limits = np.minimum(np.where(beyond, 0.0, -gaps / HORIZON), dot(wishes[numbers[rows]], ways))
        ranks = ranks_within(rows, np.where(faces, gaps, np.inf))
        kept = faces & (ranks < WALLS)
        normals[rows[kept], ranks[kept]], bounds[rows[kept], ranks[kept]] = ways[kept], limits[kept]
        return normals, bounds

    def _around(self, agent: Agent) -> Array:
        """[wall, (start, end)]"""
        navigator, soles, settings = navigator_of(agent), agent.state.motor.soles, agent.motor.settings
        size = CELL * settings.radius
        key = navigator, math.floor(soles[0] / size), math.floor(soles[1] / size), round(soles[2] / size)
        if key not in self._known:
            walls = navigator.walls(soles, SIGHT * settings.radius)
            self._known[key] = np.array(walls, float).reshape(-1, 4).view(complex)
        return self._known[key]
