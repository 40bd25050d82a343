"""The orders Go To and Follow."""

import math

from ...clock import THINKING_TICKS, TICK
from ...runtime.agent import Agent
from ...runtime.intent import Blocked, Intent
from ...runtime.trace import LogKind
from .journey import Journey
from .planning import TravelPlan, usual_speed
from .room import is_crowded_out
from .standing import is_still
from .task import TaskStatus
from .travelling import TravelTask

PATIENCE = 20.0
"""Seconds for which a character waits for something that moves to open a way."""
SLOWEST = 0.6
"""Of its usual speed. With more time than that takes, a character waits before it sets off."""
PACE_EVERY = 4
"""Ticks between corrections of the speed that meets a frame."""
IN_GOOD_TIME = 0.04
"""Seconds by which it means to be early."""
THERE = 0.1
"""Radii from the goal that count as there, on a pinned frame."""
PERSONAL_SPACE = 2.0
"""Legs that a follower keeps, unless it is told a distance."""
CATCHING_UP = 1.2
"""Seconds in which a follower means to make up what it is behind."""
LAST_STEPS = 0.8
"""Of a walk: the least speed at which a follower comes up to a leader who stands."""
GLANCE = math.radians(45.0)
"""A follower that stands turns to its leader once that is this far round."""


class GoToTask(TravelTask):
    _waiting_since: float | None = None
    """When it found that there is no route yet."""
    _pace = 0.0
    """The speed that meets the pinned frame; zero while it is too early to set off."""
    _there_at: float | None = None

    def decide(self, agent: Agent) -> None:
        cruise = self.order.speed or usual_speed(agent)
        if not cruise:
            self._give_up(agent, "The speed is zero: give the order a speed, or the character a walk speed")
            return
        self._travel(agent, max(cruise, self._pace))
        plan, journey = self.plan, self.journey
        if plan and plan.why_not:
            self._wait_for_a_way(agent, plan)
        elif journey and self.order.pinned:
            cruise = self._paced(agent, journey)
        if (
            plan
            and journey
            and not (plan.why_not or journey.is_committed)
            and self._has_arrived(agent, journey)
        ):
            self._finish(agent)
        self._cruise = 0.0 if journey and journey.is_over(agent) else cruise
        self._hold_gait(agent)

    def _has_arrived(self, agent: Agent, journey: Journey) -> bool:
        distance = self.order.distance
        if not distance and (other := agent.presence_of(self.order.target)):
            distance = other.radius + 2.0 * agent.motor.settings.radius
        speed = math.hypot(*agent.state.motor.velocity)
        braking = agent.character.handling.braking_distance(speed)
        is_short = distance > 0.0 and journey.left - braking < distance
        if agent.state.tick % THINKING_TICKS == 0 and agent.state.disturbed > 0.0 and not self.order.pinned:
            is_short = is_short or is_crowded_out(agent, self._aim)
        return is_short or (journey.is_over(agent) and self._goal == self._aim)

    def _finish(self, agent: Agent) -> None:
        frame = self._there_at or agent.frame
        if self.order.pinned and frame > self.order.frame + 0.5:
            self._too_late(agent, frame)
        elif self.status is TaskStatus.RUNNING:
            self.status = TaskStatus.DONE

    def _wait_for_a_way(self, agent: Agent, plan: TravelPlan) -> None:
        time = agent.state.time
        self._waiting_since = time if self._waiting_since is None else self._waiting_since
        may_open = (agent.motor.world.movers or self._goal_speed) and not self.setbacks
        if not may_open or time - self._waiting_since > PATIENCE + self._seconds_walked(agent):
            self.block(self._no_route(agent, plan))

    def _seconds_walked(self, agent: Agent) -> float:
        """Patience does not run out on the way to where it has to wait."""
        is_under_way = self.journey and self.journey.left > agent.motor.settings.height
        return PATIENCE * 10.0 if is_under_way else 0.0

    def _paced(self, agent: Agent, journey: Journey) -> float:
        settings = agent.motor.settings
        if self._there_at is None and journey.left < THERE * settings.radius + self.order.distance:
            self._there_at = agent.frame
        if self._pace and agent.state.tick % PACE_EVERY:
            return self._pace
        slowest, fastest = SLOWEST * usual_speed(agent), max(settings.run_speed, self.order.speed)
        spare = max((self.order.frame - agent.frame) / agent.query.fps - IN_GOOD_TIME, TICK)
        if not self._pace:
            self._pace = self.order.speed or slowest
            if journey.seconds(agent, self._pace) < spare:
                self._pace = 0.0
                return 0.0
            if (least := journey.seconds(agent, fastest)) > spare + 2.0 * IN_GOOD_TIME:
                self._too_late(agent, agent.frame + (1.03 * least + 0.2) * agent.query.fps)
        self._pace = min(max(self._pace * journey.seconds(agent, self._pace) / spare, 0.3 * slowest), fastest)
        return self._pace

    def _too_late(self, agent: Agent, frame: float) -> None:
        fix = f"choose frame {math.ceil(frame)} or later, or start earlier"
        self._give_up(agent, f"Cannot reach {self._name()} by frame {self.order.frame}: {fix}")

    def _give_up(self, agent: Agent, text: str) -> None:
        self.block(Blocked(text, agent.state.motor.soles, fatal=False))


class FollowTask(TravelTask):
    """Never ends by itself."""

    _has_warned = False
    _behind = 0.0
    """How much further it is from its leader than it means to be."""

    def is_busy(self, agent: Agent) -> bool:
        return False

    def decide(self, agent: Agent) -> None:
        order, settings, leg = self.order, agent.motor.settings, agent.character.rig.leg
        fastest = order.speed or max(settings.run_speed, settings.walk_speed)
        self._travel(agent, max(self._cruise, settings.walk_speed))
        plan, journey, moving, self._cruise = self.plan, self.journey, self._cruise > 0.0, 0.0
        if plan and plan.why_not:
            self._warn(agent, plan)
        if plan and journey and self._goal:
            behind = self._behind = (
                journey.left
                + math.dist(plan.end[:2], self._goal[:2])
                - (order.distance or PERSONAL_SPACE * leg)
            )
            speed = min(self._goal_speed + behind / CATCHING_UP, fastest)
            walk = min(settings.walk_speed, fastest)
            # It sets off later than it stops, or it would shuffle.
            goes_on, slowest = (
                speed > (0.1 if moving else 0.3) * walk or (moving and behind > 0.0),
                0.3 * walk,
            )
            if moving and not self._goal_speed:
                # Up to one who stands it walks, and then brakes: a speed that dwindles is a creep.
                braking = agent.character.handling.braking_distance(agent.state.motor.ground_speed)
                goes_on, slowest = behind > braking, LAST_STEPS * walk
            if journey.is_committed or (goes_on and not journey.is_over(agent)):
                self._cruise = max(speed, slowest)
        self._hold_gait(agent)

    def intent(self, agent: Agent) -> Intent:
        if self._cruise or self._goal is None or self.plan is None:
            intent = super().intent(agent)
            return intent if self._goal_speed else intent._replace(stop=min(intent.stop, self._behind))
        (x, y, _), motor = self._goal, agent.state.motor
        facing = math.atan2(x - motor.soles[0], motor.soles[1] - y)
        turns = agent.state.turn_rate or abs(math.remainder(facing - motor.yaw, math.tau)) > GLANCE
        is_free = is_still(agent) or not agent.character.walks
        return Intent(facing=facing if turns and is_free else None)

    def _warn(self, agent: Agent, plan: TravelPlan) -> None:
        if self.key is not None and not self._has_warned:
            self._has_warned = True
            agent.state.note(LogKind.WARNING, self.order.kind.label, self._no_route(agent, plan).text)
        self.setbacks, self._shut = [], []
