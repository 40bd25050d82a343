"""Steps any number of agents on the scene's clock."""

import math
from collections.abc import Callable, Sequence

from ...clock import THINKING_TICKS, TICK, TICKS_PER_SECOND, TIME_SLACK
from ...jobs import Job
from ...model.take import LONGEST_TAKE
from ..agent import Agent
from .avoidance import Avoidance
from .hits import HitQueue

REPORT_EVERY = 10 * TICKS_PER_SECOND
"""Ticks of one agent between two reports of progress."""
USUAL_LENGTH = 60.0
"""Seconds: the guess at the length of a take whose end is not known yet."""


def ticks_in(seconds: float) -> int:
    return math.ceil(seconds * TICKS_PER_SECOND - TIME_SLACK)


class Simulation:
    """Time 0 is the start of the earliest take. A later one joins on the tick nearest to its own start."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        """The agents are put in the order of their starts, so neither their order nor their names matter."""
        self.agents = tuple(
            sorted(agents, key=lambda one: (one.take.start.frame, one.take.start.position, one.name))
        )
        company = {agent.name: agent for agent in self.agents if agent.name}
        for agent in agents:
            agent.company, agent.commons = company, agents[0].commons
        first = self.agents[0]
        self._start, self._fps = first.take.start.frame, first.query.fps
        self.joins = {
            one: round((one.take.start.frame - self._start) / self._fps / TICK) for one in self.agents
        }
        """The tick on which each agent's take starts."""
        self.report_every = max(REPORT_EVERY // len(agents), 1)
        self.tick = min(join + one.state.tick for one, join in self.joins.items())
        self.hits = HitQueue(first.query.bystanders)
        self._last_join = max(self.joins.values())
        self._has_company = len(agents) > 1 or bool(first.query.bystanders.members)
        self._avoidance = (
            Avoidance(self.agents, first.query.bystanders)
            if self._has_company and any(agent.avoids for agent in agents)
            else None
        )

    @property
    def time(self) -> float:
        return self.tick * TICK

    @property
    def frame(self) -> float:
        return self._start + self.time * self._fps

    def step(self) -> None:
        """Runs each stage for all agents before the next, so that none sees another in mid-tick."""
        tick, avoidance, hits = self.tick, self._avoidance, self.hits
        joined = self.agents if tick >= self._last_join else [a for a in self.agents if self.joins[a] <= tick]
        if hits.waiting or avoidance:
            for agent in (*(hit for hit, _ in hits.waiting), *(avoidance.roused if avoidance else ())):
                self._wake(agent)
            hits.deliver()
        agents, thinkers = [agent for agent in joined if not agent.is_over], []
        for agent in agents:
            if not agent.coasts or agent.state.events or tick % THINKING_TICKS == 0:
                agent.coasts = False
                thinkers.append(agent)
        for agent in thinkers:
            agent.sense()
        for agent in thinkers:
            agent.decide()
        intents = {agent: agent.intent() for agent in thinkers}
        if avoidance:
            avoidance.bend(intents, tick, self.frame)
        for agent in agents:
            if agent.coasts:
                agent.coast()
            else:
                agent.move(intents[agent])
        if avoidance:
            avoidance.separate(agents, self.frame + TICK * self._fps)
        for agent in agents:
            agent.record()
        self.tick += 1
        if self._has_company:
            hits.collect(agents, [one for one in joined if one.responds], self.frame, self._fps)

    def run(self, seconds: float) -> Job[None]:
        """Steps until that time."""
        ticks = ticks_in(seconds)
        while self.tick < ticks:
            self.step()
            if self.tick % self.report_every == 0:
                yield self.tick / ticks

    def run_while(self, is_busy: Callable[[Agent], bool]) -> Job[None]:
        """Steps for as long as any agent is busy, up to the length of the longest take."""
        while any(map(is_busy, self.agents)) and self.time < LONGEST_TAKE:
            self.step()
            if self.tick % self.report_every == 0:
                yield self.time / (self.time + USUAL_LENGTH)

    def _wake(self, agent: Agent) -> None:
        """Lets an agent whose take was over go on: it has stood there since."""
        agent.is_over = False
        while self.joins[agent] + agent.state.tick < self.tick:
            agent.coasts = False
            agent.decide()
            agent.move(agent.intent())
            agent.record()
