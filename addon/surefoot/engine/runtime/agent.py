"""One character in a simulation. It touches no bones."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

from ..clock import THINKING_TICKS, TICK
from ..jobs import Job
from ..maths.geometry import ZERO, Pair
from ..model.controller import MOVE, RUN
from ..model.take import Take
from ..motor.motor import Ground, Motor, MoveCommand, start_motor
from ..motor.state import MotorState
from ..schema import Triple
from .character import Character
from .driving import desired_move, with_root_motion
from .intent import Blocked, Intent, Request, RequestHandle
from .jumping import Jumper
from .machine_runner import MachineRunner
from .presence import Presence, Throng
from .scene_query import Mark, SceneQuery
from .skill_runner import SkillRunner
from .state import AgentState
from .trace import Trace

LONGEST_FALL = 600.0
"""Seconds in the air after which an agent counts as lost."""
KNOCKBACK_SECONDS = 0.35
NUDGE = 0.05
"""Of the walk speed. A slower push leaves no momentum, or a huddle would keep itself creeping."""
STEADY = 2e-3
"""A change in one tick that counts as none: in radians, walk speeds and cycles a second."""


class InputSource:
    """Tells one agent what to do. It only sets inputs, makes requests and gives intents."""

    blocked: Blocked | None = None

    def sense(self, agent: "Agent") -> None:
        """Looks about, before any agent decides. It changes nothing that another agent can see."""

    def decide(self, agent: "Agent") -> None:
        """Sets inputs and requests skills, before the tick's state machines run."""
        raise NotImplementedError

    def intent(self, agent: "Agent") -> Intent | None:
        """How to move, once the machines have run. None leaves that to the sources before this one."""
        raise NotImplementedError

    def is_busy(self, agent: "Agent") -> bool:
        """Whether the source has more to ask for."""
        raise NotImplementedError

    def is_idle(self, agent: "Agent") -> bool:
        """Whether it will want nothing new before the next tick on which crowds think."""
        return False

    def displaced(self, agent: "Agent") -> None:
        """The agent has been put somewhere else, so any way that was planned for it is void."""


class Agent:
    """A `Simulation` calls its stages in order: `sense`, `decide`, `intent`, `move`, `record`."""

    def __init__(self, character: Character, take: Take, query: SceneQuery, name: str = "") -> None:
        """`query` counts time from the take's start. `name` is the armature object's."""
        self.name = name
        self.company: Mapping[str, Agent] = {}
        """All the agents of its simulation, by name. `others` also has those that are not simulated."""
        self.commons: dict[Hashable, Any] = {}
        """What the input sources of all those agents share, such as a flow field."""
        self.throng: Throng | None = None
        self.coasts = False
        """Until it next thinks, it only goes on as it is going: `coast` takes the place of the stages."""
        self.is_over = False
        """Its take has ended, so it stands where it is while the others go on."""
        self.take, self.query, start = take, query, take.start
        self.sources: list[InputSource] = []
        self.motor, placed, self.start_messages = self._start_motor(character)
        if not character.walks and not placed.grounded:
            placed = placed._replace(ground=Ground.FLOATING)
        self.work: Job[None] | None = None
        """Long work that a source needs done by the next tick. A bake does it with a progress bar."""
        self._adopt(character)
        self.state = state = AgentState(placed, health=character.controller.company.health)
        state.inputs.values = dict.fromkeys(character.controller.input_kinds, 0.0)
        state.trace.path.append(placed)
        state.trace.phase = start.phase
        state.machines = [runner.begin(state) for runner in self._machines]
        self._skills.show(state)
        self._before, self._command, self._moving = placed, MoveCommand(), False

    @property
    def trace(self) -> Trace:
        return self.state.trace

    @property
    def blocked(self) -> Blocked | None:
        return next((source.blocked for source in self.sources if source.blocked), None)

    @property
    def frame(self) -> float:
        return self.take.start.frame + self.state.time * self.query.fps

    @property
    def responds(self) -> bool:
        """Whether other characters can change what it does. A take of a fitted length goes on for that."""
        return not self.take.played and (self.take.fit_length or not self.is_over)

    @property
    def presence(self) -> Presence:
        motor, controller = self.state.motor, self.character.controller
        return Presence(
            self.name,
            motor.soles,
            (0.0, 0.0, 0.0) if self.is_over else motor.velocity,
            motor.yaw,
            controller.motor.radius,
            controller.motor.height,
            controller.company.team,
            self.state.health > 0.0,
        )

    def others(self) -> list[Presence]:
        """Every other character as it is now, simulated or not."""
        agents = [other.presence for other in self.company.values() if other is not self]
        return [*agents, *self.query.bystanders.presences(self.frame)]

    def presence_of(self, name: str) -> Presence | None:
        """None for an object that is no character."""
        if other := self.company.get(name):
            return other.presence
        bystanders = self.query.bystanders
        return (
            bystanders.presences(self.frame)[bystanders.numbers[name]] if name in bystanders.numbers else None
        )

    def locate(self, name: str) -> Mark:
        """Where an object is now. A character is where its soles are."""
        if other := self.presence_of(name):
            return Mark(other.position, other.yaw)
        return self.query.mark(name, self.state.time)

    def retune(self, character: Character) -> None:
        """Goes on from where it is with other motor and skill settings."""
        self.motor = self._start_motor(character)[0]
        self._adopt(character)

    def put(self, soles: Triple, facing: float) -> None:
        """Stands it still as near to that spot as there is room."""
        state, motor = self.state, self.motor
        placed = start_motor(
            motor.settings, motor.world, self.query.gravity, soles, facing, ZERO, state.time
        )[1]
        state.motor, state.disturbed = placed._replace(carry=state.motor.carry), state.time
        state.knock, state.turn_rate = None, 0.0

    def set_input(self, name: str, value: float) -> None:
        inputs = self.state.inputs
        if value and not inputs.values[name]:
            inputs.pressed.add(name)
        inputs.values[name] = value
        self.trace.inputs.setdefault(name, []).append((self.state.time, value))

    def set_move(self, right: float, forward: float) -> None:
        """Sets the move input, as a stick that is pushed at most all the way."""
        push = math.hypot(right, forward)
        self.state.inputs.move = (right / max(push, 1.0), forward / max(push, 1.0))
        self.set_input(MOVE, min(push, 1.0))

    def hold_gait(self, moving: bool, running: bool) -> None:
        """Holds move and run as a player would, so that the machines follow a source that steers."""
        if self.state.inputs.move != (0.0, moving):
            self.set_move(0.0, float(moving))
        if self.state.inputs.values[RUN] != running:
            self.set_input(RUN, float(running))

    def request(self, request: Request) -> RequestHandle:
        """Starts a skill from outside the state machines, which follow it."""
        state, skill = self.state, request.skill
        machines = list(zip(self._machines, state.machines, strict=True))
        leaving = next(filter(None, (runner.leaving(machine, skill) for runner, machine in machines)), None)
        if refusal := self._skills.refusal(skill, state, leaving):
            return RequestHandle(refusal=refusal)
        instance = self._skills.start(request, state)
        for runner, machine in machines:
            runner.follow(instance, machine, state)
        return RequestHandle(instance)

    def sense(self) -> None:
        for source in self.sources:
            source.sense(self)

    def decide(self) -> None:
        """Lets the input sources, and then the state machines, start and stop skills."""
        state = self.state
        for source in self.sources:
            source.decide(self)
        values, asked = state.inputs.values, state.inputs.values[MOVE]
        if state.stepping is not None:
            values[MOVE], state.stepping = float(state.stepping), None
        for number, runner in enumerate(self._machines):
            runner.update(state.machines[number], state)
        values[MOVE] = asked
        if state.skills.changed:
            self._skills.show(state)
        state.inputs.pressed.clear()
        state.events.clear()
        state.blows.clear()

    def intent(self) -> Intent:
        """That of the last source that has one."""
        for source in reversed(self.sources):
            if (intent := source.intent(self)) is not None:
                return intent
        return Intent()

    def move(self, intent: Intent) -> None:
        """Steps the motor by one tick."""
        state = self.state
        command = desired_move(self.character, intent, state)
        self._before, self._moving = state.motor, command.velocity is not None
        if not intent.planned:
            command = with_root_motion(self.character, command, state)
        for instance in state.skills.running:
            if instance.flight:
                command = self.jumper.steer(instance, instance.flight, intent, command, state)
        if state.knock:
            command = self._knocked_back(command, *state.knock)
        self._command, state.motor = command, self.motor.step(state.motor, command, state.time, TICK)

    def coast(self) -> None:
        """In place of `sense`, `decide`, `intent` and `move`."""
        self._before = motor = self.state.motor
        self.state.motor = self.motor.glided(motor, TICK)

    def shift(self, offset: Pair) -> None:
        """Makes the tick's move again, so that it ends that far from where it did."""
        state, before = self.state, self._before
        after, (carried_x, carried_y, _) = state.motor, state.motor.platform_velocity
        x = (after.position[0] + offset[0] - before.position[0]) / TICK - carried_x
        y = (after.position[1] + offset[1] - before.position[1]) / TICK - carried_y
        launch = self._command.launch and (x, y, self._command.launch[2])
        command = self._command._replace(velocity=(x, y), yaw=after.yaw, exact=True, launch=launch)
        self.coasts = False
        state.motor, state.disturbed = self.motor.step(before, command, state.time, TICK), state.time
        if state.motor.grounded and math.hypot(x, y) < NUDGE * self.character.handling.walk_speed:
            state.motor = state.motor._replace(velocity=ZERO)

    def record(self) -> None:
        """Ends the tick: adds it to the trace, and moves the clocks of the running skills on."""
        state, before = self.state, self._before
        state.trace.path.append(state.motor)
        state.tick += 1
        state.time = state.tick * TICK
        self.jumper.note_ground(state)
        if self.coasts:
            self._skills.gait.coast(state)
            self.coasts = state.tick % THINKING_TICKS > 0
            return
        rate, share = state.gait.rate, state.steps.share
        self._skills.gait.step(before, state)
        for instance in tuple(state.skills.running):
            flight = instance.flight
            over = flight and self.jumper.follow(instance, flight, before, state, self._moving)
            self._skills.advance(instance, state, bool(over))
        if self.take.background:
            ticks = -state.tick % THINKING_TICKS
            self.coasts = ticks > 0 and self._is_steady(rate, share, ticks)

    @property
    def is_lost(self) -> bool:
        """Whether the agent has fallen off the level."""
        return self.state.air.lost or self.state.time - self.state.air.last_grounded > LONGEST_FALL

    @property
    def is_settled(self) -> bool:
        """Whether every skill that has an end has reached it, and every fade is over."""
        skills = self.state.skills
        unfinished = any(not one.skill.loops and one.passes < 1.0 for one in skills.running)
        unfinished = unfinished or self.state.time < self.state.roused + 2.5 * TICK
        return not (skills.changed or unfinished or self.state.time < skills.fading_until + TICK)

    def _is_steady(self, rate: float, share: float, ticks: int) -> bool:
        """Whether the last tick changed nothing but its place, and the next ones would not either."""
        state, before, motor = self.state, self._before, self.state.motor
        return (
            abs(motor.yaw - before.yaw) < STEADY
            and math.dist(motor.velocity, before.velocity) < STEADY * self.character.handling.walk_speed
            and abs(state.gait.rate - rate) < STEADY
            and abs(state.steps.share - share) < STEADY
            and not (share and motor.velocity == ZERO)
            and not (state.knock or state.skills.changed or state.steps.stand_in)
            and all(one.skill.loops and not (one.flight or one.skill.events) for one in state.skills.running)
            and all(source.is_idle(self) for source in self.sources)
            and self.motor.can_glide(motor, state.time, ticks * TICK)
        )

    def _knocked_back(self, command: MoveCommand, velocity: Pair, since: float) -> MoveCommand:
        """On the ground it staggers to a halt. In the air it is thrown, and flies on."""
        state, (x, y) = self.state, velocity
        left = 1.0 - (state.time + 0.5 * TICK - since) / KNOCKBACK_SECONDS
        if left > 0.0 and state.motor.grounded and command.launch is None:
            return MoveCommand((x * left, y * left), exact=True)
        state.knock = None
        if state.time > since:
            return command
        return MoveCommand(launch=(x, y, (command.launch or state.motor.velocity)[2]))

    def _start_motor(self, character: Character) -> tuple[Motor, MotorState, list[str]]:
        settings, start, query = character.controller.motor, self.take.start, self.query
        return start_motor(settings, query.world, query.gravity, start.position, start.facing, start.velocity)

    def _adopt(self, character: Character) -> None:
        self.character = character
        self.jumper = Jumper(character, self.motor, self.query, self.take.start.frame)
        self.avoids = character.controller.company.avoid and not self.take.played
        self._skills = SkillRunner(character, self.jumper)
        self._machines = [
            MachineRunner(machine, character.skills, self._skills)
            for machine in character.controller.machines
            if machine.states
        ]
