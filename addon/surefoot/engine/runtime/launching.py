"""Turns a jump's strength, and its target, into a velocity."""

import math
from dataclasses import replace

from ..clock import TICK, TIME_SLACK
from ..jumps.effort import Physique
from ..maths.placement import to_world
from ..model.jump import Leap, Strength
from ..model.skills import Skill
from ..motor import ballistics
from ..motor.ballistics import Unreachable
from ..motor.motor import Motor
from ..schema import Triple
from .scene_query import SceneQuery
from .skill_instance import JumpState
from .state import AgentState

AIM_PASSES = 8
"""Tries at finding where a moving target will be when the jump gets there."""
WIND_UP_SHARE = 0.45
"""The most that a crouch takes of the time until a landing frame."""


class Launcher:
    def __init__(self, motor: Motor, physique: Physique, query: SceneQuery, start_frame: float) -> None:
        self._motor, self._physique, self._query, self._start_frame = motor, physique, query, start_frame

    def leap(self, skill: Skill, flight: JumpState, state: AgentState) -> Leap:
        """With the intensity that it has now."""
        return replace(flight.leap, intensity=flight.leap.intensity * self._bound_intensity(skill, state))

    def time_left(self, leap: Leap, state: AgentState) -> float:
        """Until its landing frame."""
        return (leap.landing_frame - self._start_frame) / self._query.fps - state.time

    def foreseen(self, skill: Skill, flight: JumpState, state: AgentState) -> Triple:
        """About the velocity that the launch will have, for the crouch to match."""
        leap = self.leap(skill, flight, state)
        if leap.strength is Strength.LANDING_FRAME:
            left = self.time_left(leap, state)
            crouch = min(
                WIND_UP_SHARE * left, self._physique.effort(self._motor.gravity.rise * left / 2).seconds
            )
            leap = replace(leap, strength=Strength.FLIGHT_TIME, flight_time=left - crouch)
        try:
            if not flight.aimed:
                return self.free(leap, state)
            _, goal, seconds = self.aim(flight, leap, state)
            return ballistics.velocity_for_time(state.motor.position, goal, seconds, self._motor.gravity)
        except Unreachable:
            # The launch itself reports that, and jumps by height instead.
            return self.free(replace(leap, strength=Strength.HEIGHT), state)

    def _bound_intensity(self, skill: Skill, state: AgentState) -> float:
        source = skill.jump.intensity_source
        if not source:
            return 1.0
        return max(
            state.inputs.values[source]
            if source in state.inputs.values
            else self._query.number(source, state.time),
            0.0,
        )

    def free(self, leap: Leap, state: AgentState) -> Triple:
        motor, gravity = state.motor, self._motor.gravity
        x = y = 0.0
        if leap.strength is Strength.IMPULSE:
            right, forward, up = (part * leap.intensity / leap.mass for part in leap.impulse)
            x, y = to_world(right, forward, motor.yaw)
        elif leap.strength is Strength.HEIGHT:
            up = ballistics.launch_speed(leap.height, gravity) * leap.intensity
        else:
            up = ballistics.velocity_for_time(
                motor.position, motor.position, self._seconds(leap, state, 0.0), gravity
            )[2]
        (vx, vy, _), (px, py, pz) = motor.velocity, motor.platform_velocity
        return x + vx * leap.momentum + px, y + vy * leap.momentum + py, up + pz

    def aim(self, flight: JumpState, leap: Leap, state: AgentState) -> tuple[Triple, Triple, float]:
        """The spot to land on, where the capsule stands there, and the seconds that it takes."""
        start, gravity = state.motor.position, self._motor.gravity
        apex = leap.height * leap.intensity**2
        by_height = leap.strength in (Strength.HEIGHT, Strength.IMPULSE)
        # A target may move, and where it will be depends on how long the flight takes.
        seconds, point, goal = 0.0, start, start
        for _ in range(AIM_PASSES):
            point, goal = self._goal(flight, state.time + seconds)
            if by_height and point[2] - state.motor.soles[2] > apex:
                up, height = (self._query.distance_text(d) for d in (point[2] - state.motor.soles[2], apex))
                raise Unreachable(f"it is {up} up and the jump height is {height}")
            rise, last = goal[2] - start[2], seconds
            up_speed = ballistics.launch_speed(apex, gravity)
            seconds = (
                ballistics.flight_time(up_speed, rise, gravity)
                if by_height
                else self._seconds(leap, state, rise)
            )
            if abs(seconds - last) < TIME_SLACK:
                break
        return point, goal, seconds

    def _goal(self, flight: JumpState, time: float) -> tuple[Triple, Triple]:
        """The spot to land on, and where the capsule is when it stands there."""
        target = flight.leap.target
        point = (
            self._motor.world.top_of(target, time) or flight.point or self._query.mark(target, time).position
        )
        goal = self._motor.standing_at(point, time)
        if goal is None:
            raise Unreachable("there is no ground to stand on there; move it over a floor")
        return point, goal

    def _seconds(self, leap: Leap, state: AgentState, rise: float) -> float:
        """The flight time that the leap asks for, which must at least let it come down onto `rise`."""
        shortest = math.sqrt(2.0 * max(rise, 0.0) / self._motor.gravity.rise) + TICK
        if leap.strength is Strength.FLIGHT_TIME:
            if leap.flight_time < shortest:
                raise Unreachable(f"the flight takes at least {shortest:.2f} s, not {leap.flight_time:g} s")
            return leap.flight_time
        seconds = self.time_left(leap, state)
        if seconds < shortest:
            earliest = math.ceil(self._start_frame + (state.time + shortest) * self._query.fps)
            raise Unreachable(f"frame {leap.landing_frame} is too early; choose frame {earliest} or later")
        return seconds
