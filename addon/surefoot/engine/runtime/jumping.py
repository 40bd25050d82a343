"""Takes a jump or a fall through its three phases."""

import math
from dataclasses import replace

from ..clips.library import Library
from ..maths.placement import to_world
from ..model.jump import APEX, LANDING, LAUNCH, Leap, Strength
from ..model.skills import Skill, SkillKind
from ..motor import ballistics
from ..motor.ballistics import Unreachable
from ..motor.motor import Motor, MotorState, MoveCommand
from ..schema import Triple
from .active_skills import TIME_SLACK
from .scene_query import SceneQuery
from .skill_instance import JumpState, SkillInstance, Timing
from .state import TICK, AgentState, LogKind

LONGEST_RUN_UP = 0.35
"""Legs that the body may pass over planted feet while winding up."""
ON_TARGET = 0.05
"""Of the capsule's radius."""
TURNING_SHARE = 0.7
"""The part of a flight in which the character turns to face its target."""


class Jumper:
    def __init__(self, library: Library, motor: Motor, stage: SceneQuery, start_frame: float) -> None:
        self._library = library
        self._motor = motor
        self._stage = stage
        self._start_frame = start_frame

    def unmet(self, now: AgentState) -> str:
        """Why no jump can start now."""
        if any(run.flight and run.flight.launch is None for run in now.roster.running):
            return "it is taking off already"
        return "" if self._jumps_spent(now) <= self._motor.settings.air_jumps else "it is not on the ground"

    def begin(self, skill: Skill, leap: Leap, now: AgentState) -> JumpState:
        flight = JumpState(leap, self.timing(skill, math.hypot(*now.motor.velocity[:2]), now.motor.grounded))
        if skill.kind is SkillKind.FALL:
            flight.launch = now.last_grounded
        return flight

    def timing(self, skill: Skill, speed: float, grounded: bool = True) -> Timing:
        jump, clips = skill.jump, self._library.jump(skill.jump)

        def rate(length: float, wanted: float) -> float:
            return (length / wanted if wanted and length else 1.0) * skill.speed

        take_off_rate = rate(clips.take_off.duration, jump.take_off_time)
        launch = clips.lift / take_off_rate if jump.launch_at_lift else jump.launch_time
        tail = max(clips.take_off.duration / take_off_rate - launch, 0.0)
        if not grounded or skill.kind is SkillKind.FALL:
            wind_up = 0.0
        elif jump.launch_at_lift and speed:
            wind_up = min(launch, LONGEST_RUN_UP * self._library.figure.leg / speed)
        else:
            wind_up = launch
        entry = clips.lift * (1.0 - wind_up / launch) if launch else clips.lift
        # Clips are sampled at half ticks, so plain rounding would hang on the last digit.
        wind_up = math.floor(wind_up / TICK + 0.45) * TICK
        landing_rate = rate(clips.landing.duration, jump.landing_time)
        air_pass = clips.air.duration / rate(clips.air.duration, jump.air_time)
        recovery = (clips.landing.duration - clips.touch) / landing_rate
        return Timing(entry, wind_up, wind_up + tail, air_pass, landing_rate, recovery)

    def steer(
        self, run: SkillInstance, flight: JumpState, drive: MoveCommand, now: AgentState
    ) -> MoveCommand:
        """What the jump makes of the drive that the inputs ask for."""
        steered = drive.velocity is not None
        if flight.launch is None:
            if now.motor.grounded and now.time < run.start + flight.timing.launch - TIME_SLACK:
                coasts = not steered and not flight.leap.target
                return MoveCommand(now.motor.velocity[:2], exact=True) if coasts else drive
            drive = drive._replace(launch=self._launch(run, flight, now))
        if flight.contact is not None or flight.launch is None:
            return drive
        if flight.goal is not None:
            drive = MoveCommand(
                yaw=_turned(flight, now.time + TICK - flight.launch), exact=True, launch=drive.launch
            )
        held = run.key is not None or not run.skill.input or now.inputs.get(run.skill.input)
        return drive._replace(stop_on_landing=not steered, cut_rise=not held)

    def follow(
        self, run: SkillInstance, flight: JumpState, before: MotorState, now: AgentState, moving: bool
    ) -> bool:
        """Notes what the last tick did to the jump. Returns whether it is over."""
        if flight.launch is None:
            run.passes = (now.time - run.start) / max(flight.timing.launch, TICK) / 3.0
            return False
        if flight.contact is None:
            self._watch_flight(run, flight, before, now)
        if flight.contact is None:
            run.passes = (1.0 + min((now.time - flight.launch) / flight.expected, 1.0)) / 3.0
            if now.time - flight.launch < run.skill.jump.timeout:
                return False
            if not now.lost:
                text = (
                    f"It never landed in {run.skill.jump.timeout:g} s: put ground under it, or aim elsewhere"
                )
                now.note(LogKind.WARNING, run.skill.name, text, run.key)
            now.lost = True
            return True
        recovered = (now.time - flight.contact) / max(flight.timing.recovery, TIME_SLACK)
        over = recovered >= 1.0 or moving or not now.motor.grounded
        run.passes = 1.0 if over else (2.0 + recovered) / 3.0
        return over

    def _watch_flight(
        self, run: SkillInstance, flight: JumpState, before: MotorState, now: AgentState
    ) -> None:
        after, earlier = now.motor, now.time - TICK
        flight.blocker = flight.blocker or after.blocker
        if (
            run.skill.kind is SkillKind.JUMP
            and flight.apex is None
            and (after.velocity[2] <= 0 or after.grounded)
        ):
            flight.apex = earlier + min(max(before.velocity[2], 0.0) / self._motor.gravity.rise, TICK)
            now.fire(run, APEX, flight.apex)
        if not after.grounded:
            return
        flight.contact = earlier + (after.touchdown or 0.0)
        now.fire(run, LANDING, flight.contact)
        slack = ON_TARGET * self._motor.settings.radius + math.hypot(*after.velocity) * TICK
        if (
            flight.goal
            and math.dist(after.position, flight.goal) > slack + math.hypot(*after.platform_velocity) * TICK
        ):
            obstacle = flight.blocker or after.support
            own_side = obstacle == flight.leap.target
            cause = "the jump hits its side" if own_side else f'"{obstacle or "the floor"}" is in the way'
            self._miss(run, flight, now, f"{cause}; change the jump height or start somewhere else")

    def _launch(self, run: SkillInstance, flight: JumpState, now: AgentState) -> Triple:
        flight.launch = now.time
        flight.timing = flight.timing._replace(launch=now.time - run.start)
        now.jumps_since_grounded = self._jumps_spent(now) + 1
        now.fire(run, LAUNCH, now.time)
        leap = replace(flight.leap, intensity=flight.leap.intensity * self._bound_intensity(run.skill, now))
        try:
            velocity = self._aimed(run, flight, leap, now) if leap.target else self._free(leap, now)
        except Unreachable as error:
            self._miss(run, flight, now, str(error))
            velocity = self._free(replace(leap, strength=Strength.HEIGHT), now)
        rise = flight.goal[2] - now.motor.position[2] if flight.goal else 0.0
        flight.expected = max(ballistics.flight_time(velocity[2], rise, self._motor.gravity), TICK)
        return velocity

    def _jumps_spent(self, now: AgentState) -> int:
        """Walking off a ledge spends the jump from the ground, once the coyote time is over."""
        too_late = now.time - now.last_grounded > self._motor.settings.coyote_time + TIME_SLACK
        return max(now.jumps_since_grounded, too_late)

    def _bound_intensity(self, skill: Skill, now: AgentState) -> float:
        source = skill.jump.intensity_source
        if not source:
            return 1.0
        return max(now.inputs[source] if source in now.inputs else self._stage.number(source, now.time), 0.0)

    def _free(self, leap: Leap, now: AgentState) -> Triple:
        motor, gravity = now.motor, self._motor.gravity
        x = y = 0.0
        if leap.strength is Strength.IMPULSE:
            right, forward, up = (part * leap.intensity / leap.mass for part in leap.impulse)
            x, y = to_world(right, forward, motor.yaw)
        elif leap.strength is Strength.HEIGHT:
            up = ballistics.launch_speed(leap.height, gravity) * leap.intensity
        else:
            up = ballistics.velocity_for_time(
                motor.position, motor.position, self._seconds(leap, now, 0.0), gravity
            )[2]
        (vx, vy, _), (px, py, pz) = motor.velocity, motor.platform_velocity
        return x + vx * leap.momentum + px, y + vy * leap.momentum + py, up + pz

    def _aimed(self, run: SkillInstance, flight: JumpState, leap: Leap, now: AgentState) -> Triple:
        start, gravity = now.motor.position, self._motor.gravity
        apex = leap.height * leap.intensity**2
        by_height = leap.strength in (Strength.HEIGHT, Strength.IMPULSE)
        # A target may move, and where it will be depends on how long the flight takes.
        seconds, goal = 0.0, start
        for _ in range(8):
            point, goal = self._goal(leap.target, now.time + seconds)
            if by_height and point[2] - now.motor.soles[2] > apex:
                up, height = (self._stage.distance_text(d) for d in (point[2] - now.motor.soles[2], apex))
                raise Unreachable(f"it is {up} up and the jump height is {height}")
            rise, last = goal[2] - start[2], seconds
            up_speed = ballistics.launch_speed(apex, gravity)
            seconds = (
                ballistics.flight_time(up_speed, rise, gravity)
                if by_height
                else self._seconds(leap, now, rise)
            )
            if abs(seconds - last) < TIME_SLACK:
                break
        if point[2] - goal[2] > self._motor.settings.step_height:
            text = f'"{leap.target}" is in mid-air, so it lands on the ground below'
            now.note(LogKind.WARNING, run.skill.name, text, run.key)
        flight.goal = goal
        x, y = goal[0] - start[0], goal[1] - start[1]
        if math.hypot(x, y) > self._motor.settings.radius:
            turn = math.remainder(math.atan2(x, -y) - now.motor.yaw, math.tau)
            flight.yaws = (now.motor.yaw, now.motor.yaw + turn)
        return ballistics.velocity_for_time(start, goal, seconds, gravity)

    def _goal(self, target: str, time: float) -> tuple[Triple, Triple]:
        """The spot to land on, and where the capsule is when it stands there."""
        point = self._motor.world.top_of(target, time) or self._stage.mark(target, time).position
        goal = self._motor.standing_at(point, time)
        if goal is None:
            raise Unreachable("there is no ground to stand on there; move it over a floor")
        return point, goal

    def _seconds(self, leap: Leap, now: AgentState, rise: float) -> float:
        """The flight time that the leap asks for, which must at least let it come down onto `rise`."""
        shortest = math.sqrt(2.0 * max(rise, 0.0) / self._motor.gravity.rise) + TICK
        if leap.strength is Strength.FLIGHT_TIME:
            if leap.flight_time < shortest:
                raise Unreachable(f"the flight takes at least {shortest:.2f} s, not {leap.flight_time:g} s")
            return leap.flight_time
        seconds = (leap.landing_frame - self._start_frame) / self._stage.fps - now.time
        if seconds < shortest:
            earliest = math.ceil(self._start_frame + (now.time + shortest) * self._stage.fps)
            raise Unreachable(f"frame {leap.landing_frame} is too early; choose frame {earliest} or later")
        return seconds

    def _miss(self, run: SkillInstance, flight: JumpState, now: AgentState, cause: str) -> None:
        where = f' on "{flight.leap.target}"' if flight.leap.target else ""
        now.note(LogKind.MISSED, run.skill.name, f"Cannot land{where}: {cause}", run.key)


def _turned(flight: JumpState, elapsed: float) -> float | None:
    if flight.yaws is None:
        return None
    fraction = min(elapsed / (TURNING_SHARE * flight.expected), 1.0)
    return flight.yaws[0] + (flight.yaws[1] - flight.yaws[0]) * fraction * fraction * (3.0 - 2.0 * fraction)
