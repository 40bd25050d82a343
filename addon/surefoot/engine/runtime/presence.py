"""What characters can know of each other, whether they are simulated or keep the motion that they have."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array, triple
from ..model.crowds import HitSettings
from ..schema import Triple

SPEED_SPAN = 0.1
"""Seconds over which the velocity of a bystander is measured."""
SAME_MOMENT = 1.0
"""Frames."""


class Presence(NamedTuple):
    """One character at one moment."""

    name: str
    position: Triple
    """Of its soles."""
    velocity: Triple
    yaw: float
    radius: float
    height: float
    team: str
    alive: bool


class Throng(NamedTuple):
    """All characters as arrays, when they last looked about. Places are x + iy."""

    numbers: Mapping[object, int]
    """Of the agents."""
    places: Array
    levels: Array
    radii: Array
    resting: Array
    """Which stand, and do not mean to go anywhere."""


class Blow(NamedTuple):
    """A hit that has landed."""

    attacker: str
    direction: tuple[float, float]
    """A unit world x and y, away from the attacker."""
    damage: float
    knockback: float
    """A distance."""


class Bystander(NamedTuple):
    """A character that is not simulated. Its bake, if it has one, says when it strikes, is hit and dies."""

    name: str
    radius: float
    height: float
    team: str = ""
    strikes: tuple[tuple[float, HitSettings], ...] = ()
    """With their frames."""
    hit_on: tuple[float, ...] = ()
    death: float = math.inf

    def reacts_on(self, frame: float) -> bool:
        return any(abs(frame - known) <= SAME_MOMENT for known in self.hit_on)


class Bystanders:
    """All bystanders of a scene, on the scene's own frames."""

    def __init__(
        self,
        members: Sequence[Bystander] = (),
        places: Callable[[float], Array] = lambda _: np.empty((0, 4)),
        fps: float = 1.0,
    ) -> None:
        """`places` gives [member, (x, y, z, yaw)] on a frame."""
        self.members, self.places, self._fps = tuple(members), places, fps
        self.numbers = {member.name: number for number, member in enumerate(members)}

    def velocities(self, frame: float) -> Array:
        """[member, 3]"""
        half = 0.5 * SPEED_SPAN * self._fps
        return (self.places(frame + half) - self.places(frame - half))[:, :3] / SPEED_SPAN

    def presences(self, frame: float) -> list[Presence]:
        return [
            Presence(
                one.name,
                triple(place[:3]),
                triple(velocity),
                float(place[3]),
                one.radius,
                one.height,
                one.team,
                frame < one.death,
            )
            for one, place, velocity in zip(
                self.members, self.places(frame), self.velocities(frame), strict=True
            )
        ]
