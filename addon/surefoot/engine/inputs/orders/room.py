"""Whether there is room for an agent where it is going."""

import math

import numpy as np

from ...maths.arrays import Array
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.presence import Throng
from ...schema import Triple

ELBOW_ROOM = 1.25
"""Of two radii."""
QUEUE, TURN = 20.0, 1.5
"""The radii within which others count as one queue, and the seconds that each may take."""
HELD, LOPSIDED = 0.2, 2.0
"""One who is slowed to that share of a walk settles for a place this many times as far out."""
PACKING = 0.8
"""So many bodies in a round huddle reach this many widths times the root of their number from its middle."""


def is_crowded_out(agent: Agent, goal: Triple) -> bool:
    """Whether somebody has taken the goal, and the agent has come up to those who stand round it."""
    throng, (x, y, z), settings = agent.throng, agent.state.motor.position, agent.motor.settings
    if throng is None or not agent.avoids or abs(goal[2] - z) > settings.height:
        return False
    places, widths, beside = _standing(agent, throng)
    here, there = complex(x, y), complex(*goal[:2])
    from_goal, distance = np.abs(places - there), abs(here - there)
    inside = from_goal < distance
    if not ((from_goal < widths).any() and (inside & beside).any()):
        return False
    huddle = ELBOW_ROOM * float(widths[inside].mean()) * (1.0 + PACKING * math.sqrt(inside.sum()))
    is_held = math.hypot(*agent.state.motor.velocity) < HELD * agent.character.handling.walk_speed
    return distance < huddle * (LOPSIDED if is_held else 1.0) and navigator_of(agent).is_clear(
        agent.state.motor.soles, goal
    )


def is_up_against_others(agent: Agent) -> bool:
    """Whether it is next to somebody who stands, rather than waits."""
    return agent.throng is not None and bool(_standing(agent, agent.throng)[2].any())


def _standing(agent: Agent, throng: Throng) -> tuple[Array, Array, Array]:
    """Where the others on its floor stand, each one's radius plus its own, and which are next to it."""
    settings, (x, y, level) = agent.motor.settings, agent.state.motor.position
    resting = throng.resting & (np.abs(throng.levels - level) < 0.5 * settings.height)
    resting[throng.numbers[agent]] = False
    places, widths = throng.places[resting], throng.radii[resting] + settings.radius
    return places, widths, np.abs(places - complex(x, y)) < ELBOW_ROOM**2 * widths


def queueing_seconds(agent: Agent) -> float:
    """How long the agent may have to wait for those round it who are on their way themselves."""
    throng, state = agent.throng, agent.state
    if throng is None or not 0.0 < state.disturbed > state.time - TURN:
        return 0.0
    gaps = np.abs(throng.places - complex(*state.motor.position[:2]))
    others = int(((gaps < QUEUE * agent.motor.settings.radius) & ~throng.resting).sum()) - 1
    return TURN * max(others, 0)
