"""What the viewport shows of a character's way before any bake. It touches nothing."""

import math
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from ...engine.errors import SurefootError
from ...engine.inputs.orders.on_foot import GroundJourney
from ...engine.jobs import Job, scaled
from ...engine.maths.arrays import Array
from ...engine.model.orders import Order
from ...engine.navigation.mesh.surface import borders_of, surface_of
from ...engine.navigation.sharing import navigator_of
from ...engine.runtime.agent import Agent
from ...engine.schema import Triple
from ..character.sessions import Session
from .planning import agent_before, is_go_to, order_in_view, plan_route, run_up_to

GROUND_REACH, LINK_REACH = 12.0, 8.0
"""Heights of the character within which the walkable area is shown, and the links."""
MOST_ALONG = 40
"""Tiles along the route that are shown too."""
LIFT = 0.4
"""Cells by which the walkable area is drawn over the ground."""


@dataclass(eq=False)
class RoutePreview:
    """It is filled in piece by piece, the route first."""

    line: Array = field(default_factory=lambda: np.empty((0, 3)))
    """To the goal, or to the nearest place that can be reached."""
    goal: Triple | None = None
    problem: str = ""
    cause: str = ""
    """In short, why there is no route."""
    length: str = ""
    seconds: float = 0.0
    jumps: int = 0
    radius: float = 0.0
    ground: Array = field(default_factory=lambda: np.empty((0, 3, 3)))
    """[triangle, 3, 3]"""
    borders: Array = field(default_factory=lambda: np.empty((0, 2, 3)))
    links: list[Array] = field(default_factory=list)
    """The arc [point, 3] of each."""


def fill_preview(preview: RoutePreview, session: Session, ground: bool, links: bool) -> Job[None]:
    try:
        with closing(session.bound.kinematics):
            take, key = order_in_view(session, frozen=True)
        if not (is_go_to(key) or ground or links):
            return
        with agent_before(session, take, key, frozen=True) as agent:
            preview.radius = agent.motor.settings.radius
            yield from scaled(run_up_to(agent, key), 0.0, 0.1)
            if is_go_to(key):
                yield from scaled(_route(preview, agent, key.order), 0.1, 0.4)
            on_foot = agent.character.walks
            if ground and on_foot:
                yield from scaled(_ground(preview, agent), 0.4, 0.6)
            if links and on_foot:
                yield from scaled(_links(preview, agent), 0.6, 1.0)
    except SurefootError as error:
        preview.problem = str(error)


def _route(preview: RoutePreview, agent: Agent, order: Order) -> Job[None]:
    plan, preview.goal, preview.seconds, preview.problem = yield from plan_route(agent, order)
    journey, preview.cause = plan.journey, plan.why_not().partition(";")[0] if plan.why_not else ""
    preview.line = np.array(journey.line() if journey else [plan.end])
    preview.length = agent.query.distance_text(journey.left if journey else 0.0)
    preview.jumps = len(journey.route.links) if isinstance(journey, GroundJourney) else 0


def _ground(preview: RoutePreview, agent: Agent) -> Job[None]:
    mesh, (x, y, _) = navigator_of(agent).mesh, agent.state.motor.soles
    reach, here = GROUND_REACH * mesh.height, mesh.grid.key_at(x, y)
    along = sorted({mesh.grid.key_at(*point[:2]) for point in preview.line}, key=lambda k: math.dist(k, here))
    keys = [*{*mesh.keys_within((x - reach, y - reach, x + reach, y + reach)), *along[:MOST_ALONG]}]
    yield from mesh.build(keys)
    tiles, lift = [mesh.tile(key) for key in keys], (0.0, 0.0, LIFT * mesh.cell)
    preview.ground = np.concatenate([surface_of(tile, mesh.grid.rim) for tile in tiles]) + lift
    preview.borders = np.concatenate([borders_of(tile) for tile in tiles]) + lift


def _links(preview: RoutePreview, agent: Agent) -> Job[None]:
    navigator = navigator_of(agent)
    if navigator.finder and (start := navigator.place_under(agent.state.motor.soles)):
        found = yield from navigator.finder.links_around(start, LINK_REACH * navigator.mesh.height)
        preview.links = [link.arc(agent.motor.gravity) for link in found]
