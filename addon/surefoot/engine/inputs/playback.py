"""Plays a take through to its end, and says what went wrong on the way."""

import math
from dataclasses import replace

import numpy as np

from ..errors import SurefootError
from ..jobs import Job, finish
from ..maths.arrays import Array
from ..model.take import Key, Take
from ..runtime.simulation import Simulation
from ..runtime.state import LogKind

STEPPING_SHARE = 0.7


def step_through(simulation: Simulation, fps: float, lengthen: bool = False) -> Job[tuple[Take, Array]]:
    """Simulates up to the last frame. Returns the take as it turned out, and the times of its frames."""
    take = simulation.take  # A path sets the start.
    last_key = max((key.time for key in take.keys), default=0.0)
    done = 0.0
    for done in simulation.run(last_key if take.fit_length else take.duration):
        yield STEPPING_SHARE * done
    if take.fit_length or lengthen:
        for guess in simulation.running_out():
            yield STEPPING_SHARE * max(guess, done)
        take = replace(take, duration=simulation.now.time)
    times = np.arange(max(math.ceil(take.duration * fps - 1e-3), 1) + 1) / fps
    finish(simulation.run(times[-1]))
    return take, times


def take_messages(simulation: Simulation, fps: float, new_key: Key | None) -> list[str]:
    messages = list(simulation.start_messages)
    for entry in simulation.now.trace.log:
        frame = round(simulation.take.start.frame + entry.time * fps)
        is_new = entry.key is not None and simulation.keys[entry.key] == new_key
        refused = f'"{entry.subject}" cannot start on frame {frame}: {entry.text}'
        if is_new and entry.kind in (LogKind.MISSED, LogKind.REFUSED):
            raise SurefootError(entry.text if entry.kind is LogKind.MISSED else refused)
        if entry.kind in (LogKind.MISSED, LogKind.WARNING):
            messages.append(f"Frame {frame}: {entry.text}")
        elif entry.kind is LogKind.REFUSED and entry.key is not None:
            messages.append(refused)
    if simulation.now.waiting:
        messages.append("The take ended while a key was still waiting for a landing")
    return messages
