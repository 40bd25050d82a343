"""The orders that a character carries out on the spot: stop, and face."""

import math

from ...runtime.agent import Agent
from ...runtime.intent import Intent
from .task import Task, TaskStatus

STILL = 0.05
"""Legs a second."""
FACING = math.radians(0.2)
LONGEST_TURN = 0.9 * math.pi
"""An agent turns the short way, so a longer turn is asked for a part at a time."""


def is_still(agent: Agent) -> bool:
    motor = agent.state.motor
    return motor.grounded and motor.ground_speed < STILL * agent.character.rig.leg


class StopTask(Task):
    def decide(self, agent: Agent) -> None:
        agent.hold_gait(False, False)
        if is_still(agent):
            self.status = TaskStatus.DONE

    def intent(self, agent: Agent) -> Intent:
        return Intent()


class FaceTask(Task):
    """Stops first, and then turns."""

    _yaw: float | None = None

    def decide(self, agent: Agent) -> None:
        agent.hold_gait(False, False)
        if not is_still(agent):
            return
        order, motor = self.order, agent.state.motor
        if order.target or (any(order.position) and not order.angle):
            x, y, _ = self.goal(agent)
            toward = math.atan2(x - motor.soles[0], motor.soles[1] - y)
            self._yaw = motor.yaw + math.remainder(toward - motor.yaw, math.tau)
        elif self._yaw is None:
            self._yaw = motor.yaw + order.angle
        if abs(self._yaw - motor.yaw) < FACING:
            self.status = TaskStatus.DONE

    def intent(self, agent: Agent) -> Intent:
        if self._yaw is None:
            return Intent()
        yaw = agent.state.motor.yaw
        left = self._yaw - yaw
        return Intent(facing=yaw + min(max(left, -LONGEST_TURN), LONGEST_TURN), to_turn=left)
