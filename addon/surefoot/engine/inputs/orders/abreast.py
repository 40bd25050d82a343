"""The order to walk with somebody: keep a place beside or behind them, as the members of a small group do."""

import cmath
import math
from dataclasses import replace

from ...model.orders import OrderKind
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from ...runtime.presence import Presence
from .cruising import CruiseTask, is_clear_to, place_of
from .going import FollowTask

BESIDE = 1.4
"""Of the two radii: the place of one who is given none."""
SWINGING = 0.15
"""The share of the leader's turn by which the group comes round at each thought."""
CLOSING = 0.8
"""A second: the share of the way to its place that it makes up."""
HURRY = 1.4
"""Of the leader's speed, or of its own walk."""
SETTLED, RESTLESS = 0.3, 0.6
"""Of the walk speed: it stops if it would go slower than the first, and sets off at the second."""
CHECK_EVERY = 5
"""Thoughts between looks at whether its place can be walked to."""


class AbreastTask(CruiseTask):
    """Never ends by itself. It falls in behind where the way is narrow, and follows if it is cut off."""

    _yaw: float | None = None
    _thoughts = 0
    _in_file = _stands = False

    def is_busy(self, agent: Agent) -> bool:
        return False

    def think(self, agent: Agent) -> None:
        leader = agent.presence_of(self.order.target)
        if leader is None:
            self.hold(agent, Intent())
            return
        yaw = leader.yaw if self._yaw is None else self._yaw
        self._yaw = yaw + SWINGING * math.remainder(leader.yaw - yaw, math.tau)
        x, y, _ = self.order.position
        offset = complex(x, y) or BESIDE * (leader.radius + agent.motor.settings.radius)
        there, turn = complex(*leader.position[:2]), cmath.rect(1.0, self._yaw)
        beside, behind = there + turn * offset, there + turn * 1j * abs(offset)
        if self._thoughts % CHECK_EVERY == 0:
            self._look(agent, leader, beside)
        self._thoughts += 1
        if not self.errand:
            self._keep(agent, behind if self._in_file else beside, complex(*leader.velocity[:2]))

    def _look(self, agent: Agent, leader: Presence, beside: complex) -> None:
        walks = agent.character.walks
        is_level = walks and abs(leader.position[2] - agent.state.motor.soles[2]) < 0.5 * leader.height
        self._in_file = not (is_level and is_clear_to(agent, beside + complex(*leader.velocity[:2])))
        if not self._in_file or (is_level and is_clear_to(agent, complex(*leader.position[:2]))):
            self.errand = None
        elif self.errand is None:
            self.errand = FollowTask(replace(self.order, kind=OrderKind.FOLLOW, jumps=True))

    def _keep(self, agent: Agent, place: complex, pace: complex) -> None:
        walk_speed, offset = agent.motor.settings.walk_speed, place - place_of(agent)
        wish, waits = pace + CLOSING * offset, abs(pace) < SETTLED * walk_speed
        is_ahead = not waits and (wish * pace.conjugate()).real < 0.0
        # Beside a leader who has stopped, near enough is enough: its place may be taken.
        least = (RESTLESS if self._stands else SETTLED) * walk_speed * (2.0 if waits else 1.0)
        self._stands = is_ahead or abs(wish) < least
        if self._stands:
            self.hold(agent, Intent())
        else:
            self.seek(agent, wish, min(abs(wish), HURRY * max(abs(pace), walk_speed)))
