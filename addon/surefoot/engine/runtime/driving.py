"""Turns an intent and the running skills into what the motor is asked to do."""

import math

from ..clips.rolls import goes_forward
from ..clock import TICK
from ..maths.placement import to_character, to_world
from ..motor.motor import MoveCommand
from ..motor.steering import heading
from .character import Character
from .intent import Intent
from .momentum import coasting, pushed, runs_on_landing, steered_in_air, turn_allowed
from .state import AgentState

TURN_EASING, NATURAL_TURN_EASING = 0.12, 0.2
"""Seconds in which a turn comes up to its full speed, so that the arms are not flung round."""
TURN_BRAKING = 1.4
"""2 would brake a turn at the last moment; less leaves room for the ticks."""
CREEPING = 1e-7
"""Radians a second; a slower turn is none."""
FACED = 2.0 * CREEPING * TICK
"""Radians; a turn with less left would be that slow."""


def factors(state: AgentState) -> tuple[float, float]:
    """The lowest move factor and turn factor among the running skills."""
    move_factor = turn_factor = 1.0
    for instance in state.skills.running:
        skill = instance.skill
        if skill.move_factor < move_factor:
            move_factor = skill.move_factor
        if skill.turn_factor < turn_factor:
            turn_factor = skill.turn_factor
    return move_factor, turn_factor


def desired_move(character: Character, intent: Intent, state: AgentState) -> MoveCommand:
    """As much of the intent as the running skills and the character's turning allow."""
    if character.is_natural:
        _look_ahead(character, intent, state)
    if intent.planned:
        return MoveCommand(intent.velocity, intent.facing, exact=intent.facing is not None)
    move_factor, turn_factor = factors(state)
    velocity = None
    if intent.velocity is not None and move_factor:
        velocity = (intent.velocity[0] * move_factor, intent.velocity[1] * move_factor)
    yaw = _turned(character, intent, state, turn_factor)
    if intent.climb is not None:
        return MoveCommand(intent.velocity, yaw, exact=True, climb=intent.climb)
    if not (character.is_natural and state.motor.grounded):
        if velocity is None and character.is_natural and runs_on_landing(character.handling, state):
            velocity = state.motor.velocity[:2]
        elif velocity is not None and character.is_natural:
            velocity = steered_in_air(character.handling, state, velocity)
        return MoveCommand(velocity, yaw, turn_factor)
    if velocity is None and state.motor.velocity[:2] == (0.0, 0.0):
        return MoveCommand(None, yaw, turn_factor)
    facing = intent.facing if intent.turn is None and turn_factor and character.handling.turn_speed else None
    return MoveCommand(pushed(character.handling, state, velocity or (0.0, 0.0), facing), yaw, exact=True)


def _look_ahead(character: Character, intent: Intent, state: AgentState) -> None:
    """Tells the steps how much turning and braking is to come."""
    steps, motor = state.steps, state.motor
    steps.to_stop, steps.to_turn = intent.to_stop, intent.to_turn
    if intent.planned:
        return
    if intent.velocity is None:
        steps.to_stop = character.handling.braking_distance(motor.ground_speed)
    if intent.facing is not None and intent.turn is None and not intent.to_turn:
        steps.to_turn = math.remainder(intent.facing - motor.yaw, math.tau)


def _turned(character: Character, intent: Intent, state: AgentState, turn_factor: float) -> float | None:
    """The yaw after the coming tick; None if it stays."""
    left = 0.0 if intent.facing is None else math.remainder(intent.facing - state.motor.yaw, math.tau)
    if not (state.turn_rate or intent.turn) and abs(left) < FACED:
        return None
    handling, grounded, rate = character.handling, state.motor.grounded, 0.0
    top = handling.turn_speed * turn_factor * (1.0 if grounded else character.controller.motor.air_turn)
    gain = handling.turn_speed / (NATURAL_TURN_EASING if character.is_natural else TURN_EASING)
    if intent.turn is not None:
        rate = intent.turn * turn_factor
    elif intent.facing is not None:
        if character.is_natural and grounded and not character.controller.motor.strafe:
            left = turn_allowed(handling, state, left)
        # As fast as still lets it slow down in time.
        rate = math.copysign(min(math.sqrt(TURN_BRAKING * gain * abs(left)), 0.5 * abs(left) / TICK), left)
    rate = min(max(rate, -top, state.turn_rate - gain * TICK), top, state.turn_rate + gain * TICK)
    state.turn_rate = rate if abs(rate) > CREEPING else 0.0
    return state.motor.yaw + rate * TICK if state.turn_rate else None


def with_root_motion(character: Character, command: MoveCommand, state: AgentState) -> MoveCommand:
    """A travelling clip that has the legs moves and turns the character, while it is on the ground."""
    motion = _root_motion(character, state)
    if motion is None:
        return command
    right, forward, turn = motion
    yaw = heading(character.controller.motor, state.motor.yaw, command, False, TICK)
    return MoveCommand(to_world(right, forward, yaw), yaw + turn, exact=True)


def root_velocity(character: Character, state: AgentState) -> tuple[float, float] | None:
    """To the right and forward, in the coming tick; None when no clip is moving the character."""
    motion = _root_motion(character, state)
    return motion and motion[:2]


def _root_motion(character: Character, state: AgentState) -> tuple[float, float, float] | None:
    """The `root_velocity`, and the yaw that the coming tick adds."""
    instance = state.skills.shown[character.layers[0].name]
    if (
        not instance
        or instance.flight
        or instance.skill.loops
        or instance.end is not None
        or not instance.skill.root_motion
        or not state.motor.grounded
    ):
        return None
    clip = character.library.clip(instance.skill.clip, cyclic=False)
    if clip.travel is None:
        return None
    span = clip.duration - sum(instance.trim)
    fractions = (min(instance.passes + step / instance.period, 1.0) for step in (0.0, TICK))
    now, then = (instance.trim[0] + span * fraction for fraction in fractions)
    x, y, _ = ((clip.travelled(then) - clip.travelled(now)) / TICK).tolist()
    right, forward = to_character(x, y, clip.turned(now))
    if character.is_natural and goes_forward(clip):
        entry = state.trace.path[round(instance.start / TICK)]
        lost = coasting(character, instance.skill) * (state.time + TICK - instance.start)
        if (kept := to_character(*entry.velocity[:2], entry.yaw)[1] - lost) > 0.0:
            forward = max(forward, kept)
    return right, forward, clip.turned(then) - clip.turned(now)
