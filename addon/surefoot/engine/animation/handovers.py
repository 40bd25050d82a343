"""When the events of a simulated take move props."""

from collections import Counter
from typing import NamedTuple

from ..model.skills import Event
from ..runtime.trace import LogKind, SkillRecord, Trace


class Handover(NamedTuple):
    time: float
    event: Event


def handovers(trace: Trace) -> dict[str, list[Handover]]:
    """By prop, in order of time."""
    runs = [instance for instance in trace.skills if any(event.prop for event in instance.skill.events)]
    found: dict[str, list[Handover]] = {}
    # Events may share a name; those that do fire in turn.
    turns: Counter[tuple[SkillRecord, str]] = Counter()
    for entry in trace.log:
        begun = [
            instance
            for instance in runs
            if instance.skill.name == entry.subject and instance.start <= entry.time
        ]
        if entry.kind is not LogKind.EVENT or not begun:
            continue
        instance = begun[-1]
        namesakes = [event for event in instance.skill.timeline if event.name == entry.text]
        if namesakes and (event := namesakes[turns[instance, entry.text] % len(namesakes)]).prop:
            found.setdefault(event.prop, []).append(Handover(entry.time, event))
        turns[instance, entry.text] += 1
    return found
