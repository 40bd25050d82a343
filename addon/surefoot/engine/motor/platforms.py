"""How a moving collider carries what stands on it."""

from math import atan2, cos, sin

from ..collision.shapes import apply, turn
from ..collision.world import World
from ..maths.geometry import Pair, minus
from ..schema import Triple
from .state import Carry


def ride(world: World, mover: int, point: Triple, start: float, end: float) -> tuple[Triple, float]:
    """The shift of a point that is fixed to a mover between two times, and its turn about Z."""
    before, after = world.moving(start)[mover].to_local, world.moving(end)[mover].to_world
    xx, xy, _ = turn(after, turn(before, (1.0, 0.0, 0.0)))
    yx, yy, _ = turn(after, turn(before, (0.0, 1.0, 0.0)))
    return minus(apply(after, apply(before, point)), point), atan2(xy - yx, xx + yy)


def carried(carry: Carry, point: Triple, shift: Triple, yaw: float) -> Carry:
    """`carry`, followed by a turn about `point` and a shift."""
    x, y = turned((carry[0] - point[0], carry[1] - point[1]), yaw)
    return x + point[0] + shift[0], y + point[1] + shift[1], carry[2] + shift[2], carry[3] + yaw


def turned(vector: Pair, yaw: float) -> Pair:
    cosine, sine = cos(yaw), sin(yaw)
    return vector[0] * cosine - vector[1] * sine, vector[0] * sine + vector[1] * cosine
