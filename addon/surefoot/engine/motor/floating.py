"""Moves the capsule with no gravity, as in flight or under water."""

from math import ceil, hypot

from ..maths.geometry import ZERO, along, minus, nearest_free
from ..schema import Triple
from .capsule import Capsule, CapsuleContact
from .flight import Flight, support
from .settings import MotorSettings
from .state import MoveCommand


def floating_velocity(settings: MotorSettings, velocity: Triple, drive: MoveCommand, dt: float) -> Triple:
    wish = (*(drive.velocity or (0.0, 0.0)), drive.climb or 0.0)
    change = minus(wish, velocity)
    most, asked = settings.acceleration * dt, hypot(*change)
    return wish if drive.exact or asked <= most else along(velocity, change, most / asked)


def drift(capsule: Capsule, foot: Triple, velocity: Triple, seconds: float, time: float) -> Flight:
    """Slides along whatever it meets. It lands only by sinking onto the ground more than it moves along."""
    distance = hypot(*velocity) * seconds
    if capsule.room(foot, distance + capsule.tolerance, time) >= distance:
        return Flight(along(foot, velocity, seconds), velocity, seconds)
    strides, walls = max(ceil(distance / capsule.stride), 1), list[CapsuleContact]()
    for _ in range(strides):
        moved, contacts = capsule.slide(foot, along(foot, velocity, seconds / strides), time)
        foot = moved or foot
        if -velocity[2] > hypot(*velocity[:2]):
            footing, wedged = support(capsule, foot, contacts, time)
            if footing:
                return Flight(foot, ZERO, seconds, footing, (), wedged)
        walls += contacts
        planes = [(*contact.normal, 0.0) for contact in contacts]
        velocity = (moved and nearest_free(velocity, planes, 1e-9 * capsule.radius)) or ZERO
    return Flight(foot, velocity, seconds, None, tuple(walls))
