"""The input source that takes an agent along its path."""

import math
from dataclasses import replace

import numpy as np

from ...clock import TICK, TIME_SLACK
from ...errors import SurefootError
from ...model.jump import Strength
from ...model.skills import Repeat
from ...navigation.line import nearest_along
from ...navigation.pace import timetable, turn_time
from ...runtime.agent import Agent, InputSource
from ...runtime.driving import factors, root_velocity
from ...runtime.intent import Blocked, Intent, Request, RequestHandle, RequestStatus
from ...runtime.momentum import coasting
from ...runtime.state import AgentState
from ...runtime.trace import LogKind
from .agility import ON_MARK, Haste
from .plan import PathNode, PathPlan, detour
from .schedule import PathSchedule
from .state import PathState

PATH = "path"
BRUSHED = 0.15
"""Of the capsule's radius: pushed this far off the path it warns, and by a whole radius it gives up."""
STAND = Intent(planned=True)
CATCH_UP = 0.3
"""Of the walk speed."""


class PathFollower(InputSource):
    def __init__(self, plan: PathPlan, agent: Agent) -> None:
        """Raises SurefootError for a pinned frame that cannot be met whatever happens."""
        self._path = plan
        self._nodes = plan.nodes
        self._character = agent.character
        self._settings = agent.character.controller.motor
        self._request = agent.request
        is_snappy = plan.haste is Haste.SNAPPY
        self._braking = self._settings.acceleration if is_snappy else agent.character.handling.hard
        self._progress = PathState()
        self._schedule = PathSchedule(plan, agent.character, agent.jumper, agent.motor.gravity)
        self._schedule.check_start()

    def is_busy(self, agent: Agent) -> bool:
        """Whether there is more path to come. A skill that roots the agent for good ends that."""
        state, progress = agent.state, self._progress
        skills = (instance.skill for instance in state.skills.running)
        stuck = any(not skill.move_factor and skill.repeat is not Repeat.ONCE for skill in skills)
        return state.time < progress.leave_at or not (progress.over or stuck) or any(state.inputs.move)

    def has_reached(self, node: int) -> bool:
        return self._progress.node > node or self._progress.over

    def displaced(self, agent: Agent) -> None:
        self._progress.rows, self._progress.jump, self._progress.strayed = None, None, True

    def decide(self, agent: Agent) -> None:
        try:
            moving = self._prepare(self._progress, agent.state)
        except SurefootError as error:
            moving = False
            self._block(str(error), agent.state, fatal=True)
        agent.hold_gait(moving, self._progress.running and not self._progress.over)

    def intent(self, agent: Agent) -> Intent | None:
        if self._progress.over:
            return None
        try:
            return self._steer(self._progress, agent.state)
        except SurefootError as error:
            self._block(str(error), agent.state, fatal=True)
            return STAND

    def _block(self, text: str, state: AgentState, fatal: bool) -> None:
        self.blocked, self._progress.over, self._progress.jump = (
            Blocked(text, state.motor.soles, fatal),
            True,
            None,
        )

    def _prepare(self, progress: PathState, state: AgentState) -> bool:
        """Arrives, plans and jumps. Returns whether the agent is on the move."""
        if progress.jump:
            self._watch_jump(progress.jump, progress, state)
        while not progress.over:
            if progress.jump and self._nodes[progress.node].flown:
                return not self._nodes[progress.node].stops
            if progress.rows is not None and progress.row == len(progress.rows):
                self._arrive(progress, state)
            elif self._is_upset(progress, state):
                progress.rows = None
                return not progress.strayed and factors(state)[0] > 0.0
            elif state.time < progress.leave_at - TIME_SLACK:
                return False
            elif self._nodes[progress.node].flown:
                self._take_off(progress.node, self._schedule.wind_up(0.0), progress, state)
            elif progress.rows is None:
                self._plan(progress, state)
            else:
                self._wind_up(len(progress.rows) - progress.row, progress, state)
                return progress.turning_from is None or progress.row < progress.turning_from
        return False

    def _steer(self, progress: PathState, state: AgentState) -> Intent:
        if progress.jump and self._nodes[progress.node].flown:
            goes_on = not self._nodes[progress.node].stops and progress.speed
            return Intent(state.motor.velocity[:2], planned=True) if goes_on else STAND
        if progress.rows is None or self._is_upset(progress, state):
            progress.rows = None
            return STAND if progress.strayed else self._carried_along(progress, state)
        x, y, yaw, progress.distance, progress.speed = progress.rows[progress.row].tolist()
        progress.row += 1
        intent, last = self._toward(x, y, yaw, progress, state), progress.rows[-1]
        if not self._nodes[progress.node].stops:
            return intent
        to_turn = 0.0 if progress.speed else math.remainder(last[2] - state.motor.yaw, math.tau)
        return intent._replace(to_stop=float(last[3]) - progress.distance, to_turn=to_turn)

    def _is_upset(self, progress: PathState, state: AgentState) -> bool:
        """Whether a skill has a say in where it goes. A jump with no target simply stays on the path."""
        hindered = False
        for instance in state.skills.running:
            if instance.flight and instance.flight.goal and instance.flight.contact is None:
                progress.strayed = True
                return True
            hindered = hindered or instance.skill.move_factor < 1.0
        if hindered and not state.motor.grounded:
            progress.strayed = True
        return hindered or root_velocity(self._character, state) is not None

    def _toward(self, x: float, y: float, yaw: float, progress: PathState, state: AgentState) -> Intent:
        motor = state.motor
        dx, dy = x - motor.soles[0], y - motor.soles[1]
        gap, step = math.hypot(dx, dy), progress.speed * TICK
        if gap - step > BRUSHED * self._settings.radius:
            if gap - step > self._settings.radius:
                return self._give_up(progress, state)
            if motor.blocker and motor.blocker != progress.brushed:
                self._warn_of_brush(progress, state)
                progress.brushed, progress.brushed_at = motor.blocker, state.time
        elif progress.brushed_at is not None:
            self._warn_of_brush(progress, state)
        most = step + (CATCH_UP * self._settings.walk_speed + self._settings.acceleration * TICK) * TICK
        rate = min(most / gap, 1.0) / TICK if gap else 0.0
        carried = motor.platform_velocity
        return Intent((dx * rate - carried[0], dy * rate - carried[1]), yaw, planned=True)

    @staticmethod
    def _warn_of_brush(progress: PathState, state: AgentState) -> None:
        """Only once the agent is past the obstacle: one that stops it gets a warning of its own."""
        if progress.brushed_at is not None:
            text = f'"{progress.brushed}" is in the way: move it or the path'
            state.note(LogKind.WARNING, PATH, text, time=progress.brushed_at)
            progress.brushed_at = None

    def _give_up(self, progress: PathState, state: AgentState) -> Intent:
        obstacle = state.motor.blocker or progress.brushed or state.motor.support
        cause = f'"{obstacle}" blocks the path' if obstacle else "The path is blocked"
        if pinned := next((one for one in self._nodes[progress.node :] if one.due is not None), None):
            frame = self._schedule.frame_of(state.time)
            raise SurefootError(
                f'Cannot reach "{pinned.name}". Frame {frame:.0f}: {cause}; move it or the path'
            )
        text = f"{cause}, so it stops there: move it or the path, or jump it"
        state.note(LogKind.WARNING, PATH, text)
        self._block(text, state, fatal=False)
        return STAND

    def _carried_along(self, progress: PathState, state: AgentState) -> Intent:
        """Along the line at the speed that the running skills give or allow, but not past a stop."""
        line = progress.detour or self._path.line
        move_factor, change = factors(state)[0], self._braking * TICK
        shown = state.skills.shown[self._character.layers[0].name]
        if shown and (rolling := root_velocity(self._character, state)):
            change = coasting(self._character, shown.skill) * TICK
            speed = max(rolling[1], progress.speed - change, 0.0)
        else:
            holding = state.time < progress.leave_at or move_factor == 1.0
            limit = float(np.interp(progress.distance, line.distances, line.limits))
            wanted = (
                0.0
                if holding
                else min(
                    move_factor * (self._nodes[progress.node].speed or progress.cruise or self._path.speed),
                    limit,
                )
            )
            speed = min(max(wanted, progress.speed - change), progress.speed + change)
        while not progress.detour and self._rolls_past(progress, speed):
            self._arrive(progress, state)
        node = self._nodes[progress.node]
        end = line.length if progress.detour else progress.distance if node.flown else node.distance
        left = max(end - progress.distance, 0.0)
        progress.speed = min(speed, math.sqrt(2.0 * self._braking * left), left / TICK)
        if not progress.speed:
            return STAND
        before, after = line.at(progress.distance + np.array([0.0, progress.speed * TICK]))
        progress.distance += progress.speed * TICK
        x, y = ((after - before) / TICK).tolist()
        most = self._path.agility.turn_speed * TICK
        turn = math.remainder(line.yaw_at(progress.distance) - state.motor.yaw, math.tau)
        return Intent((x, y), state.motor.yaw + min(max(turn, -most), most), planned=True)

    def _rolls_past(self, progress: PathState, speed: float) -> bool:
        """Whether the character is at a path node with no stop, jump or skill."""
        node = self._nodes[progress.node]
        if node.stops or node.flown or node.skill or node.due is not None:
            return False
        near = node.distance - progress.distance < speed**2 / self._braking
        return near and not self._nodes[progress.node + 1].flown

    def _plan(self, progress: PathState, state: AgentState) -> None:
        node, agility = self._nodes[progress.node], self._path.agility
        if progress.node:
            self._rejoin(progress, state)
            progress.cruise = self._schedule.cruise(progress, state.time)
        pace = self._schedule.pace(progress, progress.cruise or self._path.speed)
        line = progress.detour or self._path.line
        if node.stops and node.due is None and node.facing is not None and progress.node:
            pace = pace.lasting(turn_time(math.remainder(node.facing - state.motor.yaw, math.tau), agility))
        turning = self._schedule.facing_seconds(progress.node)
        progress.rows = timetable(line, pace, state.motor.yaw, node.facing, agility, TICK, turning)
        progress.row, progress.turning_from = 0, len(progress.rows) - int(turning / TICK) if turning else None
        if len(progress.rows):
            fastest = min(node.speed or progress.cruise, float(pace.speeds.max()))
            progress.running = self._settings.is_run(fastest)

    def _rejoin(self, progress: PathState, state: AgentState) -> None:
        line, here = progress.detour or self._path.line, np.array(state.motor.soles[:2])
        end = line.length if progress.detour else self._nodes[progress.node].distance
        start = min(progress.distance, end)
        gap = math.dist(line.at(progress.distance), here)
        if progress.strayed:
            progress.strayed, progress.speed = False, 0.0
        if gap > BRUSHED * self._settings.radius:
            ahead = line.between(start, min(start + 2.0 * gap, end))
            start = nearest_along(line.at(ahead), ahead, here)
            way_back = detour(line, (start, end), here, self._path.agility)
            progress.distance = start
            if way_back is not line:
                progress.detour, progress.distance = way_back, 0.0

    def _arrive(self, progress: PathState, state: AgentState) -> None:
        node = self._nodes[progress.node]
        self._warn_of_brush(progress, state)
        if node.due is not None and progress.node and not node.flown:
            self._check_on_mark(node, progress, state)
        if progress.detour or node.flown:
            beyond = math.dist(state.motor.soles[:2], node.spot[:2]) if not node.stops else 0.0
            progress.distance = node.distance + min(beyond, progress.speed * TICK)
        if node.stops:
            progress.speed = 0.0
            progress.leave_at = max(state.time if node.due is None else node.due, 0.0) + node.hold
        progress.rows = progress.detour = None
        progress.over = progress.node + 1 == len(self._nodes)
        progress.node += not progress.over
        if node.skill and (refusal := self._request(Request(node.skill)).refusal):
            text = f'"{node.skill.name}" cannot start at "{node.name}": {refusal.text}'
            state.note(LogKind.WARNING, PATH, text)

    def _check_on_mark(self, node: PathNode, progress: PathState, state: AgentState) -> None:
        if node.spot[2] - state.motor.soles[2] > self._settings.height and not self._path.query.world.movers:
            raise SurefootError(f'Cannot reach "{node.name}": the path leads below it; add a jump or a ramp')
        if math.dist(state.motor.soles[:2], node.spot[:2]) > ON_MARK + progress.speed * TICK:
            obstacle = state.motor.blocker or progress.brushed or state.motor.support
            raise SurefootError(f'Cannot reach "{node.name}": "{obstacle}" is in the way; move one of them')

    def _wind_up(self, ticks_left: int, progress: PathState, state: AgentState) -> None:
        """Starts a running jump so that it launches as the take-off is reached."""
        if progress.jump or self._nodes[progress.node].stops:
            return
        if self._nodes[progress.node + 1].flown:
            seconds = ticks_left * TICK
            if seconds <= max(self._schedule.wind_up(progress.speed), TICK) + TIME_SLACK:
                self._take_off(progress.node + 1, seconds, progress, state)

    def _take_off(self, landing: int, wind_up: float, progress: PathState, state: AgentState) -> None:
        skill, node = self._schedule.jump, self._nodes[landing]
        seconds = self._schedule.flight_time(landing, state.time + wind_up)
        leap = replace(
            skill.jump.leap,
            strength=Strength.FLIGHT_TIME,
            flight_time=seconds,
            target=node.name,
            intensity=1.0,
        )
        progress.jump = self._request(
            Request(skill, leap=leap, point=node.spot, facing=node.facing, wind_up=wind_up)
        )
        if refusal := progress.jump.refusal:
            frame = self._schedule.frame_of(state.time)
            raise SurefootError(f'Cannot jump to "{node.name}" on frame {frame:.0f}: {refusal.text}')

    def _watch_jump(self, jump: RequestHandle, progress: PathState, state: AgentState) -> None:
        flight, node = jump.instance.flight if jump.instance else None, self._nodes[progress.node]
        running = jump.status is RequestStatus.RUNNING
        if flight is None or flight.launch is None:
            progress.jump = jump if running else None
            return
        if not node.flown:  # It ran off the edge before the take-off, and jumped from there.
            self._arrive(progress, state)
            node = self._nodes[progress.node]
        progress.speed = state.motor.ground_speed
        if flight.contact is None and running and flight.goal:
            return
        if flight.miss or flight.contact is None:
            cause = f'"{flight.blocker}" is in the way' if flight.blocker else "the jump is interrupted"
            raise SurefootError(flight.miss or f'Cannot land on "{node.name}": {cause}')
        progress.jump = None
        self._arrive(progress, state)
