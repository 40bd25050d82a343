"""Finds room for the capsule where a take begins."""

from math import inf
from typing import NamedTuple

from ..collision.shapes import Collider
from ..collision.world import STILL, World, cast
from ..maths.geometry import DOWN, UP, along, dot, unit
from ..schema import Triple
from .capsule import Capsule
from .footing import drop, footing_at, ground_under
from .settings import MotorSettings
from .state import Footing
from .walking import walk

SIDEWAYS = [unit(ray) for ray in ((1, 0.1, 0.03), (-1, 0.07, 0.05), (0.09, 1, 0.02), (0.04, -1, 0.06))]
CRAMPED = 4.0
"""In character heights. A closed mesh that is smaller than this is a solid, not a room."""


class SettledStart(NamedTuple):
    world: World
    foot: Triple
    footing: Footing | None
    messages: list[str]


def settle(
    settings: MotorSettings, world: World, soles: Triple, up_speed: float, time: float
) -> SettledStart:
    """Places the capsule over `soles`, leaving out of the world what it is stuck in."""
    messages = []
    while True:
        capsule = Capsule(settings, world)
        found = _enclosure(capsule, soles, time) or _place(capsule, soles, up_speed, time)
        if not isinstance(found, str):
            break
        messages.append(
            f'The character starts inside "{found}", so it passes through that object. '
            "Move one of them, or hide or delete the object"
        )
        fewer = world.view(without={found})
        unchanged = len(fewer.colliders) + len(fewer.moving(time)) == len(world.colliders) + len(
            world.moving(time)
        )
        world = World(world.colliders, world.movers) if unchanged else fewer
    foot, footing = found
    if footing is None and world.floor is None and world.raycast(foot, DOWN, inf, time) is None:
        start = settle(settings, world.view(floor=min(soles[2], foot[2] - capsule.radius)), soles, 0.0, time)
        return start._replace(messages=messages + start.messages)
    return SettledStart(world, foot, footing, messages)


def standing(capsule: Capsule, point: Triple, reach: float, time: float) -> Triple | None:
    """The foot of a capsule that stands on the first surface at most `reach` below `point`."""
    hit = capsule.world.raycast(point, DOWN, reach, time)
    if hit is None:
        return None
    x, y, z = hit.point
    foot = (x, y, z + capsule.radius / max(hit.normal[2], capsule.walkable))
    top = z + capsule.settings.step_height
    rest = drop(capsule, foot, z, max(top + capsule.radius, foot[2] + capsule.stride), time)
    if rest is None or not rest.settled:
        return foot
    rested = (x, y, rest.height)
    return rested if _footing(capsule, rested, time) or hit.normal[2] < capsule.walkable else foot


def _place(
    capsule: Capsule, soles: Triple, up_speed: float, time: float
) -> tuple[Triple, Footing | None] | str:
    """The foot and its footing, or the name of what leaves no room for it."""
    settings = capsule.settings
    # A character that is rising or falling briskly is in the middle of a jump, however low.
    snap = settings.snap_distance if abs(up_speed) < 0.5 * settings.height else settings.skin_width
    sunk = max(settings.step_height, capsule.stride)
    wanted = standing(capsule, along(soles, UP, sunk), sunk + snap + capsule.tolerance, time)
    wanted = wanted or _on_ledge(capsule, soles, time) or along(soles, UP, capsule.radius)
    pierced = capsule.world.raycast(wanted, UP, capsule.length, time)
    if pierced is not None and pierced.distance > 0.0:
        return pierced.name
    foot, contacts = capsule.slide(wanted, wanted, time)
    if foot is None:
        return max(
            contacts, key=lambda contact: (contact.normal[2] < capsule.walkable, contact.depth)
        ).face.name
    rest = drop(capsule, foot, foot[2] - (snap if contacts else settings.skin_width), foot[2] + sunk, time)
    if rest is not None and rest.settled:
        rested = (foot[0], foot[1], rest.height)
        footing = _footing(capsule, rested, time)
        if footing is not None and capsule.overlap(rested, time) is None:
            return rested, footing
    ground = ground_under(capsule, foot, capsule.radius / capsule.walkable + snap, time) if contacts else None
    if ground is not None:
        walked = walk(capsule, foot, Footing(ground.point, UP, True, ground.name, STILL), (0.0, 0.0), time)
        return walked.foot, walked.footing
    return foot, None


def _on_ledge(capsule: Capsule, soles: Triple, time: float) -> Triple | None:
    """The foot of a capsule that stands past the edge of ground which is level with `soles`."""
    foot = along(soles, UP, capsule.radius)
    rest = drop(capsule, foot, soles[2], foot[2], time)
    if rest is None or not rest.settled:
        return None
    rested = (foot[0], foot[1], rest.height)
    footing = _footing(capsule, rested, time)
    return rested if footing and abs(footing.point[2] - soles[2]) <= capsule.settings.skin_width else None


def _footing(capsule: Capsule, foot: Triple, time: float) -> Footing | None:
    rest = drop(capsule, foot, foot[2] - 0.01 * capsule.radius, foot[2] + 0.01 * capsule.radius, time)
    if rest is None or not rest.settled:
        return None
    contact = capsule.contact(foot, rest.overlap.face)
    return footing_at(capsule, foot, contact, contact.point[2] + 0.02 * capsule.radius, time)


def _enclosure(capsule: Capsule, soles: Triple, time: float) -> str | None:
    """The solid that holds the whole character. One that it stands in, or that is roomy, is a room."""
    middle = along(soles, UP, 0.5 * capsule.settings.height)
    for collider in capsule.world.around(middle, capsule.radius, time):
        if all(collider.box[i] < middle[i] < collider.box[i + 3] for i in range(3)) and _is_solid(
            capsule, collider, middle, time
        ):
            return collider.name
    return None


def _is_solid(capsule: Capsule, collider: Collider, middle: Triple, time: float) -> bool:
    distances = []
    for ray in (DOWN, UP, *SIDEWAYS):
        hit = cast(collider, middle, ray, inf)
        if hit is None or dot(hit.normal, ray) < 0.0:
            return False
        distances.append(hit.distance)
    height, (below, above) = capsule.settings.height, distances[:2]
    underfoot = 0.5 * height + capsule.settings.snap_distance
    if below <= underfoot:
        return False
    if max(collider.box[i + 3] - collider.box[i] for i in range(3)) <= CRAMPED * height:
        return True
    ground = capsule.world.raycast(middle, DOWN, below - capsule.radius, time)
    return ground is None and below - 0.5 * height > 0.25 * (below + above)
