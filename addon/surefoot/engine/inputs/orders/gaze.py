"""The Look order, which turns only the head, and so goes on beside any other."""

import math

from ...clock import THINKING_TICKS
from ...maths.placement import heading
from ...model.orders import Order, OrderKind
from ...runtime.agent import Agent

AHEAD = Order(OrderKind.LOOK)
EYES = 0.9
"""Of a character's height."""


class Gaze:
    def __init__(self) -> None:
        self.order = AHEAD

    def note(self, agent: Agent) -> None:
        """Adds to the trace how far the head would have to turn. With no place, the order's angle says."""
        gazes, state, order = agent.trace.gazes, agent.state, self.order
        if state.tick % THINKING_TICKS or (order is AHEAD and not gazes):
            return
        yaw, pitch = order.angle, 0.0
        if order.target or any(order.position):
            other, height = agent.presence_of(order.target), agent.motor.settings.height
            there = agent.locate(order.target).position if order.target else order.position
            x, y, z = (a - b for a, b in zip(there, state.motor.soles, strict=True))
            # A mere place is on the ground, and what is looked for there is about as tall as the looker.
            z += EYES * ((other.height if other else 0.0 if order.target else height) - height)
            yaw = math.remainder(heading(x, y) - state.motor.yaw, math.tau)
            pitch = math.atan2(z, math.hypot(x, y))
        gazes.append((state.time, yaw, pitch))
