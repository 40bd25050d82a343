"""Runs the follow camera over a simulated take."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..clock import TICK
from ..inputs.playback import STEPPING_SHARE
from ..jobs import Job
from ..maths.arrays import Array, length, triple
from ..maths.geometry import UP, along
from ..runtime.agent import Agent
from ..runtime.presence import Bystanders
from ..runtime.trace import LogKind
from .follow import ALONE, Cast, FollowCamera, Room, View

WARNING_SECONDS = 0.9
"""How long the camera takes to move in before something comes in the way, and to go back out."""


class Staging(NamedTuple):
    """The characters as they are baked, which is what counts once they have had to do with each other."""

    everybody: Bystanders
    framed: Sequence[str]
    across: float
    upward: float
    """The tangents of half the angles of view."""

    def cast_on(self, frame: float) -> Cast:
        if not self.framed:
            return ALONE
        places, points = self.everybody.places(frame), []
        for number in map(self.everybody.numbers.__getitem__, self.framed):
            soles = triple(places[number, :3])
            points += [soles, along(soles, UP, self.everybody.members[number].height)]
        return Cast(points, self.across, self.upward)


def film(agent: Agent, times: Array, staging: Staging) -> Job[list[View]]:
    """Steps on every tick, and on every frame too: a view blended from two ticks could be in a wall.

    Where the level is in the way it films again, with that foreseen, so that the camera never jumps.
    """
    controller, trace = agent.character.controller, agent.trace
    moments = np.union1d(np.arange(0.0, times[-1], TICK), times)
    soles, yaws, _ = agent.motor.sample_path(trace.path, TICK, moments)
    frames = (agent.take.start.frame + moments * agent.query.fps).tolist()
    if (own := staging.everybody.numbers.get(agent.name)) is not None:
        baked = np.array([staging.everybody.places(frame)[own] for frame in frames])
        if length(baked[:, :2] - soles[:, :2]).max() > controller.motor.radius:
            soles, yaws = baked[:, :3], baked[:, 3]
    casts, events = [staging.cast_on(frame) for frame in frames], defaultdict(list)
    for entry in trace.log:
        if entry.kind is LogKind.EVENT:
            events[int(np.searchsorted(moments, entry.time))].append(entry.text)
    foreseen, rounds = np.ones((len(moments), len(Room()))), len(Room()) + 1
    for done in range(rounds):
        follower = FollowCamera(controller.camera, agent.motor.world, controller.motor.height)
        views, rooms, last = [], [], 0.0
        for number, (time, room) in enumerate(zip(moments.tolist(), foreseen.tolist(), strict=True)):
            place = triple(soles[number]), float(yaws[number])
            views.append(
                follower.step(*place, None, events[number], time, time - last, Room(*room), casts[number])
            )
            rooms.append(follower.room)
            last = time
            if number % 1000 == 0:
                yield STEPPING_SHARE + (1.0 - STEPPING_SHARE) * (done + number / len(moments)) / rounds
        if (foreseen <= rooms).all() or done == rounds - 1:
            break
        # The room to rise in depends on how far out the camera is, so the boom is settled first.
        foreseen[:, done] = eased_under(np.array(rooms)[:, done], moments)
    return [views[number] for number in np.searchsorted(moments, times).tolist()]


def eased_under(values: Array, moments: Array) -> Array:
    """A smooth curve that is nowhere above the values: it dips before they do, and rises after."""
    reach, ticks = round(WARNING_SECONDS / TICK / 2), (moments / TICK).astype(int)
    lowest = np.ones(ticks[-1] + 2)
    np.minimum.at(lowest, ticks, values)
    padded = np.pad(lowest, 2 * reach + 1, constant_values=1.0)
    floor = sliding_window_view(padded, 2 * reach + 3).min(axis=1)
    kernel = np.hanning(2 * reach + 1) ** 0.5
    smooth = np.convolve(floor, kernel / kernel.sum(), "valid")
    return np.minimum(np.interp(moments / TICK, np.arange(len(smooth)), smooth), values)
