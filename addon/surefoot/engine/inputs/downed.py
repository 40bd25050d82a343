"""The input source that keeps an agent where a ragdoll has left it, until it has got up."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..clock import TIME_SLACK
from ..runtime.agent import Agent, InputSource
from ..runtime.intent import Intent
from ..schema import Triple
from .keys import KeySource


class Fall(NamedTuple):
    """Times are seconds of the take."""

    start: float
    risen: float
    soles: Triple
    facing: float
    """Where and how it stands once it has risen."""


class Downed(InputSource):
    """While the agent is down its keys are still read, and its path, orders and behaviour wait."""

    def __init__(self, agent: Agent, falls: Iterable[Fall]) -> None:
        """Adds itself to the agent's sources. `falls` are in order."""
        self._falls, self._is_down = list(falls), False
        self._sources = agent.sources = [*agent.sources, self]

    def is_busy(self, agent: Agent) -> bool:
        return bool(self._falls)

    def sense(self, agent: Agent) -> None:
        time = agent.state.time + TIME_SLACK
        while self._falls and self._falls[0].risen <= time:
            del self._falls[0]
        was_down, self._is_down = self._is_down, bool(self._falls) and self._falls[0].start <= time
        if self._is_down:
            agent.sources = [*(one for one in self._sources if isinstance(one, KeySource)), self]
        elif was_down:
            agent.sources = self._sources
            for source in agent.sources:
                source.displaced(agent)

    def decide(self, agent: Agent) -> None:
        if self._is_down:
            state, fall = agent.state, self._falls[0]
            agent.put(fall.soles, state.motor.yaw + math.remainder(fall.facing - state.motor.yaw, math.tau))
            state.stepping = False

    def intent(self, agent: Agent) -> Intent | None:
        return Intent(planned=True) if self._is_down else None
