"""One order while it is being carried out."""

from enum import Enum, auto

from ...model.orders import Order
from ...runtime.agent import Agent
from ...runtime.intent import Blocked, Intent
from ...schema import Triple


class TaskStatus(Enum):
    RUNNING = auto()
    """Also while it waits for its turn."""
    DONE = auto()
    BLOCKED = auto()
    CANCELLED = auto()


class Task:
    """Whoever gave the order keeps this as its handle, and may replace `order` to move its goal."""

    def __init__(self, order: Order, key: int | None = None) -> None:
        self.order, self.key = order, key
        self.status = TaskStatus.RUNNING
        self.blocked: Blocked | None = None

    def decide(self, agent: Agent) -> None:
        """Each tick before the state machines: plans, holds the gait, requests skills and sets `status`."""
        raise NotImplementedError

    def intent(self, agent: Agent) -> Intent:
        """Each tick after the state machines, for as long as the task runs."""
        raise NotImplementedError

    def is_busy(self, agent: Agent) -> bool:
        """Whether a take has to go on for this task's sake. One that never ends by itself says no."""
        return True

    @property
    def is_idle(self) -> bool:
        """Whether its intent stays as it is until the next tick on which crowds think."""
        return False

    def displaced(self, agent: Agent) -> None:
        """The agent has been put somewhere else."""

    def goal(self, agent: Agent) -> Triple:
        """Where the order's target is now."""
        return agent.locate(self.order.target).position if self.order.target else self.order.position

    def block(self, blocked: Blocked) -> None:
        self.status, self.blocked = TaskStatus.BLOCKED, blocked
