"""Takes a jump or a fall through its three phases."""

import math
from dataclasses import replace

from ..clock import TICK, TIME_SLACK
from ..jumps import exerting
from ..jumps.effort import LONGEST_CROUCH, physique_of
from ..maths.placement import heading
from ..model.jump import APEX, LANDING, LAUNCH, Leap, Strength
from ..model.skills import Skill, SkillKind
from ..motor import ballistics
from ..motor.ballistics import Unreachable
from ..motor.motor import Motor, MotorState, MoveCommand
from ..motor.settings import Feel
from ..schema import Triple
from .character import Character
from .intent import Cause, Intent, Refusal, Request
from .launching import WIND_UP_SHARE, Launcher
from .scene_query import SceneQuery
from .skill_instance import JumpState, SkillInstance
from .state import AgentState
from .trace import LogKind, Timing

LONGEST_RUN_UP = 0.35
"""Legs that the body may pass over planted feet while winding up."""
ON_TARGET = 0.05
"""Of the capsule's radius."""
TURNING_SHARE = 0.7
"""The part of a flight in which the character turns to face its target."""
RISING = 1.5
"""Rising from a landing takes this many times as long as sinking into the same crouch."""


class Jumper:
    def __init__(self, character: Character, motor: Motor, query: SceneQuery, start_frame: float) -> None:
        self._library, self._skills = character.library, character.skills
        self.physique = physique_of(character.rig, motor.gravity.rise)
        self._is_natural = motor.settings.feel is Feel.NATURAL
        self._motor = motor
        self._launcher = Launcher(motor, self.physique, query, start_frame)

    def unmet(self, state: AgentState) -> Refusal | None:
        """Why no jump can start now."""
        if any(instance.flight and instance.flight.launch is None for instance in state.skills.running):
            return Refusal(Cause.TAKING_OFF, "it is taking off already")
        if self._jumps_spent(state) > self._motor.settings.air_jumps:
            return Refusal(Cause.AIRBORNE, "it is not on the ground")
        return None

    def begin(self, request: Request, state: AgentState) -> JumpState:
        skill, motor = request.skill, state.motor
        leap, speed = request.leap or unaimed(skill.jump.leap), motor.ground_speed
        flight = JumpState(leap, self.timing(skill, speed), point=request.point, facing=request.facing)
        if skill.kind is SkillKind.FALL:
            flight.launch = state.air.last_grounded
            self._note_gait(skill, flight, state)
            return flight
        launch = self._launcher.foreseen(skill, flight, state)
        flight.timing = self.timing(skill, speed, motor.grounded, launch[2], self._patience(leap, state))
        if request.wind_up is not None:
            flight.timing = flight.timing._replace(launch=request.wind_up)
        self._note_gait(skill, flight, state)
        self._note_push(skill, flight, motor, launch)
        return flight

    @staticmethod
    def note_ground(state: AgentState) -> None:
        if state.motor.grounded:
            state.air.last_grounded, state.air.jumps, state.air.lost = state.time, 0, False

    def timing(
        self,
        skill: Skill,
        speed: float,
        grounded: bool = True,
        up_speed: float | None = None,
        patience: float = LONGEST_CROUCH,
    ) -> Timing:
        """A Natural body crouches for as long as `up_speed` takes, but no longer than `patience` seconds."""
        jump, clips = skill.jump, self._library.jump(skill.jump)

        def rate(length: float, wanted: float) -> float:
            return (length / wanted if wanted and length else 1.0) * skill.speed

        take_off_rate = rate(clips.take_off.duration, jump.take_off_time)
        launch = clips.lift / take_off_rate if jump.launch_at_lift else jump.launch_time
        tail = max(clips.take_off.duration / take_off_rate - launch, 0.0)
        if self._takes_its_time(skill) and jump.crouches_freely:
            usual = ballistics.launch_speed(jump.leap.height, self._motor.gravity)
            needed = self.physique.effort(usual if up_speed is None else up_speed).seconds / skill.speed
            launch = max(launch, min(needed, patience))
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
        self,
        instance: SkillInstance,
        flight: JumpState,
        intent: Intent,
        command: MoveCommand,
        state: AgentState,
    ) -> MoveCommand:
        """What the jump makes of the move that the inputs ask for."""
        steered = command.velocity is not None
        if flight.launch is None:
            if state.motor.grounded and state.time < instance.start + flight.timing.launch - TIME_SLACK:
                if not (flight.aimed or (steered and intent.velocity is not None)):
                    return MoveCommand(state.motor.velocity[:2], exact=True)
                return command if intent.planned else self._crouching(instance.skill, flight, command, state)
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
        over = recovered >= 1.0 or moving or flight.body.is_hard or not state.motor.grounded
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
        self._note_landing(instance.skill, flight, before, state)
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
        leap = self._launcher.leap(instance.skill, flight, state)
        try:
            velocity = (
                self._aimed(instance, flight, leap, state)
                if flight.aimed
                else self._launcher.free(leap, state)
            )
        except Unreachable as error:
            self._miss(instance, flight, state, str(error))
            velocity = self._launcher.free(replace(leap, strength=Strength.HEIGHT), state)
        rise = flight.goal[2] - state.motor.position[2] if flight.goal else 0.0
        flight.expected = max(ballistics.flight_time(velocity[2], rise, self._motor.gravity), TICK)
        self._note_push(instance.skill, flight, state.motor, velocity)
        return velocity

    def _takes_its_time(self, skill: Skill) -> bool:
        """Whether the legs' work may change a jump's timing."""
        return self._is_natural and not skill.jump.as_authored and bool(self.physique.room)

    def _patience(self, leap: Leap, state: AgentState) -> float:
        """The longest that a crouch may take."""
        if any(state.inputs.move):
            return LONGEST_RUN_UP * self.physique.leg / max(self._motor.settings.walk_speed, TIME_SLACK)
        if leap.strength is Strength.LANDING_FRAME:
            return WIND_UP_SHARE * self._launcher.time_left(leap, state)
        return LONGEST_CROUCH

    def _crouching(
        self, skill: Skill, flight: JumpState, command: MoveCommand, state: AgentState
    ) -> MoveCommand:
        """A body that crouches on both feet gathers no more speed than they can stay under."""
        if command.velocity is None or flight.body.stride or not self._takes_its_time(skill):
            return command
        allowed = LONGEST_RUN_UP * self.physique.leg / flight.timing.launch
        share = max(allowed, state.motor.ground_speed) / max(math.hypot(*command.velocity), allowed)
        x, y = (part * min(share, 1.0) for part in command.velocity)
        return command._replace(velocity=(x, y))

    def _note_gait(self, skill: Skill, flight: JumpState, state: AgentState) -> None:
        """Fits the jump into the walk or run that is playing."""
        walking, body = (
            next((one for one in reversed(state.skills.running) if one.strides), None),
            flight.body,
        )
        if walking and not skill.jump.as_authored and exerting.is_striding(state.motor, self._library):
            body.gait, body.rate, falls = walking.mixes[-1][1], state.gait.rate, skill.kind is SkillKind.FALL
            phase = state.gait.stride + body.rate * flight.timing.launch
            exerting.note_stride(body, self._library, skill.jump, phase, falls)

    def _note_push(self, skill: Skill, flight: JumpState, motor: MotorState, launch: Triple) -> None:
        body = flight.body
        if motor.grounded and not skill.jump.as_authored:
            exerting.note_push(body, motor, launch)
            body.take_off = self.physique.effort(
                body.push[2], flight.timing.launch, running=bool(body.stride)
            )

    def _note_landing(self, skill: Skill, flight: JumpState, before: MotorState, state: AgentState) -> None:
        jump, body, late = skill.jump, flight.body, TICK - (state.motor.touchdown or 0.0)
        if jump.as_authored:
            return
        x, y, up = state.motor.arc or before.velocity
        falling = (x, y, ballistics.advance(up, TICK - late, self._motor.gravity)[1])
        drop = falling[2] ** 2 / (2.0 * self._motor.gravity.fall)
        if self._is_natural and drop > jump.roll_drop * self._motor.settings.height:
            body.is_hard = self._may_roll(jump.roll, flight)
        exerting.note_impact(body, self._library, state.motor, falling)
        if body.stride and body.runs_on:
            state.gait.stride = state.trace.strides[-1] = body.stride.touch + body.rate * late
            state.gait.last_strode = state.time
        body.landing = self.physique.effort(-body.impact[2], running=body.runs_on)
        if self._takes_its_time(skill) and not jump.landing_time:
            needed = (body.landing.drive + RISING * body.landing.sink) / skill.speed
            flight.timing = flight.timing._replace(recovery=max(flight.timing.recovery, needed))

    def _may_roll(self, name: str, flight: JumpState) -> bool:
        """A jump of a route goes on along it, and one at a target stays there."""
        roll = self._skills.get(name)
        if not roll or not roll.clip or flight.point:
            return False
        return not flight.aimed or not roll.root_motion or self._library.clip(roll.clip, False).travel is None

    def _jumps_spent(self, state: AgentState) -> int:
        """Walking off a ledge spends the jump from the ground, once the coyote time is over."""
        too_late = state.time - state.air.last_grounded > self._motor.settings.coyote_time + TIME_SLACK
        return max(state.air.jumps, too_late)

    def _aimed(self, instance: SkillInstance, flight: JumpState, leap: Leap, state: AgentState) -> Triple:
        start, gravity = state.motor.position, self._motor.gravity
        point, goal, seconds = self._launcher.aim(flight, leap, state)
        if point[2] - goal[2] > self._motor.settings.step_height:
            text = f'"{leap.target}" is in mid-air, so it lands on the ground below'
            state.note(LogKind.WARNING, instance.skill.name, text, instance.key)
        flight.goal = goal
        x, y = goal[0] - start[0], goal[1] - start[1]
        if math.hypot(x, y) > self._motor.settings.radius:
            turn = math.remainder(heading(x, y) - state.motor.yaw, math.tau)
            flight.yaws = (state.motor.yaw, state.motor.yaw + turn)
        return ballistics.velocity_for_time(start, goal, seconds, gravity)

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
    """Whether the agent is on the ground or afloat, with no jump still to come down."""
    return (state.motor.grounded or state.motor.floats) and not any(
        instance.flight and instance.flight.contact is None for instance in state.skills.running
    )
