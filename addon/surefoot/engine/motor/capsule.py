"""An upright capsule against the world. It is placed by the centre of its lower sphere, its `foot`."""

from math import cos, dist, hypot, sqrt, tan
from typing import NamedTuple

from ..collision.world import Face, World
from ..maths.geometry import UP, Plane, along, dot, facing, minus, nearest_free
from ..schema import Triple
from .settings import MotorSettings

MOST_PUSHES = 10
SLOPE_SLACK = 1e-3
"""Radians. A ramp modelled at the slope limit is a hair over it in single precision."""


class CapsuleContact(NamedTuple):
    point: Triple
    normal: Triple
    """From the surface toward the capsule."""
    depth: float
    """Of the overlap; negative for a gap."""
    face: Face


class Capsule:
    """The capsule with its skin, and the limits of what it can stand on."""

    def __init__(self, settings: MotorSettings, world: World) -> None:
        self.settings = settings
        self.world = world
        self.core = min(settings.radius, settings.height / 2)
        self.radius = self.core + settings.skin_width
        self.length = settings.height - 2.0 * self.core
        self.tolerance = 1e-4 * self.radius
        # Moves no longer than this keep the axis clear of every surface, so nothing is passed through.
        self.stride = 0.5 * self.radius
        self.overhang = settings.ground_check_radius + self.tolerance
        self.step_down = max(settings.step_height, settings.snap_distance) + 0.02 * self.radius
        self.walkable = cos(settings.slope_limit + SLOPE_SLACK)
        self.gradient = tan(settings.slope_limit + SLOPE_SLACK)

    def contact(self, centre: Triple, face: Face) -> CapsuleContact:
        """Between a face and a sphere of the capsule's radius."""
        point = face.triangle.closest(centre)
        x, y, z = centre[0] - point[0], centre[1] - point[1], centre[2] - point[2]
        distance = sqrt(x * x + y * y + z * z)
        if distance < self.tolerance:
            return CapsuleContact(point, facing(face.triangle.normal, UP), self.radius, face)
        return CapsuleContact(point, (x / distance, y / distance, z / distance), self.radius - distance, face)

    def room(self, foot: Triple, reach: float, time: float) -> float:
        """A distance, up to `reach`, that the capsule can surely move in any direction; may be negative."""
        half = 0.5 * self.length
        bound = half + self.radius
        return self.world.clearance((foot[0], foot[1], foot[2] + half), bound + reach, time) - bound

    def rests_in_the_open(self, foot: Triple, normal: Triple, time: float) -> bool:
        """Whether it touches a plane of this normal and nothing else.

        One query answers: a ball that holds the capsule and touches the same spot is exactly empty.
        """
        out = 0.5 * self.length / normal[2]
        size, slack = out + self.radius, self.tolerance
        return abs(self.world.clearance(along(foot, normal, out), size + 2.0 * slack, time) - size) < slack

    def overlap(self, foot: Triple, time: float, skip: float = 0.0) -> CapsuleContact | None:
        """The deepest overlap, found by walking up the axis from `skip` above the foot."""
        x, y, low = foot
        radius, high, z = self.radius, low + self.length, low + min(skip, self.length)
        deepest, depth = None, self.tolerance
        while True:
            distance, face = self.world.nearest((x, y, z), hypot(radius, max(high - z, self.stride)), time)
            if face is None:
                if z < high:
                    distance, face = self.world.nearest((x, y, high), radius, time)
                    z = high
                if face is None:
                    return deepest
            if distance < 1.12 * radius:
                contact = self.contact((x, y, z), face)
                level = min(max(contact.point[2], low), high)
                if abs(level - z) > self.tolerance:
                    contact = self.contact((x, y, level), face)
                if contact.depth > depth:
                    deepest, depth = contact, contact.depth
            if z >= high:
                return deepest
            z = min(high, z + self.stride + sqrt(max(distance * distance - radius * radius, 0.0)))

    def slide(self, start: Triple, goal: Triple, time: float) -> tuple[Triple | None, list[CapsuleContact]]:
        """The free place nearest to `goal`, at most a stride from `start`, and what was in the way.

        Moving sideways into a steep slope never raises it. The place is None when there is no room.
        """
        contacts: list[CapsuleContact] = []
        planes: list[Plane] = []
        foot: Triple | None = goal
        while foot is not None and len(contacts) < MOST_PUSHES:
            contact = self.overlap(foot, time)
            if contact is None:
                return foot, contacts
            contacts.append(contact)
            nx, ny, nz = normal = contact.normal
            planes.append((nx, ny, nz, dot(normal, foot) + contact.depth))
            if 0.0 < nz < self.walkable:
                inward = min(-dot(minus(goal, start), (nx, ny, 0.0)), contact.depth)
                goal = along(goal, (nx, ny, 0.0), max(inward, 0.0) / (nx * nx + ny * ny))
            foot = nearest_free(goal, planes, 0.1 * self.tolerance)
            if foot is not None and dist(foot, start) > 1.5 * self.radius:
                break
        return None, contacts
