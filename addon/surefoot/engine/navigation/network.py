"""A waypoint network: roads that a character keeps to, and the search along them."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import SurefootError
from ..jobs import Job
from ..maths.arrays import Array, triple
from ..schema import Triple
from .search import GOAL, Graph, Step, a_star, way_to

MOST_EDGES = 5000
Road = frozenset[Triple]
"""The two ends of an edge."""


class RoadSpot(NamedTuple):
    """A point on a road."""

    point: Triple
    road: Road


class Network:
    """Edges are joined where they cross or touch on one level, whether or not they share a vertex."""

    def __init__(self, edges: Array, reach: float, rise: float) -> None:
        """Ends within `reach` sideways and `rise` up or down of an edge touch it."""
        if len(edges) > MOST_EDGES:
            raise SurefootError(
                f"The roads have {len(edges):,} edges, and {MOST_EDGES:,} is the most: "
                "use a simpler mesh, or mark the road as an area with a low cost"
            )
        edges = edges[np.linalg.norm(edges[:, 1, :2] - edges[:, 0, :2], axis=1) > 1e-6 * reach]
        if not len(edges):
            raise SurefootError("The roads have no length seen from above: draw them along the ground")
        self.neighbours: dict[Triple, set[Triple]] = defaultdict(set)
        stops = [{0.0: triple(start), 1.0: triple(end)} for start, end in edges]
        for number, share, point in _junctions(edges, reach, rise):
            stops[number][share] = point
        for along_one in stops:
            for one, other in pairwise(point for _, point in sorted(along_one.items())):
                if one != other:
                    self.neighbours[one].add(other)
                    self.neighbours[other].add(one)
        self.edges = np.array([(a, b) for a, near in self.neighbours.items() for b in sorted(near) if a < b])

    def nearest(self, point: Triple) -> RoadSpot:
        starts, sides = self.edges[:, 0], self.edges[:, 1] - self.edges[:, 0]
        shares = np.clip(((point - starts) * sides).sum(axis=1) / (sides * sides).sum(axis=1), 0.0, 1.0)
        spots = starts + sides * shares[:, None]
        number = np.linalg.norm(spots - point, axis=1).argmin()
        return RoadSpot(triple(spots[number]), frozenset(map(triple, self.edges[number])))

    def search(self, first: RoadSpot, last: RoadSpot, closed: Collection[Road] = ()) -> Job[list[Triple]]:
        """The waypoints from one to the other; none if they are not joined."""
        visits = yield from a_star(_Waypoints(self, first.road, last, closed), "start", first.point)
        return [visits[node].point for node in way_to(GOAL, visits)] if GOAL in visits else []


class _Waypoints(Graph):
    def __init__(self, network: Network, first: Road, last: RoadSpot, closed: Collection[Road]) -> None:
        self._network, self._first, self._last, self._closed = network, first, last, closed

    def steps(self, node: Triple | str, point: Triple) -> Iterator[Step]:
        is_start, (goal, road) = isinstance(node, str), self._last
        others = sorted(self._first if is_start else self._network.neighbours[point])
        ways: list[tuple[Hashable, Triple]] = [(other, other) for other in others]
        if (self._first == road) if is_start else (point in road):
            ways.append((GOAL, goal))
        for onward, there in ways:
            if frozenset((point, there)) not in self._closed:
                yield onward, there, math.dist(point, there), math.dist(there, goal)


def _junctions(edges: Array, reach: float, rise: float) -> Iterator[tuple[int, float, Triple]]:
    """Each edge that has to be split, how far along, and the point that the two halves then share."""
    flat, heights = edges[:, :, 0] + 1j * edges[:, :, 1], edges[:, :, 2]
    starts, sides, climbs = flat[:, 0], flat[:, 1] - flat[:, 0], heights[:, 1] - heights[:, 0]
    _, vertices, counts = np.unique(edges.reshape(-1, 3), axis=0, return_inverse=True, return_counts=True)
    vertices = vertices.reshape(-1, 2)
    for number, edge in enumerate(edges):
        apart = (vertices[:, :, None] != vertices[number]).all(axis=(1, 2))
        near, far = ((end - starts) / sides for end in flat[number])
        crossing = np.flatnonzero(apart & (near.imag * far.imag < 0.0))
        for other in crossing[crossing > number].tolist():
            own = float(near[other].imag / (near[other].imag - far[other].imag))
            share = float(near[other].real + own * (far[other].real - near[other].real))
            point = triple(edge[0] + own * (edge[1] - edge[0]))
            if 0.0 < share < 1.0 and abs(heights[other, 0] + share * climbs[other] - point[2]) < rise:
                yield from ((number, own, point), (other, share, point))
        for end, local in enumerate((near, far)):
            shares = np.clip(local.real, 1e-6, 1.0 - 1e-6)
            touches = apart & (np.abs((local - shares) * sides) < reach)
            touches &= np.abs(heights[:, 0] + shares * climbs - edge[end, 2]) < rise
            # A vertex in the middle of a line is near its own next edges, so only its very touch counts.
            if counts[vertices[number, end]] > 1:
                touches &= np.abs((local - shares) * sides) < 1e-3 * reach
            for other in np.flatnonzero(touches).tolist():
                yield other, float(shares[other]), triple(edge[end])
