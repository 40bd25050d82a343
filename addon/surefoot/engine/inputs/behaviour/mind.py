"""What a behaviour's nodes can know and do. All that they do is also noted as the keys of a take."""

import math
from dataclasses import replace
from random import Random
from typing import Any

from ...maths.placement import to_world
from ...model.behaviour.choices import Sense
from ...model.behaviour.graph import Behaviour
from ...model.orders import Order, OrderKind
from ...model.take import Key, KeyKind
from ...runtime.agent import Agent
from ...runtime.intent import Request, RequestHandle
from ...runtime.trace import LogKind
from ...schema import Triple
from ..orders.source import OrderSource
from ..orders.task import Task, TaskStatus
from .blackboard import Spot
from .perception import Perception
from .threat import ThreatMap, safest_place

BEHAVIOUR = "behaviour"
"""The subject of its entries in the log."""
HURT_SECONDS = 1.0
COVER_SECONDS = 2.0
"""For how long a place of cover is kept, so that a character does not dither between two."""
VIEW_DISTANCE = 100.0
"""Legs."""


class Mind:
    def __init__(self, agent: Agent, behaviour: Behaviour, orders: OrderSource) -> None:
        self.agent, self._senses, self._orders = agent, behaviour.senses, orders
        self.chance = Random(f"{behaviour.seed} {agent.name}")
        self.perception, self.threat = Perception(agent, behaviour), ThreatMap(behaviour.senses)
        self.keys: list[Key] = []
        self.events: set[str] = set()
        """The agent's own, since the last decision."""
        self.using = ""
        """The object that it has taken for itself."""
        self.task: Task | None = None
        self.cover: Triple | None = None
        self._cover_until = -math.inf

    def time(self) -> float:
        return self.agent.state.time

    @property
    def here(self) -> Triple:
        return self.agent.state.motor.soles

    def position(self, place: Spot) -> Triple:
        return self.agent.locate(place.name).position if place.name else place.point

    def sensed(self, sense: Sense) -> Any:
        perception, agent, start = self.perception, self.agent, self.agent.trace.path[0]
        target, last = perception.target, perception.last
        match sense:
            case Sense.SEES:
                return perception.sees
            case Sense.HEARS:
                return perception.hears
            case Sense.REMEMBERS:
                return perception.remembers
            case Sense.TARGET_ALIVE:
                return bool(target) and ((presence := agent.presence_of(target)) is None or presence.alive)
            case Sense.HURT:
                return bool(agent.trace.blows) and self.time() - agent.trace.blows[-1][0] < HURT_SECONDS
            case Sense.GROUNDED:
                return agent.state.motor.grounded
            case Sense.TARGET_DISTANCE:
                return math.dist(self.here, agent.locate(target).position) if target else math.inf
            case Sense.SINCE_NOTICED:
                return perception.since_noticed
            case Sense.HEALTH:
                return agent.state.health
            case Sense.SPEED:
                return agent.state.motor.ground_speed
            case Sense.THREAT:
                return self.threat.at(self.here, self.time())
            case Sense.TIME:
                return self.time()
            case Sense.TARGET:
                return Spot(target) if target else None
            case Sense.LAST_KNOWN:
                return Spot(point=last.position) if last else None
            case Sense.SELF:
                return Spot(point=self.here)
            case Sense.POST:
                return Spot(point=start.soles)
            case Sense.POST_VIEW:
                x, y = to_world(0.0, VIEW_DISTANCE * agent.character.rig.leg, start.yaw)
                return Spot(point=(start.soles[0] + x, start.soles[1] + y, start.soles[2]))
        return self._cover()

    def order(self, order: Order) -> Task:
        self._note(Key(kind=KeyKind.ORDER, order=order))
        self.task = self._orders.give(order)
        return self.task

    def abandon(self, task: Task) -> None:
        """Stops, if the task is still being carried out."""
        if task is self.task and task.status is TaskStatus.RUNNING:
            self.order(Order(OrderKind.STOP))

    def look(self, gaze: Order) -> None:
        if gaze != self._orders.gaze.order:
            self._note(Key(kind=KeyKind.ORDER, order=gaze))
            self._orders.gaze.order = gaze

    def request(self, skill: str) -> RequestHandle:
        handle = self.agent.request(Request(self.agent.character.skills[skill]))
        if handle.instance:
            self._note(Key(kind=KeyKind.SKILL, name=skill))
        return handle

    def set_input(self, name: str, value: float) -> None:
        if self.agent.state.inputs.values[name] != value:
            self._note(Key(name=name, value=value))
            self.agent.set_input(name, value)

    def fire(self, event: str) -> None:
        self.agent.state.events.add(event)
        self.agent.state.note(LogKind.EVENT, BEHAVIOUR, event)

    def _note(self, key: Key) -> None:
        """An order in the tick of a Stop makes that needless."""
        key = replace(key, time=self.time())
        if key.kind is KeyKind.ORDER and key.order.kind is not OrderKind.LOOK:
            stop = Key(key.time, KeyKind.ORDER, order=Order(OrderKind.STOP))
            self.keys[-3:] = [one for one in self.keys[-3:] if one != stop]
        self.keys.append(key)

    def _cover(self) -> Spot | None:
        if self.time() >= self._cover_until:
            self.cover = safest_place(self.agent, self.perception, self.threat, self._senses, self.chance)
            self._cover_until = self.time() + COVER_SECONDS
        return Spot(point=self.cover) if self.cover else None
