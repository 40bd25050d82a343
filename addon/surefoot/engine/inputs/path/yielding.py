"""Lets a character leave its path to avoid another, and come back to it in time."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from ...clock import TICK
from ...maths.geometry import Pair
from ...maths.placement import heading
from ...motor.state import MotorState
from ...runtime.agent import Agent, InputSource
from ...runtime.intent import Intent
from ...runtime.trace import LogKind
from .following import PathFollower
from .plan import PathPlan

CLOSING = 1.5
"""Per second: the share of the way back to its place on the path that it makes up."""
CATCH_UP = 0.35
"""Of the walk speed."""
BACK_ON_PATH, FACING, SAME_PACE = 0.1, math.radians(2.0), 0.15
"""Of the radius, an angle, and of the walk speed: within these the path's own follower takes over again."""
LONGEST_LEAD = 2.5
"""Legs ahead at which its place on the path waits for it."""
PATIENCE = 3.0
"""Seconds without coming nearer, after which it stays where it is."""


class YieldingPath(InputSource):
    """While the agent is off its path, the follower steers a ghost along it, and the agent chases that."""

    def __init__(self, plan: PathPlan, agent: Agent) -> None:
        self.follower = PathFollower(plan, agent)
        self._pinned = [node for node in plan.nodes[1:] if node.due is not None]
        self._ghost: MotorState | None = None
        self._next: MotorState | None = None
        """Where the last intent leads if nobody is in the way."""
        self._nearest = (math.inf, 0.0)
        """The least gap to a ghost that stands, and when that was."""
        self._stranded = False

    def is_busy(self, agent: Agent) -> bool:
        return self.follower.is_busy(agent) or bool(self._ghost and not self._stranded)

    def displaced(self, agent: Agent) -> None:
        self._ghost = self._next = None
        self.follower.displaced(agent)

    def decide(self, agent: Agent) -> None:
        state = agent.state
        pushed_aside = state.disturbed > state.time - 1.5 * TICK
        self._ghost = self._next if self._ghost or pushed_aside else None
        if state.knock or not state.motor.grounded:
            self._ghost = None
        if self._ghost and not pushed_aside and _is_at(agent, self._ghost):
            self._ghost = None
        with self._as_ghost(agent):
            self.follower.decide(agent)
        self.blocked = self.follower.blocked
        if (
            self._ghost
            and not self._stranded
            and self._gap(agent) > BACK_ON_PATH * agent.motor.settings.radius
        ):
            state.stepping = state.stepping is not False
        while self._pinned and state.time >= (self._pinned[0].due or 0.0):
            node = self._pinned.pop(0)
            if self._ghost and (gap := self._gap(agent)) > BACK_ON_PATH * agent.character.rig.leg:
                missed = f'"{node.name}" by {agent.query.distance_text(gap)}'
                state.note(LogKind.WARNING, "", f"Avoiding others, it misses {missed}: raise its Priority")

    def intent(self, agent: Agent) -> Intent | None:
        ghost, waits = self._ghost, self._gap(agent) > LONGEST_LEAD * agent.character.rig.leg
        with self._as_ghost(agent):
            planned = Intent() if waits else self.follower.intent(agent)
        self.blocked = self.follower.blocked
        if planned is None and (not ghost or self._stranded or any(agent.state.inputs.move)):
            self._next = None
            return None
        planned, here = planned or Intent(), ghost or agent.state.motor
        velocity = planned.velocity or (0.0, 0.0)
        carried = agent.state.motor.platform_velocity
        self._next = _placed(
            here,
            here.soles[0] + (velocity[0] + carried[0]) * TICK,
            here.soles[1] + (velocity[1] + carried[1]) * TICK,
        )._replace(velocity=(*velocity, 0.0), yaw=here.yaw if planned.facing is None else planned.facing)
        return self._chase(agent, ghost, velocity) if ghost else planned._replace(bends=True)

    def _chase(self, agent: Agent, ghost: MotorState, pace: Pair) -> Intent:
        state, handling, gap = agent.state, agent.character.handling, self._gap(agent)
        if any(pace) or gap < self._nearest[0] - BACK_ON_PATH * agent.motor.settings.radius:
            self._nearest = (math.inf if any(pace) else gap), state.time
        self._stranded = state.time - self._nearest[1] > PATIENCE
        if not any(pace) and gap <= BACK_ON_PATH * agent.motor.settings.radius:
            return Intent(facing=ghost.yaw)
        spare = max(handling.walk_speed - math.hypot(*pace), CATCH_UP * handling.walk_speed)
        rate = min(CLOSING, spare / gap) if gap else 0.0
        x, y = (pace[axis] + rate * (ghost.soles[axis] - state.motor.soles[axis]) for axis in (0, 1))
        is_near = not any(pace) and gap < agent.motor.settings.radius
        facing = ghost.yaw if is_near else heading(x, y)
        return Intent((x, y), facing, stop=math.inf if any(pace) else gap)

    def _gap(self, agent: Agent) -> float:
        return math.dist(self._ghost.soles[:2], agent.state.motor.soles[:2]) if self._ghost else 0.0

    @contextmanager
    def _as_ghost(self, agent: Agent) -> Iterator[None]:
        state, real, ghost = agent.state, agent.state.motor, self._ghost
        if ghost:
            placed = _placed(real, *ghost.soles[:2])
            state.motor = placed._replace(velocity=ghost.velocity, yaw=ghost.yaw, blocker="")
        try:
            yield
        finally:
            state.motor = real


def _placed(motor: MotorState, x: float, y: float) -> MotorState:
    (px, py, pz), (sx, sy, sz) = motor.position, motor.soles
    return motor._replace(position=(px + x - sx, py + y - sy, pz), soles=(x, y, sz))


def _is_at(agent: Agent, ghost: MotorState) -> bool:
    motor = agent.state.motor
    return (
        math.dist(motor.soles[:2], ghost.soles[:2]) <= BACK_ON_PATH * agent.motor.settings.radius
        and abs(math.remainder(motor.yaw - ghost.yaw, math.tau)) < FACING
        and math.dist(motor.velocity[:2], ghost.velocity[:2])
        < SAME_PACE * agent.character.handling.walk_speed
    )
