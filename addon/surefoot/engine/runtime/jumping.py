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
from .clock import TICK, TIME_SLACK
from .intent import Cause, Refusal, Request
from .scene_query import SceneQuery
from .skill_instance import JumpState, SkillInstance
from .state import AgentState
from .trace import LogKind, Timing

LONGEST_RUN_UP = 0.35
"""Legs that the body may pass over planted feet while winding up."""
ON_TARGET = 0.05
"""Of the capsule's radius."""
AIM_PASSES = 8
"""Tries at finding where a moving target will be when the jump gets there."""
TURNING_SHARE = 0.7
"""The part of a flight in which the character turns to face its target."""


class Jumper:
    def __init__(self, library: Library, motor: Motor, query: SceneQuery, start_frame: float) -> None:
        self._library = library
        self._motor = motor
        self._query = query
        self._start_frame = start_frame

    def unmet(self, state: AgentState) -> Refusal | None:
        """Why no jump can start now."""
        if any(instance.flight and instance.flight.launch is None for instance in state.skills.running):
            return Refusal(Cause.TAKING_OFF, "it is taking off already")
        if self._jumps_spent(state) > self._motor.settings.air_jumps:
            return Refusal(Cause.AIRBORNE, "it is not on the ground")
        return None

    def begin(self, request: Request, state: AgentState) -> JumpState:
        skill = request.skill
        timing = self.timing(skill, math.hypot(*state.motor.velocity[:2]), state.motor.grounded)
        if request.wind_up is not None:
            timing = timing._replace(launch=request.wind_up)
        flight = JumpState(
            request.leap or unaimed(skill.jump.leap), timing, point=request.point, facing=request.facing
        )
        if skill.kind is SkillKind.FALL:
            flight.launch = state.air.last_grounded
        return flight

    @staticmethod
    def note_ground(state: AgentState) -> None:
        if state.motor.grounded:
            state.air.last_grounded, state.air.jumps, state.air.lost = state.time, 0, False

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
            wind_up = min(launch, LONGEST_RUN_UP * self._library.rig.leg / speed)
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
        self, instance: SkillInstance, flight: JumpState, command: MoveCommand, state: AgentState
    ) -> MoveCommand:
        """What the jump makes of the move that the inputs ask for."""
        steered = command.velocity is not None
        if flight.launch is None:
            if state.motor.grounded and state.time < instance.start + flight.timing.launch - TIME_SLACK:
                coasts = not steered and not flight.aimed
                return MoveCommand(state.motor.velocity[:2], exact=True) if coasts else command
            command = command._replace(launch=self._launch(instance, flight, state))
        if flight.contact is not None or flight.launch is None:
            return command
        if flight.goal is not None:
            command = MoveCommand(
                yaw=_turned(flight, state.time + TICK - flight.launch), exact=True, launch=command.launch
            )
        held = (
            instance.key is not None
            or not instance.skill.input
            or state.inputs.values.get(instance.skill.input)
        )
        return command._replace(stop_on_landing=not steered, cut_rise=not held)

    def follow(
        self, instance: SkillInstance, flight: JumpState, before: MotorState, state: AgentState, moving: bool
    ) -> bool:
        """Notes what the last tick did to the jump. Returns whether it is over."""
        if flight.launch is None:
            instance.passes = (state.time - instance.start) / max(flight.timing.launch, TICK) / 3.0
            return False
        if flight.contact is None:
            self._watch_flight(instance, flight, before, state)
        if flight.contact is None:
            instance.passes = (1.0 + min((state.time - flight.launch) / flight.expected, 1.0)) / 3.0
            if state.time - flight.launch < instance.skill.jump.timeout:
                return False
            if not state.air.lost:
                seconds = instance.skill.jump.timeout
                text = f"It never landed in {seconds:g} s: put ground under it, or aim elsewhere"
                state.note(LogKind.WARNING, instance.skill.name, text, instance.key)
            state.air.lost = True
            return True
        recovered = (state.time - flight.contact) / max(flight.timing.recovery, TIME_SLACK)
        over = recovered >= 1.0 or moving or not state.motor.grounded
        instance.passes = 1.0 if over else (2.0 + recovered) / 3.0
        return over

    def _watch_flight(
        self, instance: SkillInstance, flight: JumpState, before: MotorState, state: AgentState
    ) -> None:
        after, earlier = state.motor, state.time - TICK
        flight.blocker = flight.blocker or after.blocker
        if flight.facing is not None:
            yaw = flight.yaws[0] if flight.yaws else after.yaw
            flight.yaws = (yaw, yaw + math.remainder(flight.facing - yaw, math.tau))
        if (
            instance.skill.kind is SkillKind.JUMP
            and flight.apex is None
            and (after.velocity[2] <= 0 or after.grounded)
        ):
            flight.apex = earlier + min(max(before.velocity[2], 0.0) / self._motor.gravity.rise, TICK)
            state.fire(instance, APEX, flight.apex)
        if not after.grounded:
            return
        flight.contact = earlier + (after.touchdown or 0.0)
        state.fire(instance, LANDING, flight.contact)
        slack = ON_TARGET * self._motor.settings.radius + math.hypot(*after.velocity) * TICK
        if (
            flight.goal
            and math.dist(after.position, flight.goal) > slack + math.hypot(*after.platform_velocity) * TICK
        ):
            obstacle = flight.blocker or after.support
            own_side = obstacle == flight.leap.target
            cause = "the jump hits its side" if own_side else f'"{obstacle or "the floor"}" is in the way'
            self._miss(instance, flight, state, f"{cause}; change the jump height or start somewhere else")

    def _launch(self, instance: SkillInstance, flight: JumpState, state: AgentState) -> Triple:
        flight.launch = state.time
        flight.timing = flight.timing._replace(launch=state.time - instance.start)
        state.air.jumps = self._jumps_spent(state) + 1
        state.fire(instance, LAUNCH, state.time)
        leap = replace(
            flight.leap, intensity=flight.leap.intensity * self._bound_intensity(instance.skill, state)
        )
        try:
            velocity = self._aimed(instance, flight, leap, state) if flight.aimed else self._free(leap, state)
        except Unreachable as error:
            self._miss(instance, flight, state, str(error))
            velocity = self._free(replace(leap, strength=Strength.HEIGHT), state)
        rise = flight.goal[2] - state.motor.position[2] if flight.goal else 0.0
        flight.expected = max(ballistics.flight_time(velocity[2], rise, self._motor.gravity), TICK)
        return velocity

    def _jumps_spent(self, state: AgentState) -> int:
        """Walking off a ledge spends the jump from the ground, once the coyote time is over."""
        too_late = state.time - state.air.last_grounded > self._motor.settings.coyote_time + TIME_SLACK
        return max(state.air.jumps, too_late)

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

    def _free(self, leap: Leap, state: AgentState) -> Triple:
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

    def _aimed(self, instance: SkillInstance, flight: JumpState, leap: Leap, state: AgentState) -> Triple:
        start, gravity = state.motor.position, self._motor.gravity
        apex = leap.height * leap.intensity**2
        by_height = leap.strength in (Strength.HEIGHT, Strength.IMPULSE)
        # A target may move, and where it will be depends on how long the flight takes.
        seconds, goal = 0.0, start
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
        if point[2] - goal[2] > self._motor.settings.step_height:
            text = f'"{leap.target}" is in mid-air, so it lands on the ground below'
            state.note(LogKind.WARNING, instance.skill.name, text, instance.key)
        flight.goal = goal
        x, y = goal[0] - start[0], goal[1] - start[1]
        if math.hypot(x, y) > self._motor.settings.radius:
            turn = math.remainder(math.atan2(x, -y) - state.motor.yaw, math.tau)
            flight.yaws = (state.motor.yaw, state.motor.yaw + turn)
        return ballistics.velocity_for_time(start, goal, seconds, gravity)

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
        seconds = (leap.landing_frame - self._start_frame) / self._query.fps - state.time
        if seconds < shortest:
            earliest = math.ceil(self._start_frame + (state.time + shortest) * self._query.fps)
            raise Unreachable(f"frame {leap.landing_frame} is too early; choose frame {earliest} or later")
        return seconds

    def _miss(self, instance: SkillInstance, flight: JumpState, state: AgentState, cause: str) -> None:
        where = f' on "{flight.leap.target}"' if flight.leap.target else ""
        text = f"Cannot land{where}: {cause}"
        flight.miss = flight.miss or text
        state.note(LogKind.MISSED, instance.skill.name, text, instance.key)


def _turned(flight: JumpState, elapsed: float) -> float | None:
    if flight.yaws is None:
        return None
    fraction = min(elapsed / (TURNING_SHARE * flight.expected), 1.0)
    return flight.yaws[0] + (flight.yaws[1] - flight.yaws[0]) * fraction * fraction * (3.0 - 2.0 * fraction)


def unaimed(leap: Leap) -> Leap:
    """A target and a landing frame belong to one jump in a take, not to every press of a button."""
    strength = Strength.HEIGHT if leap.strength is Strength.LANDING_FRAME else leap.strength
    return replace(leap, target="", strength=strength)


def has_landed(state: AgentState) -> bool:
    """Whether the agent is on the ground, with no jump still to come down."""
    return state.motor.grounded and not any(
        instance.flight and instance.flight.contact is None for instance in state.skills.running
    )
