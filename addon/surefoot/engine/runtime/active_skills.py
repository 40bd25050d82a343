"""Which skills are running, which may start, and which one each layer shows."""

from dataclasses import dataclass, field

from ..clock import TIME_SLACK
from ..model.skills import ANY_TYPE, Skill
from .intent import Cause, Refusal
from .skill_instance import SkillInstance


@dataclass(eq=False)
class ActiveSkills:
    running: list[SkillInstance] = field(default_factory=list)
    """Oldest first."""
    last_start: dict[str, float] = field(default_factory=dict)
    changed: bool = True
    shown: dict[str, SkillInstance | None] = field(default_factory=dict)
    """The skill that each layer shows, or is fading to."""
    fade_ends: dict[str, float] = field(default_factory=dict)

    @property
    def fading_until(self) -> float:
        return max(self.fade_ends.values())

    def refusal(
        self, skill: Skill, time: float, unmet: Refusal | None, *yielding: SkillInstance | None
    ) -> Refusal | None:
        """Why the skill cannot start; None if it can.

        `unmet` says why its own condition fails. `yielding`, such as a left state's loop, never block.
        """
        if skill.forced:
            return None
        others = [instance.skill for instance in self.running if instance not in yielding]
        if any(other.fatal for other in others):
            return Refusal(Cause.DEAD, "the character is dead")
        for other in others:
            if skill.is_in(other.locks_types):
                return Refusal(Cause.LOCKED, f'"{other.name}" has locked its type')
        if unmet:
            return unmet
        wait = self.last_start.get(skill.name, -skill.cooldown + time) + skill.cooldown - time
        if wait > TIME_SLACK:
            return Refusal(Cause.COOLDOWN, f"it is cooling down for another {wait:.2f} s")
        if all(skill.priority > other.priority for other in others):
            return None
        blocking = [other for other in others if not other.is_in((*skill.overlaps, *skill.interrupts))]
        if not blocking:
            return None
        strongest = max(others, key=lambda other: other.priority)
        return Refusal(
            Cause.PRIORITY,
            f'it neither overlaps nor interrupts "{blocking[0].name}", and its priority {skill.priority} '
            f'is not above the {strongest.priority} of "{strongest.name}"',
        )

    def admit(self, instance: SkillInstance) -> None:
        self.make_way(instance, instance.start)
        self.running.append(instance)
        self.last_start[instance.skill.name] = instance.start
        self.changed = True

    def make_way(self, instance: SkillInstance, time: float) -> None:
        """Stops every other skill that it does not overlap."""
        for other in list(self.running):
            if other is not instance and not other.skill.is_in(instance.skill.overlaps):
                self.stop(other, time)

    def stop(self, instance: SkillInstance, time: float) -> None:
        self.running.remove(instance)
        instance.end = time
        self.changed = True

    def shown_on(self, layer: str) -> SkillInstance | None:
        """The skill that claimed the layer last, up to the oldest lock on it. * locks its own layers."""
        shown = None
        for instance in self.running:
            if layer in instance.layers:
                shown = instance
            if layer in instance.skill.locks_layers or (
                shown is instance and ANY_TYPE in instance.skill.locks_layers
            ):
                break
        return shown
