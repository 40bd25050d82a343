"""What a rigid-body solver is given. Lengths are those of a person, since solvers are tuned to that size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..maths import rotations
from ..maths.arrays import Array, length


class RigidTrack(NamedTuple):
    positions: Array
    """[frame, 3]"""
    rotations: Array
    """[frame, 4]"""

    @property
    def frames_moving(self) -> int:
        """After so many, its last place only repeats."""
        return 2 + int(np.flatnonzero((self.positions != self.positions[-1]).any(axis=1)).max(initial=-1))

    def at(self, frames: Array) -> "RigidTrack":
        """On those frames, which need not be whole."""
        before, after, shares = np.floor(frames).astype(int), np.ceil(frames).astype(int), frames % 1.0
        positions = (
            self.positions[before] + (self.positions[after] - self.positions[before]) * shares[:, None]
        )
        return RigidTrack(positions, rotations.mix(self.rotations[before], self.rotations[after], shares))


class RigidBody(NamedTuple):
    hull: Array
    """[point, 3], about its centre of mass."""
    mass: float
    neutral: Array
    """Where it is, unturned, when all joints are at zero."""
    track: RigidTrack
    """Where the animation has it. The first frame is the one before the hand-over, and gives its velocity."""
    free: bool
    """Whether physics takes it over. Otherwise it follows its track."""
    pull: float = 0.0
    """The stiffness of the spring that turns it toward its track."""
    hold: float = 0.0
    """The stiffness of the spring that moves it toward its track."""
    damping: float = 0.0
    """Of both springs, as a share of their stiffness."""


class RigidJoint(NamedTuple):
    parent: int
    child: int
    position: Array
    axes: Array
    limits: Array
    """[(lowest, highest), axis], of the child's XYZ Euler angles."""


class Obstacle(NamedTuple):
    vertices: Array
    triangles: Array
    track: RigidTrack | None = None


class RigidScene(NamedTuple):
    bodies: list[RigidBody]
    joints: list[RigidJoint]
    overlapping: list[tuple[int, int]]
    """Pairs of bodies that pass through each other, besides those that a joint holds."""
    obstacles: list[Obstacle]
    gravity: float
    fps: float
    frames: int
    """From the hand-over on, counting that."""

    @property
    def can_rest(self) -> bool:
        """Whether bodies that have come to rest will stay so."""
        driven = any(not body.free or body.pull for body in self.bodies)
        return not driven and not any(obstacle.track for obstacle in self.obstacles)

    def widest_gap(self, tracks: list[RigidTrack]) -> float:
        """How far the two sides of any joint come apart."""

        def side(body: int, joint: RigidJoint) -> Array:
            lever = joint.position - self.bodies[body].neutral
            return tracks[body].positions + rotations.rotate(tracks[body].rotations, lever)

        gaps = (length(side(joint.parent, joint) - side(joint.child, joint)).max() for joint in self.joints)
        return float(max(gaps, default=0.0))


RigidSolver = Callable[[RigidScene], list[RigidTrack]]
"""Gives each body's track from the hand-over on."""
