"""What a take did, in a form that can be stored and looked up while scrubbing."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from ..clock import TICK
from ..model.motions import Point
from .trace import LogKind, SkillRecord, Trace

SOON = 1e-4
POINT_STEP = 0.01
"""Of the range that a blend space's point covers: smaller moves are not kept."""

Span = tuple[float, float, str, float | None, float | None]
"""A run's start, end, skill, launch and contact; the last two only for a jump or fall."""


class Status(NamedTuple):
    states: dict[str, str]
    skills: list[str]
    phase: str
    ground: str


@dataclass
class Report:
    """Times are seconds of the take."""

    duration: float
    log: list[tuple[float, str, str, str]]
    """(time, kind, subject, text), in order of time."""
    runs: list[Span]
    grounds: list[tuple[float, str]]
    messages: list[str] = field(default_factory=list)
    slide: tuple[float, float, float] | None = None
    """Of planted feet, in legs: the mean, the worst, and the time of the worst."""
    points: dict[str, list[tuple[float, float, float]]] = field(default_factory=dict)
    """For each motion, (time, x, y); a point holds until the next."""
    players: dict[str, list[str]] = field(default_factory=dict)
    """For each motion, the skills that play it."""
    weight: tuple[float, float, float, float] | None = None
    """Legs off the arc, the least and greatest load in g, and the time of the worst."""

    def entries(self, kind: LogKind) -> list[tuple[float, str, str]]:
        return [(time, subject, text) for time, what, subject, text in self.log if what == kind.value]

    def status(self, time: float) -> Status:
        time = self._within(time)
        states = {machine: state for when, machine, state in self.entries(LogKind.STATE) if when <= time}
        running = [instance for instance in self.runs if instance[0] <= time < instance[1]]
        phases = [
            "Take-off" if time < launch else "Air" if contact is None or time < contact else "Landing"
            for _, _, _, launch, contact in running
            if launch is not None
        ]
        ground = self.grounds[bisect_right(self.grounds, time, key=lambda change: change[0]) - 1][1]
        return Status(states, [instance[2] for instance in running], phases[-1] if phases else "", ground)

    def point(self, motion: str, time: float) -> Point | None:
        """Where in a blend space the character is; None while no skill plays it."""
        time, track, players = self._within(time), self.points.get(motion), self.players.get(motion, ())
        if not track or not any(
            instance[0] <= time < instance[1] and instance[2] in players for instance in self.runs
        ):
            return None
        _, x, y = track[max(bisect_right(track, time, key=lambda entry: entry[0]) - 1, 0)]
        return x, y

    def _within(self, time: float) -> float:
        return min(max(time, 0.0), self.duration) + SOON

    def to_text(self) -> str:
        return json.dumps(vars(self))


def make_report(
    trace: Trace,
    messages: list[str],
    slide: tuple[float, float, float] | None,
    weight: tuple[float, float, float, float],
) -> Report:
    never = trace.duration + 1.0
    log = sorted(
        (entry for entry in trace.log if entry.kind is not LogKind.LOOP), key=lambda entry: entry.time
    )
    runs = [_span(instance, never) for instance in trace.skills]
    grounds = [
        (next(ticks)[0] * TICK, ground.name.title())
        for ground, ticks in groupby(enumerate(trace.path), key=lambda pair: pair[1].ground)
    ]
    return Report(
        trace.duration,
        [(e.time, e.kind.value, e.subject, e.text) for e in log],
        runs,
        grounds,
        messages,
        slide,
        {motion: _thinned(track) for motion, track in trace.points.items()},
        {motion: sorted(skills) for motion, skills in trace.players.items()},
        weight,
    )


def _thinned(track: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    _, *axes = zip(*track, strict=True)
    step_x, step_y = (POINT_STEP * (max(axis) - min(axis)) for axis in axes)
    kept = track[:1]
    for time, x, y in track:
        if abs(x - kept[-1][1]) > step_x or abs(y - kept[-1][2]) > step_y:
            kept.append((time, x, y))
    return [(round(time, 4), float(f"{x:.4g}"), float(f"{y:.4g}")) for time, x, y in kept]


def _span(instance: SkillRecord, never: float) -> Span:
    end, flight = never if instance.end is None else instance.end, instance.flight
    if flight is None:
        return instance.start, end, instance.skill.name, None, None
    return (
        instance.start,
        end,
        instance.skill.name,
        never if flight.launch is None else flight.launch,
        flight.contact,
    )


@lru_cache(maxsize=4)
def report_from_text(text: str) -> Report:
    fields: dict[str, Any] = json.loads(text)
    return Report(**fields)
