"""How a Natural character goes over the ground: mostly the way that it faces, and never abruptly."""

import math
from typing import TypeVar

from ..clips.rolls import running_trim
from ..clock import TICK
from ..maths.arrays import Array
from ..maths.geometry import Pair
from ..maths.placement import heading
from ..model.jump import Strength
from ..model.skills import Skill
from ..motor.handling import Handling
from ..motor.steering import toward
from .character import Character
from .state import AgentState

SIDESTEP = 0.3
"""Of the walk speed: how fast a body goes in any direction, whichever way it faces."""
VEERING = math.radians(25.0)
"""How far off its front a body pushes."""
TURNING_BACK = math.radians(120.0)
"""With this much left to turn, it does not push at all."""
LEAST_SLIP = math.radians(20.0)
SLIP = 0.45
"""The hips turn ahead of the travel: by `LEAST_SLIP` in a run, and square to it at this share of a walk."""
FLOWING = 0.7
"""Of the walk speed: any slower, and a roll or a landing ends standing."""
CLIMBING = 1.1
"""At 45°, up or down, covering the same ground takes this much longer again."""
STRAIGHTENING = 0.25
"""Seconds."""

Slope = TypeVar("Slope", float, Array)


def slope_factor(slope: Slope) -> Slope:
    """The share of its speed that a character keeps where the ground rises or falls by `slope` in 1."""
    return 1.0 / (1.0 + CLIMBING * slope)


def trim_at_speed(character: Character, skill: Skill, speed: float) -> tuple[float, float]:
    """The seconds to leave off each end of a skill's clip, so that a roll flows out of a run and into it."""
    plain = skill.root_motion and not (skill.loops or skill.events or skill.duration or skill.fatal)
    if not (character.is_natural and plain and speed > FLOWING * character.handling.walk_speed):
        return 0.0, 0.0
    return running_trim(character.rig, character.library.clip(skill.clip, cyclic=False)) or (0.0, 0.0)


def coasting(character: Character, skill: Skill) -> float:
    """How quickly a character loses the speed with which it came into a clip that travels."""
    rolls = any(trim_at_speed(character, skill, math.inf))
    return character.handling.gentle if rolls else character.handling.hard


def runs_on_landing(handling: Handling, state: AgentState) -> bool:
    """Whether a flight that nobody steers has a run's momentum, which its legs will have to take up."""
    flights = [instance.flight for instance in state.skills.running if instance.flight]
    leaps = any(flight.aimed or flight.leap.strength is Strength.IMPULSE for flight in flights)
    return not leaps and state.motor.ground_speed > FLOWING * handling.walk_speed


def steered_in_air(handling: Handling, state: AgentState, wish: Pair) -> Pair:
    """A body that has left the ground in its stride can still be steered, but gains no speed."""
    speed = state.motor.ground_speed
    if speed < FLOWING * handling.walk_speed or not any(one.flight for one in state.skills.running):
        return wish
    share = speed / max(math.hypot(*wish), speed)
    return wish[0] * share, wish[1] * share


def pushed(handling: Handling, state: AgentState, wish: Pair, facing: float | None) -> Pair:
    """The velocity for the coming tick. The body holds back until it has come round to `facing`."""
    motor = state.motor
    asked, factor = math.hypot(*wish), slope_factor(state.gait.climb)
    x, y = wish[0] * factor, wish[1] * factor
    if facing is not None and asked:
        left = math.remainder(facing - motor.yaw, math.tau)
        free = min(SIDESTEP * handling.walk_speed / asked, 1.0)
        back = math.cos(TURNING_BACK)
        ahead = (1.0 - free) * max(math.cos(left) - back, 0.0) / (1.0 - back)
        lag = min(max(left, -VEERING), VEERING) - left
        cosine, sine = free + ahead * math.cos(lag), ahead * math.sin(lag)
        x, y = x * cosine - y * sine, x * sine + y * cosine
    speed = max(motor.ground_speed, math.hypot(x, y))
    push = handling.acceleration(speed)
    return toward(motor.velocity, _straightening(motor.velocity[:2], (x, y), push), push * TICK)


def _straightening(velocity: Pair, wish: Pair, push: float) -> Pair:
    """What to aim for now. A body far below its speed would otherwise go askew until it has reached it."""
    (x, y), asked = velocity, math.hypot(*wish)
    if asked < push * STRAIGHTENING:
        return wish
    along, askew = (x * wish[0] + y * wish[1]) / asked, abs(x * wish[1] - y * wish[0]) / asked
    share = min((max(along, 0.0) + push * STRAIGHTENING + 2.0 * askew) / asked, 1.0)
    return wish[0] * share, wish[1] * share


def turn_allowed(handling: Handling, state: AgentState, left: float) -> float:
    """As much of the turn `left` as leaves the hips near enough to the way that the body is going."""
    x, y, _ = state.motor.velocity
    slip = max(2.0 * math.atan2(SLIP * handling.walk_speed, math.hypot(x, y)), LEAST_SLIP)
    way = math.copysign(1.0, left)
    ahead = way * math.remainder(state.motor.yaw - heading(x, y), math.tau)
    # A body that is going backward or being pushed aside is free to come round.
    if ahead > 0.5 * math.pi or slip > 0.5 * math.pi:
        return left
    return way * min(abs(left), max(slip - ahead, 0.0))
