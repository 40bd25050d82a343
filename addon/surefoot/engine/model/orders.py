"""An order says where a character should be, and leaves the way there to the character."""

from dataclasses import dataclass
from math import degrees

from ..schema import Choice, Link, Triple, Unit, setting, stored_as


class OrderKind(Choice):
    FACE = 0, "Face", "Turn on the spot, toward an object or by an angle"
    STOP = 1, "Stop", "Give up the orders before this one, and stand"
    GO_TO = 2, "Go To", "Find a way to an object or a place, and stop there"
    FOLLOW = 3, "Follow", "Keep near a character or an object, until the next order"
    WANDER = 4, "Wander", "Stroll about on a mesh, along a curve or round a place, until the next order"
    WALK = 5, "Walk", "Walk straight ahead, until the next order"
    RUN = 6, "Run", "Run straight ahead, until the next order"
    GATHER = 7, "Gather", "Head for a goal together with many others, and stand round it"
    ABREAST = 8, "Walk With", "Keep a place beside a character, until the next order"
    FLOCK = 9, "Flock", "Roam as one herd or flock with all who have the same target and seed"
    LOOK = 10, "Look", "Turn only the head, to a target or by an angle, beside any other order"


@stored_as("Order")
@dataclass(frozen=True)
class Order:
    kind: OrderKind = setting(OrderKind.FACE, "Order", "What the character is told to do")
    target: str = setting("", "Target", "The object or character that the order is about", link=Link.OBJECT)
    position: Triple = setting(
        (0.0, 0.0, 0.0), "Position", "The place, if there is no target", unit=Unit.LENGTH
    )
    angle: float = setting(0.0, "Angle", "With no target, how far to turn to the left", unit=Unit.ANGLE)
    wait: bool = setting(
        False, "Wait", "Begin once the orders before this one are done, instead of ending them"
    )
    speed: float = setting(
        0.0, "Speed", "0 is a walk, or for Follow whatever keeps up", unit=Unit.SPEED, low=0.0
    )
    seed: int = setting(0, "Seed", "Another number gives other choices", low=0)
    jumps: bool = setting(True, "Jumps", "Let the route go over gaps, up ledges and down drops")
    distance: float = setting(
        0.0,
        "Distance",
        "How far short of the goal to stop; for Follow, 0 is two legs",
        unit=Unit.LENGTH,
        low=0.0,
    )
    pinned: bool = setting(False, "Pin to Frame", "Solve the speed so as to arrive on a given frame")
    frame: int = setting(48, "Frame", "The frame on which to be here")

    def __str__(self) -> str:
        if self.kind in (OrderKind.FACE, OrderKind.WALK, OrderKind.RUN) and not self.target and self.angle:
            return f"{self.kind.label} {degrees(self.angle):+.0f}°"
        return f"{self.kind.label} {self.target}".rstrip()
