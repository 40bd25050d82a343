"""The clocks of playing clips. Walks and runs share a phase that keeps pace with the ground."""

import math
from typing import NamedTuple

from ..clock import TICK
from ..model.motions import Weights
from ..model.skills import Repeat, Skill
from ..motor.state import MotorState
from .blend_player import BlendSpacePlayer
from .character import Character
from .momentum import trim_at_speed
from .skill_instance import SkillInstance
from .stand_ins import StandIns
from .state import AgentState
from .stepping import Stepper

RATE_SHARE = 0.65
"""How much of a change of speed is met by stepping faster; longer steps do the rest."""
LONGEST_STRIDE = 1.12
SLOWEST_RATE, FASTEST_RATE = 0.6, 4.0
QUICKER_ON_SLOPES = 0.8
"""Steps up and down hill are shorter and quicker: by this much at 45°."""
SLOPE_SECONDS, CLIMB_SECONDS = 0.15, 0.2
FORGOTTEN = 0.4
"""Seconds after which a new walk starts afresh rather than in step with the last."""


class CyclePace(NamedTuple):
    """Of the cycles in a blend: the weighted mean of their periods, and how fast the blend covers ground."""

    period: float
    speed: float


class GaitClock:
    def __init__(self, character: Character) -> None:
        self._character = character
        self._player = BlendSpacePlayer(character)
        self._stepper = Stepper(character, self._player) if character.is_natural else None
        self._stand_ins = StandIns(character)
        self._last_pace: tuple[Weights, CyclePace | None] = ((), None)

    def begin(self, instance: SkillInstance, state: AgentState) -> float:
        """Returns the length of one pass at its own rate."""
        skill, cyclic = instance.skill, instance.skill.repeat is Repeat.LOOP
        if not any(instance.trim) and not instance.skill.motion:
            instance.trim = trim_at_speed(self._character, skill, state.motor.ground_speed)
        weights = instance.blend = self._player.begin(instance, state)
        instance.mixes.append(
            (state.time, self._stepper.adopt(instance, state) if self._stepper else weights)
        )
        instance.strides = cyclic and self._pace(weights) is not None
        steps = instance.strides or skill.motion or (state.steps.share and instance in state.steps.afoot)
        if cyclic and steps and state.time - state.gait.last_strode > FORGOTTEN:
            phase = 0.0 if state.tick else state.trace.phase
            state.gait.stride = state.trace.strides[-1] = math.ceil(state.gait.stride) + phase
        length = sum(weight * self._character.clip(name, cyclic).duration for name, weight in weights)
        return max(length - sum(instance.trim), 0.0)

    def step(self, before: MotorState, state: AgentState) -> None:
        """Moves blend spaces and the shared phase on by a tick. The phase runs on while a walk fades out."""
        leader, gait, steps = None, state.gait, state.steps
        for instance in state.skills.running:
            if instance.skill.motion and self._player.step(instance, state):
                instance.strides = instance.skill.repeat is Repeat.LOOP and bool(self._pace(instance.blend))
                if instance not in steps.afoot:
                    instance.mixes.append((state.time, instance.blend))
            if instance.strides and (leader is None or len(instance.layers) >= len(leader.layers)):
                leader = instance
        walking = None
        if self._stepper:
            self._stepper.step(before, state)
            walking = self._stand_ins.step(before, state)
        state.trace.afoot.append(bool(walking and steps.share and state.motor.grounded))
        if leader := walking if walking and steps.share else leader:
            gait.last_strode = state.time
            if state.motor.grounded and (pace := self._pace(leader.mixes[-1][1])):
                speed = state.motor.ground_speed
                gait.slope += (_slope(before, state.motor, speed) - gait.slope) * TICK / SLOPE_SECONDS
                gait.climb += (gait.slope - gait.climb) * TICK / CLIMB_SECONDS
                skill = steps.walker.skill if leader is walking and steps.walker else leader.skill
                gait.rate = _rate(pace, speed, skill) * (1.0 + QUICKER_ON_SLOPES * gait.slope)
                if leader is walking:
                    gait.rate = max(gait.rate, steps.least_rate) if gait.stride < steps.until else 0.0
        state.gait.stride += state.gait.rate * TICK
        state.trace.strides.append(state.gait.stride)

    @staticmethod
    def coast(state: AgentState) -> None:
        """A `step` in which nothing changes but the phase."""
        gait, trace = state.gait, state.trace
        if gait.last_strode > state.time - 1.5 * TICK:
            gait.last_strode = state.time
        gait.stride += gait.rate * TICK
        for instance in state.skills.running:
            instance.passes += gait.rate * TICK * instance.strides
        trace.afoot.append(trace.afoot[-1])
        trace.strides.append(gait.stride)

    def passes(self, instance: SkillInstance, state: AgentState) -> float:
        if instance.strides:
            return instance.passes + state.gait.rate * TICK
        return max((state.time - instance.start) / instance.period, instance.passes)

    def _pace(self, weights: Weights) -> CyclePace | None:
        """None if no clip of the blend steps. A clip that stands shortens the stride but not the period."""
        if weights is not self._last_pace[0]:
            share = seconds = x = y = 0.0
            for name, weight in weights:
                if step := self._character.step_of(name):
                    share, seconds = share + weight, seconds + weight * step.period
                    x, y = x + weight * step.stride[0], y + weight * step.stride[1]
            pace = CyclePace(seconds / share, math.hypot(x, y) * share / seconds) if share else None
            self._last_pace = weights, pace
        return self._last_pace[1]


def _rate(pace: CyclePace, speed: float, skill: Skill) -> float:
    """Cycles per second."""
    ratio = speed / pace.speed if pace.speed > 1e-6 else 1.0
    fitted = min(max(ratio**RATE_SHARE, ratio / LONGEST_STRIDE, SLOWEST_RATE), FASTEST_RATE)
    return fitted * skill.speed / (skill.duration or pace.period)


def _slope(before: MotorState, after: MotorState, speed: float) -> float:
    """How steeply the agent has just gone up or down, from 0 to 1."""
    rise = (after.soles[2] - before.soles[2]) / TICK - after.platform_velocity[2]
    return min(abs(rise) / speed, 1.0) if speed and before.grounded else 0.0
