"""What goes into a step of the motor, and what comes out."""

from enum import Enum
from math import hypot
from typing import NamedTuple

from ..maths.geometry import ZERO, Pair
from ..schema import Triple

Carry = tuple[float, float, float, float]
"""A turn about the world's Z axis by the last number, then a shift by the first three."""


class Ground(Enum):
    GROUNDED = 0
    STEEP = 1
    """Sliding down something that is too steep to stand on."""
    AIRBORNE = 2
    WEDGED = 3
    """Held up between steep faces, as in a crease or a funnel. Counts as grounded."""
    FLOATING = 4
    """Flying or swimming, with no gravity."""


class Footing(NamedTuple):
    """The surface that bears the capsule."""

    point: Triple
    normal: Triple
    perched: bool
    """The capsule rests on the surface's rim, not on its face."""
    name: str
    mover: int


class Soles(NamedTuple):
    """The shown soles follow the ground's height on a spring."""

    ground: float
    normal: Triple
    lag: float = 0.0
    lag_speed: float = 0.0


class MoveCommand(NamedTuple):
    """What the controller asks of one step."""

    velocity: Pair | None = None
    """World x and y. None brakes on the ground, and leaves a flight alone."""
    yaw: float | None = None
    """The heading to turn toward, the short way round."""
    turn_factor: float = 1.0
    exact: bool = False
    """Take that velocity and heading at once."""
    launch: Triple | None = None
    """World velocity with which to fly from the start of this step."""
    stop_on_landing: bool = False
    cut_rise: bool = False
    """The jump button is up. It makes no difference whether this is said once or in every step."""
    climb: float | None = None
    """The upward speed of a flier or a swimmer. With one, the capsule floats until it lands."""


class MotorState(NamedTuple):
    """Everything needed to go on from one tick, in world space."""

    position: Triple
    """The bottom of the capsule, which rests one skin width off the ground."""
    soles: Triple
    """Where the character is shown."""
    velocity: Triple
    """Its own: on a platform, without the platform's."""
    yaw: float
    """0 faces -Y, and more turns anticlockwise seen from above. Never wrapped."""
    ground: Ground
    footing: Footing | None = None
    spring: Soles | None = None
    carry: Carry = (0.0, 0.0, 0.0, 0.0)
    """All that platforms have done to it: a point fixed to the platform is constant under the inverse."""
    platform_velocity: Triple = ZERO
    """Of the ground under it. Add this to a launch that should keep up with the platform."""
    blocker: str = ""
    """The wall or ceiling hit in the last step."""
    touchdown: float | None = None
    """Seconds into the last step at which it landed."""
    landed_at: Triple | None = None
    """The soles at that moment."""
    arc: Triple | None = None
    """The velocity at the start of the last step, if it flew freely from there to the end or to touchdown."""
    launch_speed: float = 0.0
    """Upward, of the launch that began this flight."""
    slope: Pair | None = None
    """While it slides, the horizontal direction out of the slope."""

    @property
    def grounded(self) -> bool:
        return self.footing is not None

    @property
    def ground_speed(self) -> float:
        return hypot(self.velocity[0], self.velocity[1])

    @property
    def floats(self) -> bool:
        return self.ground is Ground.FLOATING

    @property
    def support(self) -> str:
        """The collider that it stands on, or an empty string."""
        return self.footing.name if self.footing else ""
