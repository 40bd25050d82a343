"""Where an agent was stopped on its path, or knocked off its jump."""

from typing import NamedTuple

from ...clock import TICK
from ...schema import Triple
from ..agent import Agent
from ..trace import LogKind, Trace


class Obstruction(NamedTuple):
    soles: Triple
    radius: float
    height: float
    """Of the capsule."""


def obstructions(agent: Agent) -> list[Obstruction]:
    trace, settings = agent.trace, agent.motor.settings
    ticks = [_tick_of_miss(trace, entry.time) for entry in trace.log if entry.kind is LogKind.MISSED]
    places = {tick: trace.path[tick].soles for tick in ticks}
    if agent.blocked and not places:
        places[len(trace.path) - 1] = agent.blocked.position
    return [Obstruction(soles, settings.radius, settings.height) for soles in places.values()]


def _tick_of_miss(trace: Trace, time: float) -> int:
    """A jump is known to have missed once it lands, but it went wrong where it first hit something."""
    last = min(round(time / TICK), len(trace.path) - 1)
    first = last
    while first > 0 and not trace.path[first - 1].grounded:
        first -= 1
    return next((tick for tick in range(first, last) if trace.path[tick].blocker), last)
