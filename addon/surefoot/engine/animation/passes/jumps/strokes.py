"""The way of the centre of mass through a take-off or a landing. One is the other, backward in time."""

from typing import NamedTuple

import numpy as np

from ....anatomy.rig import Rig
from ....jumps.effort import DROPPING, Effort
from ....maths import rotations
from ....maths.arrays import LEVEL, TINY, UP, Array, cross, ease, length, unit
from ....maths.placement import LEFT

TAKE_OFF, LANDING = -1.0, 1.0
"""The way in which time runs from the flight into a stroke."""
FURTHEST_SHOVE = 0.42
"""Legs by which the centre of mass may lead or trail the feet, to gain or lose level speed."""
SHOVE_PACE, SHOVE_OF_FLIGHT = 2.4, 0.2
"""Speed times seconds, over the distance that it takes; and the most of a flight's length spent on it."""
LEAN = {TAKE_OFF: 1.0, LANDING: 0.15}
"""Radians for each leg of that lead. Before a landing it is the legs that reach, and not the trunk."""
PITCH = {TAKE_OFF: np.radians(-26.0), LANDING: np.radians(20.0)}
"""Of a body on more than two legs, nose down, in a jump at full vigour."""
FLAT_ARC = np.radians(35.0)
"""On an arc that is flatter than this, it pitches less."""


class Knot(NamedTuple):
    """`seconds` from the flight. `speed` is upward as those seconds grow."""

    seconds: Array | float
    height: Array | float
    speed: Array | float


class Stroke(NamedTuple):
    """Heights are above the standing centre of mass, and all is relative to the motor's path."""

    time: float
    """Of the launch or the contact."""
    way: float
    effort: Effort
    velocity: Array
    """At that time, as it is seen going into the stroke."""
    shove: Array
    """The level lead over the poses' own centre of mass, at that time."""
    far: Knot
    """Where it joins the poses' own."""

    def seconds(self, times: Array) -> Array:
        return (times - self.time) * self.way

    def heights(self, times: Array) -> Array:
        effort, edge = self.effort, Knot(0.0, self.effort.rise, self.velocity[2])
        bottom = Knot(effort.drive, -effort.depth, 0.0)
        knots = [edge, bottom, turning_point(bottom, self.far), self.far]
        return hermite(self.seconds(times), knots if self.far.seconds > effort.drive else knots[::3])

    def shoves(self, times: Array) -> Array:
        """A stop that is longer than the lead carries the body past the feet, and it comes back."""
        speed = max(float(length(self.velocity * LEVEL)), TINY)
        span = max(min(1.25 * self.effort.drive, float(self.far.seconds)), TINY)
        braking = min(span, max(4.5 * float(length(self.shove)) / speed, 0.5 * span))
        share = np.clip(self.seconds(times) / braking, 0.0, 1.0)[:, None]
        return (1.0 - ease(share)) * self.shove + share * (1.0 - share) ** 2 * braking * self.velocity * LEVEL

    def presence(self, times: Array) -> Array:
        """From 1 at the flight to 0 just past the bottom of the crouch."""
        span = max(min(1.4 * self.effort.drive, float(self.far.seconds)), TINY)
        return 1.0 - ease(self.seconds(times) / span)


def turning_point(bottom: Knot, far: Knot) -> Knot:
    """Between the two, the body accelerates evenly to this knot and evenly from it."""
    span = np.maximum(far.seconds - bottom.seconds, TINY)
    speed = 2.0 * (far.height - bottom.height) / span - far.speed * DROPPING
    braking = (1.0 - DROPPING) * span
    return Knot(bottom.seconds + braking, bottom.height + 0.5 * speed * braking, speed)


def hermite(seconds: Array, knots: list[Knot]) -> Array:
    at, heights, speeds = np.array(knots).T
    part = np.clip(np.searchsorted(at, seconds, "right") - 1, 0, len(at) - 2)
    span = np.maximum(at[part + 1] - at[part], TINY)
    share = np.clip((seconds - at[part]) / span, 0.0, 1.0)
    slopes = (speeds[part] * (1.0 - share) - speeds[part + 1] * share) * share * (1.0 - share) * span
    return np.asarray(heights[part] + (heights[part + 1] - heights[part]) * ease(share) + slopes)


def shove_for(rig: Rig, kick: Array, way: float, drive: float, flight: float) -> Array:
    """The lead that a level change of speed takes. `kick` is the flight's velocity less the ground's."""
    speed = float(length(kick * LEVEL))
    furthest = FURTHEST_SHOVE * rig.leg
    wanted = speed * min(drive / SHOVE_PACE, SHOVE_OF_FLIGHT * flight)
    return np.asarray(-way * unit(kick * LEVEL) * furthest * np.tanh(wanted / furthest))


def tilt_for(rig: Rig, way: float, shove: Array, velocity: Array, yaw: float, vigour: float) -> Array:
    """The body's lean or pitch as it leaves or meets the ground at `velocity`, as axis × angle."""
    if len(rig.legs) <= 2:
        return np.asarray(LEAN[way] * cross(UP, shove) / rig.leg)
    steep = min(np.arctan2(abs(velocity[2]), length(velocity * LEVEL)) / FLAT_ARC, 1.0)
    return np.asarray(sideways(yaw) * PITCH[way] * steep * vigour**2)


def sideways(yaws: Array | float) -> Array:
    """The axis about which a body with that heading bows."""
    return rotations.rotate(rotations.about(UP, yaws), LEFT)
