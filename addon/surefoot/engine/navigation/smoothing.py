"""Rounds a route's corners for a character's turning, as a belt goes round pulleys."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..schema import Triple
from .funnel import eased
from .mesh.navmesh import NavMesh, Place
from .routes import NavRoute

MARGIN = 0.3
"""Radii kept from a corner, over and above the body's own."""
ONE_BEND = 2.5
"""Radii. Corners that turn the same way and are closer than this are one bend, such as a wall's end."""
DETOUR = 0.012
"""The share by which a bend may lengthen the stretches on either side of it."""
ARC_STEP = math.radians(15.0)


class _Pulley(NamedTuple):
    middle: complex
    radius: float
    """Positive for a turn to the left. With none, the belt goes through the middle."""
    bend: int


class RouteCorner(NamedTuple):
    point: Triple
    jump_height: float = 0.0
    """Of the jump that lands here, if one does."""


def corners_of(mesh: NavMesh, route: NavRoute) -> list[RouteCorner]:
    """For whatever rounds them itself: few, and a little clear of the walls."""
    corners = []
    for leg, before, after in zip(route.legs, (None, *route.links), (*route.links, None), strict=True):
        points = [place.point for place in _eased_corners(mesh, leg, bool(after))]
        corners += [RouteCorner(points[0], before.apex if before else 0.0), *map(RouteCorner, points[1:])]
    return corners


def smoothed(mesh: NavMesh, corners: Sequence[Place], turning_radius: float, fixed: int = 0) -> list[Triple]:
    """Arcs are as wide as there is room for, up to `turning_radius`. The last `fixed` corners stay sharp."""
    corners = _eased_corners(mesh, corners, fixed)
    free = max(len(corners) - fixed, 1)
    spots = [complex(*corner.point[:2]) for corner in corners[:free]]
    bends = _bends(spots, ONE_BEND * mesh.radius)
    radii = [_widest(spots, bend, turning_radius) for bend in bends]
    while any(radius >= mesh.radius for radius in radii):
        pulleys = [_Pulley(spots[0], 0.0, -1)]
        for number, (bend, radius) in enumerate(zip(bends, radii, strict=True)):
            pulleys += _pulleys(spots, bend, radius if radius >= mesh.radius else 0.0, number)
        points, tight = _belt(mesh, corners[0], [*pulleys, _Pulley(spots[-1], 0.0, -1)])
        if not tight:
            return points + [corner.point for corner in corners[free:]]
        for number in tight:
            radii[number] *= 0.6
    return [corner.point for corner in corners]


def _eased_corners(mesh: NavMesh, corners: Sequence[Place], fixed: int) -> list[Place]:
    kept = [one for one, after in pairwise(corners) if math.dist(one.point, after.point) > 1e-6]
    kept.append(corners[-1])
    free = max(len(kept) - fixed, 1)
    return [*eased(mesh, kept[:free], MARGIN * mesh.radius), *kept[free:]]


def _turn(spots: Sequence[complex], first: int, last: int) -> float:
    """To the left, over those corners."""
    sides = [after - before for before, after in pairwise(spots[first - 1 : last + 2])]
    return sum(cmath.phase(after * before.conjugate()) for before, after in pairwise(sides))


def _bends(spots: Sequence[complex], span: float) -> list[tuple[int, int]]:
    """The first and last corner of each."""
    bends: list[tuple[int, int]] = []
    for number in range(1, len(spots) - 1):
        is_near = bends and abs(spots[number] - spots[bends[-1][0]]) < span
        if is_near and _turn(spots, *bends[-1]) * _turn(spots, number, number) > 0.0:
            bends[-1] = (bends[-1][0], number)
        else:
            bends.append((number, number))
    return bends


def _widest(spots: Sequence[complex], bend: tuple[int, int], wanted: float) -> float:
    first, last = bend
    turn = min(abs(_turn(spots, first, last)), math.pi)
    before, after = abs(spots[first] - spots[first - 1]), abs(spots[last + 1] - spots[last])
    sine = math.sin(0.5 * turn) + 1e-9
    return min(
        wanted, DETOUR * (before + after) / (abs(turn - 2.0 * sine) + 1e-9), 0.5 * min(before, after) / sine
    )


def _pulleys(spots: Sequence[complex], bend: tuple[int, int], radius: float, number: int) -> list[_Pulley]:
    first, last = bend
    if not radius:
        return [_Pulley(spot, 0.0, -1) for spot in spots[first : last + 1]]
    turn = _turn(spots, first, last)
    radius = math.copysign(radius, turn)
    way = cmath.rect(1.0, cmath.phase(spots[first] - spots[first - 1]) + 0.5 * turn)
    local = [spot / way for spot in spots[first : last + 1]]
    outermost = (min if turn > 0.0 else max)(spot.imag for spot in local)
    return [_Pulley(complex(0.5 * (local[0] + local[-1]).real, outermost + radius) * way, radius, number)]


def _belt(mesh: NavMesh, start: Place, pulleys: Sequence[_Pulley]) -> tuple[list[Triple], set[int]]:
    """The points of the belt, or else the bends that have to be tighter."""
    headings = []
    for one, other in pairwise(pulleys):
        between, offset = other.middle - one.middle, other.radius - one.radius
        if abs(between) < abs(offset):
            return [], {one.bend, other.bend} - {-1}
        headings.append(cmath.phase(between) - math.asin(offset / (abs(between) or 1.0)))
    place, points = start, [start.point]
    for number, (middle, radius, bend) in enumerate(pulleys[1:]):
        arc = [middle]
        if radius:
            way = math.copysign(1.0, radius)
            turn = (way * (headings[number + 1] - headings[number])) % math.tau
            if turn > 1.5 * math.pi:
                return [], {bend, pulleys[number].bend, pulleys[number + 2].bend} - {-1}
            count = max(math.ceil(turn / ARC_STEP), 1)
            angles = [headings[number] + way * turn * at / count for at in range(count + 1)]
            arc = [middle - 1j * cmath.rect(1.0, angle) * radius for angle in angles]
        for at, spot in enumerate(arc):
            share, reached, _ = mesh.cast(place, spot.real, spot.imag)
            if share < 1.0:
                if tight := {bend, bend if at else pulleys[number].bend} - {-1}:
                    return [], tight
                # Between two corners of the route itself, which only grazes a wall.
                near = mesh.locate((spot.real, spot.imag, reached.point[2]), mesh.cell, math.inf)
                reached = near or reached
            place = reached
            points.append((spot.real, spot.imag, place.point[2]))
    return points, set()
