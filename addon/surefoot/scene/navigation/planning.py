"""Finds the route that the user has in view, without baking it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...engine.inputs.orders.planning import TravelPlan, plan_travel, usual_speed
from ...engine.inputs.orders.travelling import no_route_text, spot_text
from ...engine.inputs.playback import is_busy
from ...engine.jobs import Job
from ...engine.model.orders import Order, OrderKind
from ...engine.model.take import Key, KeyKind, Take
from ...engine.runtime.agent import Agent
from ...engine.runtime.jumping import has_landed
from ...engine.runtime.simulation import Simulation
from ...engine.schema import Triple
from ..bake.requests import SAME_FRAME, with_key_here
from ..character.sessions import Session
from .orders import order_key


class PlannedRoute(NamedTuple):
    plan: TravelPlan
    goal: Triple
    seconds: float
    """About how long it takes."""
    problem: str


def order_in_view(session: Session, frozen: bool) -> tuple[Take, Key]:
    """The last Go To before the playhead, or the one that the button would add for another target.

    With neither, a key that does nothing on the current frame.
    """
    target = session.bound.character.controller.navigation.target
    take, now, _ = with_key_here(session, Key(kind=KeyKind.CLIP), frozen)
    take, slack = replace(take, keys=tuple(key for key in take.keys if key != now)), SAME_FRAME / session.fps
    given = [key for key in take.keys if is_go_to(key) and key.time < now.time + slack]
    if given and (not target or (given[-1].order.target == target and given[-1].time < now.time - slack)):
        return take, given[-1]
    if not target:
        return take, now
    return with_key_here(session, order_key(session, OrderKind.GO_TO), frozen)[:2]


def is_go_to(key: Key) -> bool:
    return key.kind is KeyKind.ORDER and key.order.kind is OrderKind.GO_TO


def keys_before(take: Take, key: Key) -> tuple[Key, ...]:
    return tuple(one for one in take.keys if one.time <= key.time and one != key)


@contextmanager
def agent_before(session: Session, take: Take, key: Key, frozen: bool) -> Iterator[Agent]:
    """An agent that knows the take up to `key`, and can find that key's target."""
    before = replace(take, keys=keys_before(take, key))
    with session.agent(before, frozen, [key.order.target] if key.order.target else []) as agent:
        yield agent


def run_up_to(agent: Agent, key: Key) -> Job[None]:
    """To the moment at which the key's order would begin."""
    simulation = Simulation([agent])
    yield from simulation.run(key.time)
    if key.order.wait:
        yield from simulation.run_while(is_busy)
    yield from simulation.run_while(lambda one: not (has_landed(one.state) or one.is_lost))


def plan_route(agent: Agent, order: Order) -> Job[PlannedRoute]:
    goal = agent.locate(order.target).position if order.target else order.position
    cruise = order.speed or usual_speed(agent) or agent.character.rig.leg
    plan = yield from plan_travel(agent, order, goal, cruise)
    name = f'"{order.target}"' if order.target else spot_text(goal)
    seconds = plan.journey.seconds(agent, cruise) if plan.journey else 0.0
    return PlannedRoute(plan, goal, seconds, no_route_text(agent, plan, name, goal) if plan.why_not else "")
