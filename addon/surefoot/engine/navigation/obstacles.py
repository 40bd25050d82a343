"""Says why there is no route."""

import math
from collections.abc import Callable, Container, Iterable

import numpy as np

from ..collision.world import World
from ..maths.arrays import Array, triple
from ..maths.geometry import UP, along, minus
from ..schema import Triple
from .leaps import Athlete
from .mesh.navmesh import NavMesh, Place
from .mesh.tiles import Polygon
from .routes import SMALL_ISLAND, NavRoute

MOST_SAMPLES = 1500


def explain(
    mesh: NavMesh,
    world: World,
    route: NavRoute,
    end: Place | None,
    athlete: Athlete | None,
    text: Callable[[float], str],
) -> str:
    """What parts the ground that can be reached from the goal's, as a clause with the fix."""
    if end is None:
        return "there is no room to stand there; move it onto open ground"
    ours = _border(mesh, route.reached, end)
    theirs = _border(mesh, mesh.flood(end, SMALL_ISLAND * mesh.cell), end)
    if not (len(ours) and len(theirs)) or end.polygon in route.reached:
        return "it is too far to search; go there in stages"
    gaps = np.sqrt(sum((ours[:, None, axis] - theirs[:, axis]) ** 2 for axis in range(3)))
    # Of places that are about as close, the one nearest to the goal is the one that the user means.
    gaps += 0.01 * np.linalg.norm(theirs - end.point, axis=1)
    first, second = np.unravel_index(gaps.argmin(), gaps.shape)
    here = triple(ours[first])
    there = _first_island(mesh, set(route.reached), here, triple(theirs[second]))
    (x, y, rise), gap = minus(there, here), math.dist(here[:2], there[:2])
    highest = athlete.height if athlete else mesh.step
    allowed = "" if athlete else "allow jumps, or "
    if rise > highest:
        means = "the jump reaches" if athlete else "a step is at most"
        return f"it is {text(rise)} up and {means} {text(highest)}; {allowed}add stairs or a ramp"
    for height in (0.5 * mesh.height, 0.95 * mesh.height, 1.1 * mesh.step):
        if hit := world.raycast(along(here, UP, max(rise, 0.0) + height), (x, y, 0.0), gap):
            return (
                f'"{hit.name}" is in the way; leave an opening {text(2.0 * (mesh.radius + mesh.cell))} wide'
            )
    if -rise > (deepest := athlete.deepest_drop if athlete else mesh.step):
        fix = "raise Deepest Drop, or " if athlete else allowed
        return f"the drop is {text(-rise)} and the deepest is {text(deepest)}; {fix}add stairs or a ramp"
    middle = (here[0] + 0.5 * x, here[1] + 0.5 * y, max(here[2], there[2]) + mesh.step)
    if world.raycast(middle, (0.0, 0.0, -1.0), abs(rise) + 2.0 * mesh.step):
        return "the ground between is too narrow, too steep or a no-go area; widen it, or add a link"
    # The navmesh ends a radius short of each edge.
    width = max(gap - 2.0 * mesh.radius + mesh.cell, mesh.cell)
    if athlete is None:
        return f"there is a gap of {text(width)}; allow jumps, or bridge it"
    if (reach := athlete.reach(rise) - (gap - width)) < width:
        return (
            f"the gap is {text(width)} and the jump reaches {text(max(reach, 0.0))}; narrow it, or add a link"
        )
    return f"the gap of {text(width)} has no room for a run-up or the arc, or is forbidden; add a link"


def _first_island(mesh: NavMesh, reached: Container[Polygon], here: Triple, there: Triple) -> Triple:
    """Where the line between them first comes to ground that cannot be reached, at about their height."""
    low, high = min(here[2], there[2]) - mesh.step, max(here[2], there[2]) + mesh.step
    count = min(int(math.dist(here[:2], there[:2]) / mesh.cell), MOST_SAMPLES)
    for spot in np.linspace(here, there, count, endpoint=False):
        for point, polygon in mesh.places(triple(spot), 0.0):
            if polygon not in reached and low < point[2] < high:
                return point
    return there


def _border(mesh: NavMesh, polygons: Iterable[Polygon], near: Place) -> Array:
    """Points along the walls, as many as are worth comparing."""
    points = []
    for polygon in polygons:
        for ax, ay, bx, by in polygon.walls:
            count = math.ceil(math.hypot(bx - ax, by - ay) / mesh.radius)
            spots = [(ax + (bx - ax) * at / count, ay + (by - ay) * at / count) for at in range(count)]
            points += [(x, y, polygon.storey.at(x, y)) for x, y in spots]
    found = np.array(points).reshape(-1, 3)
    return found[np.argsort(np.linalg.norm(found - near.point, axis=1))[:MOST_SAMPLES]]
