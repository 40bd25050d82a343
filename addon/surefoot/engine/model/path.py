"""What a user can set about a take's path."""

from dataclasses import dataclass

from ..schema import Choice, Link, Unit, setting, stored_as


class MarkKind(Choice):
    WAYPOINT = 0, "Waypoint", "Pass here, or stop here with a hold"
    TAKE_OFF = 1, "Take-off", "Jump from here to the next mark"
    LANDING = 2, "Landing", "Jump here from the mark before"


@stored_as("Waypoint")
@dataclass(frozen=True)
class Waypoint:
    target: str = setting("", "Object", "The object that marks the spot", link=Link.OBJECT)
    kind: MarkKind = setting(MarkKind.WAYPOINT, "Kind", "What happens at this mark")
    pinned: bool = setting(False, "Pin to Frame", "Solve the speed so as to be here on a given frame")
    frame: int = setting(48, "Frame", "The frame on which to be here")
    facing: bool = setting(False, "Face Like Object", "Arrive facing along the object's −Y axis")
    hold: float = setting(0.0, "Hold", "Stop here for this long", unit=Unit.TIME, low=0.0, high=3600.0)
    skill: str = setting("", "Skill", "A skill to request on arrival", link=Link.SKILL)
    speed: float = setting(
        0.0, "Speed", "On the way to this mark; 0 is the path's speed", unit=Unit.SPEED, low=0.0
    )
    jump_height: float = setting(
        0.0,
        "Jump Height",
        "Of the jump from or to this mark; 0 is the skill's own",
        unit=Unit.LENGTH,
        low=0.0,
    )


@stored_as("Route")
@dataclass(frozen=True)
class Route:
    curve: str = setting(
        "", "Curve", "The curve to follow; without one, it goes straight from mark to mark", link=Link.OBJECT
    )
    speed: float = setting(
        0.0, "Speed", "Where no frame is pinned; 0 is the character's walk speed", unit=Unit.SPEED, low=0.0
    )
    marks: tuple[Waypoint, ...] = setting((), "Marks", "The spots to visit, in order")
    find_way: bool = setting(
        False, "Find the Way", "With no curve, go from mark to mark by routes, jumps included"
    )
    from_start: bool = setting(
        False, "From the Start", "Go from the take's start to the path, instead of beginning on it"
    )

    def __bool__(self) -> bool:
        return bool(self.curve or self.marks)
