"""What the orders that take a character through the level share: keeping a route to a goal."""

import math

from ...clock import THINKING_TICKS, TICK
from ...jobs import Job, finish
from ...model.orders import Order
from ...navigation.navigator import Navigator
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...runtime.driving import factors
from ...runtime.intent import Blocked, Intent
from ...runtime.trace import LogKind
from ...schema import Triple
from .journey import Journey
from .planning import TravelPlan, plan_travel
from .room import queueing_seconds
from .task import Task

DRIFT = 0.15
"""The share of the way by which a goal may move before the route is found again."""
SOON, LATER, AT_LENGTH = 0.09, 1.0, 2.0
"""Seconds between routes: to a goal that moves, to one that is cut off, and among things that keep moving."""
STUCK, BLOCKED = 1.5, 0.25
"""Seconds without getting any further, and the same up against something that will never move."""
MOST_SETBACKS = 8


class TravelTask(Task):
    """Keeps a route to the order's goal, and finds another when that, the level or the agent moves."""

    def __init__(self, order: Order, key: int | None = None) -> None:
        super().__init__(order, key)
        self.plan: TravelPlan | None = None
        self._work: Job[None] | None = None
        self._goal: Triple | None = None
        self._goal_speed = self._cruise = 0.0
        self._aim: Triple = order.position
        """The goal that the route was found for."""
        self._planned = -math.inf
        self._level: Navigator | None = None
        self._planned_in: Navigator | None = None
        self._seen = 0.0
        """When the level last changed."""
        self._best, self._best_at = math.inf, 0.0
        self._shut: list[tuple[Triple, float]] = []
        """Circles that the agent did not get through, though the navmesh has a way."""
        self.setbacks: list[str] = []
        """What has gone wrong on the way to the present goal."""

    @property
    def journey(self) -> Journey | None:
        return self.plan and self.plan.journey

    def intent(self, agent: Agent) -> Intent:
        if self.journey:
            return self.journey.intent(agent, self._cruise)
        keeps_going = self._work and any(agent.state.motor.velocity[:2])
        return Intent(agent.state.motor.velocity[:2] if keeps_going else None)

    def displaced(self, agent: Agent) -> None:
        self.plan = self._work = agent.work = None
        self._goal, self._planned = None, -math.inf

    def _travel(self, agent: Agent, cruise: float) -> None:
        """A route that is asked for in one tick is there in the next."""
        if self._work:
            finish(self._work)
            self._work = agent.work = None
        state, journey, goal = agent.state, self.journey, self._look(agent)
        if journey:
            journey.decide(agent)
        if (state.motor.grounded or state.motor.floats) and not (journey and journey.is_committed):
            level = navigator_of(agent)
            has_changed, self._level = level is not self._level, level
            self._seen = state.time if has_changed else self._seen
            if self._is_set_back(agent) or self._is_stale(agent, goal, has_changed):
                self._work = agent.work = self._planning(agent, goal, cruise)

    def _hold_gait(self, agent: Agent) -> None:
        settings = agent.motor.settings
        if self.plan or not self._work:
            speed = self.journey.wanted_speed(self._cruise) if self.journey else 0.0
            agent.hold_gait(speed > 0.0, settings.is_run(speed))

    def _look(self, agent: Agent) -> Triple:
        """Where the goal is. Asking the scene for that may change its frame, so it is not done every tick."""
        if self._goal is None or not self.order.target or agent.state.tick % THINKING_TICKS == 0:
            goal = self.goal(agent)
            if self._goal and self.order.target:
                self._goal_speed = math.dist(goal, self._goal) / (THINKING_TICKS * TICK)
            self._goal = goal
        return self._goal

    def _is_stale(self, agent: Agent, goal: Triple, has_changed: bool) -> bool:
        plan, journey, time = self.plan, self.journey, agent.state.time
        waited, moved = time - self._planned, math.dist(goal, self._aim)
        if plan is None or journey is None or journey.is_astray:
            return waited > (SOON if journey else LATER)
        if moved > max(DRIFT * journey.left, 1e-6) and waited > (LATER if plan.why_not else SOON):
            return True
        if self._level is self._planned_in:
            return False
        has_settled = time - self._seen > 0.3 * LATER
        if has_settled or waited > (0.5 * LATER if plan.why_not else AT_LENGTH):
            return True
        return has_changed and not journey.is_open(agent)

    def _is_set_back(self, agent: Agent) -> bool:
        """Whether the agent is getting nowhere. What it is up against is then shut to later routes."""
        state, journey, radius = agent.state, self.journey, agent.motor.settings.radius
        left = journey.left if journey else 0.0
        rests = not (self._cruise and factors(state)[0]) or (journey and journey.is_over(agent))
        if left < self._best - 0.3 * radius or rests:
            self._best, self._best_at = left, state.time
        patience = BLOCKED if state.motor.blocker and not agent.motor.world.movers else STUCK
        overdue = state.time - self._best_at - patience - radius / (self._cruise or 1.0)
        is_stuck = overdue > 0.0 and overdue > queueing_seconds(agent)
        if journey is None or not (is_stuck or (journey.trouble and journey.is_astray)):
            return False
        self._best_at, course = state.time, journey.courses[0]
        ahead = course.at(course.gone + 2.0 * radius)
        standing = [
            other
            for other in agent.others()
            if other.name != self.order.target and not any(other.velocity)
            if math.dist(other.position, ahead) < 4.0 * radius + other.radius
        ]
        if state.motor.blocker or journey.trouble:
            self.setbacks.append(journey.trouble or f'"{state.motor.blocker}" is in the way')
            self._shut.append((ahead, 0.3 * radius))
        elif standing:
            self.setbacks.append(f'"{standing[0].name}" stands in the way')
            self._shut += [(other.position, other.radius) for other in standing]
        elif state.disturbed > state.time - STUCK:
            self.setbacks.append("a crowd is in the way")
        return True

    def _planning(self, agent: Agent, goal: Triple, cruise: float) -> Job[None]:
        if math.dist(goal, self._aim) > agent.motor.settings.height:
            self.setbacks, self._shut = [], []
        plan = yield from plan_travel(agent, self.order, goal, cruise, self._shut)
        if self.setbacks and (plan.why_not or len(self.setbacks) > MOST_SETBACKS):
            text = f"{self.setbacks[-1]}; move it, or leave more room"
            plan = TravelPlan(None, agent.state.motor.soles, text.strip)
        if self.plan is None and self.key is not None and self.order.jumps and agent.query.signs.links:
            finder = navigator_of(agent).finder
            for trouble in finder.failures() if finder else ():
                agent.state.note(LogKind.WARNING, self.order.kind.label, trouble)
        self.plan, self._aim, self._planned, self._planned_in = plan, goal, agent.state.time, self._level
        self._best = plan.journey.left if plan.journey else math.inf

    def _name(self) -> str:
        return f'"{self.order.target}"' if self.order.target else spot_text(self._aim)

    def _no_route(self, agent: Agent, plan: TravelPlan) -> Blocked:
        return Blocked(no_route_text(agent, plan, self._name(), self._aim), plan.end, fatal=False)


def no_route_text(agent: Agent, plan: TravelPlan, name: str, goal: Triple) -> str:
    assert plan.why_not
    away = agent.query.distance_text(math.dist(plan.end, goal))
    nearest = f"The nearest place that can be reached is {away} from it, at {spot_text(plan.end)}"
    return f"There is no route to {name}: {plan.why_not()}. {nearest}"


def spot_text(point: Triple) -> str:
    return ", ".join(f"{axis} {round(value, 2) + 0.0:g}" for axis, value in zip("XYZ", point, strict=True))
