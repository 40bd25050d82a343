"""The settings of the follow camera."""

from dataclasses import dataclass
from math import radians

from ..schema import Choice, Link, Names, Unit, setting, stored_as


class Preset(Choice):
    THIRD_PERSON = 0, "Third Person", "From behind the character"
    FIRST_PERSON = 1, "First Person", "From just in front of the character's eyes"
    SIDE = 2, "Side", "From the side, without turning: the character starts out facing right"


@stored_as("CameraSettings")
@dataclass(frozen=True)
class CameraSettings:
    preset: Preset = setting(Preset.THIRD_PERSON, "View", "Where the camera watches from")
    distance: float = setting(
        2.5, "Distance Ratio", "How far away the camera stays, in heights of the character", low=0.1, high=100
    )
    height: float = setting(
        0.7, "Height Ratio", "How high above the soles it aims, in heights of the character", low=0, high=10
    )
    tilt: float = setting(
        radians(12), "Tilt", "How far it looks down", unit=Unit.ANGLE, low=-radians(89), high=radians(89)
    )
    smoothing: float = setting(
        0.15, "Smoothing", "How long it lags behind the character. Zero: rigid", unit=Unit.TIME, low=0, high=5
    )
    partner: str = setting("", "Also Frame", "Another character to keep in the picture", link=Link.OBJECT)
    cast: str = setting(
        "", "And All In", "A collection of characters to keep in the picture", link=Link.COLLECTION
    )
    shake: float = setting(1.0, "Shake", "How hard an event shakes the camera. Zero: never", low=0, high=10)
    shake_events: Names = setting(
        ("landing",), "Shake On", "The events that shake it, separated by commas", link=Link.EVENT
    )
