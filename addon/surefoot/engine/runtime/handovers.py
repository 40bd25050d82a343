"""When the events of a simulated take move props."""

from collections import Counter
from typing import NamedTuple

from ..model.skills import Event
from .skill_instance import SkillInstance
from .state import LogKind, Trace


class Handover(NamedTuple):
    time: float
    event: Event


def handovers(trace: Trace) -> dict[str, list[Handover]]:
    """By prop, in order of time."""
    runs = [run for run in trace.runs if any(event.prop for event in run.skill.events)]
    found: dict[str, list[Handover]] = {}
    # Events may share a name; those that do fire in turn.
    turns: Counter[tuple[SkillInstance, str]] = Counter()
    for entry in trace.log:
        begun = [run for run in runs if run.skill.name == entry.subject and run.start <= entry.time]
        if entry.kind is not LogKind.EVENT or not begun:
            continue
        run = begun[-1]
        namesakes = sorted((e for e in run.skill.events if e.name == entry.text), key=lambda e: e.at)
        if namesakes and (event := namesakes[turns[run, entry.text] % len(namesakes)]).prop:
            found.setdefault(event.prop, []).append(Handover(entry.time, event))
        turns[run, entry.text] += 1
    return found
