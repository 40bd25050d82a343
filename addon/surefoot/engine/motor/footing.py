"""Lowers the capsule onto the ground, and judges whether it can stand there."""

from math import hypot
from typing import NamedTuple

from ..collision.world import Hit
from ..maths.geometry import DOWN, UP, dot, facing, unit
from ..schema import Triple
from .capsule import Capsule, CapsuleContact
from .state import Footing

MOST_LIFTS = 12
TREAD_PROBES = (0.01, 0.25, 0.55, 0.9)
"""In radii beyond the contact. The far ones find the top of a bevelled or rounded step."""
LEAST_TREAD = 0.45
"""In radii. A narrower ledge in a steep face is no step."""


class Rest(NamedTuple):
    height: float
    """Of the foot."""
    overlap: CapsuleContact
    """With the last face that lifted it, from before that lift."""
    settled: bool
    """False when that face would lift it too far."""


def drop(capsule: Capsule, foot: Triple, lowest: float, highest: float, time: float) -> Rest | None:
    """Moves the lower sphere down, or up out of an overlap, until it rests. None if not above `lowest`."""
    x, y, z = foot
    radius, rest, lifts = capsule.radius, None, 0
    while lifts < MOST_LIFTS:
        face = capsule.world.nearest((x, y, z), 1.01 * radius, time)[1]
        contact = capsule.contact((x, y, z), face) if face else None
        if contact is not None and contact.depth > capsule.tolerance:
            z, lifts = max(z, contact.face.triangle.resting_height(x, y, radius)), lifts + 1
            if z > highest:
                return Rest(z, contact, False)
            rest = Rest(z, contact, True)
        elif rest is not None:
            return rest if z >= lowest else None
        elif contact is not None and contact.depth > -capsule.tolerance and contact.normal[2] > 0.999999:
            return Rest(z + contact.depth, contact, True)
        elif z < lowest - 2.0 * capsule.tolerance:
            return None
        else:
            z -= capsule.stride
    return rest and rest._replace(settled=False)


def footing_at(
    capsule: Capsule, foot: Triple, contact: CapsuleContact, top: float, time: float
) -> Footing | None:
    """What the capsule stands on by this contact, if it can. A step counts only up to the height `top`."""
    point, normal, _, face = contact
    face_normal = facing(face.triangle.normal, normal)
    if face_normal[2] >= capsule.walkable and dot(face_normal, normal) > 0.99999:
        return Footing(point, face_normal, False, face.name, face.mover)
    if normal[2] < -0.01:
        return None
    dx, dy = point[0] - foot[0], point[1] - foot[1]
    if hypot(dx, dy) > capsule.overhang and not _is_over_ground(capsule, foot, point, time):
        return None
    tread = _tread(capsule, point, unit((dx, dy, 0.0)), top, time)
    if tread is not None:
        return Footing(tread.point, tread.normal, True, face.name, face.mover)
    if normal[2] >= capsule.walkable and point[2] <= top:
        return Footing(point, UP, True, face.name, face.mover)
    return None


def ground_under(capsule: Capsule, point: Triple, reach: float, time: float) -> Hit | None:
    """The first surface below a point, if it is walkable."""
    hit = capsule.world.raycast(point, DOWN, reach, time)
    return hit if hit is not None and hit.normal[2] >= capsule.walkable else None


def plane_height(point: Triple, normal: Triple, x: float, y: float) -> float:
    return point[2] - ((x - point[0]) * normal[0] + (y - point[1]) * normal[1]) / normal[2]


def _is_over_ground(capsule: Capsule, foot: Triple, rim: Triple, time: float) -> bool:
    """Whether `rim` has ground a step below it on the capsule's side, and so is no cliff."""
    for share in (0.5, 1.5):
        origin = (rim[0] + (foot[0] - rim[0]) * share, rim[1] + (foot[1] - rim[1]) * share, foot[2])
        if ground_under(capsule, origin, foot[2] - rim[2] + capsule.step_down, time) is not None:
            return True
    return False


def _tread(capsule: Capsule, point: Triple, inward: Triple, top: float, time: float) -> Hit | None:
    """Walkable ground just beyond `point`, no lower than it and no higher than `top`, with room on it."""
    radius, gradient = capsule.radius, capsule.gradient
    lift = 0.02 * radius
    for probe in TREAD_PROBES:
        beyond = probe * radius
        slack = 0.01 * radius * gradient + capsule.tolerance
        origin = (point[0] + inward[0] * beyond, point[1] + inward[1] * beyond, top + slack + lift)
        reach = origin[2] - point[2] + slack
        hit = ground_under(capsule, origin, reach, time) if reach > 0.0 else None
        if hit is None or plane_height(hit.point, hit.normal, point[0], point[1]) > top + capsule.tolerance:
            continue
        above = (hit.point[0], hit.point[1], hit.point[2] + lift)
        reach = LEAST_TREAD * radius / capsule.walkable
        if capsule.world.raycast(above, (inward[0], inward[1], gradient), reach, time) is None:
            return hit
    return None
