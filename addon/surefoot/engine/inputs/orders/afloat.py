"""Takes a flier or a swimmer along one route, and sets it down if that ends on the ground."""

import math
from collections.abc import Sequence

from ...clock import TICK
from ...maths.geometry import UP, ZERO, along, minus, unit
from ...maths.placement import heading
from ...navigation.course import Course
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...schema import Triple
from .journey import ASTRAY, ON_THE_SPOT, Journey
from .steering import GAZE, LEAD, MENDING

SINKING = 1.0
"""Radii a second, for the last of a landing."""


def middle_of(agent: Agent) -> Triple:
    return along(agent.state.motor.position, UP, 0.5 * agent.motor.settings.height)


class FloatingJourney(Journey):
    def __init__(self, agent: Agent, points: Sequence[Triple], lands: bool) -> None:
        """`points` are of the middle of the body."""
        self._radius, self._lands, self._is_landing = agent.motor.settings.radius, lands, False
        handling, settings = agent.character.handling, agent.motor.settings
        turn_speed = handling.turn_speed * settings.air_turn
        self._handling = handling._replace(gentle=handling.hard, turn_speed=turn_speed)
        self.courses = [Course(points, self._handling, self._radius, spatial=True)]

    def decide(self, agent: Agent) -> None:
        course, middle, speed = self.courses[0], middle_of(agent), math.hypot(*agent.state.motor.velocity)
        self.is_astray = (
            course.advance(middle, 2.0 * self._radius + speed * TICK) > 2.0 * ASTRAY * self._radius
        )
        self._is_landing |= self._lands and self._is_at_end(agent, 6.0 * ON_THE_SPOT)

    def is_over(self, agent: Agent) -> bool:
        return (
            self._is_landing and agent.state.motor.grounded
            if self._lands
            else self._is_at_end(agent, ON_THE_SPOT)
        )

    def is_open(self, agent: Agent) -> bool:
        points = self.courses[0].ahead
        return all(map(navigator_of(agent).airspace.is_clear, points[:-2], points[1:]))

    def seconds(self, agent: Agent, cruise: float) -> float:
        return self.courses[0].seconds(math.hypot(*agent.state.motor.velocity), cruise)

    def intent(self, agent: Agent, cruise: float) -> Intent:
        if self._is_landing:
            return Intent(climb=None if agent.state.motor.grounded else -SINKING * self._radius)
        if not cruise and agent.state.motor.grounded:
            return Intent()
        course, here, motor, radius = self.courses[0], middle_of(agent), agent.state.motor, self._radius
        now, on_course = math.hypot(*motor.velocity), course.at(course.gone)
        if course.left < 0.5 * radius:
            way = minus(course.points[-1], here)
            gap = math.hypot(*way)
            speed = min(cruise, course.speed_at(course.length - gap), 0.25 * gap / TICK)
        else:
            way = unit(minus(course.at(course.gone + max(2.0 * LEAD * now, 0.5 * radius) / 2.0), on_course))
            way = along(way, minus(on_course, here), 2.0 / max(MENDING * now, radius))
            speed = min(cruise, course.speed_at(course.gone + now * TICK))
        x, y, _ = minus(course.at(course.gone + max(2.0 * GAZE * now, 6.0 * radius)), here)
        facing = heading(x, y) if math.hypot(x, y) > radius else None
        if facing is not None:  # It does not fly off backward, but hovers round first.
            speed *= 0.6 + 0.4 * math.cos(facing - motor.yaw)
        change = minus(along(ZERO, unit(way), speed), motor.velocity)
        most = self._handling.hard * TICK
        x, y, z = along(motor.velocity, change, min(most / (math.hypot(*change) or most), 1.0))
        return Intent((x, y), facing, climb=z)

    def _is_at_end(self, agent: Agent, radii: float) -> bool:
        is_slow = math.hypot(*agent.state.motor.velocity) < 6.0 * self._handling.hard * TICK
        return is_slow and math.dist(middle_of(agent), self.courses[0].points[-1]) < radii * self._radius
