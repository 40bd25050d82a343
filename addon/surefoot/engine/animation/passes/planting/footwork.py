"""What foot planting needs to know besides the poses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....maths.arrays import Array, ease
from ....maths.placement import Placement
from ..contract import Lean
from .footprints import GroundBelow

SETTLING_SECONDS = 0.12


@dataclass(frozen=True, eq=False)
class Footwork:
    """Arrays over two or more evenly spaced frames."""

    times: Array
    contacts: Array
    """[frame, leg]"""
    floor: Array
    """The height at which the poses stand."""
    yaws: Array
    grounded: Array
    resting: Array
    """Whether the body stands still in a stance that the feet should end up in."""
    ground: GroundBelow | None = None
    """Without it, the floor is the ground."""
    moved: Placement | None = None
    """How the ground itself has moved, if it has."""
    highest: float = 0.0
    """How far above the floor a foot may be put down."""
    levels: Array | None = None
    """[frame, leg]: where there is no ground to ask, its height above the floor under each foot."""
    heels: Array | None = None
    """[frame, leg]: how far above that the ankle of a foot with no toes is, as its heel lifts."""
    captured: bool = False
    """The poses come from a whole performance, whose feet roll and lift properly already.

    Nothing played before them, and corrections keep close to the plants.
    """
    natural: bool = False
    """Feet give way to the body: they swivel, and lift rather than pull the hips down."""
    lean: Lean | None = None

    @property
    def step(self) -> float:
        return float(self.times[1] - self.times[0])

    def frames(self, seconds: float) -> int:
        return max(round(seconds / self.step), 1)

    @cached_property
    def begun(self) -> Array:
        """The first frame goes on from what played before, so corrections of height come in by this."""
        return ease((self.times - self.times[0]) / SETTLING_SECONDS + self.captured)

    def platform(self, frames: Array | slice = slice(None)) -> Placement:
        if self.moved is None:
            return Placement(np.zeros(3), 0.0)
        return Placement(self.moved.position[frames], np.asarray(self.moved.yaw)[frames])

    def on_platform(self, points: Array) -> Array:
        """[frame, foot, 3] as seen from the ground, on which a planted foot stands still."""
        if self.moved is None:
            return points
        return np.stack([self.moved.inverse().points(foot) for foot in np.moveaxis(points, 1, 0)], axis=1)
