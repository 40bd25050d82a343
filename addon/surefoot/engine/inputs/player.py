"""Turns what a player does into the keys of a take, while that take is being simulated."""

from bisect import insort
from dataclasses import replace

from ..clock import TICK
from ..maths.placement import to_character, to_world
from ..model.controller import MOVE
from ..model.take import LONGEST_TAKE, Key, KeyKind, Take
from ..runtime.agent import Agent
from ..runtime.simulation import Simulation
from .playback import key_source

LONGEST_CATCH_UP = 0.5
"""Seconds; after a longer stall the take's clock slips rather than racing on unseen."""
SMALLEST_STEER = 0.02


class Recorder:
    """The bake replays these very keys, so it follows the path that was played."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._simulation, self._source = Simulation([agent]), key_source(agent)
        self._owed = 0.0
        self._last: dict[str, Key] = {key.name: key for key in self._source.keys if key.kind is KeyKind.INPUT}

    @property
    def full(self) -> bool:
        return self.agent.state.time >= LONGEST_TAKE - 1.0

    def set(self, name: str, value: float) -> None:
        if name in self.agent.state.inputs.values and value != self._last.get(name, Key()).value:
            self._add(Key(name=name, value=round(value, 3)))

    def steer(self, right: float, forward: float, view_yaw: float) -> None:
        """`right` and `forward` are as the player sees them."""
        if not self.agent.character.controller.motor.strafe:
            size = max((right * right + forward * forward) ** 0.5, 1.0)
            right, forward = to_character(
                *to_world(right / size, forward / size, view_yaw), self.agent.take.start.facing
            )
        last = self._last.get(MOVE, Key())
        if abs(right - last.right) + abs(forward - last.forward) > SMALLEST_STEER:
            self._add(Key(name=MOVE, right=round(right, 3) + 0.0, forward=round(forward, 3) + 0.0))

    def advance(self, seconds: float) -> int:
        """Steps through that much real time. Returns the number of ticks."""
        ticks, self._owed = divmod(self._owed + min(seconds, LONGEST_CATCH_UP), TICK)
        for _ in range(int(ticks)):
            self._simulation.step()
        return int(ticks)

    def take(self) -> Take:
        """With every input that came in, even if the viewport was too slow to show it."""
        while self._source.has_more_keys:
            self._simulation.step()
        return replace(
            self.agent.take, keys=tuple(self._source.keys), duration=self.agent.state.time, fit_length=False
        )

    def _add(self, key: Key) -> None:
        """Changes that arrive together, after a slow frame, get a tick each, so that no tap is lost."""
        earlier = self._last.get(key.name)
        tick = max(self.agent.state.tick, round(earlier.time / TICK) + 1 if earlier else 0)
        self._last[key.name] = key = replace(key, time=tick * TICK)
        insort(self._source.keys, key, lo=self._source.next_key, key=lambda entry: entry.time)
