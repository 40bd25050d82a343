"""Where the character is shown: on the ground itself, and smoothly where the ground is not smooth."""

from math import exp, hypot

from ..maths.geometry import Pair
from ..schema import Triple
from .capsule import Capsule
from .footing import ground_under, plane_height
from .state import Footing, Soles

SLOWEST_SPRING = 12.0
"""Per second. The spring stiffens with speed, so that a run up stairs does not sink into them."""


def ground_shown(capsule: Capsule, foot: Triple, footing: Footing, move: Pair, time: float) -> Soles:
    """The ground under the axis. While it climbs a step, the step: the spring needs that head start."""
    x, y, z = foot
    normal = footing.normal
    if not footing.perched:
        height = z - capsule.radius / normal[2]
        hit = ground_under(capsule, foot, z - height, time) if normal[2] < 0.99999 else None
        return Soles(hit.point[2], hit.normal) if hit else Soles(height, normal)
    height = plane_height(footing.point, normal, x, y)
    if move[0] * (footing.point[0] - x) + move[1] * (footing.point[1] - y) > 0.0:
        return Soles(height, normal)
    # On steep stairs the capsule reaches over a whole tread, to the step after it.
    steps = 2 if hypot(footing.point[0] - x, footing.point[1] - y) > capsule.overhang else 1
    hit = ground_under(capsule, foot, z - min(height, footing.point[2]) + steps * capsule.step_down, time)
    return Soles(hit.point[2], hit.normal) if hit else Soles(height, normal)


def followed(capsule: Capsule, before: Soles, ground: Soles, move: Triple, seconds: float) -> Soles:
    """The spring after a move, whose z is a lift's. What that and slopes do not explain is eased."""
    rise = ground.ground - before.ground - move[2]
    if not (rise or before.lag or before.lag_speed):
        return ground
    one, other = climb(before.normal, move[:2]), climb(ground.normal, move[:2])
    step = rise - min(max(rise, min(one, other)), max(one, other))
    lag, speed = before.lag, before.lag_speed
    if abs(step) > 4.0 * capsule.tolerance:
        lag -= step
    if abs(lag) < 0.1 * capsule.tolerance and abs(speed) < capsule.tolerance:
        return ground
    rate = max(SLOWEST_SPRING, 1.2 * hypot(*move[:2]) / (capsule.radius * seconds)) if seconds else 0.0
    drift, decay = (speed + rate * lag) * seconds, exp(-rate * seconds)
    return Soles(ground.ground, ground.normal, (lag + drift) * decay, (speed - rate * drift) * decay)


def climb(normal: Triple, move: Pair) -> float:
    """The height gained by a horizontal move over a plane."""
    return -(move[0] * normal[0] + move[1] * normal[1]) / normal[2]
