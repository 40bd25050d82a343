"""How hard a character can speed up, brake and turn. Whatever steers one plans with this."""

import math
from typing import NamedTuple

from .settings import Feel, MotorSettings

WALKING, RUNNING = 2.9, 5.5
"""Legs a second squared: how hard a Natural character pushes at a walk, and from about twice that speed."""
PIVOTING = math.radians(190.0)
"""How far it turns in a second."""
SWINGING = 2.0
"""Legs a second squared: a long body turns more slowly, so that its ends are swung no harder than this."""


class Handling(NamedTuple):
    """On level ground, in scene units, seconds and radians. An agent's is `agent.character.handling`.

    Up to `walk_speed` the acceleration is `gentle`; from there it grows with the speed until it is `hard`.
    It is shared between changing speed and changing direction.
    """

    gentle: float
    hard: float
    walk_speed: float
    turn_speed: float

    def acceleration(self, speed: float) -> float:
        """While the character has that speed, or is asked for it."""
        return min(self.gentle * max(speed / self.walk_speed, 1.0), self.hard)

    def braking_distance(self, speed: float) -> float:
        walk, brisk = self.walk_speed, self._brisk
        return (
            min(speed, walk) ** 2 / (2.0 * self.gentle)
            + (min(max(speed, walk), brisk) - walk) * walk / self.gentle
            + (max(speed, brisk) ** 2 - brisk**2) / (2.0 * self.hard)
        )

    def stopping_speed(self, distance: float) -> float:
        """The highest speed from which the character stops within `distance`."""
        near, far = self.braking_distance(self.walk_speed), self.braking_distance(self._brisk)
        if distance <= near:
            return math.sqrt(2.0 * self.gentle * max(distance, 0.0))
        if distance <= far:
            return self.walk_speed + (distance - near) * self.gentle / self.walk_speed
        return math.sqrt(self._brisk**2 + 2.0 * self.hard * (distance - far))

    def turning_radius(self, speed: float) -> float:
        """Of the tightest circle on which the character keeps that speed."""
        return max(speed**2 / self.acceleration(speed), speed / max(self.turn_speed, 1e-6))

    @property
    def _brisk(self) -> float:
        return self.walk_speed * self.hard / self.gentle


def handling_of(settings: MotorSettings, leg: float, overhang: float = 0.0) -> Handling:
    """Acceleration and Turn Speed are all there is to a Snappy character, and the most for a Natural one.

    `overhang` is how far ahead of or behind the soles' middle the furthest leg is joined to the body.
    """
    most, walk_speed = settings.acceleration, settings.walk_speed or leg
    if settings.feel is Feel.SNAPPY:
        return Handling(most, most, walk_speed, settings.turn_speed)
    gentle, hard = (min(push * settings.agility * leg, most) for push in (WALKING, RUNNING))
    pivoting = min(PIVOTING, math.sqrt(SWINGING * leg / overhang)) if overhang else PIVOTING
    return Handling(gentle, hard, walk_speed, min(pivoting * settings.agility, settings.turn_speed))
