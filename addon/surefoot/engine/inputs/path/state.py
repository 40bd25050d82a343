"""How far along its path a take has come."""

from dataclasses import dataclass

from ...maths.arrays import Array
from ...navigation.line import Line
from ...runtime.skill_instance import SkillInstance


@dataclass(eq=False)
class PathState:
    station: int = 0
    """The one that it is heading for."""
    distance: float = 0.0
    """Along the detour if there is one, or else along the path."""
    speed: float = 0.0
    cruise: float = 0.0
    running: bool = False
    detour: Line | None = None
    rows: Array | None = None
    """The timetable from here to the station; None once something has upset it."""
    row: int = 0
    leave_at: float = 0.0
    """The end of a hold."""
    promised: int = -1
    """The last pinned station whose frame was found to be possible."""
    jump: SkillInstance | None = None
    """The path's own, from wind-up to contact."""
    strayed: bool = False
    """Something else is moving it, so it will have to find the path again."""
    brushed: str = ""
    """The last obstacle that was warned of."""
    over: bool = False
