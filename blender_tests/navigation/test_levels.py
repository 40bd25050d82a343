"""Baked routes through real levels. `benchmarks/routes.py` goes through all of their pairs."""

import math
from typing import NamedTuple

import numpy as np
import pytest

from blender_tests.navigation.levels import LEVELS, go_to, length_of, open_level, sent, standing
from blender_tests.support import shots
from blender_tests.support.locomotion import read_motion
from surefoot.engine.inputs.orders.task import TaskStatus
from surefoot.engine.navigation.sharing import navigator_of
from surefoot.engine.runtime.trace import LogKind

ACROSS_GAPS = [((22.4, -24.11, 11.18), (-0.32, 13.62, 9.18)), ((-15.42, 7.71, 0.38), (-17.64, 13.02, -1.22))]
"""Starts and goals in level-zdm2. The first pair's way passes spikes that the motor cannot step over."""


class Walked(NamedTuple):
    miss: float
    detour: float
    """Times Recast's length; 0 where that is not known."""
    skate: float
    acceleration: float
    turn_rate: float
    foot_twist: float


def walked(rig, pair):
    way, frames = go_to(rig, pair["goal"], pair["start"], jumps=False), shots.baked_frames(rig)
    motion = read_motion(rig, frames[0], frames[-1])
    return Walked(
        math.dist(way[-1, :2], pair["goal"][:2]),
        length_of(way) / (pair["length_xy"] or math.inf),
        *(getattr(motion, name) for name in Walked._fields[2:]),
    )


def jumped(agent, start, goal):
    """The number of jumps on the way, which has to be gone with no setback."""
    agent, task = sent(agent, start, goal, speed=3.0)
    assert task.status is TaskStatus.DONE and not task.setbacks, (start, goal, task.blocked, task.setbacks)
    assert math.dist(agent.state.motor.soles[:2], goal[:2]) < 0.05
    return sum(entry.kind is LogKind.EVENT and entry.text == "landing" for entry in agent.trace.log)


@pytest.mark.parametrize("name", LEVELS)
def test_it_arrives_exactly_when_recast_finds_a_route(name):
    rig, pairs = open_level(name)
    with standing(rig, pairs[0]["start"]) as agent:
        routes = [navigator_of(agent).route(tuple(pair["start"]), tuple(pair["goal"])) for pair in pairs]
    assert [route.complete for route in routes] == [pair["reachable"] for pair in pairs]
    known = [(pair, route) for pair, route in zip(pairs, routes, strict=True) if pair["length_xy"]]
    assert max(route.length / pair["length_xy"] for pair, route in known) <= 1.05
    bent = min((pair for pair, route in known if len(route.points) > 3), key=lambda pair: pair["length_xy"])
    assert (np.array(walked(rig, bent)) <= Walked(0.05, 1.05, 0.01, 4.0, 300.0, 60.0)).all()


def test_routes_with_jumps_are_completed():
    rig, pairs = open_level("zdm2")
    with standing(rig, pairs[0]["start"]) as agent:
        for start, goal in ACROSS_GAPS:
            assert jumped(agent, start, goal)
