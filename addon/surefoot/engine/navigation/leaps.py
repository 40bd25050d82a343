"""Shapes one jump between two places, with its run-up, and flies it as the motor will."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..collision.world import World
from ..maths.arrays import Array
from ..maths.geometry import UP, along, minus
from ..maths.placement import heading
from ..motor import ballistics
from ..motor.ballistics import Gravity
from ..motor.capsule import Capsule
from ..motor.flight import fly
from ..motor.handling import Handling
from ..motor.settings import MotorSettings
from ..motor.start import standing
from ..schema import Triple
from .mesh.navmesh import NavMesh, Place

CLEARANCES = (0.15, 0.3, 0.55, 1.0)
"""Of the jump height: how far over the higher end an arc may peak. The lowest that works is used."""
GIVEN_CLEARANCES = (1.5, 2.5)
"""A link that the user has added may ask for more than the character's own jump."""
EASY_SPEED = 0.75
"""Of the run speed: a higher arc is preferred to a faster one."""
PAST_THE_LIP = 2.3
"""Radii to cover, from border to border, while the soles are above an edge."""
PUSH_OFF = 0.45
"""Of the run speed: what the legs add at the take-off, and so the speed of a standing jump."""
WIND_UP = 0.35
"""Seconds of run-up that are left for straightening out and for the take-off."""
LEEWAY = 0.1
"""Radii by which the arc has to clear everything."""
ON_THE_SPOT = 0.04
ARC_POINTS = 17


class Athlete(NamedTuple):
    """What a character's jump can do."""

    settings: MotorSettings
    handling: Handling
    gravity: Gravity
    height: float
    deepest_drop: float

    def reach(self, rise: float) -> float:
        """How far it flies at a run, to land that much higher."""
        if not -self.deepest_drop <= rise < self.height:
            return 0.0
        return self.settings.run_speed * self.seconds(self.height, rise)

    def seconds(self, apex: float, rise: float) -> float:
        return ballistics.flight_time(ballistics.launch_speed(apex, self.gravity), rise, self.gravity)


class JumpLink(NamedTuple):
    """A jump or a drop that lands."""

    run_up: Place
    """In line with the jump, and as far back as it needs or as there is room."""
    start: Place
    end: Place
    apex: float
    speed: float
    """Over the ground."""
    seconds: float

    @property
    def yaw(self) -> float:
        x, y, _ = minus(self.end.point, self.start.point)
        return heading(x, y)

    def arc(self, gravity: Gravity) -> Array:
        """[point, 3], of the soles."""
        points = np.linspace(self.start.point, self.end.point, ARC_POINTS)
        up_speeds = np.full(ARC_POINTS, ballistics.launch_speed(self.apex, gravity))
        gained = ballistics.heights_gained(up_speeds, np.linspace(0.0, self.seconds, ARC_POINTS), gravity)
        points[:, 2] = self.start.point[2] + gained
        return points


class LeapTester:
    def __init__(self, mesh: NavMesh, world: World, athlete: Athlete) -> None:
        self._mesh, self._world, self._athlete = mesh, world, athlete
        settings = athlete.settings
        self._capsule = Capsule(settings, world)
        self._leeway = LEEWAY * mesh.radius
        self._stout = Capsule(replace(settings, skin_width=settings.skin_width + self._leeway), world)

    def link(self, start: Place, end: Place, is_given: bool) -> JumpLink | None:
        """The easiest jump from about `start` to about `end`; None if none lands."""
        if math.dist(start.point[:2], end.point[:2]) < self._mesh.cell or self._is_walled_off(start, end):
            return None
        for shape in self._shapes(start, end, is_given):
            if (link := self._with_run_up(*shape, is_given)) and self._lands(link):
                return link
        return None

    def _is_walled_off(self, start: Place, end: Place) -> bool:
        """Whether no line between the two is free, at any height that the body's middle might have."""
        mesh, (ax, ay, az), (bx, by, bz) = self._mesh, start.point, end.point
        low = max(az, bz) + 0.5 * mesh.height
        length = math.hypot(bx - ax, by - ay)
        across = (bx - ax, by - ay, 0.0)
        if all(self._world.raycast((ax, ay, z), across, length) for z in (low, low + self._athlete.height)):
            return True
        x, y, z = start.point if az < bz else end.point
        return bool(self._world.raycast((x, y, z + mesh.step), UP, low - z - mesh.step))

    def _shapes(self, start: Place, end: Place, is_given: bool) -> Iterator[tuple[Place, Place, float]]:
        """Take-offs, landings and apexes. The ends move apart until the arc clears the edge between."""
        athlete, rise = self._athlete, end.point[2] - start.point[2]
        gap = math.dist(start.point[:2], end.point[:2])
        highest = math.inf if is_given else athlete.height
        clearances = CLEARANCES + (GIVEN_CLEARANCES if is_given else ())
        apexes = sorted({min(max(rise, 0.0) + share * athlete.height, highest) for share in clearances})
        for apex in apexes:
            if apex < rise + self._leeway:
                continue
            seconds, over = athlete.seconds(apex, rise), athlete.seconds(apex - max(rise, 0.0), 0.0)
            more = max(PAST_THE_LIP * self._mesh.radius * seconds / over - gap, 0.0)
            if apex < apexes[-1] and gap + more > EASY_SPEED * athlete.settings.run_speed * seconds:
                continue
            back, on = (more, 0.0) if rise > 0.0 else (0.0, more)
            yield self._beyond(start, end, back), self._beyond(end, start, on), apex
            if apex == apexes[-1]:  # For a fence or a parapet, with room on both sides.
                wide = 1.5 * self._mesh.radius
                yield self._beyond(start, end, back + wide), self._beyond(end, start, on + wide), apex

    def _beyond(self, place: Place, other: Place, distance: float) -> Place:
        """Further from `other` by that much, or by as much as there is room."""
        x, y, _ = minus(place.point, other.point)
        share = distance / math.hypot(x, y)
        return self._mesh.cast(place, place.point[0] + x * share, place.point[1] + y * share).end

    def _with_run_up(self, start: Place, end: Place, apex: float, is_given: bool) -> JumpLink | None:
        athlete, rise = self._athlete, end.point[2] - start.point[2]
        if apex < rise + self._leeway or (-rise > athlete.deepest_drop and not is_given):
            return None
        seconds, run_speed = athlete.seconds(apex, rise), athlete.settings.run_speed
        speed = math.dist(start.point[:2], end.point[:2]) / seconds
        run_up = self._beyond(start, end, athlete.handling.braking_distance(speed) + WIND_UP * speed)
        gained = athlete.handling.stopping_speed(0.8 * math.dist(run_up.point[:2], start.point[:2]))
        if speed > min(gained + PUSH_OFF * run_speed, run_speed) and not is_given:
            return None
        return JumpLink(run_up, start, end, apex, speed, seconds)

    def _lands(self, link: JumpLink) -> bool:
        """On the spot, and with a little to spare on the way, since no take-off is exact."""
        capsule, gravity = self._capsule, self._athlete.gravity
        start, end = self._foot(link.start), self._foot(link.end)
        if start is None or end is None or end[2] - start[2] > link.apex - self._leeway:
            return False
        velocity = ballistics.velocity_for_apex(start, end, link.apex, gravity)
        for body, lift, slack in ((self._stout, 1.5 * self._leeway, 1.0), (capsule, 0.0, ON_THE_SPOT)):
            flight = fly(body, gravity, along(start, UP, lift), velocity, 1.5 * link.seconds, 0.0)
            if flight.walls or not flight.footing or math.dist(flight.foot, end) > slack * capsule.radius:
                return False
        return True

    def _foot(self, place: Place) -> Triple | None:
        step = self._mesh.step
        foot = standing(self._capsule, along(place.point, UP, 0.1 * self._mesh.radius), 1.5 * step, 0.0)
        return foot if foot and not self._capsule.overlap(foot, 0.0, self._capsule.stride) else None
