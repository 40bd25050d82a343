"""Steps any number of agents on the scene's clock."""

import math
from collections.abc import Callable, Sequence

from ..jobs import Job
from ..model.take import LONGEST_TAKE
from .agent import Agent
from .clock import TICK, TICKS_PER_SECOND, TIME_SLACK

REPORT_EVERY = 10 * TICKS_PER_SECOND
"""Ticks of one agent between two reports of progress."""
USUAL_LENGTH = 60.0
"""Seconds: the guess at the length of a take whose end is not known yet."""


class Simulation:
    """Time 0 is the start of the earliest take. A later one joins on the tick nearest to its own start."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self.agents = tuple(agents)
        company = {agent.name: agent for agent in agents if agent.name}
        for agent in agents:
            agent.company = company
        first = min(agent.take.start.frame for agent in agents)
        self._joins = [round((one.take.start.frame - first) / one.query.fps / TICK) for one in agents]
        self._report_every = max(REPORT_EVERY // len(agents), 1)
        self.tick = min(join + one.state.tick for join, one in zip(self._joins, agents, strict=True))

    @property
    def time(self) -> float:
        return self.tick * TICK

    def step(self) -> None:
        """Runs each stage for all agents before the next, so that none sees another in mid-tick."""
        agents = [agent for join, agent in zip(self._joins, self.agents, strict=True) if join <= self.tick]
        for agent in agents:
            agent.decide()
        intents = [agent.intent() for agent in agents]
        for agent, intent in zip(agents, intents, strict=True):
            agent.move(intent)
        for agent in agents:
            agent.record()
        self.tick += 1

    def run(self, seconds: float) -> Job[None]:
        """Steps until that time."""
        ticks = math.ceil(seconds * TICKS_PER_SECOND - TIME_SLACK)
        while self.tick < ticks:
            self.step()
            if self.tick % self._report_every == 0:
                yield self.tick / ticks

    def run_while(self, is_busy: Callable[[Agent], bool]) -> Job[None]:
        """Steps for as long as any agent is busy, up to the length of the longest take."""
        while any(map(is_busy, self.agents)) and self.time < LONGEST_TAKE:
            self.step()
            if self.tick % self._report_every == 0:
                yield self.time / (self.time + USUAL_LENGTH)
