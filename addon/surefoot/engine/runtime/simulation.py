"""The tick loop: inputs, then machines, then skills, then the motor. It touches no bones."""

import math
from collections.abc import Generator
from dataclasses import replace

from ..authoring.defaults import placed_clip
from ..inputs.path.following import PathFollower
from ..inputs.path.plan import lay_out
from ..inputs.path.schedule import PathSchedule
from ..model.controller import MOVE, RUN
from ..model.skills import Skill, SkillKind
from ..model.take import LONGEST_TAKE, Key, KeyKind, Take
from ..motor.motor import start_motor
from .active_skills import TIME_SLACK
from .character import Character
from .driving import desired_move, with_root_motion
from .jumping import Jumper
from .machine_runner import MachineRunner
from .scene_query import SceneQuery
from .skill_runner import SkillRunner, unaimed
from .state import TICK, TICKS_PER_SECOND, AgentState, LogKind, Trace

KEY_SLACK = 0.02 * TICK
"""Stored times are single precision; a key this close after a tick belongs to it."""
LONGEST_FALL = 600.0
REPORT_EVERY = 10 * TICKS_PER_SECOND


class Simulation:
    def __init__(
        self, character: Character, take: Take, stage: SceneQuery, resume: AgentState | None = None
    ) -> None:
        course = lay_out(character, take, stage) if take.path else None
        if course:
            take, stage = replace(take, start=course.start), course.stage
        self.character = character
        self.take = take
        self.stage = stage
        self.keys = sorted(take.keys, key=lambda key: key.time)
        start = take.start
        self.motor, state, self.start_messages = start_motor(
            character.controller.motor,
            stage.world,
            stage.gravity,
            start.position,
            start.facing,
            start.velocity,
        )
        self._jumper = Jumper(character.library, self.motor, stage, start.frame)
        self._caster = SkillRunner(character, self._jumper)
        machines = [machine for machine in character.controller.machines if machine.states]
        self._switchers = [MachineRunner(machine, character.skills, self._caster) for machine in machines]
        self._bound = [skill for skill in character.skills.values() if skill.input]
        self._follower = course and PathFollower(
            course,
            PathSchedule(course, character, self._jumper, self.motor.gravity),
            character,
            self._request,
        )
        self.now = resume.saved() if resume else self._begun(AgentState(state))

    @property
    def trace(self) -> Trace:
        return self.now.trace

    def run(self, seconds: float) -> Generator[float, None, None]:
        """Steps until that time, now and then yielding how far it has come."""
        ticks = math.ceil(seconds * TICKS_PER_SECOND - TIME_SLACK)
        while self.now.tick < ticks:
            self.step()
            if self.now.tick % REPORT_EVERY == 0:
                yield self.now.tick / ticks

    def run_out(self, whole_path: bool = True) -> None:
        """Steps until all that the take asks for has happened and faded, or the character is lost."""
        for _ in self.running_out(whole_path):
            pass

    def running_out(self, whole_path: bool = True) -> Generator[float, None, None]:
        """The same, now and then yielding a guess at how far it has come."""
        while self._is_busy(whole_path) and self.now.time < LONGEST_TAKE:
            self.step()
            if self.now.tick % REPORT_EVERY == 0:
                yield self.now.time / (self.now.time + 60.0)

    def step(self) -> None:
        now = self.now
        self._read_keys(now)
        if now.pressed or now.buffered:
            self._press(now)
        if self._follower:
            self._follow(self._follower.prepare(now), now)
        for switcher, place in zip(self._switchers, now.places, strict=True):
            switcher.update(place, now)
        if now.roster.changed:
            self._caster.show(now)
        now.pressed.clear()
        now.events.clear()

        if self._follower and not now.journey.over:
            drive = wish = self._follower.drive(now)
        else:
            wish = desired_move(self.character, now, self.take.start.facing)
            drive = with_root_motion(self.character, wish, now)
        for run in now.roster.running:
            if run.flight:
                drive = self._jumper.steer(run, run.flight, drive, now)
        before = now.motor
        now.motor = self.motor.step(before, drive, now.time, TICK)
        now.trace.path.append(now.motor)
        now.tick += 1
        now.time = now.tick * TICK
        if now.motor.grounded:
            now.last_grounded, now.jumps_since_grounded, now.lost = now.time, 0, False

        self._caster.gait.step(now)
        for run in tuple(now.roster.running):
            over = run.flight and self._jumper.follow(run, run.flight, before, now, wish.velocity is not None)
            self._caster.advance(run, now, bool(over))

    def _begun(self, now: AgentState) -> AgentState:
        now.inputs = dict.fromkeys(self.character.controller.input_kinds, 0.0)
        now.trace.path.append(now.motor)
        now.places = [switcher.begin(now) for switcher in self._switchers]
        self._caster.show(now)
        return now

    def _read_keys(self, now: AgentState) -> None:
        while now.next_key < len(self.keys) and self.keys[now.next_key].time <= now.time + KEY_SLACK:
            key = self.keys[now.next_key]
            if key.kind is KeyKind.INPUT:
                self._set_input(key, now)
            else:
                now.waiting.append(now.next_key)
            now.next_key += 1
        for number in tuple(now.waiting):
            if not self.keys[number].on_landing or self._has_landed(now):
                now.waiting.remove(number)
                self._obey(self.keys[number], number, now)

    def _set_input(self, key: Key, now: AgentState) -> None:
        value = key.value
        if key.name == MOVE:
            value = math.hypot(key.right, key.forward)
            now.move = (key.right / max(value, 1.0), key.forward / max(value, 1.0))
            value = min(value, 1.0)
        if value and not now.inputs[key.name]:
            now.pressed.add(key.name)
        now.inputs[key.name] = value
        now.trace.inputs.setdefault(key.name, []).append((now.time, value))

    def _follow(self, moving: bool, now: AgentState) -> None:
        """The path holds move and run, as a player would."""
        if now.move != (0.0, moving):
            self._set_input(Key(name=MOVE, forward=float(moving)), now)
        if now.inputs[RUN] != now.journey.running:
            self._set_input(Key(name=RUN, value=float(now.journey.running)), now)

    def _obey(self, key: Key, number: int, now: AgentState) -> None:
        skill = (
            self.character.skills[key.name] if key.kind is KeyKind.SKILL else placed_clip(key.clip, key.layer)
        )
        if reason := self._request(skill, now, key, number):
            now.note(LogKind.REFUSED, skill.name, reason, number)

    def _press(self, now: AgentState) -> None:
        """Requests the skills whose inputs were pressed. A jump that is refused is tried for a while."""
        for skill in self._bound:
            if skill.input in now.pressed:
                now.buffered[skill.name] = now.time
        for name, since in tuple(now.buffered.items()):
            skill = self.character.skills[name]
            patience = self.motor.settings.jump_buffer if skill.kind is SkillKind.JUMP else 0.0
            reason = self._request(skill, now)
            if not reason or now.time - since >= patience - TIME_SLACK:
                del now.buffered[name]
                if reason:
                    now.note(LogKind.REFUSED, name, reason, time=since)

    def _request(
        self, skill: Skill, now: AgentState, key: Key | None = None, number: int | None = None
    ) -> str:
        """Starts a skill from outside the machines, which follow it. Returns why it could not."""
        machines = list(zip(self._switchers, now.places, strict=True))
        leaving = next(filter(None, (switcher.leaving(place, skill) for switcher, place in machines)), None)
        if reason := self._caster.refusal(skill, now, leaving):
            return reason
        if key:
            leap = replace(unaimed(skill.jump.leap), **{name: getattr(key.leap, name) for name in key.own})
            run = self._caster.start(skill, now, key=number, leap=leap, trim=(key.trim_start, key.trim_end))
        else:
            run = self._caster.start(skill, now)
        for switcher, place in machines:
            switcher.follow(run, place, now)
        return ""

    @staticmethod
    def _has_landed(now: AgentState) -> bool:
        return now.motor.grounded and not any(
            run.flight and run.flight.contact is None for run in now.roster.running
        )

    def _is_busy(self, whole_path: bool) -> bool:
        now = self.now
        if now.next_key < len(self.keys):
            return True
        if now.lost or now.time - now.last_grounded > LONGEST_FALL:
            return False
        if whole_path and self._follower and (self._follower.is_busy(now) or any(now.move)):
            return True
        unfinished = any(not run.skill.loops and run.passes < 1.0 for run in now.roster.running)
        fading = any(
            now.time < shown[-1].start + shown[-1].fade + TICK for shown in now.trace.showings.values()
        )
        return bool(now.waiting or now.buffered or now.roster.changed) or unfinished or fading
