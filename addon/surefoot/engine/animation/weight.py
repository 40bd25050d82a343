"""Measures the weight of a posed take: how its centre of mass flies, and the loads on it."""

import math
from typing import NamedTuple

import numpy as np

from ..jumps.arcs import OFF_ARC
from ..maths.arrays import UP, Array, length
from ..runtime.agent import Agent

LEAST_LOAD, GREATEST_LOAD, LOAD_OF_HEIGHT = -1.6, 2.5, 4.5
"""In g, what a person stays within. The greatest grows by the last for each leg of a flight's height."""
AROUND = 1.0
"""Seconds before and after a flight that count as part of it."""


class Weight(NamedTuple):
    off_arc: float = 0.0
    """In legs."""
    least_load: float = 0.0
    greatest_load: float = 0.0
    """Upward, in g: free fall is −1."""
    worst_time: float = 0.0
    """When one of them is nearest to what a person can do, or furthest past it."""


def measure_weight(agent: Agent, times: Array, centres: Array, soles: Array) -> Weight:
    """Round the take's flights, or over all of it if it has none."""
    if len(times) < 3:
        return Weight()
    leg, gravity = agent.character.rig.leg, agent.motor.gravity
    loads = np.pad(np.diff(centres[:, 2], 2), 1) / (times[1] - times[0]) ** 2 / max(gravity[:2])
    strays, allowed = np.zeros((2, len(times)))
    for jump in (record.flight for record in agent.trace.jumps):
        if not jump or jump.launch is None:
            continue
        end = math.inf if jump.contact is None else jump.contact
        air, near = (slice(*np.searchsorted(times, (jump.launch - s, end + s))) for s in (0.0, AROUND))
        if len(times[air]) > 2:
            # The motor rises and falls truly, so what is left has to be a straight line.
            offsets, line = (centres - soles * UP)[air], np.vander(times[air] - jump.launch, 2)
            strays[air] = length(offsets - line @ np.linalg.lstsq(line, offsets, rcond=None)[0]) / leg
        if len(times[near]):
            height = np.ptp(soles[near, 2]) / leg
            allowed[near] = np.maximum(allowed[near], GREATEST_LOAD + LOAD_OF_HEIGHT * height)
    loads *= (allowed > 0.0) | ~allowed.any()
    allowed = np.where(loads < 0.0, LEAST_LOAD, np.maximum(allowed, GREATEST_LOAD))
    strain = np.maximum(strays / OFF_ARC, loads / allowed)
    return Weight(*map(float, (strays.max(), loads.min(), loads.max(), times[strain.argmax()])))
