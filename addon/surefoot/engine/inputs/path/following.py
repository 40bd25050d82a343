"""Steers a take along its path. It only sets inputs, requests skills and drives the motor."""

import math
from collections.abc import Callable

import numpy as np

from ...errors import SurefootError
from ...model.jump import Leap, Strength
from ...model.skills import Repeat, Skill
from ...model.take import Key, KeyKind
from ...motor.motor import MoveCommand
from ...navigation.line import nearest_along
from ...navigation.pace import timetable, turn_time
from ...runtime.active_skills import TIME_SLACK
from ...runtime.character import Character
from ...runtime.driving import factors, root_velocity
from ...runtime.skill_instance import SkillInstance
from ...runtime.state import TICK, AgentState, LogKind
from .plan import ON_MARK, PathNode, PathPlan, detour
from .schedule import PathSchedule
from .state import PathState

PATH = "path"
BRUSHED = 0.15
"""Of the capsule's radius: pushed this far off the path it warns, and by a whole radius it gives up."""
CATCH_UP = 0.3
"""Of the walk speed."""
LEAP_SETTINGS = ("strength", "flight_time", "target", "intensity")

Request = Callable[[Skill, AgentState, Key | None], str]
"""Starts a skill, or says why it cannot."""


class PathFollower:
    def __init__(
        self, course: PathPlan, schedule: PathSchedule, character: Character, request: Request
    ) -> None:
        self._course = course
        self._stations = course.stations
        self._schedule = schedule
        self._character = character
        self._settings = character.controller.motor
        self._request = request
        schedule.check_start()

    def is_busy(self, now: AgentState) -> bool:
        """Whether there is more path to come. A skill that roots it for good, as death does, ends that."""
        skills = (run.skill for run in now.roster.running)
        stuck = any(not skill.move_factor and skill.repeat is not Repeat.ONCE for skill in skills)
        return now.time < now.journey.leave_at or not (now.journey.over or stuck)

    def prepare(self, now: AgentState) -> bool:
        """Before the machines: arrives, plans and jumps. Returns whether it is on the move."""
        journey = now.journey
        if journey.jump:
            self._watch_jump(journey.jump, journey, now)
        while not journey.over:
            if journey.jump and self._stations[journey.station].flown:
                return not self._stations[journey.station].stops
            if journey.rows is not None and journey.row == len(journey.rows):
                self._arrive(journey, now)
            elif self._is_upset(journey, now):
                journey.rows = None
                return not journey.strayed and factors(now)[0] > 0.0
            elif now.time < journey.leave_at - TIME_SLACK:
                return False
            elif self._stations[journey.station].flown:
                self._take_off(journey.station, self._schedule.wind_up(0.0), journey, now)
            elif journey.rows is None:
                self._plan(journey, now)
            else:
                self._wind_up(len(journey.rows) - journey.row, journey, now)
                return True
        return False

    def drive(self, now: AgentState) -> MoveCommand:
        """After the machines: what the path asks of the motor."""
        journey = now.journey
        if journey.jump and self._stations[journey.station].flown:
            goes_on = not self._stations[journey.station].stops and journey.speed
            return MoveCommand(now.motor.velocity[:2]) if goes_on else MoveCommand()
        if journey.rows is None or self._is_upset(journey, now):
            journey.rows = None
            return MoveCommand() if journey.strayed else self._carried_along(journey, now)
        x, y, yaw, journey.distance, journey.speed = journey.rows[journey.row].tolist()
        journey.row += 1
        return self._toward(x, y, yaw, journey, now)

    def _is_upset(self, journey: PathState, now: AgentState) -> bool:
        """Whether a skill has a say in where it goes. A jump with no target simply stays on the path."""
        hindered = False
        for run in now.roster.running:
            if run.flight and run.flight.goal and run.flight.contact is None:
                journey.strayed = True
                return True
            hindered = hindered or run.skill.move_factor < 1.0
        if hindered and not now.motor.grounded:
            journey.strayed = True
        return hindered or root_velocity(self._character, now) is not None

    def _toward(self, x: float, y: float, yaw: float, journey: PathState, now: AgentState) -> MoveCommand:
        motor = now.motor
        dx, dy = x - motor.soles[0], y - motor.soles[1]
        gap, step = math.hypot(dx, dy), journey.speed * TICK
        if gap - step > BRUSHED * self._settings.radius:
            if gap - step > self._settings.radius:
                return self._give_up(journey, now)
            if motor.blocker and motor.blocker != journey.brushed:
                journey.brushed = motor.blocker
                now.note(LogKind.WARNING, PATH, f'"{motor.blocker}" is in the way: move it or the path')
        most = step + (CATCH_UP * self._settings.walk_speed + self._settings.acceleration * TICK) * TICK
        rate = min(most / gap, 1.0) / TICK if gap else 0.0
        carried = motor.platform_velocity
        return MoveCommand((dx * rate - carried[0], dy * rate - carried[1]), yaw, exact=True)

    def _give_up(self, journey: PathState, now: AgentState) -> MoveCommand:
        obstacle = now.motor.blocker or journey.brushed or now.motor.support
        cause = f'"{obstacle}" blocks the path' if obstacle else "The path is blocked"
        if pinned := next((one for one in self._stations[journey.station :] if one.due is not None), None):
            frame = self._schedule.frame_of(now.time)
            raise SurefootError(
                f'Cannot reach "{pinned.name}". Frame {frame:.0f}: {cause}; move it or the path'
            )
        log = now.trace.log
        log[:] = [entry for entry in log if entry.subject != PATH or f'"{obstacle}"' not in entry.text]
        now.note(LogKind.WARNING, PATH, f"{cause}, so it stops there: move it or the path, or jump it")
        journey.over = True
        return MoveCommand()

    def _carried_along(self, journey: PathState, now: AgentState) -> MoveCommand:
        """Along the line at the speed that the running skills give or allow, but not past a stop."""
        line = journey.detour or self._course.line
        move_factor, change = factors(now)[0], self._settings.acceleration * TICK
        if rolling := root_velocity(self._character, now):
            speed = max(rolling[1], journey.speed - change, 0.0)
        else:
            holding = now.time < journey.leave_at or move_factor == 1.0
            limit = float(np.interp(journey.distance, line.distances, line.limits))
            wanted = 0.0 if holding else min(move_factor * (journey.cruise or self._course.speed), limit)
            speed = min(max(wanted, journey.speed - change), journey.speed + change)
        while not journey.detour and self._rolls_past(journey, speed):
            self._arrive(journey, now)
        station = self._stations[journey.station]
        end = line.length if journey.detour else journey.distance if station.flown else station.distance
        left = max(end - journey.distance, 0.0)
        journey.speed = min(speed, math.sqrt(2.0 * self._settings.acceleration * left), left / TICK)
        if not journey.speed:
            return MoveCommand()
        before, after = line.at(journey.distance + np.array([0.0, journey.speed * TICK]))
        journey.distance += journey.speed * TICK
        x, y = ((after - before) / TICK).tolist()
        most = self._course.agility.turn_speed * TICK
        turn = math.remainder(line.yaw_at(journey.distance) - now.motor.yaw, math.tau)
        return MoveCommand((x, y), now.motor.yaw + min(max(turn, -most), most), exact=True)

    def _rolls_past(self, journey: PathState, speed: float) -> bool:
        """Whether it is upon a station that asks for nothing."""
        station = self._stations[journey.station]
        if station.stops or station.flown or station.skill or station.due is not None:
            return False
        near = station.distance - journey.distance < speed**2 / self._settings.acceleration
        return near and not self._stations[journey.station + 1].flown

    def _plan(self, journey: PathState, now: AgentState) -> None:
        station, agility = self._stations[journey.station], self._course.agility
        if journey.station:
            self._rejoin(journey, now)
            journey.cruise = self._schedule.cruise(journey, now.time)
        pace = self._schedule.pace(journey, journey.cruise or self._course.speed)
        line = journey.detour or self._course.line
        if station.stops and station.due is None and station.facing is not None and journey.station:
            pace = pace.lasting(turn_time(math.remainder(station.facing - now.motor.yaw, math.tau), agility))
        journey.rows, journey.row = timetable(line, pace, now.motor.yaw, station.facing, agility, TICK), 0
        if len(journey.rows):
            fastest = min(journey.cruise, float(pace.speeds.max()))
            journey.running = 2.0 * fastest > self._settings.walk_speed + self._settings.run_speed

    def _rejoin(self, journey: PathState, now: AgentState) -> None:
        line, here = journey.detour or self._course.line, np.array(now.motor.soles[:2])
        end = line.length if journey.detour else self._stations[journey.station].distance
        start = min(journey.distance, end)
        gap = math.dist(line.at(journey.distance), here)
        if journey.strayed:
            journey.strayed, journey.speed = False, 0.0
        if gap > BRUSHED * self._settings.radius:
            ahead = line.between(start, min(start + 2.0 * gap, end))
            start = nearest_along(line.at(ahead), ahead, here)
            way_back = detour(line, (start, end), here, self._course.agility)
            journey.distance = start
            if way_back is not line:
                journey.detour, journey.distance = way_back, 0.0

    def _arrive(self, journey: PathState, now: AgentState) -> None:
        station = self._stations[journey.station]
        if station.due is not None and journey.station and not station.flown:
            self._check_on_mark(station, journey, now)
        if journey.detour or station.flown:
            beyond = math.dist(now.motor.soles[:2], station.spot[:2]) if not station.stops else 0.0
            journey.distance = station.distance + min(beyond, journey.speed * TICK)
        if station.stops:
            journey.speed = 0.0
            journey.leave_at = max(now.time if station.due is None else station.due, 0.0) + station.hold
        journey.rows = journey.detour = None
        journey.over = journey.station + 1 == len(self._stations)
        journey.station += not journey.over
        if station.skill and (reason := self._request(station.skill, now, None)):
            text = f'"{station.skill.name}" cannot start at "{station.name}": {reason}'
            now.note(LogKind.WARNING, PATH, text)

    def _check_on_mark(self, station: PathNode, journey: PathState, now: AgentState) -> None:
        if (
            station.spot[2] - now.motor.soles[2] > self._settings.height
            and not self._course.stage.world.movers
        ):
            raise SurefootError(
                f'Cannot reach "{station.name}": the path leads below it; add a jump or a ramp'
            )
        if math.dist(now.motor.soles[:2], station.spot[:2]) > ON_MARK + journey.speed * TICK:
            obstacle = now.motor.blocker or journey.brushed or now.motor.support
            raise SurefootError(
                f'Cannot reach "{station.name}": "{obstacle}" is in the way; move one of them'
            )

    def _wind_up(self, ticks_left: int, journey: PathState, now: AgentState) -> None:
        """Starts a running jump so that it launches as the take-off is reached."""
        if journey.jump or self._stations[journey.station].stops:
            return
        if self._stations[journey.station + 1].flown:
            seconds = ticks_left * TICK
            if seconds <= max(self._schedule.wind_up(journey.speed), TICK) + TIME_SLACK:
                self._take_off(journey.station + 1, seconds, journey, now)

    def _take_off(self, landing: int, wind_up: float, journey: PathState, now: AgentState) -> None:
        skill, name = self._schedule.jump, self._stations[landing].name
        seconds = self._schedule.flight_time(landing, now.time + wind_up)
        leap = Leap(Strength.FLIGHT_TIME, flight_time=seconds, target=name)
        if reason := self._request(skill, now, Key(kind=KeyKind.SKILL, leap=leap, own=LEAP_SETTINGS)):
            frame = self._schedule.frame_of(now.time)
            raise SurefootError(f'Cannot jump to "{name}" on frame {frame:.0f}: {reason}')
        journey.jump = now.trace.runs[-1]
        if flight := journey.jump.flight:
            flight.timing = flight.timing._replace(launch=wind_up)

    def _watch_jump(self, run: SkillInstance, journey: PathState, now: AgentState) -> None:
        flight, station = run.flight, self._stations[journey.station]
        if flight is None or flight.launch is None:
            journey.jump = run if run.end is None else None
            return
        if not station.flown:  # It ran off the edge before the take-off, and jumped from there.
            self._arrive(journey, now)
            station = self._stations[journey.station]
        if station.facing is not None:
            yaw = flight.yaws[0] if flight.yaws else now.motor.yaw
            flight.yaws = (yaw, yaw + math.remainder(station.facing - yaw, math.tau))
        journey.speed = math.hypot(*now.motor.velocity[:2])
        if flight.contact is None and run.end is None and flight.goal:
            return
        misses = [one for one in now.trace.log if one.kind is LogKind.MISSED and one.time >= run.start]
        if misses or flight.contact is None:
            cause = f'"{flight.blocker}" is in the way' if flight.blocker else "the jump is interrupted"
            raise SurefootError(misses[0].text if misses else f'Cannot land on "{station.name}": {cause}')
        journey.jump = None
        self._arrive(journey, now)
