"""The body map: which bones are which, and which controls move them.

A *joint* is a bone whose head is at the joint once the rig is evaluated. A *control* is the bone to key
in order to move it. On a plain rig the two are the same, and the control is left empty.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..schema import Choice, Link, Triple, setting, stored_as

T = TypeVar("T")


def _bone(label: str, tip: str) -> str:
    return setting("", label, tip, link=Link.BONE)


class Side(Choice):
    LEFT = 0, "Left", "On the character's left"
    RIGHT = 1, "Right", "On the character's right"
    CENTRE = 2, "Centre", "On the character's midline"


@stored_as("Limb")
@dataclass(frozen=True)
class Limb:
    side: Side = setting(Side.LEFT, "Side", "Which side of the body the limb is on")
    upper: str = _bone("Upper", "The bone that starts at the hip or shoulder joint")
    lower: str = _bone("Lower", "The bone that starts at the knee or elbow; none on a limb of one bone")
    end: str = _bone("End", "The bone that starts at the ankle or wrist")
    tip: str = _bone("Ball", "The bone that starts at the ball of the foot, if there is one")
    upper_control: str = _bone("Upper FK", "The control that turns the upper bone, on a control rig")
    lower_control: str = _bone("Lower FK", "The control that turns the lower bone, on a control rig")
    end_control: str = _bone("End FK", "The control that turns the foot or hand, on a control rig")
    goal: str = _bone(
        "IK Goal", "The bone that places the foot or hand from outside the limb's chain, if there is one"
    )
    far_end: Triple = setting(
        (0.0, 0.0, 0.0), "Far End", "With no End bone: where the limb ends at rest, in the armature's space"
    )

    @property
    def is_whole(self) -> bool:
        """Whether it says where it starts and ends. Other limbs are left alone."""
        return bool(self.upper and (self.end or any(self.far_end)))


@stored_as("Body")
@dataclass(frozen=True)
class Body:
    root: str = _bone("Root", "The top bone that carries the whole body; the hips if nothing is above them")
    hips: str = _bone("Hips", "The lowest bone that carries both the legs and the upper body")
    spine: str = _bone("Spine", "The first bone of the upper body: turning it moves no hind leg")
    chest: str = _bone("Chest", "The bone that carries the arms or front legs")
    head: str = _bone("Head", "The bone of the head")
    hips_control: str = _bone("Hips Control", "The control that moves the hips, on a control rig")
    spine_control: str = _bone("Spine Control", "The control that bends the upper body, on a control rig")
    head_control: str = _bone("Head Control", "The control that turns the head, on a control rig")
    legs: tuple[Limb, ...] = setting((), "Legs", "The limbs that stand on the ground, hind legs first")
    arms: tuple[Limb, ...] = setting((), "Arms", "The limbs that do not carry the body")


def turned_round(body: Body) -> Body:
    """The same body if it faces the other way: sides change places, and so do hind and front limbs."""
    other = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT, Side.CENTRE: Side.CENTRE}
    legs, arms = (
        tuple(replace(one, side=other[one.side]) for one in row[::-1]) for row in (body.legs, body.arms)
    )
    return replace(body, legs=legs, arms=arms)


def pair_by_pair(from_back: Sequence[T], side_of: Callable[[T], Side]) -> list[T]:
    """Limbs in the order that a body lists them: the hindmost of each side, left first, and then the next."""
    rows = [[limb for limb in from_back if side_of(limb) is side] for side in Side]
    return [row[rank] for rank in range(len(from_back)) for row in rows if rank < len(row)]
