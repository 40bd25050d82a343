"""A take: a start and timed keys. The button, live play, a path and a file all just produce takes."""

from dataclasses import dataclass, replace

from ..schema import Choice, Link, Names, Triple, Unit, setting, stored_as
from .controller import MOVE
from .jump import Leap
from .orders import Order
from .path import Route

LONGEST_TAKE = 3600.0
"""Seconds."""


class KeyKind(Choice):
    INPUT = 0, "Input", "Sets an input, which holds until it is set again"
    SKILL = 1, "Skill", "Requests a skill"
    CLIP = 2, "Clip", "Plays any action, with no skill to set up"
    ORDER = 3, "Order", "Tells the character what to do, and leaves the rest to it"


@stored_as("Key")
@dataclass(frozen=True)
class Key:
    time: float = setting(
        0.0, "Time", "From the start of the take", unit=Unit.TIME, low=0.0, high=LONGEST_TAKE
    )
    kind: KeyKind = setting(KeyKind.INPUT, "Kind", "What the key does")
    name: str = setting("", "Name", "The input to set, or the skill to request", link=Link.SUBJECT)
    value: float = setting(0.0, "Value", "The input's new value; for a button, 0 is off and 1 is on")
    right: float = setting(0.0, "Right", "How far move is pushed to the right", low=-1.0, high=1.0)
    forward: float = setting(0.0, "Forward", "How far move is pushed forward", low=-1.0, high=1.0)
    on_landing: bool = setting(False, "On Landing", "Wait until a jump or fall has touched down")
    leap: Leap = setting(Leap(), "Leap", "This jump's own strength and target")
    own: Names = setting((), "Own Settings", "Those of the leap's settings that replace the skill's")
    clip: str = setting("", "Clip", "The action to play", link=Link.ACTION)
    trim_start: float = setting(0.0, "Trim Start", "Left off the clip's start", unit=Unit.TIME, low=0.0)
    trim_end: float = setting(0.0, "Trim End", "Left off the clip's end", unit=Unit.TIME, low=0.0)
    layer: str = setting(
        "", "Layer", "The layer that the clip plays on; empty means the whole body", link=Link.LAYER
    )
    order: Order = setting(Order(), "Order", "What the character is told to do")

    @property
    def subject_link(self) -> Link | None:
        """What `name` names."""
        return {KeyKind.INPUT: Link.INPUT, KeyKind.SKILL: Link.SKILL}.get(self.kind)

    def __str__(self) -> str:
        if self.kind is KeyKind.ORDER:
            return str(self.order)
        if self.kind is KeyKind.INPUT:
            value = f"{self.right:.2g}, {self.forward:.2g}" if self.name == MOVE else f"{self.value:g}"
            return f"{self.name} = {value}"
        return self.name if self.kind is KeyKind.SKILL else self.clip


@stored_as("Start")
@dataclass(frozen=True)
class Start:
    frame: float = setting(1.0, "Start Frame", "The frame of the take's time 0", low=-1e6, high=1e6)
    position: Triple = setting((0.0, 0.0, 0.0), "Position", "Where the soles start", unit=Unit.LENGTH)
    facing: float = setting(0.0, "Facing", "Anticlockwise from above; 0 faces −Y", unit=Unit.ANGLE)
    velocity: Triple = setting((0.0, 0.0, 0.0), "Velocity", "How fast it is moving already", unit=Unit.SPEED)
    phase: float = setting(
        0.0,
        "Phase",
        "How far into their cycles its idle and its first walk begin",
        unit=Unit.FACTOR,
        low=0,
        high=1,
    )


@stored_as("Swap")
@dataclass(frozen=True)
class Swap:
    clip: str = setting("", "Clip", "A clip of the controller", link=Link.ACTION)
    instead: str = setting("", "Instead", "The clip that plays in its place in this take", link=Link.ACTION)


@stored_as("Take")
@dataclass(frozen=True)
class Take:
    name: str = setting("Take", "Name", "Also names the baked action")
    start: Start = setting(Start(), "Start", "When and where the take begins")
    duration: float = setting(
        4.0, "Duration", "How long the take is", unit=Unit.TIME, low=0.0, high=LONGEST_TAKE
    )
    fit_length: bool = setting(
        False, "Fit Length", "End the take when the last thing that it asks for is over"
    )
    played: bool = setting(
        False, "Played", "The take was played live, so other characters never change its motion"
    )
    keys: tuple[Key, ...] = setting((), "Keys", "Inputs and requests, in time")
    path: Route = setting(Route(), "Path", "A curve or marks to follow, which set the start and the moves")
    swaps: tuple[Swap, ...] = setting((), "Clip Swaps", "Clips that this take plays in place of others")
    background: bool = setting(
        False, "Background", "Bake faster: coast while nothing changes, and key only the channels that move"
    )
    decides: bool = setting(False, "Use Behaviour", "The behaviour steers the character in this take")

    def with_request(self, key: Key, within: float) -> "Take":
        """With `key` in place of any request for the same thing `within` seconds of it."""
        same = [
            old
            for old in self.keys
            if (old.kind, old.name, old.layer) == (key.kind, key.name, key.layer)
            and abs(old.time - key.time) < within
        ]
        keys = [*(old for old in self.keys if old not in same), key]
        return replace(self, keys=tuple(sorted(keys, key=lambda entry: entry.time)))

    def restarted(self, start: Start, fps: float) -> "Take":
        """From an earlier start, with its keys on the frames where they were."""
        lead = (self.start.frame - start.frame) / fps
        keys = tuple(replace(key, time=key.time + lead) for key in self.keys)
        return replace(self, start=start, duration=self.duration + lead, keys=keys)
