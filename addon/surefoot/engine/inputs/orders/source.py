"""The input source that carries out orders, one at a time."""

from ...model.orders import Order, OrderKind
from ...runtime.agent import Agent, InputSource
from ...runtime.intent import Intent
from ...runtime.trace import LogKind
from .abreast import AbreastTask
from .ahead import AheadTask
from .flocking import FlockTask
from .gathering import GatherTask
from .gaze import Gaze
from .going import FollowTask, GoToTask
from .standing import FaceTask, StopTask
from .task import Task, TaskStatus
from .wandering import WanderTask

TASKS: dict[OrderKind, type[Task]] = {
    OrderKind.FACE: FaceTask,
    OrderKind.STOP: StopTask,
    OrderKind.GO_TO: GoToTask,
    OrderKind.FOLLOW: FollowTask,
    OrderKind.WANDER: WanderTask,
    OrderKind.GATHER: GatherTask,
    OrderKind.ABREAST: AbreastTask,
    OrderKind.FLOCK: FlockTask,
    OrderKind.WALK: AheadTask,
    OrderKind.RUN: AheadTask,
}


class OrderSource(InputSource):
    def __init__(self) -> None:
        self.gaze = Gaze()
        self._tasks: list[Task] = []
        """The first is being carried out, and the others wait."""
        self._steering = False

    def give(self, order: Order, key: int | None = None) -> Task:
        if not order.wait:
            self.cancel()
        self._tasks.append(task := TASKS[order.kind](order, key))
        return task

    def cancel(self, task: Task | None = None) -> None:
        """Ends that task, or all of them."""
        for one in self._tasks:
            if task in (None, one) and one.status is TaskStatus.RUNNING:
                one.status = TaskStatus.CANCELLED

    def hand_over(self) -> None:
        """Ends all tasks and leaves the move input alone, as another source has just set it."""
        self.cancel()
        self._steering = False

    def sense(self, agent: Agent) -> None:
        self.gaze.note(agent)

    def is_busy(self, agent: Agent) -> bool:
        return any(task.is_busy(agent) for task in self._tasks)

    def is_idle(self, agent: Agent) -> bool:
        return self._tasks[0].is_idle if self._tasks else not self._steering

    def displaced(self, agent: Agent) -> None:
        for task in self._tasks[:1]:
            task.displaced(agent)

    def decide(self, agent: Agent) -> None:
        while self._tasks:
            task = self._tasks[0]
            if task.status is TaskStatus.RUNNING:
                self._steering = True
                task.decide(agent)
            if task.status is TaskStatus.RUNNING:
                return
            del self._tasks[0]
            if task.blocked and task.key is not None:
                self.blocked = self.blocked or task.blocked
                agent.state.note(LogKind.MISSED, task.order.kind.label, task.blocked.text, task.key)
        if self._steering:
            agent.hold_gait(False, False)
            self._steering = False

    def intent(self, agent: Agent) -> Intent | None:
        return self._tasks[0].intent(agent) if self._tasks else None
