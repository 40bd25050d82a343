"""Shows something else in a skill's place for a while. The path and the state machines never notice.

A skill that roots a running character leaves it its legs until it has stopped. Start, stop and turn clips
stand in for the plain steps, fitted to the distance or the angle that the motor covers.
"""

import math
from functools import cached_property

from ..clips.footwork import FootworkClip, Manoeuvre, read_footwork
from ..clock import TICK, TIME_SLACK
from ..maths.placement import heading
from ..model.controller import RUN
from ..model.skills import Skill
from ..motor.state import MotorState
from .character import Character
from .skill_instance import SkillInstance, StandIn
from .state import AgentState
from .stepping import STILL
from .trace import LayerTransition, LogKind

STAGGERING = 0.35
"""Of the walk speed: any slower, and a skill gets the legs at once."""
COLLAPSING = 0.2
"""Seconds for which the legs of a dying character run on."""
FADE_IN, FADE_OUT = 0.15, 0.25
STRETCH = 1.6
"""By how many times a clip's speed, distance or angle may differ from the character's."""
STRAIGHT = math.radians(30.0)
"""A start or a stop with more of a turn to it takes plain steps."""
LOOK_IN = 2.5
"""Times its braking distance: nearer to a stop than this, a character looks for a way into a stop clip."""


class StandIns:
    def __init__(self, character: Character) -> None:
        self._character = character
        self._legs = character.layers[0].name
        self._notes = [note.clip for note in character.controller.clips if note.footwork and note.clip]

    def step(self, before: MotorState, state: AgentState) -> SkillInstance | None:
        """Returns the idle, walk or run whose steps carry the character, if one does."""
        steps, shown = state.steps, state.skills.shown[self._legs]
        walking = shown if shown in steps.afoot else None
        if state.tick == 1:
            self._warn(state)
        if stand_in := steps.stand_in:
            if stand_in.clip:
                goes_on = walking and self._play(stand_in, stand_in.clip, before, state)
            else:
                goes_on = self._staggers(shown, state.time - stand_in.since, state)
            if not (goes_on and state.motor.grounded):
                self._give_back(stand_in, state)
        elif walking is None and shown and shown.start > state.time - 2.0 * TICK:
            self._run_out(shown, state)
        if walking and self._notes and not steps.stand_in and state.motor.grounded:
            self._choose(walking, before, state)
        if stand_in := steps.stand_in:
            stand_in.instance.stands_in_until = state.time
            self._keep_showing(stand_in, state)
            return walking or stand_in.instance
        return walking

    @cached_property
    def _clips(self) -> dict[str, FootworkClip | None]:
        library = self._character.library
        return {
            name: read_footwork(name, library.clip(name, cyclic=False), library.rig.leg)
            for name in self._notes
        }

    def _warn(self, state: AgentState) -> None:
        for name, clip in self._clips.items():
            if clip is None:
                text = (
                    f'"{name}" is not used: a start, stop or turn has to travel or turn by itself. '
                    "Use a version with root motion, or change its clip note"
                )
                state.note(LogKind.WARNING, name, text, time=0.0)

    def _run_out(self, shown: SkillInstance, state: AgentState) -> None:
        afoot = state.steps.afoot
        if afoot and state.trace.afoot[-1] and self._staggers(shown, 0.0, state):
            state.steps.stand_in = StandIn(afoot[-1], (self._legs,), shown.start)

    def _staggers(self, shown: SkillInstance | None, seconds: float, state: AgentState) -> bool:
        """Whether a skill that cannot move the character has the legs, while the character still moves."""
        if shown is None or shown.flight or shown.skill.move_factor or len(shown.layers) < 2:
            return False
        skill = shown.skill
        travel = self._character.library.clip(skill.clip, cyclic=False).travel
        if skill.root_motion and travel is not None and not skill.fatal:
            return False
        moving = state.motor.ground_speed > STAGGERING * self._character.handling.walk_speed
        return moving and not (skill.fatal and seconds > COLLAPSING)

    def _choose(self, walking: SkillInstance, before: MotorState, state: AgentState) -> None:
        steps, motor = state.steps, self._character.controller.motor
        speed = self._speed(state.motor)
        sets_off = steps.share and not state.trace.afoot[-1] and not self._speed(before)
        askew = math.remainder(_bearing(state.motor) - state.motor.yaw, math.tau)
        straight = abs(steps.to_turn) < STRAIGHT and abs(askew) < STRAIGHT
        if sets_off and not speed:
            if clip := self._nearest(Manoeuvre.TURN, steps.to_turn):
                self._begin(clip, 0.0, clip.progress[-1] / abs(steps.to_turn), walking, state)
        elif sets_off and straight:
            wanted = motor.run_speed if state.inputs.values[RUN] else motor.walk_speed
            if clip := self._nearest(Manoeuvre.START, wanted):
                self._begin(clip, 0.0, 1.0, walking, state)
        elif straight and steps.to_stop and steps.share >= 1.0:
            near = steps.to_stop < LOOK_IN * self._character.handling.braking_distance(speed)
            if near and (clip := self._nearest(Manoeuvre.STOP, speed)):
                self._join_stop(clip, steps.to_stop, walking, state)

    def _join_stop(self, clip: FootworkClip, left: float, walking: SkillInstance, state: AgentState) -> None:
        """Where the clip has the same foot down, and about as far to go."""
        same_foot = abs((clip.phases - state.gait.stride + 0.5) % 1.0 - 0.5) < 0.04
        scales = (clip.progress[-1] - clip.progress[same_foot]) / left
        if fitting := [scale for scale in scales.tolist() if 1.0 / STRETCH < scale < STRETCH]:
            scale = min(fitting, key=lambda scale: abs(math.log(scale)))
            self._begin(clip, clip.progress[-1] - scale * left, scale, walking, state)

    def _nearest(self, kind: Manoeuvre, size: float) -> FootworkClip | None:
        fitting = [
            clip
            for clip in self._clips.values()
            if clip and clip.kind is kind and 1.0 / STRETCH < size / clip.size < STRETCH
        ]
        return min(fitting, key=lambda clip: abs(math.log(size / clip.size)), default=None)

    def _begin(
        self, clip: FootworkClip, progress: float, scale: float, walking: SkillInstance, state: AgentState
    ) -> None:
        instance = SkillInstance(Skill(clip.name, clip=clip.name), state.time, 1.0)
        instance.clock.append(clip.time_at(progress))
        state.steps.stand_in = StandIn(instance, walking.layers, state.time, clip, progress, scale)

    def _play(self, stand_in: StandIn, clip: FootworkClip, before: MotorState, state: AgentState) -> bool:
        """Moves the clip on by as much as the character has moved. Returns whether it still fits."""
        steps, clock, speed = state.steps, stand_in.instance.clock, self._speed(state.motor)
        turn = (state.motor.yaw - before.yaw) * math.copysign(1.0, clip.size)
        moved = turn if clip.kind is Manoeuvre.TURN else speed * TICK
        stand_in.progress += max(moved, 0.0) * stand_in.scale
        time = clip.time_at(stand_in.progress)
        if clip.kind is not Manoeuvre.START and (stand_in.progress > 0.9 * clip.progress[-1] or not moved):
            time = max(time, clock[-1] + TICK)
        clock.append(time)
        if clip.kind is Manoeuvre.TURN:
            fits = not speed and turn > -TIME_SLACK
        elif clip.kind is Manoeuvre.STOP:
            fits = steps.to_stop is not None and abs(steps.to_turn) < STRAIGHT
        else:
            state.gait.stride += math.remainder(clip.phase_at(time) - state.gait.stride, 1.0)
            braking = speed < 0.99 * self._speed(before) or not speed
            fits = abs(steps.to_turn) < STRAIGHT and not braking
        if time >= clip.end and clip.kind is not Manoeuvre.START and not speed:
            steps.until = -math.inf
        return fits and time < clip.end

    def _speed(self, motor: MotorState) -> float:
        speed = motor.ground_speed
        return speed if speed > STILL * self._character.rig.leg else 0.0

    def _keep_showing(self, stand_in: StandIn, state: AgentState) -> None:
        """Also over any change between idle, walk and run, but not over what else has taken a layer."""
        for layer in stand_in.layers:
            transitions = state.trace.transitions[layer]
            is_free = not stand_in.clip or state.skills.shown[layer] in state.steps.afoot
            if is_free and transitions[-1].instance is not stand_in.instance:
                # Taking a layer back that was lost in this very tick needs no fade.
                lost = len(transitions) > 1 and transitions[-2].instance is stand_in.instance
                start = max(transitions[-1].start, stand_in.since if lost else state.time)
                transitions.append(LayerTransition(stand_in.instance, start, 0.0 if lost else FADE_IN))
            state.skills.fade_ends[layer] = max(state.skills.fade_ends[layer], state.time + FADE_OUT)

    @staticmethod
    def _give_back(stand_in: StandIn, state: AgentState) -> None:
        state.steps.stand_in = None
        clock = stand_in.instance.clock
        if len(clock) > 1:
            rate = clock[-1] - clock[-2]
            clock += [clock[-1] + rate * tick for tick in range(1, round(FADE_OUT / TICK) + 1)]
        for layer in stand_in.layers:
            transitions = state.trace.transitions[layer]
            if transitions[-1].instance is stand_in.instance:
                transitions.append(LayerTransition(state.skills.shown[layer], state.time, FADE_OUT))


def _bearing(motor: MotorState) -> float:
    x, y, _ = motor.velocity
    return heading(x, y) if x or y else motor.yaw
