"""The flights of a trace, each from the ground to the ground."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ....clock import TICK
from ....runtime.trace import JumpRecord, SkillRecord


@dataclass(eq=False)
class Aloft:
    """One stay in the air. A jump in mid-air carries on the jump or fall before it."""

    skills: list[SkillRecord] = field(default_factory=list)
    jumps: list[JumpRecord] = field(default_factory=list)

    @property
    def start(self) -> float:
        return self.skills[0].start

    @property
    def launch(self) -> float:
        """Until it has happened, when it is due."""
        first = self.jumps[0]
        return self.start + first.timing.launch if first.launch is None else first.launch

    @property
    def contact(self) -> float | None:
        return self.jumps[-1].contact

    @property
    def cut(self) -> float | None:
        """When another skill took over before the landing."""
        return self.skills[-1].end if self.contact is None else None

    @property
    def pushes(self) -> bool:
        """Whether the legs launch it, as they do not a fall."""
        return self.jumps[0].body.push[2] > 0.0

    @property
    def as_authored(self) -> bool:
        return self.skills[0].skill.jump.as_authored


def flights_of(skills: Iterable[SkillRecord]) -> list[Aloft]:
    found: list[Aloft] = []
    for record in skills:
        if record.flight:
            cut = found[-1].cut if found and found[-1].jumps[-1].launch is not None else None
            if cut is None or abs(cut - record.start) > TICK:
                found.append(Aloft())
            found[-1].skills.append(record)
            found[-1].jumps.append(record.flight)
    return found
