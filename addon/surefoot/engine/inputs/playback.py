"""Makes the agent of a take, plays it through to its end, and says what went wrong on the way."""

import math
from dataclasses import replace

import numpy as np

from ..errors import SurefootError
from ..jobs import Job, finish
from ..maths.arrays import Array
from ..model.take import Key, Take
from ..runtime.agent import Agent
from ..runtime.character import Character
from ..runtime.scene_query import SceneQuery
from ..runtime.simulation import Simulation
from ..runtime.trace import LogKind
from .keys import KeySource
from .orders.source import OrderSource
from .path.following import PathFollower
from .path.plan import lay_out

STEPPING_SHARE = 0.7
"""Of a bake's progress bar."""


def make_agent(character: Character, take: Take, query: SceneQuery, name: str = "") -> Agent:
    """An agent with the input sources that its take needs. Raises for a path that cannot be followed."""
    query = query.starting_at(take.start.frame)
    plan = lay_out(character, take, query) if take.path else None
    if plan:
        take, query = replace(take, start=plan.start), plan.query
    agent, orders = Agent(character, take, query, name), OrderSource()
    agent.sources = [KeySource(take.keys, orders), *([PathFollower(plan, agent)] if plan else []), orders]
    return agent


def key_source(agent: Agent) -> KeySource:
    return next(source for source in agent.sources if isinstance(source, KeySource))


def is_busy(agent: Agent, keys_only: bool = False) -> bool:
    """Whether something that the agent's take asks for has yet to happen or to fade."""
    keys = key_source(agent)
    if keys.has_more_keys or agent.is_lost:
        return keys.has_more_keys
    return not agent.is_settled or any(one.is_busy(agent) for one in ([keys] if keys_only else agent.sources))


def raise_if_failed(agent: Agent) -> None:
    if (blocked := agent.blocked) and blocked.fatal:
        raise SurefootError(blocked.text)


def step_through(agent: Agent, fps: float, lengthen: bool = False) -> Job[tuple[Take, Array]]:
    """Simulates up to the last frame. Returns the take as it turned out, and the times of its frames."""
    simulation, take = Simulation([agent]), agent.take
    last_key = max((key.time for key in take.keys), default=0.0)
    done = 0.0
    for done in simulation.run(last_key if take.fit_length else take.duration):
        raise_if_failed(agent)
        yield STEPPING_SHARE * done
    if take.fit_length or lengthen:
        for guess in simulation.run_while(is_busy):
            yield STEPPING_SHARE * max(guess, done)
        take = replace(take, duration=agent.state.time)
    times = np.arange(max(math.ceil(take.duration * fps - 1e-3), 1) + 1) / fps
    finish(simulation.run(times[-1]))
    raise_if_failed(agent)
    return take, times


def take_messages(agent: Agent, fps: float, new_key: Key | None) -> list[str]:
    """Warnings for the user. Raises if `new_key`, which the user has just asked for, came to nothing."""
    messages, source = list(agent.start_messages), key_source(agent)
    for entry in agent.trace.log:
        frame = round(agent.take.start.frame + entry.time * fps)
        is_new = entry.key is not None and source.keys[entry.key] == new_key
        refused = f'"{entry.subject}" cannot start on frame {frame}: {entry.text}'
        if is_new and entry.kind in (LogKind.MISSED, LogKind.REFUSED):
            raise SurefootError(entry.text if entry.kind is LogKind.MISSED else refused)
        if entry.kind in (LogKind.MISSED, LogKind.WARNING):
            messages.append(f"Frame {frame}: {entry.text}")
        elif entry.kind is LogKind.REFUSED and entry.key is not None:
            messages.append(refused)
    if source.waiting:
        messages.append("The take ended while a key was still waiting for a landing")
    return messages
