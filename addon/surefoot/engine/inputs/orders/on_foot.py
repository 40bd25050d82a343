"""Takes an agent along one route: each stretch on foot, and the jump at its end."""

import math
from dataclasses import replace

import numpy as np

from ...clock import TICK
from ...maths.arrays import triple
from ...model.jump import Strength
from ...navigation.course import RESERVE, Course
from ...navigation.leaps import JumpLink
from ...navigation.navigator import Navigator
from ...navigation.routes import NavRoute
from ...navigation.sharing import navigator_of
from ...navigation.smoothing import smoothed
from ...runtime.agent import Agent
from ...runtime.driving import factors
from ...runtime.intent import Intent, Request, RequestHandle, RequestStatus
from ...runtime.momentum import CLIMBING
from ...schema import Triple
from .journey import ASTRAY, ON_THE_SPOT, Journey
from .steering import steer

SHORTEST_RUN_UP = 1.5
"""Radii. With less, it jumps from a stand."""
IN_LINE = math.radians(30.0)
RUNS_ON = math.radians(50.0)
"""A route that turns more than this after a landing is taken from a stand."""


class GroundJourney(Journey):
    def __init__(
        self, agent: Agent, navigator: Navigator, route: NavRoute, cruise: float, last: Triple | None = None
    ) -> None:
        """`last` is a point just off the navmesh to end on."""
        self.navigator, self.route = navigator, route
        self._radius, handling = navigator.mesh.radius, agent.character.handling
        self._links = list(route.links)
        self.courses = []
        for leg, link in zip(route.legs, (*route.links, None), strict=True):
            points = smoothed(navigator.mesh, leg, handling.turning_radius(cruise) / RESERVE, bool(link))
            leave = link.speed if link and self._run_up(link) else 0.0
            self.courses.append(
                Course([*points, last] if last and not link else points, handling, self._radius, leave)
            )
        self._jump: RequestHandle | None = None

    @property
    def left(self) -> float:
        flown = sum(link.speed * link.seconds for link in self._links)
        return flown + sum(course.left for course in self.courses)

    @property
    def is_committed(self) -> bool:
        return self._jump is not None

    def is_over(self, agent: Agent) -> bool:
        return not self._links and self._is_at_end(agent)

    def is_open(self, agent: Agent) -> bool:
        return navigator_of(agent).is_open(self.courses[0].ahead)

    def line(self) -> list[Triple]:
        mesh, athlete, points = self.navigator.mesh, self.navigator.athlete, list[Triple]()
        for course, link in zip(self.courses, (*self._links, None), strict=True):
            height = course.at(course.gone)[2]
            for distance in np.linspace(course.gone, course.length, math.ceil(course.left / mesh.radius) + 1):
                x, y, _ = course.at(distance)
                place = mesh.locate((x, y, height), mesh.radius, 0.5 * mesh.height)
                points.append((x, y, height := place.point[2] if place else height))
            points += map(triple, link.arc(athlete.gravity)) if link and athlete else ()
        return points

    def wanted_speed(self, cruise: float) -> float:
        """A run-up may need more than the cruise."""
        link = self._links[0] if self._links else None
        return max(cruise, link.speed) if link and self.courses[0].left <= self._run_up(link) else cruise

    def seconds(self, agent: Agent, cruise: float) -> float:
        seconds, speed = 0.0, agent.state.motor.ground_speed
        slowing = CLIMBING if agent.character.is_natural else 0.0
        for number, course in enumerate(self.courses):
            seconds += course.seconds(speed, cruise, slowing)
            if number < len(self._links):
                link = self._links[number]
                run_up = min(self._run_up(link), course.left)
                seconds += link.seconds - run_up * max(1.0 / cruise - 1.5 / link.speed, 0.0)
                speed = link.speed if self._runs_on(agent, number) else 0.0
        return seconds

    def decide(self, agent: Agent) -> None:
        if self._jump:
            self._watch(self._jump)
        if self._jump:
            return
        motor, course = agent.state.motor, self.courses[0]
        gap = course.advance(motor.soles, 2.0 * self._radius + agent.state.motor.ground_speed * TICK)
        self.is_astray = motor.grounded and (gap > ASTRAY * self._radius or self._is_on_another_floor(agent))
        if self._links and motor.grounded and not self.is_astray:
            self._take_off(agent, self._links[0])

    def intent(self, agent: Agent, cruise: float) -> Intent:
        link, motor = self._links[0] if self._links else None, agent.state.motor
        if link and self._jump and (instance := self._jump.instance) and instance.flight:
            seconds = instance.start + instance.flight.timing.launch - agent.state.time
            if instance.flight.launch is None and seconds > 0.5 * TICK:
                # The link was flown from its very start, so that is where the soles must be at the launch.
                x, y = ((link.start.point[axis] - motor.soles[axis]) / max(seconds, TICK) for axis in (0, 1))
                return Intent((x, y), motor.yaw, planned=True)
            return Intent(motor.velocity[:2], planned=True) if self._runs_on(agent, 0) else Intent()
        if link and self._is_at_end(agent):
            return Intent(facing=link.yaw)
        return steer(agent, self.courses[0], self.wanted_speed(cruise))

    def _is_at_end(self, agent: Agent) -> bool:
        course, motor = self.courses[0], agent.state.motor
        near = math.dist(motor.soles[:2], course.points[-1][:2]) < ON_THE_SPOT * self._radius
        slow = agent.state.motor.ground_speed < 3.0 * agent.character.handling.gentle * TICK
        return near and slow and course.left < self._radius and motor.grounded

    def _is_on_another_floor(self, agent: Agent) -> bool:
        """Corners far apart say little of the ground between them, so this is asked only near one."""
        course, mesh = self.courses[0], self.navigator.mesh
        nearest = min(abs(distance - course.gone) for distance in course.distances)
        return abs(agent.state.motor.soles[2] - course.at(course.gone)[2]) > 0.6 * mesh.height + 2.0 * nearest

    def _run_up(self, link: JumpLink) -> float:
        length = math.dist(link.run_up.point[:2], link.start.point[:2])
        return length if length > SHORTEST_RUN_UP * self._radius else 0.0

    def _runs_on(self, agent: Agent, number: int) -> bool:
        """Whether there is room, and reason, to keep the speed of that jump when it lands."""
        link, course = self._links[number], self.courses[number + 1]
        room = agent.character.handling.braking_distance(link.speed) + self._radius
        (x, y, _), (ahead_x, ahead_y, _) = link.end.point, course.at(room)
        turn = math.remainder(math.atan2(ahead_x - x, y - ahead_y) - link.yaw, math.tau)
        ahead = x + room * math.sin(link.yaw), y - room * math.cos(link.yaw)
        is_free = course.length > room and self.navigator.mesh.cast(link.end, *ahead).share == 1.0
        return is_free and abs(turn) < RUNS_ON

    def _take_off(self, agent: Agent, link: JumpLink) -> None:
        character, motor, speed = agent.character, agent.state.motor, agent.state.motor.ground_speed
        if self.courses[0].left > max(self._run_up(link), self._radius) or not factors(agent.state)[0]:
            return
        skill = character.skills[character.controller.jump]
        in_line = abs(math.remainder(link.yaw - motor.yaw, math.tau)) < IN_LINE
        gap, wind_up = math.dist(motor.soles[:2], link.start.point[:2]), None
        if self._run_up(link) and speed > 0.1 * link.speed:
            ticks = max(round(agent.jumper.timing(skill, speed).launch / TICK), 1)
            if gap > speed * ticks * TICK and self.courses[0].left > 0.0:
                return
            wind_up = max(round(gap / speed / TICK), 1) * TICK
        elif not (in_line and gap < 0.2 * self._radius):
            return
        leap = replace(skill.jump.leap, strength=Strength.FLIGHT_TIME, flight_time=link.seconds)
        leap = replace(leap, target="", intensity=1.0)
        jump = agent.request(Request(skill, leap=leap, point=link.end.point, wind_up=wind_up))
        self._jump, self.trouble = (None, jump.refusal.text) if jump.refusal else (jump, "")

    def _watch(self, jump: RequestHandle) -> None:
        flight = jump.instance.flight if jump.instance else None
        if flight and flight.contact is not None:
            del self._links[0], self.courses[0]
            self.trouble = "a jump on the way does not land" if flight.miss else ""
            self._jump = None
        elif jump.status is not RequestStatus.RUNNING:
            self._jump = None
