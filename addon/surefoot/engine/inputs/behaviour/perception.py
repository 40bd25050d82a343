"""What a character sees and hears of its target, and what it remembers."""

import math
from itertools import takewhile
from typing import NamedTuple

from ...maths.geometry import UP, along, minus
from ...maths.placement import heading
from ...model.behaviour.graph import Behaviour
from ...runtime.agent import Agent
from ...runtime.trace import LogKind
from ...schema import Triple
from ..orders.gaze import EYES

CHEST = 0.6
"""Of a character's height."""
GLIMPSE = 0.6
"""Seconds for which a target that passes behind something still counts as seen."""
WALKING, RUNNING, MUFFLED = 0.3, 0.7, 0.75
"""Of the range of hearing: how far steps carry, and any noise through a wall."""
FALLING = 1.3
"""Legs a second; a faster fall ends in a landing that can be heard."""
MOST_WATCHED = 4
"""Of the characters of other teams, the nearest."""


class LastSeen(NamedTuple):
    name: str
    position: Triple
    time: float


class _Watch:
    """What is known of one possible target."""

    def __init__(self, position: Triple, time: float) -> None:
        self.position, self.time, self.falling = position, time, False
        self.in_view_since: float | None = None


class Perception:
    def __init__(self, agent: Agent, behaviour: Behaviour) -> None:
        self._agent, self._senses, self._chosen = agent, behaviour.senses, behaviour.target
        self._watches: dict[str, _Watch] = {}
        self._seen_at = -math.inf
        self.hears = False
        self.target = behaviour.target
        self.last: LastSeen | None = None
        """Where the target was last seen or heard. It stays once it is forgotten."""
        self.noticed: list[LastSeen] = []
        """All who were seen or heard in the last look."""
        self._forgotten = True

    @property
    def sees(self) -> bool:
        return self._agent.state.time - self._seen_at <= GLIMPSE

    @property
    def since_noticed(self) -> float:
        return self._agent.state.time - self.last.time if self.last else math.inf

    @property
    def remembers(self) -> bool:
        return not self._forgotten and self.since_noticed <= self._senses.memory

    def forget(self) -> None:
        self._forgotten = True

    def look(self) -> None:
        """Looks and listens once. Of several who are noticed, the nearest becomes the target."""
        time, self.hears, self.noticed = self._agent.state.time, False, []
        for name, position, height in self._candidates():
            watch = self._watches.setdefault(name, _Watch(position, time))
            seen, heard = self._sees(name, position, height, watch), self._hears(name, position, watch)
            watch.position, watch.time = position, time
            if not (seen or heard):
                continue
            if not self.noticed:
                self._seen_at = time if seen else self._seen_at if name == self.target else -math.inf
                self.target, self.hears, self._forgotten = name, heard, False
                self.last = LastSeen(name, position, time)
            self.noticed.append(LastSeen(name, position, time))

    def is_clear(self, start: Triple, end: Triple, to: str = "") -> bool:
        """Whether nothing of the level but the object `to` is between two points."""
        world, time = self._agent.motor.world, self._agent.state.time
        hit = world.raycast(start, minus(end, start), math.dist(start, end), time)
        return hit is None or hit.name == to

    def _candidates(self) -> list[tuple[str, Triple, float]]:
        """(name, position, height), the nearest first. The dead are of no interest."""
        agent = self._agent
        if self._chosen:
            if presence := agent.presence_of(self._chosen):
                return [(presence.name, presence.position, presence.height)] if presence.alive else []
            return [(self._chosen, agent.locate(self._chosen).position, agent.motor.settings.radius)]
        team, here = agent.character.controller.company.team, agent.state.motor.soles
        foes = [one for one in agent.others() if one.alive and one.team not in ("", team)] if team else []
        foes.sort(key=lambda one: (math.dist(one.position, here), one.name))
        return [(one.name, one.position, one.height) for one in foes[:MOST_WATCHED]]

    def _sees(self, name: str, position: Triple, height: float, watch: _Watch) -> bool:
        """One who is on its mind already is noticed at once, and over twice the angle."""
        motor, time, alert = (
            self._agent.state.motor,
            self._agent.state.time,
            self.remembers and name == self.target,
        )
        x, y, _ = minus(position, motor.soles)
        aside = abs(math.remainder(heading(x, y) - motor.yaw, math.tau))
        in_view = (
            math.dist(position, motor.soles) <= self._senses.sight
            and aside <= self._senses.cone * (1.0 if alert else 0.5)
            and any(
                self.is_clear(self._ears, along(position, UP, share * height), name)
                for share in (CHEST, EYES)
            )
        )
        if not in_view:
            watch.in_view_since = None
            return False
        watch.in_view_since = time if watch.in_view_since is None else watch.in_view_since
        return alert or time - watch.in_view_since >= self._senses.reaction - 1e-6

    def _hears(self, name: str, position: Triple, watch: _Watch) -> bool:
        distance, reach = math.dist(position, self._agent.state.motor.soles), self._senses.hearing
        reach *= self._loudness(name, position, watch)
        if distance >= reach:
            return False
        return distance < MUFFLED * reach or self.is_clear(
            self._ears, along(position, UP, self._agent.motor.settings.radius), name
        )

    def _loudness(self, name: str, position: Triple, watch: _Watch) -> float:
        """From how the target moves, so that one that is animated by hand can be heard too."""
        agent, seconds = self._agent, self._agent.state.time - watch.time
        if seconds <= 0.0:
            return 0.0
        x, y, z = (part / seconds for part in minus(position, watch.position))
        was_falling, watch.falling = watch.falling, z < -FALLING * agent.character.rig.leg
        if was_falling and not watch.falling:
            return 1.0
        if other := agent.company.get(name):
            recent = takewhile(
                lambda entry: entry.time > other.state.time - seconds, reversed(other.trace.log)
            )
            if any(entry.kind is LogKind.EVENT for entry in recent):
                return 1.0
        settings, speed = agent.motor.settings, math.hypot(x, y)
        if watch.falling or speed < 0.2 * settings.walk_speed:
            return 0.0
        return RUNNING if settings.is_run(speed) else WALKING

    @property
    def _ears(self) -> Triple:
        return along(self._agent.state.motor.soles, UP, EYES * self._agent.motor.settings.height)
