"""The settings of a jump."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..schema import Choice, Link, Triple, Unit, setting, stored_as

MOST_TURNS = 12


class Strength(Choice):
    HEIGHT = 0, "Height", "Jump to a given height"
    IMPULSE = 1, "Impulse", "Launch with an impulse divided by a mass"
    LANDING_FRAME = 2, "Landing Frame", "Land on a given frame"
    FLIGHT_TIME = 3, "Flight Time", "Stay in the air for a given time"


class AirLoop(Choice):
    LOOP = 0, "Loop", "Play the air clip again and again"
    PING_PONG = 1, "Ping-Pong", "Play the air clip forward and backward"
    HOLD = 2, "Hold", "Play the air clip once and keep its last pose"


def _turns(label: str, tip: str) -> int:
    return setting(0, label, tip, low=-MOST_TURNS, high=MOST_TURNS)


@stored_as("Leap")
@dataclass(frozen=True)
class Leap:
    """How hard and where to. Each jump in a take can have its own."""

    strength: Strength = setting(Strength.HEIGHT, "Strength", "How the launch velocity is given")
    height: float = setting(
        1.0, "Height", "How far above the take-off the jump peaks", unit=Unit.LENGTH, low=0.0001
    )
    impulse: Triple = setting(
        (0.0, 0.0, 300.0), "Impulse", "The push at launch, in mass × speed: to the right, forward and up"
    )
    mass: float = setting(60.0, "Mass", "The mass that the impulse has to move", unit=Unit.MASS, low=0.001)
    landing_frame: int = setting(48, "Frame", "The frame on which the feet touch down")
    flight_time: float = setting(1.0, "Flight Time", "From launch to contact", unit=Unit.TIME, low=0.02)
    target: str = setting("", "Target", "An object to land on", link=Link.OBJECT)
    intensity: float = setting(1.0, "Intensity", "Multiplies the launch velocity", low=0.01)
    momentum: float = setting(
        1.0, "Momentum", "How much of the ground velocity is carried into the air", low=0.0
    )
    flips: int = _turns("Flips", "Somersaults in the air: forward, or backward below zero")
    spins: int = _turns(
        "Spins", "Turns about the upright in the air: to the left, or to the right below zero"
    )


def implied_strength(given: Container[str]) -> Strength | None:
    """Giving a height, say, also chooses that kind of strength."""
    implied = {
        "landing_frame": Strength.LANDING_FRAME,
        "flight_time": Strength.FLIGHT_TIME,
        "height": Strength.HEIGHT,
        "impulse": Strength.IMPULSE,
    }
    return next((strength for name, strength in implied.items() if name in given), None)


def changed_leap(leap: Leap, changes: Mapping[str, Any]) -> Leap:
    """With `changes` and the strength that they imply. An impulse cannot be aimed at a target."""
    aimed = Strength.HEIGHT if changes.get("target") and leap.strength is Strength.IMPULSE else leap.strength
    leap = replace(leap, **{"strength": implied_strength(changes) or aimed, **changes})
    return replace(leap, target="") if leap.strength is Strength.IMPULSE else leap


def _clip(label: str, tip: str) -> str:
    return setting("", label, tip, link=Link.ACTION)


def _duration(phase: str) -> float:
    tip = f"How long one pass of the {phase.lower()} clip takes; 0 keeps the clip's own length"
    return setting(0.0, f"{phase} Time", tip, unit=Unit.TIME, low=0.0)


@stored_as("Jump")
@dataclass(frozen=True)
class Jump:
    leap: Leap = setting(Leap(), "Leap", "How hard the jump is, and where it lands")
    take_off: str = _clip("Take-off", "Plays once before the launch; made with IK if left empty")
    air: str = _clip("Air", "Plays for as long as the flight takes; made with IK if left empty")
    landing: str = _clip("Landing", "Plays once from contact; made with IK if left empty")
    whole: str = _clip("Whole Jump", "One clip of a whole jump, which is split to fill the empty phases")
    running: str = _clip("Running Jump", "One clip of a whole jump out of a run; made with IK if left empty")
    as_authored: bool = setting(
        False, "As Authored", "Play the jump's clips as they are, without fitting the body to the arc"
    )
    roll: str = setting(
        "", "Landing Roll", "The skill that a hard landing goes into, with Natural feel", link=Link.SKILL
    )
    roll_drop: float = setting(
        1.6, "Roll From", "The drop that makes a landing hard, in heights of the character", low=0.0
    )
    air_loop: AirLoop = setting(AirLoop.LOOP, "Air Loop", "What the air clip does when it runs out")
    take_off_time: float = _duration("Take-off")
    air_time: float = _duration("Air")
    landing_time: float = _duration("Landing")
    launch_at_lift: bool = setting(True, "Launch with Clip", "Launch when the clip's feet leave the ground")
    launch_time: float = setting(0.3, "Launch Time", "From the start of the jump", unit=Unit.TIME, low=0.0)
    intensity_source: str = setting(
        "",
        "Intensity From",
        "An input, or a custom property of the armature, that multiplies the intensity",
        link=Link.INPUT,
    )
    timeout: float = setting(
        15.0, "Timeout", "Ends a jump that never lands", unit=Unit.TIME, low=0.1, high=600.0
    )

    @property
    def crouches_freely(self) -> bool:
        """Whether no setting fixes the time of the launch."""
        return self.launch_at_lift and not (self.take_off_time or self.as_authored)


JUMP_EVENTS = LAUNCH, APEX, LANDING = "launch", "apex", "landing"
"""The events that every jump fires."""
