"""Moves through blend spaces as the inputs and the character's speed change."""

import math

from ..clips import made_gaits
from ..clips.blend_space import clip_weights
from ..clock import TICK
from ..maths.placement import to_character
from ..model.motions import FORWARD, RIGHT, SPEED, VERTICAL, Point, Space, Weights, nested
from ..model.skills import Skill
from .character import Character
from .skill_instance import SkillInstance
from .state import AgentState

SAME_POINT = 1e-3
SLOWEST = 0.15
"""Of the walk speed; slower than this, the way it is going is taken from the input."""
CROSSING = 3.0
"""Times a motion's smoothing: the least time in which a clip's weight goes from nothing to full."""


class BlendSpacePlayer:
    def __init__(self, character: Character) -> None:
        self._spaces = character.spaces
        self._motor = character.controller.motor
        motions = {name: space.motion for name, space in self._spaces.items()}
        self._within = {name: list(nested(motions, name)) for name in motions}

    def begin(self, instance: SkillInstance, state: AgentState) -> Weights:
        """A skill goes on from another that plays the same motion."""
        name = instance.skill.motion
        if not name:
            return ((lone_clip(instance.skill), 1.0),)
        for motion in self._within[name]:
            state.trace.players.setdefault(motion.name, set()).add(instance.skill.name)
        twin = next((other for other in state.skills.running if other.skill.motion == name), None)
        if twin:
            instance.aim = twin.aim
            return twin.blend
        self._follow(name, state, at_once=True)
        instance.aim = clip_weights(self._spaces, name, state.gait.points.__getitem__)
        return instance.aim

    def step(self, instance: SkillInstance, state: AgentState) -> bool:
        """Returns whether the skill's blend has changed."""
        name, weights = instance.skill.motion, instance.blend
        if self._follow(name, state):
            aim = clip_weights(self._spaces, name, state.gait.points.__getitem__)
            instance.aim = instance.aim if aim == instance.aim else aim
        if weights is instance.aim:
            return False
        instance.blend = _toward(weights, instance.aim, CROSSING * self._within[name][0].smoothing)
        return True

    def _follow(self, name: str, state: AgentState, at_once: bool = False) -> bool:
        """Eases the points of a motion, and those within it, toward their signals. Says if any moved."""
        moved = False
        for motion in self._within[name]:
            x = self._signal(motion.x, state)
            y = x if motion.space is Space.LINE else self._signal(motion.y, state)
            wanted = x, y
            point = state.gait.points.get(motion.name)
            if at_once or point is None:
                point = wanted
            elif math.dist(point, wanted) > SAME_POINT * math.hypot(x, y) + 1e-6:
                keep = math.exp(-TICK / motion.smoothing) if motion.smoothing else 0.0
                point = (x + (point[0] - x) * keep, y + (point[1] - y) * keep)
            else:
                continue
            state.gait.points[motion.name], moved = point, True
            state.trace.points.setdefault(motion.name, []).append((state.time, *point))
        return moved

    def _signal(self, name: str, state: AgentState) -> float:
        x, y, z = state.motor.velocity
        speed = math.hypot(x, y) + state.steps.effort
        if name not in (RIGHT, FORWARD):
            return speed if name == SPEED else z if name == VERTICAL else state.inputs.values[name]
        least = SLOWEST * self._motor.walk_speed
        # A body that turns to where it is going should not flick through its strafes on the way.
        if not self._motor.strafe:
            return max(speed, least) if name == FORWARD else 0.0
        if speed < least and any(state.inputs.move):
            return state.inputs.move[name == FORWARD] * least / math.hypot(*state.inputs.move)
        return to_character(x, y, state.motor.yaw)[name == FORWARD]


def playing_point(state: AgentState, motion: str) -> Point | None:
    """Where in a blend space the character is; None while no skill plays it."""
    players = state.trace.players.get(motion, ())
    return (
        state.gait.points.get(motion)
        if any(instance.skill.name in players for instance in state.skills.running)
        else None
    )


def lone_clip(skill: Skill) -> str:
    if skill.clip or not skill.loops:
        return skill.clip
    return made_gaits.RUN if "run" in skill.types else made_gaits.WALK if "walk" in skill.types else ""


def _toward(weights: Weights, aim: Weights, seconds: float) -> Weights:
    """However close two samples are, their clips need time to change places."""
    old, new = dict(weights), dict(aim)
    changes = {name: new.get(name, 0.0) - old.get(name, 0.0) for name in old | new}
    needed = max(map(abs, changes.values())) * seconds
    if needed <= TICK:
        return aim
    return tuple((name, old.get(name, 0.0) + change * TICK / needed) for name, change in changes.items())
