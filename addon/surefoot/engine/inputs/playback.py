"""Makes the agent of a take, plays it through to its end, and says what went wrong on the way."""

from dataclasses import replace
from functools import partial

from ..errors import SurefootError
from ..jobs import Job, scaled
from ..model.take import Key, Take
from ..runtime.agent import Agent
from ..runtime.character import Character
from ..runtime.scene_query import SceneQuery
from ..runtime.trace import LogKind
from .behaviour.source import BehaviourSource
from .floating import FloatSource
from .keys import KeySource
from .orders.source import OrderSource
from .path.plan import PathPlan
from .path.rehearsal import rehearsed
from .path.yielding import YieldingPath
from .together import PlayedTake, play_together

STEPPING_SHARE = 0.7
"""Of a bake's progress bar."""


def make_agent(character: Character, take: Take, query: SceneQuery, name: str = "") -> Agent:
    """An agent with the input sources that its take needs. Raises for a path that cannot be followed."""
    character, query = character.swapped(take.swaps), query.starting_at(take.start.frame)
    if take.path:
        return rehearsed(character, take, query, partial(_agent, character, take, query, name))
    return _agent(character, take, query, name, None)


def _agent(character: Character, take: Take, query: SceneQuery, name: str, plan: PathPlan | None) -> Agent:
    if plan:
        take, query = replace(take, start=plan.start), plan.query
    agent, orders = Agent(character, take, query, name), OrderSource()
    agent.sources = [KeySource(take.keys, orders), *([YieldingPath(plan, agent)] if plan else []), orders]
    if take.decides and (behaviour := character.controller.behaviour):
        agent.sources.insert(-1, BehaviourSource(agent, behaviour, orders))
    if not character.walks:
        agent.sources.insert(0, FloatSource())
    return agent


def key_source(agent: Agent) -> KeySource:
    return next(source for source in agent.sources if isinstance(source, KeySource))


def is_busy(agent: Agent, keys_only: bool = False) -> bool:
    """Whether something that the agent's take asks for has yet to happen or to fade."""
    keys = key_source(agent)
    if keys.has_more_keys or agent.is_lost:
        return keys.has_more_keys
    if not agent.state.health:
        return not agent.is_settled
    return not agent.is_settled or any(one.is_busy(agent) for one in ([keys] if keys_only else agent.sources))


def has_orders(agent: Agent) -> bool:
    """Whether it is still carrying one out that has an end."""
    is_able = agent.state.health > 0.0 and not agent.is_lost
    return is_able and any(one.is_busy(agent) for one in agent.sources if isinstance(one, OrderSource))


def raise_if_failed(agent: Agent) -> None:
    if (blocked := agent.blocked) and blocked.fatal:
        raise SurefootError(blocked.text)


def step_through(agent: Agent, fps: float, lengthen: bool = False) -> Job[PlayedTake]:
    """Simulates up to the last frame."""
    played = yield from scaled(play_together([agent], fps, is_busy, lengthen), 0.0, STEPPING_SHARE)
    return played[0]


def take_messages(agent: Agent, fps: float, new_key: Key | None) -> list[str]:
    """Warnings for the user. Raises if `new_key`, which the user has just asked for, came to nothing."""
    messages, source = list(agent.start_messages), key_source(agent)
    refusals: dict[str, list[str]] = {}
    for entry in agent.trace.log:
        frame = round(agent.take.start.frame + entry.time * fps)
        is_new = entry.key is not None and source.keys[entry.key] == new_key
        refused = f'"{entry.subject}" cannot start on frame {frame}: {entry.text}'
        if is_new and entry.kind in (LogKind.MISSED, LogKind.REFUSED):
            raise SurefootError(entry.text if entry.kind is LogKind.MISSED else refused)
        if entry.kind in (LogKind.MISSED, LogKind.WARNING):
            messages.append(f"Frame {frame}: {entry.text}")
        elif entry.kind is LogKind.REFUSED and entry.key is not None:
            refusals.setdefault(entry.subject, []).append(refused)
    for first, *others in refusals.values():
        messages.append(f"{first}. Later refusals of it: {len(others)}" if others else first)
    if source.waiting:
        messages.append("The take ended while a key was still waiting for a landing")
    return messages
