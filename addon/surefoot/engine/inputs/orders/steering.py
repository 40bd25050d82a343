"""Steers an agent along a course from wherever it really is, so that it recovers when it is pushed aside."""

import cmath
import math

from ...clock import TICK
from ...navigation.course import Course
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...runtime.momentum import SIDESTEP

MENDING = 0.45
"""Seconds in which the agent means to be back on its course."""
LEAD, GAZE = 0.1, 0.3
"""Seconds by which its travel, and its hips, look ahead."""
SQUARE_ON, SIDE_ON = math.radians(35.0), math.radians(80.0)
"""With its way between these angles from its front, it slows to a sidestep until it has come round."""


def steer(agent: Agent, course: Course, cruise: float) -> Intent:
    motor, settings = agent.state.motor, agent.motor.settings
    here, now, radius = complex(*motor.soles[:2]), agent.state.motor.ground_speed, settings.radius

    def at(ahead: float) -> complex:
        return complex(*course.at(course.gone + ahead)[:2])

    end = complex(*course.points[-1][:2])
    speed = min(cruise, course.speed_at(course.gone + now * TICK))
    if course.left < radius:
        way = gaze = at(course.left) - here
        speed = min(cruise, course.speed_at(course.length - abs(way)))
        if not course.speed_at(course.length):
            speed = min(speed, 0.25 * abs(way) / TICK)
        if abs(way) < 0.5 * radius:
            return Intent(_scaled(way, speed), stop=course.left, goal=end)
    else:
        way = at(max(2.0 * LEAD * now, 0.5 * radius)) - at(0.0)
        way = way / (abs(way) or 1.0) + (at(0.0) - here) / max(MENDING * now, radius)
        gaze = at(max(2.0 * GAZE * now, radius)) - here
    facing = cmath.phase(1j * gaze)
    off = abs(math.remainder(cmath.phase(1j * way) - motor.yaw, math.tau))
    if agent.character.is_natural and off > SQUARE_ON and settings.turn_speed:
        share = min((off - SQUARE_ON) / (SIDE_ON - SQUARE_ON), 1.0)
        speed = min(speed, speed + (SIDESTEP * settings.walk_speed - speed) * share)
    return Intent(_scaled(way, speed), facing, stop=course.left, goal=end)


def _scaled(way: complex, speed: float) -> tuple[float, float]:
    way *= speed / (abs(way) or 1.0)
    return way.real, way.imag
