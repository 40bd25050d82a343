"""Which skills are running, which may start, and which one each layer shows."""

from dataclasses import dataclass, field

from ..model.skills import ANY_TYPE, Skill
from .skill_instance import SkillInstance

TIME_SLACK = 1e-6


@dataclass(eq=False)
class ActiveSkills:
    running: list[SkillInstance] = field(default_factory=list)
    """Oldest first."""
    last_start: dict[str, float] = field(default_factory=dict)
    changed: bool = True

    def refusal(self, skill: Skill, now: float, unmet: str, *yielding: SkillInstance | None) -> str:
        """Why the skill cannot start; empty if it can.

        `unmet` says why its own condition fails. `yielding`, such as a left state's loop, never block.
        """
        if skill.forced:
            return ""
        others = [run.skill for run in self.running if run not in yielding]
        if any(other.fatal for other in others):
            return "the character is dead"
        for other in others:
            if skill.is_in(other.locks_types):
                return f'"{other.name}" has locked its type'
        if unmet:
            return unmet
        wait = self.last_start.get(skill.name, -skill.cooldown + now) + skill.cooldown - now
        if wait > TIME_SLACK:
            return f"it is cooling down for another {wait:.2f} s"
        if all(skill.priority > other.priority for other in others):
            return ""
        blocking = [other for other in others if not other.is_in((*skill.overlaps, *skill.interrupts))]
        if not blocking:
            return ""
        strongest = max(others, key=lambda other: other.priority)
        return (
            f'it neither overlaps nor interrupts "{blocking[0].name}", and its priority {skill.priority} '
            f'is not above the {strongest.priority} of "{strongest.name}"'
        )

    def admit(self, run: SkillInstance) -> None:
        self.make_way(run, run.start)
        self.running.append(run)
        self.last_start[run.skill.name] = run.start
        self.changed = True

    def make_way(self, run: SkillInstance, now: float) -> None:
        """Stops every other run that it does not overlap."""
        for other in list(self.running):
            if other is not run and not other.skill.is_in(run.skill.overlaps):
                self.stop(other, now)

    def stop(self, run: SkillInstance, now: float) -> None:
        self.running.remove(run)
        run.end = now
        self.changed = True

    def shown_on(self, layer: str) -> SkillInstance | None:
        """The run that claimed the layer last, up to the oldest lock on it. * locks a run's own layers."""
        shown = None
        for run in self.running:
            if layer in run.layers:
                shown = run
            if layer in run.skill.locks_layers or (shown is run and ANY_TYPE in run.skill.locks_layers):
                break
        return shown
