"""Starts skills on request, and moves the running ones on."""

import math
from dataclasses import replace

from ..model.jump import Leap, Strength
from ..model.skills import Fade, Repeat, Skill, SkillKind
from ..schema import Names
from .active_skills import TIME_SLACK
from .character import Character
from .conditions import compiled
from .gait import GaitClock
from .jumping import Jumper
from .skill_instance import SkillInstance
from .state import AgentState, LayerTransition, LogKind

POSE_SECONDS = 1.0
"""How long a skill lasts whose clip is a single pose, or missing."""


class SkillRunner:
    def __init__(self, character: Character, jumper: Jumper) -> None:
        self._character = character
        self._jumper = jumper
        self.gait = GaitClock(character)
        self._conditions = {
            name: [(condition, compiled(condition)) for condition in skill.conditions]
            for name, skill in character.skills.items()
        }

    def refusal(self, skill: Skill, now: AgentState, *yielding: SkillInstance | None) -> str:
        unmet = self._jumper.unmet(now) if skill.kind is SkillKind.JUMP else ""
        for condition, holds in self._conditions.get(skill.name, ()):
            if not unmet and not holds(now, None):
                unmet = f"it needs: {condition}"
        return now.roster.refusal(skill, now.time, unmet, *yielding)

    def start(
        self,
        skill: Skill,
        now: AgentState,
        fade: float | None = None,
        key: int | None = None,
        leap: Leap | None = None,
        trim: tuple[float, float] = (0.0, 0.0),
    ) -> SkillInstance:
        """Starts a skill that has been admitted."""
        fade = skill.fade if fade is None else fade
        run = SkillInstance(
            skill, now.time, POSE_SECONDS, self._layers(skill, now), fade, trim, key, skill.fade_curve
        )
        if skill.kind is SkillKind.CLIP:
            length = self.gait.begin(run, now)
            run.period = (skill.duration or length or POSE_SECONDS) / skill.speed
        else:
            run.flight = self._jumper.begin(skill, leap or unaimed(skill.jump.leap), now)
        now.roster.admit(run)
        now.trace.runs.append(run)
        return run

    def advance(self, run: SkillInstance, now: AgentState, over: bool = False) -> None:
        """Fires the events that the run has reached, and ends it if it is over."""
        skill = run.skill
        before = math.floor(run.passes + TIME_SLACK)
        if run.flight is None:
            run.passes = self.gait.passes(run, now)
            over = skill.repeat is Repeat.ONCE and run.passes >= 1.0 - TIME_SLACK
        reached = (run.passes if skill.loops else min(run.passes, 1.0)) + TIME_SLACK
        if skill.events:
            events = sorted(skill.events, key=lambda event: event.at)
            while skill.loops or run.fired < len(events):
                passes, number = divmod(run.fired, len(events))
                if passes + events[number].at > reached:
                    break
                now.fire(run, events[number].name, now.time)
                run.fired += 1
        if skill.loops:
            for number in range(before, math.floor(reached)):
                now.note(LogKind.LOOP, skill.name, f"pass {number + 1}", run.key)
        if over:
            now.roster.stop(run, now.time)

    def show(self, now: AgentState) -> None:
        """Hands each layer to the run that has it now."""
        now.roster.changed = False
        for layer in self._character.layers:
            showings = now.trace.showings.setdefault(layer.name, [])
            run, last = now.roster.shown_on(layer.name), showings[-1].run if showings else None
            if not showings:
                showings.append(LayerTransition(run, now.time, 0.0))
            elif run is not last:
                mover = run if run and (run.start == now.time or not last) else last
                showings.append(
                    LayerTransition(
                        run, now.time, *((mover.fade, mover.curve) if mover else (0.0, Fade.EASED))
                    )
                )

    def _layers(self, skill: Skill, now: AgentState) -> Names:
        if skill.kind is SkillKind.CLIP and not skill.plays and not skill.loops:
            return ()
        moving = any(now.move) or not now.motor.grounded or any(run.flight for run in now.roster.running)
        return (moving and skill.moving_layers) or skill.layers or self._character.whole_body


def unaimed(leap: Leap) -> Leap:
    """A target and a landing frame belong to one jump in a take, not to every press of a button."""
    strength = Strength.HEIGHT if leap.strength is Strength.LANDING_FRAME else leap.strength
    return replace(leap, target="", strength=strength)
