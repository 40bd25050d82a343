"""Keeps capsules from overlapping where avoidance was not enough: whoever came closer gives way."""

import numpy as np

from ...clock import TICK
from ...maths.arrays import TINY, Array
from ..trace import LogKind
from .bodies import Bodies
from .orca import dot

GAP = 0.02
"""Of two radii: kept free, so that rounding and a pose's sway never show as an overlap."""
SOLVES, SWEEPS = 2, 3
SMALLEST_SHIFT = 1e-3
"""Of a walking step."""
AIRBORNE_GIVE, STANDING_GIVE = 1e-4, 1e-2
"""How readily one is moved who is in the air, or who came no closer, where 1 is a walk into the other."""
DEEP = 0.1
"""Of two radii: an overlap that could not be helped is reported from here on."""


class Contacts:
    def __init__(self, bodies: Bodies, walk_speeds: Array) -> None:
        self._bodies, self._steps = bodies, walk_speeds * TICK
        self._first = self._second = np.empty(0, np.intp)
        self._before = np.empty(0, complex)
        self._reported: set[tuple[int, int]] = set()

    def watch(self, first: Array, second: Array, places: Array) -> None:
        """Sets the pairs that may touch before the next call."""
        self._first, self._second, self._before = first, second, places
        self._reach = (self._bodies.radii[first] + self._bodies.radii[second]) * (1.0 + GAP)
        self._note_overlaps(places)

    def resolve(self, frame: float, moving: list[int]) -> None:
        """After the agents numbered in `moving` have made the move that ends on `frame`."""
        if not len(self._first):
            return
        first, second, bodies = self._first, self._second, self._bodies
        places = bodies.places(frame)[0]
        # Those who overlap already may stay so, but come no closer.
        least = np.minimum(self._reach, np.abs(self._before[first] - self._before[second]))
        if (np.abs(places[first] - places[second]) < least - TINY).any():
            give = np.zeros(len(places))
            give[moving] = [1.0 if bodies.agents[n].state.motor.grounded else AIRBORNE_GIVE for n in moving]
            give *= bodies.avoids
            least = np.maximum(least, np.minimum(self._reach / (1.0 + GAP), least * (1.0 + GAP)))
            for _ in range(SOLVES):
                self._shift(places, self._parted(places, least, give) - places)
            self._hold_back(places, give)
        self._before = places

    def _parted(self, places: Array, least: Array, give: Array) -> Array:
        first, second = self._first, self._second
        steps, apart = (places - self._before) / self._steps, places[first] - places[second]
        ways = apart / (np.abs(apart) + TINY)
        own = give[first] * np.maximum(-dot(steps[first], ways), STANDING_GIVE)
        other = give[second] * np.maximum(dot(steps[second], ways), STANDING_GIVE)
        own, other = own / (own + other + TINY), other / (own + other + TINY)
        places = places.copy()
        for _ in range(SWEEPS):
            apart = places[first] - places[second]
            pushes = apart * np.maximum(least / (np.abs(apart) + TINY) - 1.0, 0.0)
            np.add.at(places, first, pushes * own)
            np.add.at(places, second, -pushes * other)
        return places

    def _hold_back(self, places: Array, give: Array) -> None:
        """Where walls or a press of bodies have undone that, those concerned stay where they were."""
        first, second = self._first, self._second
        before = np.abs(self._before[first] - self._before[second])
        least = np.minimum(self._reach / (1.0 + GAP), before) - TINY
        held, after = np.zeros(len(places), bool), places.copy()
        while True:
            apart = np.abs(after[first] - after[second])
            fresh = np.zeros(len(places), bool)
            for own, other in ((first, second), (second, first)):
                fresh[own[(apart < least) & (np.abs(self._before[own] - after[other]) > apart)]] = True
            fresh &= ~held & (give > 0.0)
            if not fresh.any():
                break
            held |= fresh
            after[fresh] = self._before[fresh]
        self._shift(places, after - places)

    def _shift(self, places: Array, shifts: Array) -> None:
        """Moves agents as far as the level lets them, and brings `places` up to date."""
        for number in np.flatnonzero(np.abs(shifts) > SMALLEST_SHIFT * self._steps).tolist():
            agent, shift = self._bodies.agents[number], complex(shifts[number])
            agent.shift((shift.real, shift.imag))
            places[number] = complex(*agent.state.motor.position[:2])

    def _note_overlaps(self, places: Array) -> None:
        bodies = self._bodies
        deep = np.abs(places[self._first] - places[self._second]) < (1.0 - DEEP) * self._reach
        for pair in {
            *zip(self._first[deep].tolist(), self._second[deep].tolist(), strict=True)
        } - self._reported:
            self._reported.add(pair)
            own, other = pair if bodies.avoids[pair[0]] else pair[::-1]
            text = f'It overlaps "{bodies.names[other]}": give them more room'
            bodies.agents[own].state.note(LogKind.WARNING, "", text)
