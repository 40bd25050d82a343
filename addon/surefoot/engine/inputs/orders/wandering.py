"""The order to wander: stroll from place to place in a region, and now and then stand a while."""

import cmath
import math
from dataclasses import replace
from random import Random

from ...collision.regions import GroundRegion
from ...model.orders import Order, OrderKind
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from .cruising import THINKING, CruiseTask, front_of, is_clear_to, place_of, region_of, spot_in
from .going import GoToTask
from .planning import usual_speed
from .task import TaskStatus

STROLL = (2.5, 12.0)
"""Legs from one place to the next."""
TRIES = 16
"""Each is further round from straight ahead than the last, and nearer."""
ELBOW_ROOM = 2.0
"""Radii of free ground beyond the place, for the turn to the next."""
TURNING = math.radians(80.0)
"""A second, on the move."""
ON_COURSE = math.radians(5.0)
PAUSES, PAUSE = 0.25, (2.0, 6.0)
"""The share of the places at which it stands, and for how many seconds."""
SLACK = 1.6
"""It gives a place up once it has taken this many times as long as it should."""
CHECK_EVERY = 10
"""Thoughts between looks at whether the way is still clear."""


class WanderTask(CruiseTask):
    """Never ends by itself."""

    _goal: complex | None = None
    _until = _pause = 0.0
    _thoughts = 0

    def is_busy(self, agent: Agent) -> bool:
        return False

    def think(self, agent: Agent) -> None:
        state, radius = agent.state, agent.motor.settings.radius
        if not self._thoughts:
            self._begin(agent)
        self._thoughts += 1
        if self.errand and self.errand.status is TaskStatus.RUNNING:
            return
        if self.errand:
            self._until, self.errand = state.time + (PAUSE[0] if self.errand.blocked else 0.0), None
        if self._goal is not None:
            is_there = abs(self._goal - place_of(agent)) < (1.0 if self._pause else 3.0) * radius
            is_barred = self._thoughts % CHECK_EVERY == 0 and not is_clear_to(agent, self._goal)
            if is_there or is_barred or state.time > self._until:
                self._goal, self._until = None, state.time + self._pause * is_there
        if self._goal is None and state.time >= self._until:
            self._choose(agent)
        if self._goal is not None:
            self._stroll(agent, self._goal)
        elif not self.errand:
            self.hold(agent, Intent())

    def _begin(self, agent: Agent) -> None:
        here, order = agent.state.motor.soles, self.order
        self._rng, self._way = Random(order.seed), front_of(agent)
        self._speed = order.speed or usual_speed(agent)
        if not (order.target or any(order.position)):
            self.order = replace(order, position=here)

    def _choose(self, agent: Agent) -> None:
        rng, here, radius = self._rng, place_of(agent), agent.motor.settings.radius
        region, walks = region_of(agent, self.order), agent.character.walks
        for tried in range(TRIES if walks and self._speed else 0):
            doubt = (tried + 1) / TRIES
            length = agent.character.rig.leg * rng.uniform(STROLL[0], STROLL[1] * (1.2 - doubt))
            way = self._way * cmath.rect(1.0, rng.uniform(-math.pi, math.pi) * (0.3 + 0.7 * doubt))
            goal = here + way * length
            if region.contains(goal.real, goal.imag) and is_clear_to(agent, goal + way * ELBOW_ROOM * radius):
                self._goal, self._until = goal, agent.state.time + PAUSE[0] + SLACK * length / self._speed
                self._pause = rng.uniform(*PAUSE) * (rng.random() < PAUSES)
                return
        self._send_off(agent, region)

    def _send_off(self, agent: Agent, region: GroundRegion) -> None:
        """It is cornered, outside the region or afloat, so it needs a route. One afloat keeps its height."""
        spot = spot_in(region, navigator_of(agent), self._rng) if agent.character.walks else None
        if spot is None:
            spot = *region.random_point(self._rng)[:2], agent.state.motor.soles[2]
        self.errand = GoToTask(Order(OrderKind.GO_TO, position=spot, speed=self._speed, jumps=False))

    def _stroll(self, agent: Agent, goal: complex) -> None:
        offset = goal - place_of(agent)
        turn = cmath.phase(offset / self._way)
        most = TURNING * THINKING if abs(turn) < 0.4 * math.pi and _is_moving(agent) else math.pi
        self._way *= cmath.rect(1.0, min(max(turn, -most), most) * (abs(turn) > ON_COURSE))
        self.seek(agent, self._way, self._speed, abs(offset) if self._pause else math.inf)


def _is_moving(agent: Agent) -> bool:
    return any(agent.state.motor.velocity[:2])
