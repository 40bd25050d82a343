"""The nodes that make a plan, carry it out, and plan again when it stops making sense."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...model.behaviour.graph import Fact
from .blackboard import Blackboard
from .planning import (
    CompoundTask,
    Facts,
    PlanAction,
    PlanResult,
    applied,
    cheapest_plan,
    decompose,
    outcome,
    unmet,
)
from .tree import FAILURE, RUNNING, SUCCESS, Clock, TickStatus, TreeNode

RETRY_SECONDS = 1.0
"""After a search that found nothing."""


class PlanGoal(NamedTuple):
    name: str
    priority: int
    conditions: tuple[Fact, ...]


class PlanNode(TreeNode):
    """Its children are the trees that carry out its actions."""

    def __init__(self, doers: Mapping[PlanAction, TreeNode], board: Blackboard, clock: Clock) -> None:
        super().__init__(list(doers.values()))
        self._doers, self._board, self._clock = doers, board, clock
        self.plan: list[PlanAction] = []
        """What is left of it."""
        self._failed: list[PlanAction] = []
        self._retry_at = 0.0

    def begin(self) -> None:
        self._failed = []

    def end(self) -> None:
        self.plan = []

    def update(self) -> TickStatus:
        facts = self._board.facts()
        if not self.plan or not self._still_holds(facts):
            if not self._plan_again(facts):
                return FAILURE
            if not self.plan:
                return SUCCESS
        action = self.plan[0]
        status = self._doers[action].tick()
        if status is SUCCESS:
            self._board.store(applied(action.effects, self._board.facts()))
            del self.plan[0]
            return RUNNING if self.plan else SUCCESS
        if status is FAILURE:
            self._failed.append(action)
            self.plan = []
        return RUNNING

    def _plan_again(self, facts: Facts) -> bool:
        if self._clock() < self._retry_at:
            return False
        actions, self.reason = self._search(facts)
        if self.plan and self.plan[:1] != (actions or [])[:1]:
            self._doers[self.plan[0]].halt()
        self.plan = actions or []
        if actions is None:
            self._retry_at = self._clock() + RETRY_SECONDS
        return actions is not None

    def _search(self, facts: Facts) -> PlanResult:
        raise NotImplementedError

    def _still_holds(self, facts: Facts) -> bool:
        raise NotImplementedError


class TaskPlan(PlanNode):
    """Plans again whenever a fact changes by anything but its own actions, as another method may apply."""

    tasks: Sequence[PlanAction | CompoundTask] = ()
    _expected: Facts | None = None

    def _search(self, facts: Facts) -> PlanResult:
        found = decompose(self.tasks, facts, self._failed)
        self._expected = outcome(found.actions or (), facts)
        return found

    def _still_holds(self, facts: Facts) -> bool:
        after = outcome(self.plan, facts)
        return after is not None and self._board.switches(after) == self._board.switches(self._expected or {})


class GoalPlan(PlanNode):
    goals: Sequence[PlanGoal] = ()
    """The most urgent first."""
    _goal: PlanGoal | None = None
    _wanted: Sequence[PlanGoal] = ()

    def _search(self, facts: Facts) -> PlanResult:
        self._wanted = self._unmet_goals(facts)
        actions, reasons = [action for action in self._doers if action not in self._failed], []
        for goal in self._wanted:
            found = cheapest_plan(goal.conditions, actions, facts)
            if found.actions is not None:
                self._goal = goal
                return found
            reasons.append(f'"{goal.name}": {found.reason}')
        return PlanResult(None, "; ".join(reasons)) if reasons else PlanResult([])

    def _still_holds(self, facts: Facts) -> bool:
        after, goal, wanted = outcome(self.plan, facts), self._goal, self._unmet_goals(facts)
        if after is None or goal is None or goal not in wanted or unmet(goal.conditions, after):
            return False
        return all(other in self._wanted for other in wanted if other.priority > goal.priority)

    def _unmet_goals(self, facts: Facts) -> list[PlanGoal]:
        return [goal for goal in self.goals if unmet(goal.conditions, facts)]
