"""What a jump asked of the body, for the poses to show."""

from dataclasses import dataclass
from typing import NamedTuple

from ..maths.geometry import ZERO
from ..model.motions import Weights
from ..schema import Triple
from .effort import Effort


class StrideFit(NamedTuple):
    """How a jump fits into a walk or run. Phases are in cycles."""

    foot: int
    """The leg that pushes off."""
    shift: float
    """How far the strides before the launch have to gain, for that foot to be down."""
    lift: float
    touch: float


@dataclass(eq=False)
class Exertion:
    push: Triple = ZERO
    """The velocity that the launch adds; until then, what it is expected to. Zero for a fall."""
    impact: Triple = ZERO
    """The velocity that the landing takes away."""
    approach: Triple = ZERO
    departure: Triple = ZERO
    """The velocities on the ground, before and after."""
    take_off: Effort | None = None
    landing: Effort | None = None
    """None where the clips play as they are."""
    is_hard: bool = False
    """It came down hard enough to roll."""
    gait: Weights = ()
    """The walks and runs that were playing."""
    rate: float = 0.0
    """Their cycles a second."""
    stride: StrideFit | None = None
    runs_on: bool = False
    """It landed into that gait."""
