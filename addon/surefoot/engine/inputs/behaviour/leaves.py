"""The leaves of a behaviour tree: what it can make its character do."""

import math
from collections.abc import Callable

import numpy as np

from ...maths.arrays import triple
from ...maths.placement import to_world
from ...model.behaviour.graph import BehaviourNode
from ...model.orders import Order, OrderKind
from ...navigation.line import distances_along
from ...navigation.sharing import navigator_of
from ...runtime.intent import RequestHandle, RequestStatus
from ...schema import Triple
from ..orders.task import Task, TaskStatus
from .blackboard import Reader, Spot
from .mind import VIEW_DISTANCE, Mind
from .tree import FAILURE, RUNNING, SUCCESS, TickStatus, TreeNode

MOVED = 1.5
"""Legs; a goal that has moved further than this is ordered again."""
THERE = 0.15
"""Legs; nearer than this, there is nothing to walk."""
PATROL_SPACING, PATROL_TURN = 1.0, 1.5
"""Legs between the points that a patrol heads for, and at which it heads for the next."""
Sockets = dict[str, Reader]


class Instant(TreeNode):
    """Does something at once, and succeeds."""

    def __init__(self, act: Callable[[], object]) -> None:
        super().__init__()
        self._act = act

    def update(self) -> TickStatus:
        self._act()
        return SUCCESS


class Lasting(TreeNode):
    """Does something that takes time. It starts only after the whole tree has been ticked.

    By then the branch that it replaces has been halted, so two actions never overlap.
    """

    def __init__(self, mind: Mind, node: BehaviourNode, sockets: Sockets, starting: list["Lasting"]) -> None:
        super().__init__()
        self._mind, self._node, self._sockets, self._starting = mind, node, sockets, starting
        self.started = False

    def begin(self) -> None:
        self.started = False

    def update(self) -> TickStatus:
        if self.started:
            return self.progress()
        status = self.prepare()
        if status is RUNNING:
            self._starting.append(self)
        return status

    def prepare(self) -> TickStatus:
        """Whether there is anything to start. It must not disturb what the character is doing."""
        return RUNNING

    def start(self) -> None:
        raise NotImplementedError

    def progress(self) -> TickStatus:
        raise NotImplementedError

    def _fail(self, reason: str) -> TickStatus:
        self.reason = reason
        return FAILURE


class SkillLeaf(Lasting):
    _handle = RequestHandle()

    def start(self) -> None:
        self._handle = self._mind.request(self._node.skill)

    def progress(self) -> TickStatus:
        if refusal := self._handle.refusal:
            return self._fail(refusal.text)
        return RUNNING if self._handle.status is RequestStatus.RUNNING else SUCCESS


class OrderLeaf(Lasting):
    """By itself, it stops the character."""

    _task: Task | None = None
    _order = Order(OrderKind.STOP)

    def start(self) -> None:
        self._task = self._mind.order(self._order)

    def progress(self) -> TickStatus:
        task = self._task
        if task is None or task.status is TaskStatus.DONE:
            return SUCCESS
        if task.status is TaskStatus.RUNNING:
            return RUNNING
        return self._fail(task.blocked.text if task.blocked else "another order took its place")

    def end(self) -> None:
        if self._task:
            self._mind.abandon(self._task)
        self._task = None

    def _toward(self, kind: OrderKind, place: Spot, distance: float = 0.0) -> Order:
        settings, run = self._mind.agent.motor.settings, self._sockets.get("Run", bool)()
        if kind is OrderKind.FACE:
            return Order(kind, place.name, place.point)
        speed = settings.run_speed if run else 0.0
        return Order(
            kind, place.name, place.point, speed=speed, jumps=self._node.jumps, distance=max(distance, 0.0)
        )

    def _legs_to(self, point: Triple) -> float:
        return math.dist(point, self._mind.here) / self._mind.agent.character.rig.leg


class PlaceLeaf(OrderLeaf):
    """Gives an order about its Place, and gives it again when that or its pace changes."""

    kind = OrderKind.FACE

    def prepare(self) -> TickStatus:
        if (order := self._wanted()) is None:
            return self._fail("it has no place")
        self._order = order
        return RUNNING

    def progress(self) -> TickStatus:
        old, new, status = self._order, self._wanted(), super().progress()
        if status is RUNNING and new:
            moved = math.dist(old.position, new.position) > MOVED * self._mind.agent.character.rig.leg
            if moved or (old.target, old.speed) != (new.target, new.speed):
                self._order = new
                self.start()
        return status

    def _wanted(self) -> Order | None:
        place = self._sockets["Place"]()
        return place and self._toward(self.kind, place, self._sockets.get("Distance", float)())


class FollowLeaf(PlaceLeaf):
    kind = OrderKind.FOLLOW


class GoToLeaf(PlaceLeaf):
    kind = OrderKind.GO_TO

    def prepare(self) -> TickStatus:
        status, order = super().prepare(), self._order
        is_there = (
            status is RUNNING
            and self._legs_to(self._mind.position(Spot(order.target, order.position))) < THERE
        )
        return SUCCESS if is_there else status


class WanderLeaf(OrderLeaf):
    def prepare(self) -> TickStatus:
        mind, place = self._mind, self._sockets["Place"]()
        around = mind.position(place) if place else mind.here
        point = navigator_of(mind.agent).random_point(mind.chance, around, self._sockets["Radius"]())
        if point is None:
            return self._fail("there is no ground to walk on there")
        self._order = self._toward(OrderKind.GO_TO, Spot(point=point))
        return RUNNING


class PatrolLeaf(OrderLeaf):
    """After an interruption it goes on from the point that it was heading for."""

    _points: list[Triple] | None = None
    _next = 0

    def prepare(self) -> TickStatus:
        if self._points is None:
            self._points = self._sampled()
            self._next = min(
                range(len(self._points) - 1),
                key=lambda at: math.dist(self._sampled_at(at), self._mind.here),
                default=0,
            )
        self._head_on()
        return RUNNING

    def progress(self) -> TickStatus:
        points, status = self._points or [], super().progress()
        if self._next + 1 < len(points):
            if status is not RUNNING or self._legs_to(self._ground_level(points[self._next])) < PATROL_TURN:
                self._next += 1
                self._head_on()
                self.start()
            return RUNNING
        if status is not RUNNING:
            self._points, self._next = (
                points if points[0] == points[-1] else points[::-1],
                min(1, len(points) - 1),
            )
        return status

    def _sampled(self) -> list[Triple]:
        agent = self._mind.agent
        curve = agent.query.curve(self._node.curve, agent.state.time)
        measured = distances_along(curve[:, :2])
        stops = np.linspace(
            0.0, measured[-1], math.ceil(measured[-1] / (PATROL_SPACING * agent.character.rig.leg)) + 1
        )
        return [
            triple(point)
            for point in np.column_stack([np.interp(stops, measured, axis) for axis in curve.T]).round(6)
        ]

    def _sampled_at(self, number: int) -> Triple:
        return (self._points or [])[number]

    def _ground_level(self, point: Triple) -> Triple:
        return point[0], point[1], self._mind.here[2]

    def _head_on(self) -> None:
        self._order = self._toward(OrderKind.GO_TO, Spot(point=self._sampled_at(self._next)))


class UseLeaf(OrderLeaf):
    """Goes to an object, faces as it does, and plays a skill. `users` says who has which object."""

    users: Callable[[], list[str]] = list
    _facing: Order | None = None
    _handle: RequestHandle | None = None

    def prepare(self) -> TickStatus:
        mind, place = self._mind, self._sockets["Place"]()
        if place is None or (place.name and place.name in self.users()):
            return self._fail(f'another character is using "{place.name}"' if place else "it has no place")
        self._order, self._facing, self._handle = self._toward(OrderKind.GO_TO, place), None, None
        mind.using = place.name
        if place.name:
            (x, y, z), yaw = mind.agent.locate(place.name)
            dx, dy = to_world(0.0, VIEW_DISTANCE * mind.agent.character.rig.leg, yaw)
            self._facing = Order(OrderKind.FACE, position=(x + dx, y + dy, z))
        return RUNNING

    def progress(self) -> TickStatus:
        if (status := super().progress()) is not SUCCESS:
            return status
        if self._facing:
            self._order, self._facing = self._facing, None
            self.start()
            return RUNNING
        if not self._node.skill:
            return SUCCESS
        self._handle = self._handle or self._mind.request(self._node.skill)
        if refusal := self._handle.refusal:
            return self._fail(refusal.text)
        return RUNNING if self._handle.status is RequestStatus.RUNNING else SUCCESS

    def end(self) -> None:
        super().end()
        self._mind.using = ""
