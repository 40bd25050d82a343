"""How deep and how long the legs work to launch a body, or to stop one."""

import math
from typing import NamedTuple

from ..anatomy.rig import Rig
from ..pose.kinematics import head

DEEPEST, HALF_DEEP, DEEPENING = 0.55, 0.6, 0.7
"""A crouch nears this share of the hips' height, is half of that for a jump of so many legs, and grows by
this power. Captured people crouch 0.15 legs for a hop, and 0.32 for a jump of 0.55."""
RUNNING_DEPTH = 0.7
"""Of a crouch from standing."""
FULL_VIGOUR, LEAST_VIGOUR = 0.3, 0.25
"""The crouch, in hips' heights, that shows all of a jump's clips; and the least share of them shown."""
USUAL_RISE = 0.13
"""Legs above standing at which the centre of mass leaves the ground."""
LONGEST_DRIVE = 2.2
"""In heights of the jump; over a longer way, a hop would hardly be a push."""
HARDEST, HARDER = 2.0, 3.3
"""The mean load, in g, is kept below the first plus the second for each leg of height."""
EVEN_DRIVE, STEEP_DRIVE = 2.15, 3.0
"""A drive lasts this many times its length over its speed: 2 is an even push, and more peaks at its end."""
SLOW_DRIVE, LOW_FLIGHT = 0.2, 0.3
"""Seconds that a drive lasts if it can, in a jump that rises for so long. Higher ones are quicker."""
MAKING_UP = 0.35
"""The deepest crouch, in hips' heights, that is made only for that."""
DROPPING = 0.6
"""The share of the way down into a crouch that speeds up; the rest brakes."""
EASY_DROP, HURRIED_DROP = 0.7, 1.35
"""In g."""
LONGEST_CROUCH = 3.0
"""Seconds; in very weak gravity a body would take for ever."""
FITTING_PASSES = 12
SLOWEST = 1e-3
"""Legs a second."""


class Effort(NamedTuple):
    """Of a take-off, or backward in time of a landing. Heights are those of the centre of mass."""

    rise: float
    """Above standing, where the feet leave the ground."""
    depth: float
    """Below standing, at the bottom of the crouch."""
    drive: float
    """Seconds from the bottom to leaving the ground."""
    sink: float
    """Seconds from standing to the bottom."""
    vigour: float
    """How much of the jump's clips shows, from 0 to 1."""

    @property
    def seconds(self) -> float:
        return self.drive + self.sink


class Physique(NamedTuple):
    leg: float
    room: float
    """How high the hips stand above the ankles."""
    gravity: float

    def effort(
        self, speed: float, seconds: float = math.inf, rise: float | None = None, running: bool = False
    ) -> Effort:
        """For that upward `speed`. With too few `seconds` for it, the crouch is shallower."""
        speed = max(speed, SLOWEST * self.leg)
        height = speed**2 / (2.0 * self.gravity)
        strength = (height / self.leg / HALF_DEEP) ** DEEPENING
        share = DEEPEST * strength / (1.0 + strength)
        vigour = min(max(share / FULL_VIGOUR, LEAST_VIGOUR), 1.0)
        depth = share * self.room * (RUNNING_DEPTH if running else 1.0)
        if rise is None:
            rise = USUAL_RISE * self.leg
        elif not running:
            # Legs that cannot stretch far make up for it by bending, so that the push is not a jolt.
            depth = max(
                depth, min(self._slow_drive(speed) * speed / STEEP_DRIVE - rise, MAKING_UP * self.room)
            )
        shortest = height / (HARDEST + HARDER * height / self.leg)
        depth = max(min(max(depth, shortest - rise), DEEPEST * self.room), shortest / 2.0 - rise)
        if rise > 0.0 and (scale := LONGEST_DRIVE * height / (depth + rise)) < 1.0:
            depth, rise = depth * scale, rise * scale

        def fits(depth: float, rise: float) -> bool:
            return self._drive(depth + rise, speed) + self._sink(depth, HURRIED_DROP) <= seconds

        if not fits(depth, rise):
            low, high = 0.0, depth
            for _ in range(FITTING_PASSES):
                middle = 0.5 * (low + high)
                low, high = (middle, high) if fits(middle, rise) else (low, middle)
            depth, rise = low, min(rise, speed * seconds / EVEN_DRIVE)
        drive = min(self._drive(depth + rise, speed), seconds)
        sink = self._sink(depth, EASY_DROP) if math.isinf(seconds) else seconds - drive
        return Effort(rise, depth, drive, sink, vigour)

    def _drive(self, distance: float, speed: float) -> float:
        least = max(distance, 0.0) / speed
        return min(max(self._slow_drive(speed), EVEN_DRIVE * least), STEEP_DRIVE * least)

    def _slow_drive(self, speed: float) -> float:
        return SLOW_DRIVE * min(LOW_FLIGHT * self.gravity / speed, 1.0)

    def _sink(self, depth: float, drop: float) -> float:
        return math.sqrt(2.0 * max(depth, 0.0) / (DROPPING * drop * self.gravity))


def physique_of(rig: Rig, gravity: float) -> Physique:
    """A body with no legs has no room to crouch."""
    heights = [(head(rig.standing, leg.upper) - head(rig.standing, leg.end))[0, 2] for leg in rig.legs]
    return Physique(rig.leg, max(float(min(heights, default=0.0)), 0.0), max(gravity, SLOWEST * rig.leg))
