"""Gives each agent a navigator, which it shares with others like it and with later bakes."""

from collections.abc import Sequence
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from ..collision.shapes import Collider
from ..collision.world import World
from ..model.jump import Leap, Strength
from ..model.skills import SkillKind
from ..motor.ballistics import Gravity
from ..motor.motor import Motor
from ..recent import RecentCache
from .leaps import Athlete
from .mesh.level import Level, forget_soups
from .mesh.tiles import forget_tiles
from .navigator import Navigator

LOOK_EVERY = 0.25
"""Seconds between looks at what moves."""
MOST_KEPT = 24
DEEPEST_DROP = 2.0
"""Heights of the character."""


class Traveller(Protocol):
    """An agent. The runtime is built on this folder, so its classes cannot be named here."""

    motor: Motor
    character: Any
    state: Any
    query: Any


_kept = RecentCache(MOST_KEPT)
_latest: WeakKeyDictionary[Traveller, tuple[Motor, int, Navigator]] = WeakKeyDictionary()


def navigator_of(agent: Traveller) -> Navigator:
    """Shared by agents with the same capsule, jump and level. It is a new one once something has moved."""
    motor, time = agent.motor, agent.state.time
    look = int(time / LOOK_EVERY) if motor.world.movers else 0
    latest = _latest.get(agent)
    if latest and latest[:2] == (motor, look):
        return latest[2]
    athlete, signs, world = _athlete(agent), agent.query.signs, motor.world
    still, moving = _level(world.colliders), _level(tuple(world.moving(time)))
    navigator = _kept.get(
        (motor.settings, athlete, signs.digest, still, moving, world.floor),
        lambda: Navigator(
            motor.settings,
            World((*still.colliders, *moving.colliders), None, world.floor),
            athlete,
            signs,
            (still, moving),
        ),
    )
    if latest:
        navigator.rooms |= latest[2].rooms
    else:
        navigator.rooms.add(navigator.enclosure(agent.state.motor.soles))
    _latest[agent] = motor, look, navigator
    return navigator


def forget_navigators() -> None:
    _kept.clear()
    forget_tiles()
    forget_soups()


def _level(colliders: Sequence[Collider]) -> Level:
    """Shapes outlive a bake, so the next one finds the same level, with the links that have been flown."""
    return _kept.get(
        tuple([(one.name, one.shape, one.to_world) for one in colliders]), lambda: Level(colliders)
    )


def _athlete(agent: Traveller) -> Athlete | None:
    character, motor = agent.character, agent.motor
    skill = character.skills.get(character.controller.jump)
    if skill is None or skill.kind is not SkillKind.JUMP:
        return None
    height = own_height(skill.jump.leap, motor.gravity)
    drop = character.controller.navigation.deepest_drop or DEEPEST_DROP * motor.settings.height
    return Athlete(motor.settings, character.handling, motor.gravity, height, drop)


def own_height(leap: Leap, gravity: Gravity) -> float:
    """How high a character's jump goes when it is not aimed."""
    if leap.strength is Strength.IMPULSE:
        return max(leap.impulse[2] * leap.intensity / leap.mass, 0.0) ** 2 / (2.0 * gravity.rise)
    if leap.strength is Strength.FLIGHT_TIME:
        return 0.5 * (leap.flight_time / (gravity.rise**-0.5 + gravity.fall**-0.5)) ** 2
    return leap.height * leap.intensity**2
