"""Fills simplified outlines with convex polygons."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from mathutils.geometry import delaunay_2d_cdt

from ...maths.geometry import Pair
from .outlines import WALL, Chain

LOOSENESS = (1.0, 0.5, 0.25, 0.0)
"""A border that crosses another once it is simplified is tried again with the next of these."""
SPECK = 10
"""An island whose outline has no more points than this may be simplified away."""

Edge = tuple[int, int]


class Filling(NamedTuple):
    """The convex polygons of one region, anticlockwise."""

    points: list[Pair]
    polygons: list[list[int]]
    borders: dict[Edge, Chain]


def fill(chains: Sequence[Chain]) -> dict[int, Filling]:
    """By region."""
    by_region = defaultdict(list)
    for chain in chains:
        by_region[chain.region].append(chain)
    tries: dict[Pair, int] = defaultdict(int)
    fillings, waiting = {}, list(by_region)
    while waiting:
        region = waiting.pop()
        lines = [(chain, chain.simplified(LOOSENESS[tries[_key(chain)]])) for chain in by_region[region]]
        fillings[region], crossed = _filled(lines)
        for key, chain in {_key(chain): chain for chain in crossed}.items():
            if tries[key] + 1 < len(LOOSENESS):
                tries[key] += 1
                waiting += [one for one in (region, chain.beyond) if one in by_region and one not in waiting]
    return fillings


def _key(chain: Chain) -> Pair:
    """The same from both sides."""
    return min(chain.points[1:-1] or chain.points)


def _filled(lines: Sequence[tuple[Chain, list[Pair]]]) -> tuple[Filling, list[Chain]]:
    """Also the chains that have been simplified too far."""
    numbers: dict[Pair, int] = {}
    given: list[tuple[Edge, Chain]] = []
    for chain, line in lines:
        is_speck = chain.beyond == WALL and line[0] == line[-1] and len(chain.points) <= SPECK
        if not (is_speck and len(line) < 4 and _area(chain.points) > 0.0):
            ends = [numbers.setdefault(point, len(numbers)) for point in line]
            given += [(edge, chain) for edge in pairwise(ends)]
    points, borders = list(numbers), dict(given)
    crossed = [chain for (a, b), chain in given if (b, a) in borders or borders[a, b] is not chain]
    apexes = _triangulated(points, [(a, b) for a, b in borders if a != b])
    crossed += [chain for edge, chain in given if edge not in apexes]
    following: dict[Edge, int] = {}
    front = list(borders)
    while front:
        a, b = edge = front.pop()
        if edge not in following and edge in apexes:
            c = apexes[edge]
            following.update({edge: c, (b, c): a, (c, a): b})
            front += [(end, start) for start, end in (edge, (b, c), (c, a)) if (start, end) not in borders]
    crossed = crossed or [chain for (a, b), chain in given if (b, a) in following]
    return Filling(points, _merged(points, following, borders), borders), crossed


def _area(loop: Sequence[Pair]) -> float:
    return 0.5 * sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise(loop))


def _triangulated(points: list[Pair], edges: list[Edge]) -> dict[Edge, int]:
    """The third corner of the triangle to the left of each edge. Those at a crossing are left out."""
    if len(points) < 3:
        return {}
    _, _, faces, origins, _, _ = delaunay_2d_cdt(points, edges, [], 0, 1e-4)
    given = [each[0] if each else -1 for each in origins]
    apexes = {}
    for first, second, third in faces:
        a, b, c = given[first], given[second], given[third]
        if a >= 0 and b >= 0 and c >= 0:
            apexes[a, b], apexes[b, c], apexes[c, a] = c, a, b
    return apexes


def _merged(points: list[Pair], following: dict[Edge, int], borders: dict[Edge, Chain]) -> list[list[int]]:
    """Takes out each inner edge, the longest first, that leaves its two ends convex."""
    before = {(b, c): a for (a, b), c in following.items()}

    def is_convex(a: int, b: int, c: int) -> bool:
        (ax, ay), (bx, by), (cx, cy) = points[a], points[b], points[c]
        return a != c and (bx - ax) * (cy - by) >= (by - ay) * (cx - bx)

    inner = [(a, b) for a, b in following if a < b and (b, a) in following]
    inner = [(a, b) for a, b in inner if (a, b) not in borders and (b, a) not in borders]
    for a, b in sorted(inner, key=lambda edge: -dist(points[edge[0]], points[edge[1]])):
        into_a, from_a, into_b, from_b = before[a, b], following[b, a], before[b, a], following[a, b]
        if is_convex(into_a, a, from_a) and is_convex(into_b, b, from_b):
            following[into_a, a], before[a, from_a] = from_a, into_a
            following[into_b, b], before[b, from_b] = from_b, into_b
            del following[a, b], following[b, a]
    polygons = []
    while following:
        (a, b), c = following.popitem()
        corners = [a]
        while b != corners[0]:
            corners.append(b)
            b, c = c, following.pop((b, c))
        polygons.append(corners)
    return polygons
