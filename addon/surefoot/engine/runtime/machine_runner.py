"""Runs one state machine."""

from ..model.machines import Machine, State, Transition
from ..model.skills import Skill
from .active_skills import TIME_SLACK
from .conditions import compiled
from .skill_instance import SkillInstance
from .skill_runner import SkillRunner
from .state import AgentState, LogKind, MachineState


class MachineRunner:
    def __init__(self, machine: Machine, skills: dict[str, Skill], caster: SkillRunner) -> None:
        self._name = machine.name
        self._caster = caster
        self._states = {state.name: state for state in machine.states}
        self._skills = {state.name: skills.get(state.skill) for state in machine.states}
        ways = [(way, [compiled(condition) for condition in way.conditions]) for way in machine.transitions]
        self._exits = {
            state.name: [(way, checks) for way, checks in ways if way.starts_from(state)]
            for state in machine.states
        }

    def begin(self, now: AgentState) -> MachineState:
        place = MachineState(next(iter(self._states)))
        now.note(LogKind.STATE, self._name, place.state)
        self._ask_again(place, now)
        return place

    def update(self, place: MachineState, now: AgentState) -> None:
        refused = ""
        for way, checks in self._exits[place.state]:
            for holds in checks:
                if not holds(now, place):
                    break
            else:
                if not _may_exit(way, place):
                    continue
                reason = self._change(way, place, now)
                if not reason:
                    return
                if not refused and place.refused != way.target:
                    now.note(LogKind.REFUSED, self._states[way.target].skill, reason)
                refused = refused or way.target
        place.refused = refused
        if place.run is None or place.run.end is not None:
            skill = self._skills[place.state]
            if skill and skill.endless:
                self._ask_again(place, now)

    def follow(self, run: SkillInstance, place: MachineState, now: AgentState) -> None:
        """A skill that was requested directly takes the machine to its state, if it has one."""
        if self._states[place.state].skill == run.skill.name:
            place.run = run
        elif state := next((s for s in self._states.values() if s.skill == run.skill.name), None):
            self._enter(state, run, place, now)

    def leaving(self, place: MachineState, skill: Skill | None = None) -> SkillInstance | None:
        """The loop that would give way if the machine changed state, or followed `skill` to its state."""
        if skill and not any(state.skill == skill.name for state in self._states.values()):
            return None
        return place.run if place.run and place.run.end is None and place.run.skill.endless else None

    def _change(self, way: Transition, place: MachineState, now: AgentState) -> str:
        """Returns why it could not."""
        skill, leaving, run = self._skills[way.target], self.leaving(place), None
        if skill:
            # A loop that went on under the last state's skill is taken up again.
            run = next((old for old in now.roster.running if skill.endless and old.skill is skill), None)
            if reason := self._caster.refusal(skill, now, leaving, run):
                return reason
            if run:
                now.roster.make_way(run, now.time)
            else:
                run = self._caster.start(skill, now, way.fade)
            run.curve = way.fade_curve
        elif leaving:
            leaving.fade, leaving.curve = way.fade, way.fade_curve
            now.roster.stop(leaving, now.time)
        self._enter(self._states[way.target], run, place, now)
        return ""

    def _enter(self, state: State, run: SkillInstance | None, place: MachineState, now: AgentState) -> None:
        place.previous, place.state, place.entered, place.run, place.refused = (
            place.state,
            state.name,
            now.time,
            run,
            "",
        )
        now.note(LogKind.STATE, self._name, state.name)

    def _ask_again(self, place: MachineState, now: AgentState) -> None:
        skill = self._skills[place.state]
        if skill and not self._caster.refusal(skill, now):
            place.run = self._caster.start(skill, now)


def _may_exit(way: Transition, place: MachineState) -> bool:
    return not place.run or place.run.end is not None or place.run.passes >= way.exit_time - TIME_SLACK
