"""Turns the goal of an order into a journey, or into the reason why there is none."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ...collision.shapes import Box
from ...jobs import Job
from ...maths.geometry import DOWN, UP, along, minus
from ...model.navigation import Medium
from ...model.orders import Order
from ...navigation.navigator import OFF_ROAD, Navigator
from ...navigation.routes import NavRoute
from ...navigation.sharing import navigator_of
from ...pose.kinematics import head
from ...runtime.agent import Agent
from ...schema import Triple
from .afloat import FloatingJourney, middle_of
from .journey import Journey
from .on_foot import GroundJourney

BESIDE = 3.0
"""Radii from a solid target at which a character has got to it."""
HOVER = 0.05
"""Radii over a perch from which a flier sinks onto it."""


class TravelPlan(NamedTuple):
    journey: Journey | None
    """To the goal, or else to the nearest place that can be reached."""
    end: Triple
    """Where the soles then are."""
    why_not: Callable[[], str] | None
    """The cause and the fix, as a clause; None if the goal is reached. It takes a while to find out."""


def usual_speed(agent: Agent) -> float:
    settings = agent.motor.settings
    return (
        settings.run_speed
        if agent.character.controller.navigation.medium is Medium.FLY
        else settings.walk_speed
    )


def plan_travel(
    agent: Agent, order: Order, goal: Triple, cruise: float, shut: Sequence[tuple[Triple, float]] = ()
) -> Job[TravelPlan]:
    """`shut` are circles on the ground that have turned out to be in the way."""
    navigator = navigator_of(agent)
    if not agent.character.walks:
        return (yield from _afloat(agent, navigator, navigator.world.top_of(order.target) or goal))
    navigator = navigator.without(shut) if shut else navigator
    start, box = agent.state.motor.soles, _box_of(navigator, order.target)
    goal = navigator.world.top_of(order.target) or goal
    route = yield from navigator.search(start, goal, order.jumps)
    arrives, mesh = route.complete, navigator.mesh
    if box and not (arrives and abs(route.points[-1][2] - goal[2]) < mesh.height / 2):
        has_top = mesh.locate(goal, mesh.radius, mesh.step) is not None
        if not has_top or box[5] - box[2] < mesh.height:
            foot = (min(max(start[0], box[0]), box[3]), min(max(start[1], box[1]), box[4]), box[2])
            beside = yield from navigator.search(start, foot, order.jumps)
            arrives = bool(beside.legs) and _is_beside(
                beside.points[-1], box, BESIDE * mesh.radius, mesh.height
            )
            route, goal = (beside, beside.points[-1]) if arrives else (route, goal)

    @cache
    def why_not() -> str:
        return navigator.why_not(route, goal, order.jumps, agent.query.distance_text)

    if not route.legs:
        return TravelPlan(None, start, why_not)
    last = _exactly(navigator, route, goal) if arrives else None
    journey = GroundJourney(agent, navigator, route, cruise, last)
    return TravelPlan(journey, last or route.points[-1], None if arrives else why_not)


def _box_of(navigator: Navigator, name: str) -> Box | None:
    """The bounds of a target that is solid."""
    sides = list(zip(*(one.box for one in navigator.world.colliders if one.name == name), strict=True))
    return (*map(min, sides[:3]), *map(max, sides[3:])) if sides else None


def _is_beside(point: Triple, box: Box, reach: float, height: float) -> bool:
    x, y, z = (max(box[axis] - point[axis], point[axis] - box[axis + 3], 0.0) for axis in range(3))
    return math.hypot(x, y) < reach and z < height


def _exactly(navigator: Navigator, route: NavRoute, goal: Triple) -> Triple | None:
    """The goal itself, if it is just off the navmesh but has room for the capsule."""
    x, y, z = route.points[-1]
    spot = (goal[0], goal[1], z)
    if math.dist(spot, (x, y, z)) < 1e-6 or not navigator.has_room(spot):
        return None
    waist, way = (x, y, z + 0.5 * navigator.mesh.height), (goal[0] - x, goal[1] - y, 0.0)
    return None if navigator.world.raycast(waist, way, math.hypot(*way)) else spot


def _afloat(agent: Agent, navigator: Navigator, goal: Triple) -> Job[TravelPlan]:
    """A goal on the ground, or just over it, is landed on."""
    rig, settings, start = agent.character.rig, agent.motor.settings, middle_of(agent)
    sideways = [abs(float(head(rig.standing, bone)[0, 0])) for bone in range(len(rig.skeleton))]
    space = navigator.airspace.for_wings(max(sideways))
    radius, up = space.radius, 0.5 * settings.height
    over_soles = start[2] - agent.state.motor.soles[2]
    ground = navigator.world.raycast(along(goal, UP, radius), DOWN, 2.0 * radius)
    perch = ground and agent.motor.standing_at(ground.point, agent.state.time)
    end = along(perch, UP, up + HOVER * radius) if perch else along(goal, UP, over_soles)
    for point, trouble in ((start, "the character is"), (end, "it is")):
        if space.water and not _is_beside(point, space.water, 1e-9, 1e-9):
            text = f"{trouble} out of the water; move it in, or clear Water"
            return TravelPlan(None, agent.state.motor.soles, text.strip)
    roads, via = navigator.network, []
    if roads and not (via := (yield from roads.search(roads.nearest(start), roads.nearest(end)))):
        return TravelPlan(None, agent.state.motor.soles, lambda: OFF_ROAD)
    route = yield from space.search(start, end, via)
    last = route.points[-1]

    def why_not() -> str:
        hit = navigator.world.raycast(last, minus(end, last), math.dist(last, end))
        size = agent.query.distance_text(2.0 * up + radius)
        if hit is None or space.room(end) < 0.0:
            return "there is no room for the character there; move it further from what is round it"
        return f'"{hit.name}" is in the way; leave an opening {size} across'

    arrives = route.complete and space.room(end) > -HOVER * radius
    journey = FloatingJourney(agent, route.points, bool(perch) and arrives)
    return TravelPlan(journey, along(last, DOWN, over_soles), None if arrives else why_not)
