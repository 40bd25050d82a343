"""Steering that is thought out ten times a second and held between, which is all that a crowd can afford."""

import cmath
import math
from collections.abc import Hashable
from random import Random

from ...clock import THINKING_TICKS, TICK
from ...collision.regions import GroundRegion
from ...model.orders import Order
from ...navigation.navigator import Navigator
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...schema import Triple
from .task import Task

THINKING = THINKING_TICKS * TICK
BRAKING = 0.5
"""Of the deceleration that is gentle for the character."""
ROAMING, BESIDE_A_CURVE = 8.0, 1.5
"""Legs from a place, and from a curve, within which characters stay unless they are told a distance."""
DARTS = 30


class CruiseTask(Task):
    """`think` sets the course. Where that takes a route, it leaves the steering to an `errand`."""

    errand: Task | None = None
    _intent: Intent | None = None

    def think(self, agent: Agent) -> None:
        raise NotImplementedError

    @property
    def is_idle(self) -> bool:
        return self.errand is None

    def decide(self, agent: Agent) -> None:
        if self._intent is None or agent.state.tick % THINKING_TICKS == 0:
            self._intent = self._intent or Intent(agent.state.motor.velocity[:2])
            self.think(agent)
        if self.errand:
            self.errand.decide(agent)

    def displaced(self, agent: Agent) -> None:
        self._intent = None
        if self.errand:
            self.errand.displaced(agent)

    def intent(self, agent: Agent) -> Intent:
        return self.errand.intent(agent) if self.errand else self._intent or Intent()

    def seek(
        self, agent: Agent, way: complex, speed: float, left: float = math.inf, goal: complex = math.nan
    ) -> None:
        """Goes that way, and slows so as to stop after `left`."""
        settings = agent.motor.settings
        agent.hold_gait(True, settings.is_run(speed))
        speed = min(speed, math.sqrt(2.0 * BRAKING * agent.character.handling.gentle * left))
        velocity = way * (speed / (abs(way) or 1.0))
        self._intent = Intent((velocity.real, velocity.imag), cmath.phase(1j * way), stop=left, goal=goal)

    def hold(self, agent: Agent, intent: Intent) -> None:
        agent.hold_gait(intent.velocity is not None, False)
        self._intent = intent


def front_of(agent: Agent) -> complex:
    return cmath.rect(1.0, agent.state.motor.yaw - 0.5 * math.pi)


def place_of(agent: Agent) -> complex:
    return complex(*agent.state.motor.soles[:2])


def is_clear_to(agent: Agent, place: complex) -> bool:
    """Whether the agent can walk there in a straight line."""
    navigator = navigator_of(agent)
    here = navigator.place_under(agent.state.motor.soles)
    return here is not None and navigator.mesh.cast(here, place.real, place.imag).share == 1.0


def region_of(agent: Agent, order: Order) -> GroundRegion:
    """The order's target if that is a mesh, the ground along it if it is a curve, and else that round it."""
    name, time, leg = order.target, agent.state.time, agent.character.rig.leg
    world = agent.query.world
    colliders = tuple(one for one in (*world.colliders, *world.moving(time)) if one.name == name)
    if not (colliders or name in agent.query.curves):
        middle = agent.locate(name).position if name else order.position
        return GroundRegion.disc(middle, order.distance or ROAMING * leg)
    key: Hashable = GroundRegion, name, colliders, order.distance
    if key not in agent.commons:
        agent.commons[key] = (
            GroundRegion.of_colliders(colliders)
            if colliders
            else GroundRegion.ribbon(agent.query.curve(name, time), order.distance or BESIDE_A_CURVE * leg)
        )
    return agent.commons[key]


def spot_in(region: GroundRegion, navigator: Navigator, rng: Random) -> Triple | None:
    """A random place of the region where a character can stand, never inside a solid."""
    for _ in range(DARTS):
        point = region.random_point(rng)
        place = navigator.place_under(point)
        is_there = place and math.dist(place.point[:2], point[:2]) < 0.5 * navigator.mesh.cell
        if place and is_there and navigator.enclosure(place.point) in navigator.rooms:
            return place.point
    return None
