"""Pulls a way through a corridor of polygons tight, and then eases it off the corners."""

import math
from collections.abc import Sequence
from itertools import pairwise

from .mesh.navmesh import NavMesh, Place
from .mesh.tiles import Portal

SAME = 1e-6
"""Cells."""


def pulled_tight(mesh: NavMesh, start: Place, portals: Sequence[Portal], end: Place) -> list[Place]:
    """The corners of the shortest way through the portals, with both ends."""
    gates = [(one.x + one.dx, one.y + one.dy, one.x, one.y) for one in portals]
    gates.append((*end.point[:2], *end.point[:2]))
    corners, same = [start], SAME * mesh.cell
    x, y, _ = start.point
    lx = ly = rx = ry = 0.0
    left = right = number = 0
    while number < len(gates):
        ax, ay, bx, by = gates[number]
        ax, ay, bx, by = ax - x, ay - y, bx - x, by - y
        turn = None
        if _touches(ax, ay, bx, by, same):
            lx = ly = rx = ry = 0.0
        else:
            if rx * by >= ry * bx:
                if lx * by > ly * bx:
                    turn = left, lx, ly
                rx, ry, right = bx, by, number
            if turn is None and lx * ay <= ly * ax:
                if rx * ay < ry * ax:
                    turn = right, rx, ry
                lx, ly, left = ax, ay, number
        if turn and turn[0] < len(portals):
            number, x, y = turn[0], x + turn[1], y + turn[2]
            polygon = portals[number].target
            corners.append(Place((x, y, polygon.storey.at(x, y)), polygon))
            lx = ly = rx = ry = 0.0
        number += 1
    return _straightened(mesh, [*corners, end])


def _touches(ax: float, ay: float, bx: float, by: float, slack: float) -> bool:
    """Whether the origin is on that segment, which then narrows nothing."""
    length = math.hypot(bx - ax, by - ay)
    return abs(ax * by - ay * bx) <= slack * length and ax * bx + ay * by <= slack * length


def _straightened(mesh: NavMesh, corners: list[Place]) -> list[Place]:
    """Without the corners that only the choice of polygons has made, such as those of tiles."""
    kept = corners[:1]
    for corner, after in pairwise(corners[1:]):
        direct = mesh.cost_between(kept[-1], after)
        if direct == math.inf or (
            len(mesh.costs) > 1
            and direct > mesh.cost_between(kept[-1], corner) + mesh.cost_between(corner, after) + SAME
        ):
            kept.append(corner)
    kept.append(corners[-1])
    return kept if len(kept) == len(corners) else _straightened(mesh, kept)


def eased(mesh: NavMesh, corners: Sequence[Place], margin: float) -> list[Place]:
    """With each corner moved out by `margin`, or to the middle of a gap that is too narrow for that."""
    moved = list(corners)
    for number in range(1, len(corners) - 1):
        before, here, after = (complex(*corner.point[:2]) for corner in corners[number - 1 : number + 2])
        out = (here - before) / (abs(here - before) or 1.0) - (after - here) / (abs(after - here) or 1.0)
        if abs(out) < 1e-6:
            continue
        out *= 2.0 * margin / abs(out)
        spot = here + 0.5 * out * mesh.cast(corners[number], (here + out).real, (here + out).imag).share
        moved[number] = mesh.cast(corners[number], spot.real, spot.imag).end
    return moved
