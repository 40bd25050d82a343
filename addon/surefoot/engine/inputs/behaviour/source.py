"""The input source of a behaviour: it senses and decides ten times a second, and gives orders."""

from ...clock import THINKING_TICKS
from ...model.behaviour.graph import Behaviour
from ...runtime.agent import Agent, InputSource
from ...runtime.intent import Intent
from ...runtime.trace import LogKind
from ..orders.gaze import AHEAD
from ..orders.source import OrderSource
from ..orders.task import Task, TaskStatus
from .building import Brain
from .journal import Decision
from .mind import BEHAVIOUR, Mind

MOST_WARNINGS = 3


class BehaviourSource(InputSource):
    def __init__(self, agent: Agent, behaviour: Behaviour, orders: OrderSource) -> None:
        self.mind = Mind(agent, behaviour, orders)
        self.decisions: list[Decision] = []
        self._brain = Brain(behaviour, self.mind, self._in_use)
        self._ended: Task | None = None
        self._reason = ""
        self._warned: set[str] = set()

    def sense(self, agent: Agent) -> None:
        mind = self.mind
        if agent.state.events:
            mind.events |= agent.state.events
        if agent.state.tick % THINKING_TICKS == 0 and agent.state.health:
            mind.perception.look()
            mind.threat.stamp(mind.perception.noticed)

    def decide(self, agent: Agent) -> None:
        mind, task = self.mind, self.mind.task
        has_ended = task is not None and task is not self._ended and task.status is not TaskStatus.RUNNING
        if agent.state.tick % THINKING_TICKS and not has_ended:
            return
        self._ended = task if has_ended else self._ended
        if agent.state.health:
            self._brain.tick()
        else:
            self._brain.root.halt()
            mind.look(AHEAD)
        mind.events.clear()
        self._note_decision(agent)

    def intent(self, agent: Agent) -> Intent | None:
        return None

    def is_busy(self, agent: Agent) -> bool:
        return False

    def _in_use(self) -> list[str]:
        sources = (behaviour_source(other) for other in self.mind.agent.company.values())
        return [source.mind.using for source in sources if source and source is not self]

    def _note_decision(self, agent: Agent) -> None:
        brain, perception = self._brain, self.mind.perception
        for node in (*brain.lasting, *brain.planners):
            if node.reason:
                self._warn(agent, node.name, node.reason)
                node.reason = ""
        last = perception.last if perception.remembers else None
        decision = Decision(
            round(agent.state.time, 4),
            [node.name for node in brain.root.running()],
            perception.sees,
            perception.hears,
            last and [round(part, 2) for part in last.position],
            brain.board.shown(),
            [action.name for planner in brain.planners for action in planner.plan],
            self._reason,
            self.mind.cover and [round(part, 2) for part in self.mind.cover],
            self.mind.using,
        )
        if not self.decisions or decision[1:] != self.decisions[-1][1:]:
            self.decisions.append(decision)

    def _warn(self, agent: Agent, node: tuple[str, str], reason: str) -> None:
        """A leaf that fails is part of deciding, so only a lack of any route or plan reaches the report."""
        tree = self._brain.behaviour.tree_named(node[0])
        title = tree.by_name[node[1]].title if tree else ""
        self._reason = f"{title}: {reason}"
        is_stuck = any(planner.name == node for planner in self._brain.planners) or (
            self._ended and self._ended.blocked and self._ended.blocked.text == reason
        )
        if is_stuck and title not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned.add(title)
            agent.state.note(LogKind.WARNING, BEHAVIOUR, f'The node "{title}" failed: {reason}')


def behaviour_source(agent: Agent) -> BehaviourSource | None:
    return next((source for source in agent.sources if isinstance(source, BehaviourSource)), None)
