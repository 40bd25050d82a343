"""Which skills are running, which may start, and which one each layer shows."""

from dataclasses import dataclass, field

from .runs import Run
from .skills import ANY_TYPE, Skill

TIME_SLACK = 1e-6


@dataclass(eq=False)
class Roster:
    running: list[Run] = field(default_factory=list)
    """Oldest first."""
    last_start: dict[str, float] = field(default_factory=dict)
    changed: bool = True

    def refusal(self, skill: Skill, now: float, unmet: str = "", leaving: Run | None = None) -> str:
        """Why the skill cannot start; empty if it can.

        `unmet` says why its own condition fails. `leaving`, the loop of a state being left, never blocks.
        """
        if skill.forced:
            return ""
        others = [run.skill for run in self.running if run is not leaving]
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

    def admit(self, run: Run) -> None:
        """Starts a run, and stops every other that it does not overlap."""
        for other in list(self.running):
            if not other.skill.is_in(run.skill.overlaps):
                self.stop(other, run.start)
        self.running.append(run)
        self.last_start[run.skill.name] = run.start
        self.changed = True

    def stop(self, run: Run, now: float) -> None:
        self.running.remove(run)
        run.end = now
        self.changed = True

    def shown_on(self, layer: str) -> Run | None:
        """The oldest run that holds a lock on the layer, or else the one that claimed it last."""
        claims = [run for run in self.running if layer in run.layers]
        locks = [run for run in claims if {layer, ANY_TYPE} & set(run.skill.locks_layers)]
        return locks[0] if locks else claims[-1] if claims else None
