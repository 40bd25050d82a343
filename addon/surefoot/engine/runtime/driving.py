"""Turns inputs and running skills into what the motor is asked to do."""

import math

from ..maths.placement import to_world
from ..model.controller import RUN, TURN
from ..motor.motor import MoveCommand
from ..motor.steering import heading
from .character import Character
from .state import TICK, AgentState

TURN_EASING = 0.12
"""Seconds in which a turn comes up to its full speed, so that the arms are not flung round."""


def factors(now: AgentState) -> tuple[float, float]:
    """The lowest move factor and turn factor among the running skills."""
    move_factor = turn_factor = 1.0
    for run in now.roster.running:
        move_factor = min(move_factor, run.skill.move_factor)
        turn_factor = min(turn_factor, run.skill.turn_factor)
    return move_factor, turn_factor


def desired_move(character: Character, now: AgentState, facing: float) -> MoveCommand:
    """What the inputs ask for. `facing` is the yaw at the take's start."""
    settings = character.controller.motor
    move_factor, turn_factor = factors(now)
    right, forward = now.move
    velocity, rate = None, 0.0
    top = settings.turn_speed * turn_factor * (1.0 if now.motor.grounded else settings.air_turn)
    gain = settings.turn_speed / TURN_EASING
    if right or forward:
        x, y = to_world(right, forward, now.motor.yaw if settings.strafe else facing)
        speed = (settings.run_speed if now.inputs[RUN] else settings.walk_speed) * move_factor
        velocity = (x * speed, y * speed) if move_factor else None
        left = math.remainder(math.atan2(x, -y) - now.motor.yaw, math.tau)
        # As fast as still lets it slow down in time.
        rate = math.copysign(min(math.sqrt(1.4 * gain * abs(left)), 0.5 * abs(left) / TICK), left)
    if settings.strafe:
        rate = -now.inputs[TURN] * turn_factor
    rate = min(max(rate, -top, now.turn_rate - gain * TICK), top, now.turn_rate + gain * TICK)
    now.turn_rate = rate if abs(rate) > 1e-7 else 0.0
    return MoveCommand(velocity, now.motor.yaw + rate * TICK if now.turn_rate else None, turn_factor)


def with_root_motion(character: Character, drive: MoveCommand, now: AgentState) -> MoveCommand:
    """A travelling clip that has the legs moves the character, for as long as it is on the ground."""
    velocity = root_velocity(character, now)
    if velocity is None:
        return drive
    yaw = heading(character.controller.motor, now.motor.yaw, drive, False, TICK)
    return MoveCommand(to_world(*velocity, yaw), yaw, exact=True)


def root_velocity(character: Character, now: AgentState) -> tuple[float, float] | None:
    """To the right and forward, in the coming tick; None when no clip is moving the character."""
    showings = now.trace.showings[character.layers[0].name]
    run = showings[-1].run
    if (
        not run
        or run.flight
        or run.skill.loops
        or run.end is not None
        or not run.skill.root_motion
        or not now.motor.grounded
    ):
        return None
    clip = character.library.clip(run.skill.clip, cyclic=False)
    if clip.travel is None:
        return None
    span = clip.duration - sum(run.trim)
    fractions = (min(run.passes + step / run.period, 1.0) for step in (0.0, TICK))
    before, after = (clip.travelled(run.trim[0] + span * fraction) for fraction in fractions)
    left, back, _ = ((after - before) / TICK).tolist()
    return -left, -back
