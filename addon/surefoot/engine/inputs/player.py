"""Turns what a player does into the keys of a take, while that take is being simulated."""

from bisect import insort
from dataclasses import replace

from ..maths.placement import to_character, to_world
from ..model.controller import MOVE
from ..model.take import LONGEST_TAKE, Key, KeyKind, Take
from ..runtime.simulation import Simulation
from ..runtime.state import TICK

LONGEST_CATCH_UP = 0.5
"""Seconds; after a longer stall the take's clock slips rather than racing on unseen."""
SMALLEST_STEER = 0.02


class Recorder:
    """The bake replays these very keys, so it follows the path that was played."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._owed = 0.0
        self._last: dict[str, Key] = {key.name: key for key in simulation.keys if key.kind is KeyKind.INPUT}

    @property
    def full(self) -> bool:
        return self.simulation.now.time >= LONGEST_TAKE - 1.0

    def set(self, name: str, value: float) -> None:
        if name in self.simulation.now.inputs and value != self._last.get(name, Key()).value:
            self._add(Key(name=name, value=round(value, 3)))

    def steer(self, right: float, forward: float, view_yaw: float) -> None:
        """`right` and `forward` are as the player sees them."""
        if not self.simulation.character.controller.motor.strafe:
            size = max((right * right + forward * forward) ** 0.5, 1.0)
            right, forward = to_character(
                *to_world(right / size, forward / size, view_yaw), self.simulation.take.start.facing
            )
        last = self._last.get(MOVE, Key())
        if abs(right - last.right) + abs(forward - last.forward) > SMALLEST_STEER:
            self._add(Key(name=MOVE, right=round(right, 3) + 0.0, forward=round(forward, 3) + 0.0))

    def advance(self, seconds: float) -> int:
        """Steps through that much real time. Returns the number of ticks."""
        ticks, self._owed = divmod(self._owed + min(seconds, LONGEST_CATCH_UP), TICK)
        for _ in range(int(ticks)):
            self.simulation.step()
        return int(ticks)

    def take(self) -> Take:
        """With every input that came in, even if the viewport was too slow to show it."""
        simulation = self.simulation
        while simulation.now.next_key < len(simulation.keys):
            simulation.step()
        return replace(
            simulation.take, keys=tuple(simulation.keys), duration=simulation.now.time, fit_length=False
        )

    def _add(self, key: Key) -> None:
        """Changes that arrive together, after a slow frame, get a tick each, so that no tap is lost."""
        earlier = self._last.get(key.name)
        tick = max(self.simulation.now.tick, round(earlier.time / TICK) + 1 if earlier else 0)
        self._last[key.name] = key = replace(key, time=tick * TICK)
        insort(self.simulation.keys, key, lo=self.simulation.now.next_key, key=lambda entry: entry.time)
