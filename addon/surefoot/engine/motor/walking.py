"""Moves the capsule over the ground: along walls, up steps and down slopes."""

from math import ceil, dist, hypot
from typing import NamedTuple

from ..collision.world import STILL
from ..maths.geometry import UP, Pair, Plane, along, nearest_free, unit
from ..schema import Triple
from .capsule import MOST_PUSHES, Capsule, CapsuleContact
from .flight import support
from .footing import Rest, drop, footing_at, ground_under
from .state import Footing

WALL_MARGIN = 5.0
"""In tolerances. Standing this clear of a steep slope, it is the floor that bears the capsule."""


class Walk(NamedTuple):
    foot: Triple
    footing: Footing | None
    """None when it has left the ground."""
    walls: tuple[CapsuleContact, ...] = ()
    wedged: bool = False


def walk(capsule: Capsule, foot: Triple, footing: Footing, move: Pair, time: float) -> Walk:
    """Goes by the horizontal `move`, or as much of it as walls allow, and never further."""
    dx, dy = move
    distance = hypot(dx, dy)
    if distance <= capsule.radius and not footing.perched and footing.mover == STILL:
        nx, ny, nz = footing.normal
        ahead = (foot[0] + dx, foot[1] + dy, foot[2] - (dx * nx + dy * ny) / nz)
        if capsule.rests_in_the_open(ahead, footing.normal, time):
            return Walk(ahead, footing)
    strides = max(1, ceil(distance / capsule.stride))
    walked, walls = Walk(foot, footing), tuple[CapsuleContact, ...]()
    for _ in range(strides):
        foot, footing = walked.foot, walked.footing or footing
        walked = _stride(capsule, foot, footing, (dx / strides, dy / strides), time)
        walls += walked.walls
        if walked.foot == foot:
            break
    return Walk(walked.foot, walked.footing, walls)


def shuffle(capsule: Capsule, start: Triple, footing: Footing, move: Pair, time: float) -> Walk:
    """`walk` for a wedged capsule: at most a stride along its crease, pressed down into it."""
    distance = min(hypot(*move), capsule.stride)
    ahead, walls = capsule.slide(start, along(start, unit((*move, 0.0)), distance), time)
    press = min(max(distance * capsule.gradient, 0.05 * capsule.radius), capsule.stride)
    foot, contacts = capsule.slide(ahead, along(ahead, UP, -press), time) if ahead else (None, [])
    if ahead is None or foot is None:
        return Walk(start, footing, tuple(walls), True)
    found, wedged = support(capsule, foot, contacts, time)
    if found is None and dist(ahead, start) < 0.5 * distance:
        return Walk(start, footing, tuple(walls), True)
    if found is None or dist(foot[:2], start[:2]) > distance + capsule.tolerance:
        # Pressing it down a sloping crease also pressed it along.
        foot = ahead
    return Walk(ahead if wedged and not distance else foot, found, tuple(walls), wedged)


def _stride(capsule: Capsule, start: Triple, footing: Footing, move: Pair, time: float) -> Walk:
    """Tries the goal; each wall found there narrows down where to try next."""
    dx, dy = move
    asked = hypot(dx, dy)
    planes: list[Plane] = []
    walls: list[CapsuleContact] = []
    for _ in range(MOST_PUSHES):
        found = _try_place(capsule, start, footing, (dx, dy), time)
        if isinstance(found, Walk):
            return Walk(found.foot, found.footing, tuple(walls))
        walls.append(found)
        nx, ny, _ = found.normal
        flat = hypot(nx, ny)
        if flat < 0.02:
            break
        push = (found.depth + WALL_MARGIN * capsule.tolerance) / flat
        planes.append((nx / flat, ny / flat, 0.0, (nx * dx + ny * dy) / flat + push))
        free = nearest_free((*move, 0.0), planes, 0.1 * capsule.tolerance)
        if free is None:
            break
        dx, dy, _ = free
        pushed = any(wall.face.mover != STILL for wall in walls)
        limit = capsule.radius if pushed else max(asked, 0.02 * capsule.radius)
        distance = hypot(dx, dy)
        if distance > limit:
            dx, dy = dx * limit / distance, dy * limit / distance
    return Walk(start, footing, tuple(walls))


def _try_place(
    capsule: Capsule, start: Triple, footing: Footing, move: Pair, time: float
) -> Walk | CapsuleContact:
    """Where the capsule is after this move, or the wall that is in the way."""
    settings, radius = capsule.settings, capsule.radius
    x, y, z = level = (start[0] + move[0], start[1] + move[1], start[2])
    floor = footing.point[2] if footing.perched else z - radius * footing.normal[2]
    ramp = hypot(*move) * capsule.gradient + 2.0 * capsule.tolerance
    top = floor + settings.step_height + capsule.tolerance
    rest = drop(capsule, level, z - ramp - settings.snap_distance, max(top + radius, z + ramp), time)
    if rest is not None:
        if not rest.settled:
            return _as_wall(capsule, level, rest)
        foot = (x, y, rest.height)
        contact = capsule.contact(foot, rest.overlap.face)
        if rest.height - z <= ramp and contact.normal[2] >= capsule.walkable:
            top = max(top, contact.point[2] + capsule.tolerance)
        found = footing_at(capsule, foot, contact, top, time) if contact.point[2] <= top else None
        lifted = rest.height > z + capsule.tolerance
        if found is None and lifted:
            return _as_wall(capsule, level, rest)
        if found is None:
            bank = _bank(capsule, level, rest, ramp, time)
            if bank is not None:
                return bank
        elif found.point[2] >= floor - ramp - settings.snap_distance - radius * (1.0 - found.normal[2]):
            above = capsule.overlap(foot, time, capsule.stride)
            if above is None:
                return Walk(foot, found)
            return _as_wall(capsule, level, rest) if lifted and above.normal[2] < -0.95 else above
    return capsule.overlap(level, time) or Walk(level, None)


def _as_wall(capsule: Capsule, level: Triple, rest: Rest) -> CapsuleContact:
    contact = capsule.contact(level, rest.overlap.face)
    return contact if contact.depth > capsule.tolerance else rest.overlap


def _bank(capsule: Capsule, level: Triple, rest: Rest, ramp: float, time: float) -> CapsuleContact | None:
    """The steep face that keeps the capsule from coming down to walkable ground just below it."""
    ground = ground_under(capsule, level, capsule.radius / capsule.walkable + ramp, time)
    if ground is None:
        return None
    standing = (level[0], level[1], ground.point[2] + capsule.radius / ground.normal[2])
    contact = capsule.contact(standing, rest.overlap.face)
    return contact if contact.depth > -WALL_MARGIN * capsule.tolerance else None
