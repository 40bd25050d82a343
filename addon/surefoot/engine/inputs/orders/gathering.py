"""The order to gather: many head for one goal on a flow field that they share, and stand round it."""

import cmath
import math
from dataclasses import replace

from ...model.orders import Order, OrderKind
from ...navigation.mesh.flow import Flow, FlowField
from ...navigation.navigator import Navigator
from ...navigation.sharing import navigator_of
from ...runtime.agent import Agent
from ...schema import Triple
from .cruising import CruiseTask, front_of, place_of
from .going import GoToTask
from .huddle import Huddle
from .planning import usual_speed
from .room import is_crowded_out, is_up_against_others, queueing_seconds
from .standing import FaceTask
from .task import TaskStatus

MOST_TILES = 144
"""In one field. Beyond that, routes are cheaper."""
EASING = 0.5
"""The share of each new look at the field in the way that the agent goes."""
NEAR = 4.0
"""Radii from the goal at which it heads straight there."""
PATIENCE = 6.0
"""Seconds without getting any further, after which it looks for a route of its own."""
SETTLING = 3.0
"""The same for one who is in the huddle already, and then stays where it is."""


class Gathering:
    """Those who go to one place. The field is made once all who set off together are known."""

    def __init__(self, navigator: Navigator, goal: Triple) -> None:
        self.navigator, self.goal = navigator, navigator.nearest(goal)
        self.huddle = Huddle(navigator, self.goal or goal)
        self._points = [goal]
        self._field: FlowField | None = None
        self._bounds = (math.inf, math.inf, -math.inf, -math.inf)

    def join(self, point: Triple) -> None:
        x0, y0, x1, y1 = self._bounds
        if not (x0 < point[0] < x1 and y0 < point[1] < y1):
            self._points.append(point)

    def flow_at(self, point: Triple) -> Flow | None:
        if self._points and self.goal:
            mesh, (xs, ys, _) = self.navigator.mesh, zip(*self._points, strict=True)
            x0, y0, x1, y1 = self._bounds
            self._bounds = min(x0, *xs), min(y0, *ys), max(x1, *xs), max(y1, *ys)
            (x0, y0, x1, y1), self._points = self._bounds, []
            detour = 0.25 * math.hypot(x1 - x0, y1 - y0) + 2.0 * mesh.height
            keys = list(mesh.keys_within((x0 - detour, y0 - detour, x1 + detour, y1 + detour)))
            self._field = FlowField(mesh, self.goal, keys) if len(keys) <= MOST_TILES else None
        return self._field.at(point) if self._field else None


class GatherTask(CruiseTask):
    """It goes as by Go To where the field is no help: if the goal or the level moves, or a jump is needed."""

    _gathering: Gathering | None = None
    _place: Triple | None = None
    _queueing = 0.0

    def think(self, agent: Agent) -> None:
        if self.errand:
            self.status, self.blocked = self.errand.status, self.errand.blocked
        elif self._gathering:
            self._flow(agent, self._gathering)
        else:
            self._join(agent)

    def _join(self, agent: Agent) -> None:
        navigator, self._goal = navigator_of(agent), self.goal(agent)
        self._speed, self._way = self.order.speed or usual_speed(agent), front_of(agent)
        self._best = math.inf, agent.state.time
        walks = agent.character.walks
        if navigator.network or not (walks and self._speed):
            self._go_alone()
            return
        key = Gathering, navigator, self._goal
        self._gathering = agent.commons[key] = agent.commons.get(key) or Gathering(navigator, self._goal)
        self._gathering.join(agent.state.motor.soles)
        if not self.order.distance:
            self._gathering.huddle.join(agent)
        agent.hold_gait(True, False)

    def _flow(self, agent: Agent, gathering: Gathering) -> None:
        state, radius, goal = agent.state, agent.motor.settings.radius, gathering.goal
        if not state.motor.grounded:
            return
        flow = gathering.flow_at(state.motor.soles)
        has_moved = navigator_of(agent) is not gathering.navigator or self.goal(agent) != self._goal
        if (waited := state.time - self._best[1]) > PATIENCE:
            self._queueing = max(self._queueing, queueing_seconds(agent))
        if flow is None or goal is None or has_moved or waited > PATIENCE + self._queueing:
            self._go_alone()
            return
        place = None if self.order.distance else gathering.huddle.place_for(agent, flow.left)
        goal, is_near = place or goal, bool(place) or flow.left < NEAR * radius
        offset = complex(*goal[:2]) - place_of(agent)
        left = (abs(offset) if is_near else flow.left) - self.order.distance
        if left < self._best[0] - radius or place != self._place:
            self._best, self._queueing, self._place = (left, state.time), 0.0, place
            waited = 0.0
        is_stuck = place and waited > SETTLING and is_up_against_others(agent)
        if left < 0.5 * radius or is_stuck or is_crowded_out(agent, goal):
            self._settle(agent, None if place in (None, gathering.goal) else gathering.goal)
            return
        self._way += EASING * ((offset / abs(offset) if is_near else flow.way) - self._way)
        self.seek(agent, self._way, self._speed, left, complex(*goal[:2]))

    def _settle(self, agent: Agent, facing: Triple | None) -> None:
        if facing is None:
            self.status = TaskStatus.DONE
            return
        turn = cmath.phase((complex(*facing[:2]) - place_of(agent)) / front_of(agent))
        self.errand = FaceTask(Order(OrderKind.FACE, angle=turn))

    def _go_alone(self) -> None:
        self.errand = GoToTask(replace(self.order, kind=OrderKind.GO_TO), self.key)
