"""A*, for any graph: a navmesh's portals, a network's waypoints or an octree's cubes."""

from collections.abc import Hashable, Iterable
from heapq import heappop, heappush
from typing import Any, NamedTuple

from ..jobs import Job

GOAL = "goal"
"""The node at which every search ends."""
REPORT_EVERY = 2000
"""Nodes."""

Step = tuple[Hashable, Any, float, float]
"""A node, the point at which it is reached, the cost of getting there, and the least that can be left."""


class Graph:
    effort = 0
    """Raised when something has had to be built, so that the search reports its progress."""

    def steps(self, node: Any, point: Any) -> Iterable[Step]:
        raise NotImplementedError

    def gives_up(self) -> bool:
        """Asked whenever the search reports."""
        return False


class Visit(NamedTuple):
    cost: float
    point: Any
    before: Any


def a_star(graph: Graph, start: Hashable, point: Any) -> Job[dict[Any, Visit]]:
    """Every node that was reached, with the best way to it. `GOAL` is among them if there is a way."""
    best: dict[Any, float] = {}
    visits: dict[Any, Visit] = {}
    waiting: list[tuple[float, int, float, Any, Any, Any]] = [(0.0, 0, 0.0, start, point, None)]
    count, effort, progress = 0, graph.effort, 0.0
    while waiting:
        total, _, cost, node, point, before = heappop(waiting)
        if node in visits:
            continue
        visits[node] = Visit(cost, point, before)
        if node is GOAL:
            break
        for onward, reached, price, left in graph.steps(node, point):
            price += cost
            if price + left < best.get(onward, 1e300):
                best[onward] = price + left
                count -= 1  # Of two that are equal, the later has come further.
                heappush(waiting, (price + left, count, price, onward, reached, node))
        if graph.effort != effort or not len(visits) % REPORT_EVERY:
            effort, progress = graph.effort, max(progress, cost / (total or 1.0))
            yield progress
            if graph.gives_up():
                break
    return visits


def way_to(node: Hashable, visits: dict[Any, Visit]) -> list[Any]:
    """The nodes from the start to that one."""
    way = []
    while node is not None:
        way.append(node)
        node = visits[node].before
    return way[::-1]
