"""How a character takes a path: with its own weight, or more abruptly where a pinned frame needs it."""

from enum import Enum, auto

from ...clock import TICK
from ...navigation.line import Agility
from ...runtime.character import Character

ON_MARK = 0.01
"""The promise, in scene units, whatever the character's size."""
SNAPPY_SHARE = 0.25
"""Of the motor's acceleration, which is tuned for a player's thumb."""
NATURAL_SHARE = 0.8
"""Of what a body can do, since it may have to brake and turn at once."""


class Haste(Enum):
    """In the order in which a Natural character tries them."""

    EASY = auto()
    HURRIED = auto()
    """It pushes as hard as it can, keeps its speed on stairs, and turns to a mark's facing on the way."""
    SNAPPY = auto()


def easing_at(character: Character, speed: float) -> float:
    """Never above a Snappy character's, whose earliest frames are those that a refusal offers."""
    snappy = SNAPPY_SHARE * character.controller.motor.acceleration
    return min(NATURAL_SHARE * character.handling.acceleration(speed), snappy)


def agility_of(character: Character, haste: Haste, speed: float) -> Agility:
    """For a path whose highest speed is `speed`."""
    motor, leg, handling = character.controller.motor, character.rig.leg, character.handling
    easing, grip, turn_speed = SNAPPY_SHARE * motor.acceleration, motor.acceleration, 0.5 * motor.turn_speed
    if haste is Haste.EASY:
        easing, grip = easing_at(character, speed), handling.acceleration(speed)
        turn_speed = handling.turn_speed
    elif haste is Haste.HURRIED:
        easing, grip, turn_speed = min(easing, handling.hard), handling.hard, handling.turn_speed
    return Agility(
        cut=0.7 * ON_MARK * min(leg, 1.0),
        turning_room=0.7 * leg,
        easing=easing,
        grip=grip,
        turn_speed=max(turn_speed, 0.1),
        crawl=0.5 * motor.acceleration * TICK,
    )
