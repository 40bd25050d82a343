"""Runs the follow camera over a simulated take."""

from collections import defaultdict

import numpy as np

from ..inputs.playback import STEPPING_SHARE
from ..jobs import Job
from ..maths.arrays import Array, triple
from ..runtime.agent import Agent
from ..runtime.clock import TICK
from ..runtime.trace import LogKind
from .follow import FollowCamera, View


def film(agent: Agent, times: Array) -> Job[list[View]]:
    """Steps on every tick, and on every frame too: a view blended from two ticks could be in a wall."""
    controller, trace = agent.character.controller, agent.trace
    follower = FollowCamera(controller.camera, agent.motor.world, controller.motor.height)
    moments = np.union1d(np.arange(0.0, times[-1], TICK), times)
    soles, yaws, _ = agent.motor.sample_path(trace.path, TICK, moments)
    events = defaultdict(list)
    for entry in trace.log:
        if entry.kind is LogKind.EVENT:
            events[int(np.searchsorted(moments, entry.time))].append(entry.text)
    views, last = [], 0.0
    for number, time in enumerate(moments.tolist()):
        views.append(
            follower.step(triple(soles[number]), float(yaws[number]), None, events[number], time, time - last)
        )
        last = time
        if number % 1000 == 0:
            yield STEPPING_SHARE + (1.0 - STEPPING_SHARE) * number / len(moments)
    return [views[number] for number in np.searchsorted(moments, times).tolist()]
