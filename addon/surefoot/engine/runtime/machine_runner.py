"""Runs one state machine."""

from ..clock import TIME_SLACK
from ..model.machines import Machine, State, Transition
from ..model.skills import Skill
from .conditions import compiled
from .intent import Refusal, Request
from .skill_instance import SkillInstance
from .skill_runner import SkillRunner
from .state import AgentState, MachineState
from .trace import LogKind


class MachineRunner:
    def __init__(self, settings: Machine, skills: dict[str, Skill], runner: SkillRunner) -> None:
        self._name = settings.name
        self._runner = runner
        self._states = {one.name: one for one in settings.states}
        self._skills = {one.name: skills.get(one.skill) for one in settings.states}
        ways = [(way, [compiled(condition) for condition in way.conditions]) for way in settings.transitions]
        self._exits = {
            one.name: [(way, checks) for way, checks in ways if way.starts_from(one)]
            for one in settings.states
        }

    def begin(self, state: AgentState) -> MachineState:
        machine = MachineState(next(iter(self._states)))
        state.note(LogKind.STATE, self._name, machine.state)
        self._ask_again(machine, state)
        return machine

    def update(self, machine: MachineState, state: AgentState) -> None:
        refused = ""
        for way, checks in self._exits[machine.state]:
            for holds in checks:
                if not holds(state, machine):
                    break
            else:
                if not _may_exit(way, machine):
                    continue
                reason = self._change(way, machine, state)
                if not reason:
                    return
                if not refused and machine.refused != way.target:
                    state.note(LogKind.REFUSED, self._states[way.target].skill, reason.text)
                refused = refused or way.target
        machine.refused = refused
        if machine.instance is None or machine.instance.end is not None:
            skill = self._skills[machine.state]
            if skill and skill.endless:
                self._ask_again(machine, state)

    def follow(self, instance: SkillInstance, machine: MachineState, state: AgentState) -> None:
        """A skill that was requested directly takes the machine to its state, if it has one."""
        if self._states[machine.state].skill == instance.skill.name:
            machine.instance = instance
        elif one := next((s for s in self._states.values() if s.skill == instance.skill.name), None):
            self._enter(one, instance, machine, state)

    def leaving(self, machine: MachineState, skill: Skill | None = None) -> SkillInstance | None:
        """The loop that would give way if the machine changed state, or followed `skill` to its state."""
        if skill and not any(one.skill == skill.name for one in self._states.values()):
            return None
        return (
            machine.instance
            if machine.instance and machine.instance.end is None and machine.instance.skill.endless
            else None
        )

    def _change(self, way: Transition, machine: MachineState, state: AgentState) -> Refusal | None:
        """Takes the transition, or returns why its target's skill cannot start."""
        skill, leaving, instance = self._skills[way.target], self.leaving(machine), None
        if skill:
            # A loop that went on under the last state's skill is taken up again.
            instance = next(
                (old for old in state.skills.running if skill.endless and old.skill is skill), None
            )
            if reason := self._runner.refusal(skill, state, leaving, instance):
                return reason
            if instance:
                state.skills.make_way(instance, state.time)
            else:
                instance = self._runner.start(Request(skill), state, way.fade)
            instance.curve = way.fade_curve
        elif leaving:
            leaving.fade, leaving.curve = way.fade, way.fade_curve
            state.skills.stop(leaving, state.time)
        self._enter(self._states[way.target], instance, machine, state)
        return None

    def _enter(
        self, target: State, instance: SkillInstance | None, machine: MachineState, state: AgentState
    ) -> None:
        machine.previous, machine.state, machine.entered = machine.state, target.name, state.time
        machine.instance, machine.refused = instance, ""
        state.note(LogKind.STATE, self._name, target.name)

    def _ask_again(self, machine: MachineState, state: AgentState) -> None:
        skill = self._skills[machine.state]
        if skill and not self._runner.refusal(skill, state):
            machine.instance = self._runner.start(Request(skill), state)


def _may_exit(way: Transition, machine: MachineState) -> bool:
    return (
        not machine.instance
        or machine.instance.end is not None
        or machine.instance.passes >= way.exit_time - TIME_SLACK
    )
