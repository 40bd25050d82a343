"""A way through a level, and the search for one over a navmesh and its links."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..jobs import Job
from ..maths.geometry import Pair
from ..schema import Triple
from .funnel import pulled_tight
from .leaps import JumpLink
from .links import Crossing, LinkFinder
from .mesh.navmesh import NavMesh, Place
from .mesh.tiles import Polygon, Portal
from .search import GOAL, Graph, Step, a_star, way_to

JUMP_COST = 10.0
"""Radii that a character would rather walk than jump."""
MOST_TILES = 1200
"""That one search may build."""
LARGE_SEARCH = 60
"""Tiles. From here on it is worth knowing whether the goal is shut in."""
SMALL_ISLAND = 400.0
"""Cells."""


@dataclass(frozen=True, eq=False)
class NavRoute:
    legs: Sequence[Sequence[Place]]
    """The corners of each stretch on foot. A link leads from each to the next."""
    links: Sequence[JumpLink] = ()
    complete: bool = True
    """If not, it leads to the nearest place that can be reached."""
    reached: Sequence[Polygon] = ()
    """All that a search which failed has come to."""
    off_road: bool = False
    """It is not complete only because it keeps to roads."""

    @cached_property
    def points(self) -> list[Triple]:
        return [corner.point for leg in self.legs for corner in leg]

    @cached_property
    def length(self) -> float:
        return level_length(self.points)


def level_length(points: Sequence[Triple]) -> float:
    """Of the line through them, seen from above."""
    return sum(math.dist(a[:2], b[:2]) for a, b in pairwise(points))


class _Portals(Graph):
    """Each portal is crossed where that is best for the goal: their middles would give far longer ways."""

    def __init__(self, mesh: NavMesh, goal: Triple, end: Place | None, finder: LinkFinder | None) -> None:
        self._mesh, self._goal, self._end, self._finder = mesh, goal, end, finder
        self._cheapest, self._tiles = min(mesh.costs), len(mesh.tiles)
        self._looked = False
        self.reached: dict[Polygon, Any] = {}
        """With the node by which each was entered first."""
        self._entries: dict[Polygon, Pair] = {}

    def steps(self, node: Portal | Crossing | Place, point: Pair) -> list[Step]:
        came_from = None
        if isinstance(node, Portal):
            polygon, came_from = node.target, node.source
        elif isinstance(node, Place):
            polygon = node.polygon
        elif link := self._useful(node):
            polygon, point = link.end.polygon, link.end.point[:2]
        else:
            return []
        if polygon not in self.reached:
            self.reached[polygon], self._entries[polygon] = node, point
        (x, y), (gx, gy, _), hypot = point, self._goal, math.hypot
        cost, cheapest = self._mesh.costs[polygon.area], self._cheapest
        steps: list[Step] = []
        for portal in self._mesh.portals(polygon):
            if portal.target is not came_from:
                ax, ay, dx, dy = portal.x, portal.y, portal.dx, portal.dy
                near, far = abs(dx * (y - ay) - dy * (x - ax)), abs(dx * (gy - ay) - dy * (gx - ax))
                share = near / (near + far or 1.0)
                share = ((x + (gx - x) * share - ax) * dx + (y + (gy - y) * share - ay) * dy) / (
                    dx * dx + dy * dy
                )
                share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
                ax, ay = ax + dx * share, ay + dy * share
                steps.append(
                    (portal, (ax, ay), cost * hypot(ax - x, ay - y), cheapest * hypot(gx - ax, gy - ay))
                )
        if self._end and polygon is self._end.polygon:
            steps.append((GOAL, (gx, gy), cost * hypot(gx - x, gy - y), 0.0))
        if self._finder:
            steps += self._jumps(self._finder, polygon, point)
        self.effort = len(self._mesh.tiles) + (self._finder.effort if self._finder else 0)
        return steps

    def gives_up(self) -> bool:
        built = len(self._mesh.tiles) - self._tiles
        if built > LARGE_SEARCH and not self._looked:
            self._looked = True
            return self._is_shut_in()
        return built > MOST_TILES

    def _is_shut_in(self) -> bool:
        """Whether the goal is on a small island that the search has come round, with no way off it."""
        reach = SMALL_ISLAND * self._mesh.cell
        if all(math.dist(point, self._goal[:2]) > 0.5 * reach for point in self._entries.values()):
            self._looked = False
            return False
        island = set(self._mesh.flood(self._end, reach)) if self._end else set()
        ways_off = [portal.target for polygon in island for portal in self._mesh.portals(polygon)]
        if finder := self._finder:
            crossings = [one for polygon in island for one in finder.crossings(polygon)]
            ways_off += [one.end.polygon for one in crossings if finder.link(one)]
            ways_off += [one.start.polygon for one in finder.given if one.end.polygon in island]
        return island.issuperset(ways_off) and island.isdisjoint(self.reached)

    def _jumps(self, finder: LinkFinder, polygon: Polygon, point: Pair) -> Iterator[Step]:
        costs = self._mesh.costs
        for crossing in finder.crossings(polygon):
            start, end = crossing.start.point[:2], crossing.end.point[:2]
            cost = costs[polygon.area] * math.dist(point, start)
            cost += math.dist(start, end) + JUMP_COST * self._mesh.radius
            yield crossing, end, cost, self._cheapest * math.dist(end, self._goal[:2])

    def _useful(self, crossing: Crossing) -> JumpLink | None:
        """Flying a jump takes long, so one to where the search has been is not tried."""
        entry, end = self._entries.get(crossing.end.polygon), crossing.end.point[:2]
        if self._finder is None or (entry and math.dist(entry, end) < 2.0 * JUMP_COST * self._mesh.radius):
            return None
        return self._finder.link(crossing)


def find_route(
    mesh: NavMesh, start: Place, goal: Triple, end: Place | None, finder: LinkFinder | None
) -> Job[NavRoute]:
    """`end` is the goal's place, if it has one. Jumps are taken if there is a `finder`."""
    if (
        end
        and mesh.cost_between(start, end) <= min(mesh.costs) * math.dist(start.point, end.point) * 1.000001
    ):
        return NavRoute([[start, end]])
    graph = _Portals(mesh, end.point if end else goal, end, finder)
    visits = yield from a_star(graph, start, start.point[:2])
    if complete := bool(end and GOAL in visits):
        last = visits[GOAL].before
    else:
        end = min(
            (_closest(polygon, goal) for polygon in graph.reached), key=lambda at: math.dist(at.point, goal)
        )
        last = graph.reached[end.polygon]
    assert end
    nodes = way_to(last, visits)[1:]
    links = [link for node in nodes if finder and isinstance(node, Crossing) and (link := finder.link(node))]
    legs = (
        (yield from _between(mesh, start, links, end)) if links else [pulled_tight(mesh, start, nodes, end)]
    )
    return NavRoute(legs, links, complete, () if complete else list(graph.reached))


def _closest(polygon: Polygon, point: Triple) -> Place:
    x, y = polygon.closest(point[0], point[1])
    return Place((x, y, polygon.storey.at(x, y)), polygon)


def _between(mesh: NavMesh, start: Place, links: Sequence[JumpLink], end: Place) -> Job[list[list[Place]]]:
    """The stretches on foot, each of which ends with the run-up to its link."""
    legs = []
    for link in (*links, None):
        joins = _joining(mesh, start, link) if link else end
        walk = yield from find_route(mesh, start, joins.point, joins, None)
        legs.append([*walk.legs[0], link.start] if link else list(walk.legs[0]))
        start = link.end if link else end
    return legs


def _joining(mesh: NavMesh, start: Place, link: JumpLink) -> Place:
    """Where to join the run-up. One who is on it already does not go back for the last part of it."""
    here, back, edge = (complex(*place.point[:2]) for place in (start, link.run_up, link.start))
    if abs(edge - back) > mesh.cell:
        offset = (here - back) / (edge - back)
        if (
            0.0 < offset.real < 0.3
            and abs(offset.imag) < 0.25
            and mesh.cost_between(start, link.start) < math.inf
        ):
            spot = back + (edge - back) * (offset.real + abs(offset.imag))
            return mesh.cast(link.start, spot.real, spot.imag).end
    return link.run_up
