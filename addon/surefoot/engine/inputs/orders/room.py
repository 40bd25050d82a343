"""Whether there is room for an agent where it is going."""

import math

import numpy as np

from ...navigation.navigator import navigator_of
from ...runtime.agent import Agent
from ...schema import Triple

ELBOW_ROOM = 1.25
"""Of two radii."""
PACKING = 0.68
"""So many bodies in a round huddle reach this many widths times the root of their number from its middle."""


def is_crowded_out(agent: Agent, goal: Triple) -> bool:
    """Whether somebody has taken the goal, and the agent has come up to those who stand round it."""
    throng, (x, y, z), settings = agent.throng, agent.state.motor.position, agent.motor.settings
    if throng is None or not agent.avoids or abs(goal[2] - z) > settings.height:
        return False
    resting = throng.resting & (np.abs(throng.levels - z) < 0.5 * settings.height)
    resting[throng.numbers[agent]] = False
    places, widths = throng.places[resting], throng.radii[resting] + settings.radius
    here, there = complex(x, y), complex(*goal[:2])
    from_goal, distance = np.abs(places - there), abs(here - there)
    inside = from_goal < distance
    if not ((from_goal < widths).any() and (inside & (np.abs(places - here) < ELBOW_ROOM**2 * widths)).any()):
        return False
    huddle = ELBOW_ROOM * float(widths[inside].mean()) * (1.0 + PACKING * math.sqrt(inside.sum()))
    return distance < huddle and navigator_of(agent).is_clear(agent.state.motor.soles, goal)
