"""The order to flock (Reynolds, 1987): keep apart, together and in line, on the ground or afloat."""

import math
from random import Random

import numpy as np

from ...clock import TICK
from ...jobs import finish
from ...maths.arrays import TINY, Array, length, triple, unit
from ...maths.geometry import UP, along, minus
from ...maths.neighbours import close_pairs
from ...maths.placement import heading
from ...model.orders import Order
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...schema import Triple
from .afloat import middle_of
from .cruising import THINKING, CruiseTask, is_clear_to, place_of, region_of, spot_in
from .gathering import Gathering
from .planning import usual_speed
from .task import TaskStatus

SPACING, AFLOAT_SPACING = 3.5, 6.0
"""Radii that members like to have between their middles."""
SIGHT = 2.5
"""Spacings."""
SEPARATION, ALIGNMENT, COHESION = 2.5, 0.8, 0.7
"""Where the pull of the place that the flock is making for is 1."""
PACE = (0.7, 1.2)
"""Of a member's own speed: in front of the flock, and behind it."""
EASING = 0.3
"""The share of each thought in the way that a member goes."""
FORESIGHT = 1.2
"""Seconds for which it looks ahead for walls."""
STEEPEST = 0.4
TRIES = 8


class Flock:
    """What the members have in common: where they are making for, and the pulls on each."""

    def __init__(self, agent: Agent, order: Order) -> None:
        self.members: dict[Agent, FlockTask] = {}
        self.pulls: dict[Agent, Array] = {}
        self.middle: Triple = middle_of(agent)
        self.aims: list[Triple] = []
        """The first is where it is heading. With none, it has arrived."""
        self.gathering: Gathering | None = None
        self._order, self._rng = order, Random(order.seed)
        self.is_afloat = not agent.character.walks
        radius = max(agent.motor.settings.radius, 0.3 * agent.motor.settings.height * self.is_afloat)
        self._spacing = radius * (AFLOAT_SPACING if self.is_afloat else SPACING)
        self._frame = self._until = -math.inf
        self._height: float | None = None

    def update(self, asker: Agent) -> None:
        """Once for all who think on this tick."""
        if asker.frame < self._frame + 0.5 * THINKING * asker.query.fps:
            return
        self._frame = asker.frame
        agents = [one for one, task in self.members.items() if task.status is TaskStatus.RUNNING]
        places = np.array([middle_of(one) for one in agents])
        self.middle, reach = triple(places.mean(axis=0)), 0.6 * self._spacing * math.sqrt(len(agents))
        ways = unit(np.array([one.state.motor.velocity for one in agents]))
        self.pulls = dict(zip(agents, self._pulls(places, ways, reach), strict=True))
        if self.aims and math.dist(self.aims[0][:2], self.middle[:2]) < reach:
            del self.aims[0]
            self._until = self._until if self.aims else -math.inf
        if asker.frame > self._until:
            self._aim(agents[int(length(places - self.middle).argmin())], reach)

    def _pulls(self, places: Array, ways: Array, reach: float) -> Array:
        first, second = close_pairs(places[:, 0] + 1j * places[:, 1], SIGHT * self._spacing)
        offsets = places[first] - places[second]
        crowding = np.maximum(self._spacing / (length(offsets) + TINY) - 1.0, 0.0).clip(max=2.0)
        apart, along_with = np.zeros((2, *places.shape))
        np.add.at(apart, first, unit(offsets) * crowding[:, None])
        np.add.at(along_with, first, ways[second])
        along_with /= np.bincount(first, minlength=len(places)).clip(1)[:, None]
        inward = (self.middle - places) / reach
        inward /= np.maximum(length(inward), 1.0)[:, None]
        if self.is_afloat and self.aims:
            inward[:, 2] += ((self.aims[0][2] - places[:, 2]) / reach).clip(-1.0, 1.0)
        return SEPARATION * apart + ALIGNMENT * along_with + COHESION * inward

    def _aim(self, leader: Agent, reach: float) -> None:
        """Picks a place that is worth going to. If the region has none, the flock stays."""
        navigator, region, rng = navigator_of(leader), region_of(leader, self._order), self._rng
        self._height = self.middle[2] if self._height is None else self._height
        self.aims, self._until = [], leader.frame + leader.query.fps
        for _ in range(TRIES):
            spot = region.random_point(rng) if self.is_afloat else spot_in(region, navigator, rng)
            if spot is None or math.dist(spot[:2], self.middle[:2]) < 2.0 * reach:
                continue
            if self.is_afloat:
                aloft = *spot[:2], self._height + rng.uniform(-0.5, 1.0) * self._spacing
                self.aims = finish(navigator.airspace.search(middle_of(leader), aloft)).points[1:]
            elif navigator.route(leader.state.motor.soles, spot).complete:
                self.aims, self.gathering = [spot], Gathering(navigator, spot)
                for member in self.members:
                    self.gathering.join(member.state.motor.soles)
            if self.aims:
                seconds = 3.0 * math.dist(spot, self.middle) / self.members[leader].speed
                self._until = leader.frame + seconds * leader.query.fps
                return


class FlockTask(CruiseTask):
    """Never ends by itself. Those with the same target and seed are one flock."""

    _flock: Flock | None = None
    _wish: Triple | None = None
    """The velocity that a member afloat is changing to."""

    def is_busy(self, agent: Agent) -> bool:
        return False

    def think(self, agent: Agent) -> None:
        flock, order = self._flock, self.order
        if flock is None:
            key = Flock, order.target, order.position, order.seed
            flock = self._flock = agent.commons[key] = agent.commons.get(key) or Flock(agent, order)
            self.speed = order.speed or usual_speed(agent) or TINY
            self._way = np.array(agent.state.motor.velocity) / self.speed
            self._wish = agent.state.motor.velocity if flock.is_afloat else None
            flock.members[agent] = self
            agent.hold_gait(True, False)
            return
        flock.update(agent)
        if agent in flock.pulls:
            (self._float if flock.is_afloat else self._herd)(agent, flock)

    def intent(self, agent: Agent) -> Intent:
        if self._wish is None:
            return super().intent(agent)
        now = agent.state.motor.velocity
        change, most = minus(self._wish, now), agent.character.handling.hard * TICK
        x, y, z = along(now, change, min(most / (math.hypot(*change) or most), TICK / THINKING))
        return Intent((x, y), heading(x, y) if x or y else None, climb=z)

    def _herd(self, agent: Agent, flock: Flock) -> None:
        if not flock.aims or not flock.gathering:
            self.hold(agent, Intent())
            return
        flow = flock.gathering.flow_at(agent.state.motor.soles)
        onward = flow.way if flow else complex(*flock.aims[0][:2]) - place_of(agent)
        wish = complex(*self._steered(agent, flock, (onward.real, onward.imag, 0.0))[:2])
        if not is_clear_to(agent, place_of(agent) + FORESIGHT * wish):
            wish, self._way = (abs(wish) * onward if flow else 0j), np.array([onward.real, onward.imag, 0.0])
        if wish:
            self.seek(agent, wish, abs(wish))
        else:
            self.hold(agent, Intent())

    def _float(self, agent: Agent, flock: Flock) -> None:
        """With nowhere to go, the flock wheels round its middle."""
        here, (x, y, _) = middle_of(agent), minus(flock.middle, middle_of(agent))
        onward = triple(unit(np.array(minus(flock.aims[0], here) if flock.aims else (y, -x, 0.0))))
        space, velocity = navigator_of(agent).airspace, agent.state.motor.velocity
        ahead = along(here, velocity, FORESIGHT)
        if not space.is_clear(here, ahead, space.radius):
            hit = space.world.raycast(here, velocity, FORESIGHT * self.speed + 2.0 * space.radius)
            away = hit.normal if hit else triple(unit(self._room_gradient(agent, here)))
            onward = along(along(onward, UP, 0.2), away, 3.0)
        self._wish = triple(self._steered(agent, flock, onward))

    def _room_gradient(self, agent: Agent, here: Triple) -> Array:
        space = navigator_of(agent).airspace
        steps = space.radius * np.eye(3)
        return np.array([space.room(triple(here + step)) - space.room(triple(here - step)) for step in steps])

    def _steered(self, agent: Agent, flock: Flock, onward: Triple) -> Array:
        pull = flock.pulls[agent]
        self._way += EASING * (unit(pull + onward) - self._way)
        way = unit(self._way)
        way[2] = min(max(way[2], -STEEPEST), STEEPEST)
        urge = float(np.dot(pull, way)) - ALIGNMENT
        return way * self.speed * min(max(1.0 + 0.3 * urge, PACE[0]), PACE[1])
