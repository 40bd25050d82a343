"""Finds plans: by breaking tasks down (HTN), or by searching for the cheapest way to a goal (GOAP)."""

import heapq
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from ...model.behaviour.choices import Comparison
from ...model.behaviour.graph import Effect, Fact

MOST_STEPS = 2000
"""Of one search. Counters and recursion make the space of plans endless."""
COMPARE: dict[Comparison, Callable[[float, float], bool]] = {
    Comparison.EQUAL: operator.eq,
    Comparison.UNEQUAL: operator.ne,
    Comparison.LESS: operator.lt,
    Comparison.AT_MOST: operator.le,
    Comparison.GREATER: operator.gt,
    Comparison.AT_LEAST: operator.ge,
}

Facts = Mapping[str, float]


@dataclass(frozen=True, eq=False)
class PlanAction:
    name: str
    conditions: tuple[Fact, ...] = ()
    effects: tuple[Effect, ...] = ()
    cost: float = 1.0


class Method(NamedTuple):
    conditions: tuple[Fact, ...]
    subtasks: "Sequence[PlanAction | CompoundTask]"


@dataclass(frozen=True, eq=False)
class CompoundTask:
    name: str
    methods: list[Method] = field(default_factory=list)


class PlanResult(NamedTuple):
    actions: list[PlanAction] | None
    reason: str = ""
    """Why there is no plan."""


TOO_LONG = PlanResult(None, f"no plan was found in {MOST_STEPS} steps")


def unmet(conditions: Iterable[Fact], facts: Facts) -> Fact | None:
    return next((one for one in conditions if not COMPARE[one.test](facts[one.variable], one.value)), None)


def applied(effects: Iterable[Effect], facts: Facts) -> dict[str, float]:
    after = dict(facts)
    for effect in effects:
        after[effect.variable] = effect.value + (after[effect.variable] if effect.add else 0.0)
    return after


def outcome(actions: Iterable[PlanAction], facts: Facts) -> Facts | None:
    """The facts after those actions; None if one of them could not start."""
    for action in actions:
        if unmet(action.conditions, facts):
            return None
        facts = applied(action.effects, facts)
    return facts


def decompose(
    tasks: Sequence[PlanAction | CompoundTask], facts: Facts, failed: Sequence[PlanAction] = ()
) -> PlanResult:
    """The first plan in the order of the methods, going back to the next whenever one leads nowhere."""
    open_choices = [(tuple(tasks), facts, tuple[PlanAction, ...]())]
    reason = ""
    for _ in range(MOST_STEPS):
        if not open_choices:
            return PlanResult(None, reason)
        left, facts, plan = open_choices.pop()
        if not left:
            return PlanResult(list(plan))
        task, rest = left[0], left[1:]
        if isinstance(task, CompoundTask):
            methods = [method for method in task.methods if not unmet(method.conditions, facts)]
            open_choices += [((*method.subtasks, *rest), facts, plan) for method in reversed(methods)]
            reason = reason if methods else f'no method of "{task.name}" applies'
        elif task in failed:
            reason = f'"{task.name}" failed'
        elif missing := unmet(task.conditions, facts):
            reason = f'"{task.name}" needs {missing}'
        else:
            open_choices.append((rest, applied(task.effects, facts), (*plan, task)))
    return TOO_LONG


def cheapest_plan(goal: Sequence[Fact], actions: Sequence[PlanAction], facts: Facts) -> PlanResult:
    """Dijkstra's search over the facts. Of plans that cost the same, earlier actions win."""
    order = count()
    frontier = [(0.0, next(order), dict(facts), tuple[PlanAction, ...]())]
    seen: set[tuple[float, ...]] = set()
    while frontier:
        cost, _, now, plan = heapq.heappop(frontier)
        if (known := tuple(now.values())) in seen:
            continue
        if not unmet(goal, now):
            return PlanResult(list(plan))
        if len(seen) == MOST_STEPS:
            return TOO_LONG
        seen.add(known)
        for action in actions:
            if not unmet(action.conditions, now):
                after = applied(action.effects, now)
                heapq.heappush(frontier, (cost + action.cost, next(order), after, (*plan, action)))
    return PlanResult(None, f"no actions lead to {unmet(goal, facts)}")
