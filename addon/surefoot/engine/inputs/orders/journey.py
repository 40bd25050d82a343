"""An agent's way along one route, on foot or afloat."""

from ...navigation.course import Course
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...schema import Triple

ASTRAY = 2.5
"""Radii from its course at which an agent needs a new route."""
ON_THE_SPOT = 0.015
"""Radii."""


class Journey:
    courses: list[Course]
    """The first is the one that the agent is on."""
    is_astray = False
    trouble = ""
    """Why a jump that is due cannot start, or has gone wrong."""

    @property
    def left(self) -> float:
        return sum(course.left for course in self.courses)

    @property
    def is_committed(self) -> bool:
        """Whether it is in a jump, which no new route should cut short."""
        return False

    def line(self) -> list[Triple]:
        """All that is left of it, to be drawn."""
        return self.courses[0].ahead

    def wanted_speed(self, cruise: float) -> float:
        return cruise

    def decide(self, agent: Agent) -> None:
        """Notes how far the agent has come, and requests what is due."""
        raise NotImplementedError

    def intent(self, agent: Agent, cruise: float) -> Intent:
        raise NotImplementedError

    def is_over(self, agent: Agent) -> bool:
        raise NotImplementedError

    def is_open(self, agent: Agent) -> bool:
        """Whether the rest of the present course is still free, now that something has moved."""
        raise NotImplementedError

    def seconds(self, agent: Agent, cruise: float) -> float:
        """About how long the rest takes."""
        raise NotImplementedError
