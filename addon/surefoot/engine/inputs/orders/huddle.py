"""Shares out the places round a goal, so that those who come first do not bar the way of the rest."""

import cmath
import math
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ...maths.arrays import GOLDEN
from ...navigation.navigator import Navigator
from ...runtime.agent import Agent
from ...schema import Triple
from .cruising import place_of

SPACING = 2.7
"""Radii from one place to the next."""
HEEDED = 24
"""So many of those who are still to come stand for them all."""
TRIES = 6
"""Places that are looked at for each member, as walls may rule most of them out."""


class Huddle:
    def __init__(self, navigator: Navigator, goal: Triple) -> None:
        self._navigator, self._goal = navigator, goal
        self._members: dict[Agent, Triple | None] = {}
        self._laid_for = 0

    def join(self, agent: Agent) -> None:
        self._members[agent] = None

    def place_for(self, agent: Agent, left: float) -> Triple | None:
        """None until the agent, with `left` to go to the goal, has come up to the huddle and sees a place."""
        if self._laid_for != len(self._members):
            self._lay_out()
        if self._members[agent] is None and left < self._reach + self._spacing:
            has_come = np.abs(self._spots - place_of(agent)).min() < self._spacing
            place = self._deepest() if has_come else None
            if place and self._navigator.is_clear(agent.state.motor.soles, place):
                self._members[agent] = place
        return self._members[agent]

    def _lay_out(self) -> None:
        self._laid_for, (x, y, z) = len(self._members), self._goal
        self._spacing = SPACING * max(member.motor.settings.radius for member in self._members)
        offsets = (self._spacing * spot for spot in islice(_sunflower(), TRIES * self._laid_for))
        points = ((x + offset.real, y + offset.imag, z) for offset in offsets)
        in_sight = (point for point in points if self._navigator.is_clear(self._goal, point))
        self._places = [self._goal, *islice(in_sight, self._laid_for - 1)]
        self._spots = np.array([complex(*place[:2]) for place in self._places])
        self._reach = math.dist(self._places[-1], self._goal)

    def _deepest(self) -> Triple | None:
        """The free place that is furthest from all who have none yet."""
        taken = set(self._members.values())
        free = [number for number, place in enumerate(self._places) if place not in taken]
        if not free:
            return None
        waiting = [member for member, place in self._members.items() if place is None]
        coming = np.array([place_of(member) for member in waiting[:: len(waiting) // HEEDED + 1]])
        return self._places[free[np.abs(self._spots[free, None] - coming).min(axis=1).argmax()]]


def _sunflower() -> Iterator[complex]:
    """Round the origin and outward, at least one apart and in no rows."""
    for number in count(1):
        yield cmath.rect(GOLDEN * math.sqrt(number + 2.0), number * GOLDEN * math.tau)
