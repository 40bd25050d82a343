"""Hits between characters. They are found at the end of one tick, and delivered at the start of the next."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from ...clock import TICK, TIME_SLACK
from ...maths.placement import to_character, to_world
from ...model.crowds import DEATH, HIT, HitSettings
from ...model.skills import Skill
from ..agent import KNOCKBACK_SECONDS, Agent
from ..intent import Request
from ..presence import Blow, Bystanders, Presence
from ..trace import LogKind


def hits_of(skills: Mapping[str, Skill], skill: str, event: str) -> list[HitSettings]:
    """What a logged event deals."""
    events = skills[skill].events if skill in skills else ()
    return [one.hit for one in events if one.name == event and one.hit.enabled][:1]


def blow_at(attacker: Presence, hit: HitSettings, target: Presence) -> Blow | None:
    """None if the target is out of reach, behind, dead or a friend."""
    if not target.alive or (attacker.team and attacker.team == target.team):
        return None
    x, y, z = (there - here for there, here in zip(target.position, attacker.position, strict=True))
    distance = math.hypot(x, y)
    if distance - target.radius > hit.reach * attacker.height or not -target.height < z < attacker.height:
        return None
    right, forward = to_character(x, y, attacker.yaw)
    if abs(math.atan2(right, forward)) > 0.5 * hit.spread + math.atan2(target.radius, distance):
        return None
    direction = (x / distance, y / distance) if distance else to_world(0.0, 1.0, attacker.yaw)
    return Blow(attacker.name, direction, hit.damage, hit.knockback * attacker.height)


class HitQueue:
    def __init__(self, bystanders: Bystanders) -> None:
        self._bystanders = bystanders
        self._baked = sorted(
            (
                (frame, number, hit)
                for number, member in enumerate(bystanders.members)
                for frame, hit in member.strikes
            ),
            key=lambda strike: strike[0],
            reverse=True,
        )
        self.waiting: list[tuple[Agent, Blow]] = []
        """In the order of the attackers, then of the targets."""

    def collect(self, stepped: Sequence[Agent], targets: Sequence[Agent], frame: float, fps: float) -> None:
        """Queues the blows of the tick that has just ended on `frame`."""
        for agent in stepped:
            for skill, hit in _strikes(agent) if agent.state.events else ():
                self._queue(agent.presence, hit, [other for other in targets if other is not agent])
                self._warn_of_bystanders(agent, skill, hit)
        while self._baked and self._baked[-1][0] <= frame + 0.5 * TICK * fps:
            when, number, hit = self._baked.pop()
            if when > frame - TICK * fps:
                self._queue(self._bystanders.presences(when)[number], hit, targets)

    def deliver(self) -> None:
        for agent, blow in self.waiting:
            if agent.state.health > 0.0:
                _receive(agent, blow)
        self.waiting.clear()

    def _queue(self, attacker: Presence, hit: HitSettings, targets: Sequence[Agent]) -> None:
        self.waiting += [
            (agent, blow) for agent in targets if (blow := blow_at(attacker, hit, agent.presence))
        ]

    def _warn_of_bystanders(self, agent: Agent, skill: str, hit: HitSettings) -> None:
        others = self._bystanders
        for member, presence in zip(others.members, others.presences(agent.frame), strict=True):
            if blow_at(agent.presence, hit, presence) and not member.reacts_on(agent.frame):
                text = f'"{member.name}" is hit but keeps its motion: give it a take, and Simulate Scene'
                agent.state.note(LogKind.WARNING, skill, text)


def _strikes(agent: Agent) -> Iterator[tuple[str, HitSettings]]:
    since = agent.state.time - TICK + TIME_SLACK
    for entry in list(takewhile(lambda entry: entry.time > since, reversed(agent.trace.log)))[::-1]:
        if entry.kind is LogKind.EVENT:
            for hit in hits_of(agent.character.skills, entry.subject, entry.text):
                yield entry.subject, hit


def _receive(agent: Agent, blow: Blow) -> None:
    """A skill that the reaction cannot interrupt, such as a block, also stands the knockback."""
    state, company = agent.state, agent.character.controller.company
    state.health = max(state.health - blow.damage, 0.0)
    state.blows.append(blow)
    state.disturbed = state.roused = state.time
    for event in (HIT,) if state.health else (HIT, DEATH):
        state.events.add(event)
        state.note(LogKind.EVENT, blow.attacker, event)
    skill = _reaction(agent, company.hit_skill if state.health else company.death_skill, blow)
    if skill and agent.request(Request(replace(skill, interrupts=(*skill.interrupts, *skill.types)))).refusal:
        return
    state.trace.blows.append((state.time, blow.direction))
    speed = 2.0 * blow.knockback / KNOCKBACK_SECONDS
    state.knock = (speed * blow.direction[0], speed * blow.direction[1]), state.time


def _reaction(agent: Agent, name: str, blow: Blow) -> Skill | None:
    """The skill for the side that the blow comes from, such as "hit_left", or else the plain one."""
    right, forward = to_character(-blow.direction[0], -blow.direction[1], agent.state.motor.yaw)
    across, along = "right" if right > 0.0 else "left", "front" if forward > 0.0 else "back"
    skills = agent.character.skills
    return skills.get(f"{name}_{across if abs(right) > abs(forward) else along}") or skills.get(name)
