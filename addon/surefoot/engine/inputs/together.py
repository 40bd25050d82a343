"""Plays takes through on one clock, each to its own end."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..errors import SurefootError
from ..jobs import Job
from ..maths.arrays import Array
from ..model.take import LONGEST_TAKE, Take
from ..runtime.agent import Agent
from ..runtime.simulation import USUAL_LENGTH, Simulation, ticks_in
from ..runtime.trace import LogKind

FRAME_ROUNDING = 1e-3
SEARCHING_SHARE = 0.5
"""Of the progress bar, if a route has to be found."""


class PlayedTake(NamedTuple):
    take: Take
    """With the duration that it turned out to have."""
    times: Array
    """Of its frames."""


class TakeEnd:
    """Finds when one agent's take is over. A fitted end moves on if another character disturbs it."""

    def __init__(self, agent: Agent, fps: float, lengthen: bool) -> None:
        take = agent.take
        self.agent, self._fps, self._is_open = agent, fps, take.fit_length or lengthen
        last_key = max((key.time for key in take.keys), default=0.0)
        self.least = ticks_in(last_key if take.fit_length else take.duration)
        self._duration: float | None = None if self._is_open else take.duration

    def update(self, is_busy: Callable[[Agent], bool]) -> None:
        state = self.agent.state
        if state.tick < self.least:
            return
        if self._is_open and (self._duration is None or state.roused >= self._duration):
            goes_on = is_busy(self.agent) and state.time < LONGEST_TAKE
            self._duration = None if goes_on else state.time
        self.agent.is_over = self._duration is not None and state.tick >= ticks_in(self._frames / self._fps)

    @property
    def played(self) -> PlayedTake:
        take = replace(self.agent.take, duration=self._duration or 0.0)
        return PlayedTake(take, np.arange(self._frames + 1) / self._fps)

    @property
    def _frames(self) -> int:
        return max(math.ceil((self._duration or 0.0) * self._fps - FRAME_ROUNDING), 1)


def play_together(
    agents: Sequence[Agent], fps: float, is_busy: Callable[[Agent], bool], lengthen: bool = False
) -> Job[list[PlayedTake]]:
    """With `lengthen`, every take goes on for as long as its agent is busy."""
    simulation, ends = Simulation(agents), [TakeEnd(agent, fps, lengthen) for agent in agents]
    least = max(simulation.joins[end.agent] + end.least for end in ends)
    searched = stepped = 0.0
    while True:
        for end in ends:
            end.update(is_busy)
        if all(agent.is_over for agent in agents) and not simulation.hits.waiting:
            break
        simulation.step()
        if simulation.tick % simulation.report_every == 0:
            _raise_if_any_failed(agents)
            stepped = simulation.tick / max(
                least, simulation.tick + ticks_in(USUAL_LENGTH) * (simulation.tick > least)
            )
            yield searched + (1.0 - searched) * stepped
        for agent in agents:
            for done in agent.work or ():
                searched = max(searched, SEARCHING_SHARE * done)
                yield searched + (1.0 - searched) * stepped
    _raise_if_any_failed(agents)
    for agent in agents:
        if (blocked := agent.blocked) and blocked.fatal:
            agent.state.note(LogKind.WARNING, "", blocked.text, time=agent.state.disturbed)
    return [end.played for end in ends]


def any_busy(agents: Sequence[Agent], is_busy: Callable[[Agent], bool]) -> Callable[[Agent], bool]:
    """In place of `is_busy`, for takes that start together and are all to end with the last."""
    at_tick = lru_cache(maxsize=1)(lambda _: any(map(is_busy, agents)))
    return lambda agent: at_tick(agent.state.tick)


def _raise_if_any_failed(agents: Sequence[Agent]) -> None:
    """A promise that another character has broken, as by a hit, is only worth a warning."""
    for agent in agents:
        if (blocked := agent.blocked) and blocked.fatal and agent.state.disturbed < 0.0:
            raise SurefootError(f'"{agent.name}": {blocked.text}' if len(agents) > 1 else blocked.text)
