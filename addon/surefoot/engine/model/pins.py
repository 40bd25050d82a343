"""A pin makes a chain reach for an object, or look at it, for a while."""

from dataclasses import dataclass
from typing import NamedTuple

from ..schema import Choice, Link, Unit, setting, stored_as

LAST_FRAME = 1_000_000


class Solver(Choice):
    AUTO = 0, "Automatic", "Two-Bone for an arm or a leg, Jacobian for the head, CCD for any other chain"
    TWO_BONE = 1, "Two-Bone", "Exact, for an arm or a leg"
    CCD = 2, "CCD", "Curls the chain, which suits tails and tentacles"
    FABRIK = 3, "FABRIK", "Keeps the chain's shape as far as it can"
    JACOBIAN = 4, "Jacobian", "Turns all joints at once, each as little as it can"


class PinKind(Choice):
    REACH = 0, "Reach", "Bring a hand, a foot, the head or the tip of any bone to the target"
    LOOK_AT = 1, "Look At", "Turn the spine, neck and head to face the target"


class PinTarget(NamedTuple):
    """An object's origin; or of an armature, the joint of a bone or of its head."""

    name: str
    bone: str = ""
    head: bool = False


@stored_as("Pin")
@dataclass(frozen=True)
class Pin:
    kind: PinKind = setting(PinKind.REACH, "Kind", "What the pin does")
    bone: str = setting("", "Bone", "The bone that reaches or looks; empty means the head", link=Link.BONE)
    target: str = setting("", "Target", "The object to reach for or look at", link=Link.OBJECT)
    influence: float = setting(
        1.0, "Influence", "How far the pin overrides the animation", unit=Unit.FACTOR, low=0.0, high=1.0
    )
    chain_length: int = setting(
        0,
        "Chain Length",
        "How many bones turn; 0 means the whole limb, or up to the next fork",
        low=0,
        high=255,
    )
    solver: Solver = setting(Solver.AUTO, "Solver", "How the chain is bent")
    spine: bool = setting(False, "With Spine", "The spine leans to help a hand, or both hands at once")
    pole: str = setting("", "Pole", "An object that the elbow or knee points at", link=Link.OBJECT)
    softness: float = setting(
        0.0,
        "Soft Reach",
        "Over this last share of its length the chain straightens slowly, and falls a little short",
        unit=Unit.FACTOR,
        low=0.0,
        high=0.5,
    )
    widest: float = setting(
        1.75, "Widest Turn", "How far round to either side it can look", unit=Unit.ANGLE, low=0.0, high=2.4
    )
    target_bone: str = setting("", "Target Bone", "The bone to aim at, if the target is an armature")
    at_head: bool = setting(
        True,
        "At Head",
        "With no Target Bone, aim at a character's head, not its origin",
        since=2,
        before=False,
    )

    @property
    def aim(self) -> PinTarget:
        return PinTarget(self.target, self.target_bone, self.at_head)


@stored_as("FramePin")
@dataclass(frozen=True)
class FramePin(Pin):
    start: int = setting(1, "Start Frame", "The frame on which it starts", low=-LAST_FRAME, high=LAST_FRAME)
    end: int = setting(250, "End Frame", "The frame on which it is over", low=-LAST_FRAME, high=LAST_FRAME)
    ease_in: int = setting(6, "Frames In", "Frames from the start until it holds fully", low=0)
    ease_out: int = setting(6, "Frames Out", "Frames before the end in which it lets go", low=0)


def _share(default: float, label: str, tip: str) -> float:
    return setting(default, label, tip, unit=Unit.FACTOR, low=0.0, high=1.0)


@stored_as("SkillPin")
@dataclass(frozen=True)
class SkillPin(Pin):
    start: float = _share(0.0, "Start", "How far through the skill it starts")
    end: float = _share(1.0, "End", "How far through the skill it is over")
    ease_in: float = _share(0.25, "Ease In", "The share of the skill from the start until it holds fully")
    ease_out: float = _share(0.25, "Ease Out", "The share of the skill before the end in which it lets go")


@stored_as("Pinning")
@dataclass(frozen=True)
class Pinning:
    pins: tuple[FramePin, ...] = setting((), "Pins", "What reaches for or looks at objects, and when")
