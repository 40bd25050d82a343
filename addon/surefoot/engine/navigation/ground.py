"""Finds the ground that a path means, and takes the path's own objects out of the way."""

from collections.abc import Iterator
from math import dist, inf

from ..collision.shapes import Collider
from ..collision.world import World, cast
from ..maths.geometry import DOWN
from ..model.path import MarkKind, Route
from ..motor.settings import MotorSettings
from ..schema import Triple


def cleared(world: World, route: Route, height: float) -> World:
    """Without the curve's bevel, or meshes that only mark a spot: those smaller than the character.

    What a jump lands on stays.
    """
    markers = {mark.target for mark in route.marks if mark.kind is not MarkKind.LANDING}
    markers -= {mark.target for mark in route.marks if mark.kind is MarkKind.LANDING}
    markers -= {one.name for one in _colliders(world) if dist(one.box[:3], one.box[3:]) > 2.0 * height}
    return world.view(without={route.curve, *markers} & {one.name for one in _colliders(world)})


def on_ground(world: World, point: Triple, settings: MotorSettings) -> Triple | None:
    """The first ground at or below `point` with room to stand, or else the first above it."""
    x, y, z = point
    surfaces = [found for one in _colliders(world) for found in _surfaces(one, x, y, settings.skin_width)]
    grounds = [
        height
        for height, underside in surfaces
        if (not underside or abs(height - z) < settings.step_height)
        and not any(settings.skin_width < other - height < settings.height for other, _ in surfaces)
    ] or [height for height, underside in surfaces if not underside]
    below = [height for height in grounds if height <= z + settings.step_height]
    return (x, y, max(below) if below else min(grounds)) if grounds else None


def _colliders(world: World) -> tuple[Collider, ...]:
    return (*world.colliders, *world.moving(0.0))


def _surfaces(collider: Collider, x: float, y: float, gap: float) -> Iterator[tuple[float, bool]]:
    """From the top down, each height at which it crosses that spot, and whether that is a solid's bottom."""
    x0, y0, z0, x1, y1, z1 = collider.box
    gap = max(gap, 1e-3 * (z1 - z0), 1e-4)
    height, covered = z1 + gap, False
    while x0 <= x <= x1 and y0 <= y <= y1 and (hit := cast(collider, (x, y, height), DOWN, inf)):
        yield hit.point[2], covered and hit.normal[2] < 0.0
        height, covered = hit.point[2] - gap, True
