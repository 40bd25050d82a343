"""Starts skills on request, and moves the running ones on."""

from ..clock import TIME_SLACK
from ..model.skills import Fade, Repeat, Skill, SkillKind
from ..schema import Names
from .character import Character
from .conditions import compiled
from .gait import GaitClock
from .intent import Cause, Refusal, Request
from .jumping import Jumper
from .skill_instance import SkillInstance
from .state import AgentState
from .trace import LayerTransition, LogKind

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

    def refusal(self, skill: Skill, state: AgentState, *yielding: SkillInstance | None) -> Refusal | None:
        unmet = self._jumper.unmet(state) if skill.kind is SkillKind.JUMP else None
        for condition, holds in self._conditions.get(skill.name, ()):
            if not unmet and not holds(state, None):
                unmet = Refusal(Cause.CONDITION, f"it needs: {condition}")
        return state.skills.refusal(skill, state.time, unmet, *yielding)

    def start(self, request: Request, state: AgentState, fade: float | None = None) -> SkillInstance:
        """Starts a skill that has been admitted. `fade` replaces the skill's own."""
        skill = request.skill
        instance = SkillInstance(
            skill, state.time, POSE_SECONDS, skill.fade if fade is None else fade, request.trim, request.key
        )
        instance.layers, instance.curve = self._layers(skill, state), skill.fade_curve
        if skill.kind is SkillKind.CLIP:
            length = self.gait.begin(instance, state)
            instance.period = (skill.duration or length or POSE_SECONDS) / skill.speed
        else:
            instance.flight = self._jumper.begin(request, state)
            state.trace.jumps.append(instance)
        state.skills.admit(instance)
        state.trace.skills.append(instance)
        return instance

    def advance(self, instance: SkillInstance, state: AgentState, over: bool = False) -> None:
        """Fires the events that the skill has reached, and ends it if it is over."""
        skill, before = instance.skill, int(instance.passes + TIME_SLACK)
        if instance.flight is None:
            instance.passes = self.gait.passes(instance, state)
            over = skill.repeat is Repeat.ONCE and instance.passes >= 1.0 - TIME_SLACK
        if skill.events:
            _fire_events(instance, state)
        if skill.loops:
            for number in range(before, int(instance.passes + TIME_SLACK)):
                state.note(LogKind.LOOP, skill.name, f"pass {number + 1}", instance.key)
        if over:
            state.skills.stop(instance, state.time)
            if instance.flight and instance.flight.body.is_hard:
                self._roll(skill.jump.roll, state)

    def _roll(self, name: str, state: AgentState) -> None:
        roll = self._character.skills[name]
        if not self.refusal(roll, state):
            self.start(Request(roll), state)

    def show(self, state: AgentState) -> None:
        """Hands each layer to the skill that has it now."""
        active = state.skills
        active.changed = False
        for name in (layer.name for layer in self._character.layers):
            instance, last = active.shown_on(name), active.shown.get(name)
            if name in active.shown and instance is last:
                continue
            mover = instance if instance and (instance.start == state.time or not last) else last
            fade, curve = (mover.fade, mover.curve) if mover and name in active.shown else (0.0, Fade.EASED)
            active.shown[name], active.fade_ends[name] = instance, state.time + fade
            state.trace.transitions.setdefault(name, []).append(
                LayerTransition(instance, state.time, fade, curve)
            )

    def _layers(self, skill: Skill, state: AgentState) -> Names:
        if skill.kind is SkillKind.CLIP and not skill.plays and not skill.loops:
            return ()
        moving = (
            any(state.inputs.move)
            or not state.motor.grounded
            or any(instance.flight for instance in state.skills.running)
        )
        return (moving and skill.moving_layers) or skill.layers or self._character.whole_body


def _fire_events(instance: SkillInstance, state: AgentState) -> None:
    """Those that it has reached since the last tick."""
    skill, events = instance.skill, instance.skill.timeline
    reached = (instance.passes if skill.loops else min(instance.passes, 1.0)) + TIME_SLACK
    while skill.loops or instance.fired < len(events):
        passes, number = divmod(instance.fired, len(events))
        if passes + events[number].at > reached:
            break
        state.fire(instance, events[number].name, state.time)
        instance.fired += 1
