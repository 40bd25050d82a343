"""An influence map of threat, and the places that give cover from it."""

import math
from collections.abc import Iterable
from random import Random

from ...maths.geometry import UP, along
from ...model.behaviour.graph import Senses
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...schema import Triple
from ..orders.gaze import EYES
from .perception import CHEST, LastSeen, Perception

COVER_REACH = 0.8
"""Of the range of sight."""
COVER_SPACING = 1.5
"""Legs between cover points along a wall."""
OPEN_SPOTS, MOST_TRIED = 10, 40
EXPOSED, FAR, PAST_THREAT = 0.5, 0.3, 1.0
"""What a spot loses for being in view, for being at the edge of the reach, and for a way past the threat."""


class ThreatMap:
    """Each sighting spreads threat that falls off with distance, and fades as it is forgotten."""

    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self.sources: dict[str, LastSeen] = {}

    def stamp(self, sightings: Iterable[LastSeen]) -> None:
        self.sources |= {sighting.name: sighting for sighting in sightings}

    def at(self, point: Triple, time: float) -> float:
        """From 0 to 1."""
        reach, memory = self._senses.sight or 1.0, self._senses.memory or 1.0
        return max(
            (
                max(1.0 - math.dist(point, one.position) / reach, 0.0)
                * max(1.0 - (time - one.time) / memory, 0.0)
                for one in self.sources.values()
            ),
            default=0.0,
        )


def cover_points(agent: Agent, reach: float) -> list[Triple]:
    """Spots along the navmesh's borders near the agent, the nearest first."""
    here, spacing = agent.state.motor.soles, COVER_SPACING * agent.character.rig.leg
    points: dict[tuple[int, ...], Triple] = {}
    for x0, y0, x1, y1 in navigator_of(agent).walls(here, reach):
        count = math.ceil(math.hypot(x1 - x0, y1 - y0) / spacing)
        for share in ((number + 0.5) / count for number in range(count)):
            x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            points.setdefault((round(x / spacing), round(y / spacing)), (x, y, here[2]))
    return sorted(
        (point for point in points.values() if math.dist(point, here) < reach),
        key=lambda point: math.dist(point, here),
    )


def safest_place(
    agent: Agent, perception: Perception, threat: ThreatMap, senses: Senses, chance: Random
) -> Triple | None:
    """The best of the cover points and a few open spots that can be walked to. None with nobody to fear."""
    if perception.last is None:
        return None
    navigator, here, time = navigator_of(agent), agent.state.motor.soles, agent.state.time
    reach, height, danger = COVER_REACH * senses.sight, agent.motor.settings.height, perception.last.position
    away = [a - b for a, b in zip(here, danger, strict=True)]
    beyond = along(here, (away[0], away[1], 0.0), 0.6 * reach / (math.hypot(*away[:2]) or 1.0))
    spots = [
        navigator.random_point(chance, around, 0.4 * reach) for around in (beyond, here) * (OPEN_SPOTS // 2)
    ]

    def cost(point: Triple) -> float:
        seen = perception.is_clear(along(danger, UP, EYES * height), along(point, UP, CHEST * height))
        passes = math.dist(point, danger) < math.dist(point, here) or math.dist(point, danger) < math.dist(
            here, danger
        )
        return (
            threat.at(point, time)
            + EXPOSED * seen
            + FAR * math.dist(point, here) / reach
            + PAST_THREAT * passes
        )

    ranked = sorted([*cover_points(agent, reach)[:MOST_TRIED], *filter(None, spots)], key=cost)
    return next(
        (point for point in ranked[:OPEN_SPOTS] if navigator.route(here, point, jumps=False).complete), None
    )
