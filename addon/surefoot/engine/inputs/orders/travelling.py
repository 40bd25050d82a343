"""The orders that take a character through the level: go to, and follow."""

import math

from ...clock import TICK, TICKS_PER_SECOND
from ...model.orders import Order
from ...navigation.navigator import Navigator, navigator_of
from ...navigation.routes import NavRoute
from ...runtime.agent import Agent
from ...runtime.driving import factors
from ...runtime.intent import Blocked, Intent
from ...runtime.trace import LogKind
from ...schema import Triple
from .journey import Journey
from .standing import is_still
from .task import Task, TaskStatus

LOOK_EVERY = 6
"""Ticks between looks at where a target is."""
DRIFT = 0.15
"""The share of the way by which a goal may move before the route is found again."""
STUCK = 1.5
"""Seconds without getting any further."""
MOST_SETBACKS = 4
PATIENCE = 20.0
"""Seconds for which a character waits for something that moves to open a way."""
PERSONAL_SPACE = 2.0
"""Legs that a follower keeps, unless it is told a distance."""
CATCHING_UP = 1.2
"""Seconds in which a follower means to make up what it is behind."""


class TravelTask(Task):
    """Keeps a route to the order's goal, and finds another when that, the level or the agent moves."""

    def __init__(self, order: Order, key: int | None = None) -> None:
        super().__init__(order, key)
        self.journey: Journey | None = None
        self._goal: Triple | None = None
        self._goal_speed = self._cruise = 0.0
        self._aim: Triple = order.position
        """The goal that the route was found for."""
        self._planned = -math.inf
        self._level: Navigator | None = None
        self._planned_in: Navigator | None = None
        self._best, self._best_at = math.inf, 0.0
        self._setbacks: list[tuple[Triple, float]] = []
        """Spots where the agent did not get through, though the navmesh has a way."""
        self._obstacle = ""

    def intent(self, agent: Agent) -> Intent:
        return self.journey.intent(agent, self._cruise) if self.journey else Intent()

    def _travel(self, agent: Agent, cruise: float) -> None:
        """Updates the journey. There is none while the agent falls, or has no ground."""
        state, journey = agent.state, self.journey
        goal = self._look(agent)
        if journey:
            journey.decide(agent)
        if state.motor.grounded and not (journey and journey.is_committed):
            level, earlier = navigator_of(agent), self._level
            self._level = level
            if self._is_stuck(agent) or self._is_stale(agent, goal, level is not earlier):
                self._plan(agent, level, goal, cruise)

    def _hold_gait(self, agent: Agent) -> None:
        settings = agent.motor.settings
        speed = self.journey.wanted_speed(self._cruise) if self.journey else 0.0
        agent.hold_gait(speed > 0.0, 2.0 * speed > settings.walk_speed + settings.run_speed)

    def _look(self, agent: Agent) -> Triple:
        """Where the goal is. Asking the scene for that may change its frame, so it is not done every tick."""
        if self._goal is None or not self.order.target or agent.state.tick % LOOK_EVERY == 0:
            goal = self.goal(agent)
            if self._goal and self.order.target:
                self._goal_speed = math.dist(goal[:2], self._goal[:2]) / (LOOK_EVERY * TICK)
            self._goal = goal
        return self._goal

    def _is_stale(self, agent: Agent, goal: Triple, level_moved: bool) -> bool:
        journey, waited = self.journey, agent.state.time - self._planned
        if journey is None or journey.is_astray:
            return waited > 0.25
        moved, is_cut_off = math.dist(goal, self._aim), not journey.route.complete
        if moved > DRIFT * journey.left and moved > 1e-6 and waited > (1.0 if is_cut_off else 0.09):
            return True
        if self._level is self._planned_in or agent.state.tick % (TICKS_PER_SECOND // 4):
            return False
        return is_cut_off or waited > 2.0 or not (level_moved and self._is_open(journey))

    def _is_open(self, journey: Journey) -> bool:
        """Whether the rest of the present stretch can still be walked."""
        course, level = journey.courses[0], self._level
        ahead = [point for point, at in zip(course.points, course.distances, strict=True) if at > course.gone]
        points = [course.at(course.gone), *ahead]
        return level is not None and all(map(level.is_clear, points, points[1:]))

    def _is_stuck(self, agent: Agent) -> bool:
        state, radius = agent.state, agent.motor.settings.radius
        left = self.journey.left if self.journey else 0.0
        if (
            left < self._best - 0.3 * radius
            or not (self._cruise and factors(state)[0])
            or left < 0.1 * radius
        ):
            self._best, self._best_at = left, state.time
        if state.time - self._best_at < STUCK + radius / max(self._cruise, 1e-9) or not self.journey:
            return False
        self._best_at, course = state.time, self.journey.courses[0]
        ahead = course.at(course.gone + 2.0 * radius)
        standing = [
            other
            for other in agent.company.values()
            if other is not agent and other.name != self.order.target and is_still(other)
            if math.dist(other.state.motor.soles, ahead) < 4.0 * radius + other.motor.settings.radius
        ]
        if state.motor.blocker or self.journey.refusal:
            self._obstacle = self.journey.refusal or f'"{state.motor.blocker}" is in the way'
            self._setbacks.append((ahead, 0.3 * radius))
        elif standing and left > 6.0 * radius and not any(other.state.inputs.move[1] for other in standing):
            self._obstacle = f'"{standing[0].name}" stands in the way'
            self._setbacks += [(other.state.motor.soles, other.motor.settings.radius) for other in standing]
        return True

    def _plan(self, agent: Agent, level: Navigator, goal: Triple, cruise: float) -> None:
        navigator = level.without(self._setbacks[-8 * MOST_SETBACKS :]) if self._setbacks else level
        route = navigator.route(agent.state.motor.soles, goal, self.order.jumps)
        self._aim, self._planned, self._planned_in = goal, agent.state.time, level
        self.journey = None
        if route.legs:
            self.journey = Journey(agent, navigator, route, cruise, _exactly(navigator, route, goal))
            self._best = self.journey.left
        if not route.complete:
            self._cut_off(agent, navigator, route)

    def _cut_off(self, agent: Agent, navigator: Navigator, route: NavRoute) -> None:
        """Called when there is no route."""
        raise NotImplementedError

    def _no_route(self, agent: Agent, navigator: Navigator, route: NavRoute) -> Blocked:
        text, target = agent.query.distance_text, self.order.target
        why = f"{self._obstacle}; move it, or leave more room" if self._setbacks else None
        why = why or navigator.why_not(route, self._aim, self.order.jumps, text)
        name = f'"{target}"' if target else _spot_text(self._aim)
        nearest = route.points[-1] if route.legs else agent.state.motor.soles
        away = text(math.dist(nearest, self._aim))
        place = f"The nearest place that can be reached is {away} from it, at {_spot_text(nearest)}"
        return Blocked(f"There is no route to {name}: {why}. {place}", nearest, fatal=False)


def _spot_text(point: Triple) -> str:
    return ", ".join(f"{axis} {round(value, 2):g}" for axis, value in zip("XYZ", point, strict=True))


def _exactly(navigator: Navigator, route: NavRoute, goal: Triple) -> Triple | None:
    """The goal itself, if it is just off the navmesh but has room for the capsule."""
    x, y, z = route.points[-1]
    spot = (goal[0], goal[1], z)
    if not route.complete or math.dist(spot, (x, y, z)) < 1e-6 or not navigator.has_room(spot):
        return None
    waist, way = (x, y, z + 0.5 * navigator.mesh.height), (goal[0] - x, goal[1] - y, 0.0)
    return None if navigator.world.raycast(waist, way, math.hypot(*way)) else spot


class GoToTask(TravelTask):
    _waiting_since: float | None = None
    """When it found that there is no route yet."""

    def decide(self, agent: Agent) -> None:
        order, state = self.order, agent.state
        self._cruise = order.speed or agent.motor.settings.walk_speed
        if not self._cruise:
            text = "The speed is zero: give the order a speed, or the character a walk speed"
            return self.block(Blocked(text, state.motor.soles, fatal=False))
        self._travel(agent, self._cruise)
        journey = self.journey
        if journey and self.status is TaskStatus.RUNNING:
            if not journey.route.complete:
                self._cut_off(agent, journey.navigator, journey.route)
            elif not journey.is_committed and (journey.is_over(agent) or journey.left < order.distance):
                self.status = TaskStatus.DONE
            if journey.is_over(agent):
                self._cruise = 0.0
        return self._hold_gait(agent)

    def _cut_off(self, agent: Agent, navigator: Navigator, route: NavRoute) -> None:
        time = agent.state.time
        self._waiting_since = time if self._waiting_since is None else self._waiting_since
        may_open = agent.motor.world.movers and not self._setbacks and time - self._waiting_since < PATIENCE
        if not may_open:
            self.block(self._no_route(agent, navigator, route))


class FollowTask(TravelTask):
    """Never ends by itself."""

    _has_warned = False

    def is_busy(self, agent: Agent) -> bool:
        return False

    def decide(self, agent: Agent) -> None:
        order, settings, leg = self.order, agent.motor.settings, agent.character.rig.leg
        fastest = order.speed or max(settings.run_speed, settings.walk_speed)
        self._travel(agent, max(self._cruise, settings.walk_speed))
        journey, moving, self._cruise = self.journey, self._cruise > 0.0, 0.0
        if journey and self._goal:
            beyond = math.dist(journey.route.points[-1][:2], self._goal[:2])
            behind = journey.left + beyond - (order.distance or PERSONAL_SPACE * leg)
            speed = min(self._goal_speed + behind / CATCHING_UP, fastest)
            # It sets off later than it stops, or it would shuffle.
            least = (0.15 if moving else 0.4) * min(settings.walk_speed, fastest)
            if journey.is_committed or (speed > least and not journey.is_over(agent)):
                self._cruise = max(speed, least)
        self._hold_gait(agent)

    def intent(self, agent: Agent) -> Intent:
        if self._cruise or self._goal is None:
            return super().intent(agent)
        (x, y, _), motor = self._goal, agent.state.motor
        facing = math.atan2(x - motor.soles[0], motor.soles[1] - y)
        turns = agent.state.turn_rate or abs(math.remainder(facing - motor.yaw, math.tau)) > math.radians(
            45.0
        )
        return Intent(facing=facing if turns and is_still(agent) else None)

    def _cut_off(self, agent: Agent, navigator: Navigator, route: NavRoute) -> None:
        if self.key is not None and not self._has_warned:
            self._has_warned = True
            agent.state.note(
                LogKind.WARNING, self.order.kind.label, self._no_route(agent, navigator, route).text
            )
        self._setbacks.clear()
