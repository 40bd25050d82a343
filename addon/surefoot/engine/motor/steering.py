"""Turns a drive into a heading and a velocity."""

from math import hypot, remainder, tau

from ..maths.geometry import Pair
from ..schema import Triple
from .settings import MotorSettings
from .state import MotorState, MoveCommand

CUT_RISE = 0.4
"""The share of its launch speed that a jump may keep once the button is up."""


def heading(settings: MotorSettings, yaw: float, drive: MoveCommand, flying: bool, dt: float) -> float:
    if drive.yaw is None:
        return yaw
    turn = remainder(drive.yaw - yaw, tau)
    if drive.exact:
        return yaw + turn
    limit = settings.turn_speed * drive.turn_factor * (settings.air_turn if flying else 1.0) * dt
    return yaw + max(-limit, min(turn, limit))


def ground_velocity(settings: MotorSettings, velocity: Triple, drive: MoveCommand, dt: float) -> Pair:
    wish = drive.velocity or (0.0, 0.0)
    return wish if drive.exact else toward(velocity, wish, settings.acceleration * dt)


def air_velocity(settings: MotorSettings, state: MotorState, drive: MoveCommand, dt: float) -> Triple:
    """The velocity at the start of a step in the air. A launch is taken as it is."""
    if drive.launch is not None:
        return drive.launch
    vx, vy, vz = state.velocity
    if drive.cut_rise and settings.variable_jump and state.launch_speed > 0.0:
        vz = min(vz, CUT_RISE * state.launch_speed)
    if drive.velocity is None:
        return vx, vy, vz
    change = settings.acceleration * settings.air_control * dt
    x, y = drive.velocity if drive.exact else toward(state.velocity, drive.velocity, change)
    if state.slope is not None:
        # Steering into a slope would brake the slide, and hold the character up.
        out_x, out_y = state.slope
        inward = min((x - vx) * out_x + (y - vy) * out_y, 0.0)
        x, y = x - inward * out_x, y - inward * out_y
    return x, y, vz


def toward(velocity: Triple, wish: Pair, change: float) -> Pair:
    dx, dy = wish[0] - velocity[0], wish[1] - velocity[1]
    gap = hypot(dx, dy)
    return wish if gap <= change else (velocity[0] + dx * change / gap, velocity[1] + dy * change / gap)
