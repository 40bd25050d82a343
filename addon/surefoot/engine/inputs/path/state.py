"""How far along its path a take has come."""

from dataclasses import dataclass

from ...maths.arrays import Array
from ...navigation.line import Line
from ...runtime.intent import RequestHandle


@dataclass(eq=False)
class PathState:
    node: int = 0
    """The node that the character is heading for."""
    distance: float = 0.0
    """Along the detour if there is one, or else along the path."""
    speed: float = 0.0
    cruise: float = 0.0
    running: bool = False
    detour: Line | None = None
    rows: Array | None = None
    """The timetable from here to the node; None once something has upset it."""
    row: int = 0
    turning_from: int | None = None
    """The row from which it turns on the spot."""
    leave_at: float = 0.0
    """The end of a hold."""
    promised: int = -1
    """The last pinned node whose frame was found to be possible."""
    jump: RequestHandle | None = None
    """The path's own, from wind-up to contact."""
    strayed: bool = False
    """Something else is moving it, so it will have to find the path again."""
    brushed: str = ""
    """The last obstacle that pushed it aside."""
    brushed_at: float | None = None
    """When that began, until it is known whether the character gets past."""
    over: bool = False
