"""Moves the capsule through the air: exactly along its arc while it is free, sliding when it is not."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from ..collision.world import STILL
from ..maths.geometry import DOWN, UP, ZERO, along, dot, nearest_free, unit
from ..schema import Triple
from .ballistics import Gravity, advance
from .capsule import Capsule, CapsuleContact
from .footing import footing_at
from .state import Footing

CEILING = -0.5
"""The height of a contact's normal below which it ends the rise."""
MOST_STRIDES = 2000


class Flight(NamedTuple):
    foot: Triple
    velocity: Triple
    seconds: float
    """How long it flew: less than asked if it landed."""
    footing: Footing | None = None
    walls: tuple[CapsuleContact, ...] = ()
    wedged: bool = False


def fly(
    capsule: Capsule, gravity: Gravity, foot: Triple, velocity: Triple, seconds: float, time: float
) -> Flight:
    """Flies for `seconds` or until it lands, through the world as it is at `time`."""
    flown, walls = 0.0, tuple[CapsuleContact, ...]()
    for _ in range(MOST_STRIDES):
        left = seconds - flown
        fastest = hypot(*velocity) + max(gravity.rise, gravity.fall) * left
        room = capsule.room(foot, 1.01 * fastest * left, time)
        if room >= fastest * left:
            return Flight(*_arc(gravity, foot, velocity, left), seconds, None, walls)
        span = min(left, max(room, capsule.stride) / fastest)
        stride = _stride(capsule, gravity, foot, velocity, span, time)
        foot, velocity = stride.foot, stride.velocity
        flown, walls = flown + stride.seconds, walls + stride.walls
        if stride.footing is not None:
            return Flight(foot, velocity, min(flown, seconds), stride.footing, walls, stride.wedged)
        if span == left:
            break
    return Flight(foot, velocity, seconds, None, walls)


def support(
    capsule: Capsule, foot: Triple, contacts: Sequence[CapsuleContact], time: float
) -> tuple[Footing | None, bool]:
    """What bears the capsule after a slide, and whether it is only wedged between steep faces."""
    below = [capsule.contact(foot, contact.face) for contact in contacts]
    below = [contact for contact in below if contact.depth > -0.01 * capsule.radius]
    for contact in below:
        footing = _landing(capsule, foot, contact, time)
        if footing is not None:
            return footing, False
    if len(contacts) > 1:
        slip = nearest_free(DOWN, [(*contact.normal, 0.0) for contact in contacts], 1e-9) or ZERO
        if hypot(*slip) < 1e-3 or hypot(*unit(slip)[:2]) >= capsule.walkable:
            point, _, _, face = max(contacts, key=lambda contact: contact.normal[2])
            return Footing(point, UP, True, face.name, face.mover), True
    return None, False


def _arc(gravity: Gravity, foot: Triple, velocity: Triple, seconds: float) -> tuple[Triple, Triple]:
    vx, vy, vz = velocity
    rise, vz = advance(vz, seconds, gravity)
    return (foot[0] + vx * seconds, foot[1] + vy * seconds, foot[2] + rise), (vx, vy, vz)


def _stride(
    capsule: Capsule, gravity: Gravity, start: Triple, velocity: Triple, seconds: float, time: float
) -> Flight:
    goal, arriving = _arc(gravity, start, velocity, seconds)
    foot, contacts = capsule.slide(start, goal, time)
    if not contacts:
        return Flight(goal, arriving, seconds)
    for contact in contacts:
        if contact.normal[2] > 0.0 and (arriving[2] <= 0.0 or contact.normal[2] >= capsule.walkable):
            landed = _touch_down(capsule, gravity, start, velocity, seconds, contact, time)
            if landed is not None:
                return landed
    footing, wedged = None, False
    if arriving[2] <= 0.0 or any(contact.face.mover != STILL for contact in contacts):
        footing, wedged = support(capsule, foot or start, contacts, time)
    if foot is None and footing is None:
        return _jammed(capsule, start, goal, arriving, seconds, contacts, time)
    walls = tuple(contact for contact in contacts if not footing or contact.normal[2] < capsule.walkable)
    return Flight(foot or start, _deflected(capsule, arriving, walls), seconds, footing, walls, wedged)


def _jammed(
    capsule: Capsule,
    start: Triple,
    goal: Triple,
    velocity: Triple,
    seconds: float,
    contacts: Sequence[CapsuleContact],
    time: float,
) -> Flight:
    """In a gap too narrow to slide in, it can still go straight up or down; if not down, it is wedged."""
    foot = capsule.slide(start, (start[0], start[1], goal[2]), time)[0]
    if foot is not None or velocity[2] > 0.0:
        return Flight(foot or start, (0.0, 0.0, velocity[2] if foot else 0.0), seconds, None, tuple(contacts))
    point, _, _, face = contacts[0]
    return Flight(
        start, ZERO, seconds, Footing(point, UP, True, face.name, face.mover), tuple(contacts), True
    )


def _touch_down(
    capsule: Capsule,
    gravity: Gravity,
    start: Triple,
    velocity: Triple,
    seconds: float,
    contact: CapsuleContact,
    time: float,
) -> Flight | None:
    """The flight up to the moment that it meets this face, if that is a clean landing."""
    face, goal = contact.face, _arc(gravity, start, velocity, seconds)[0]
    contact = capsule.contact(goal, face)
    if contact.depth <= 0.0 or _landing(capsule, goal, contact, time) is None:
        return None
    before, after = 0.0, seconds
    for _ in range(20):
        middle = 0.5 * (before + after)
        if capsule.contact(_arc(gravity, start, velocity, middle)[0], face).depth > 0.0:
            after = middle
        else:
            before = middle
    foot, arriving = _arc(gravity, start, velocity, after)
    foot = (foot[0], foot[1], max(foot[2], face.triangle.resting_height(foot[0], foot[1], capsule.radius)))
    footing = _landing(capsule, foot, capsule.contact(foot, face), time)
    if footing is None or (footing.perched and arriving[2] > 0.0) or capsule.overlap(foot, time) is not None:
        return None
    return Flight(foot, arriving, after, footing)


def _landing(capsule: Capsule, foot: Triple, contact: CapsuleContact, time: float) -> Footing | None:
    if contact.normal[2] < 0.05:
        return None
    top = max(foot[2] - capsule.radius + capsule.settings.step_height, contact.point[2] + capsule.tolerance)
    return footing_at(capsule, foot, contact, top, time)


def _deflected(capsule: Capsule, velocity: Triple, walls: Sequence[CapsuleContact]) -> Triple:
    """The velocity less what goes into the walls. Running at a slope does not turn into rising."""
    for wall in walls:
        nx, ny, nz = wall.normal
        if nz < CEILING:
            velocity = (velocity[0], velocity[1], min(velocity[2], 0.0))
        elif 0.0 < nz < 0.999:
            flat = (nx, ny, 0.0)
            inward = min(-dot(velocity, flat), -dot(velocity, wall.normal))
            velocity = along(velocity, flat, max(inward, 0.0) / dot(flat, flat))
    return nearest_free(velocity, [(*wall.normal, 0.0) for wall in walls], 1e-9 * capsule.radius) or ZERO
