"""The orders to walk and to run straight ahead, until the next order."""

import math

from ...maths.placement import to_world
from ...model.orders import OrderKind
from ...runtime.agent import Agent
from ...runtime.intent import Intent
from .task import Task

SHOWN_SECONDS = 2.0
"""For how long a take goes on whose last key is such an order."""


class AheadTask(Task):
    """Sets off at the order's angle to the way that the agent faces."""

    _yaw: float | None = None
    _since = math.inf

    def decide(self, agent: Agent) -> None:
        if self._yaw is None:
            self._yaw, self._since = agent.state.motor.yaw + self.order.angle, agent.state.time
        agent.hold_gait(True, self.order.kind is OrderKind.RUN)

    def intent(self, agent: Agent) -> Intent:
        assert self._yaw is not None
        settings = agent.motor.settings
        speed = settings.run_speed if self.order.kind is OrderKind.RUN else settings.walk_speed
        return Intent(to_world(0.0, speed, self._yaw), self._yaw)

    def is_busy(self, agent: Agent) -> bool:
        """An order that waits behind this one would wait for ever, so the take does not."""
        return agent.state.time < self._since + SHOWN_SECONDS
