"""The settings of Blend Actions: one action on the upper body, over another that loops below it."""

from dataclasses import dataclass

from ..schema import Choice, Link, setting, stored_as
from .layers import Layer, LayerSpace

LATEST_START = 100_000


class PairingResult(Choice):
    ACTION = 0, "Action", "One baked action"
    NLA = 1, "NLA Tracks", "A track for each half, with keys on the upper one's influence"


@stored_as("Pairing")
@dataclass(frozen=True)
class Pairing:
    lower: str = setting("", "Lower Body", "The action for the hips and legs; it loops", link=Link.ACTION)
    upper: str = setting("", "Upper Body", "The action for the spine, arms and head", link=Link.ACTION)
    result: PairingResult = setting(PairingResult.ACTION, "Result", "What to make")
    loop: bool = setting(
        True,
        "Loop Upper",
        "Repeat the upper action, stretched a little to end with the lower; or play it once",
    )
    start: int = setting(
        1,
        "Upper Start",
        "The frame on which the upper action starts; the lower starts with the scene",
        high=LATEST_START,
    )
    fade: int = setting(
        4, "Fade Frames", "The frames over which the upper action comes in and goes out", low=0
    )
    soft_edge: int = setting(
        Layer.soft_edge, "Soft Edge", "How many spine bones below the chest share both actions", low=0
    )
    space: LayerSpace = setting(LayerSpace.BONE, "Space", "What the upper body's turns are measured from")
