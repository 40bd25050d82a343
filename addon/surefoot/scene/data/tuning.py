"""A jump's feel as an animator thinks of it: how long it rises and falls. Gravity follows from that."""

from typing import Any

import bpy

SHORTEST = 0.02


def _jump(store: Any) -> tuple[float, float] | None:
    """The jump's height, and the scene's gravity."""
    skill, scene = store.controller.skills.get(store.controller.jump), bpy.context.scene
    return (skill.jump.leap.height, -scene.gravity[2]) if skill and scene and scene.gravity[2] < 0.0 else None


def rise_time(store: Any) -> float:
    jump, scale = _jump(store), store.controller.motor.gravity_scale
    return (2.0 * jump[0] / (jump[1] * scale)) ** 0.5 if jump and scale else 0.0


def fall_time(store: Any) -> float:
    return rise_time(store) / store.controller.motor.fall_gravity**0.5


def set_rise_time(store: Any, seconds: float) -> None:
    if jump := _jump(store):
        falling = fall_time(store)
        store.controller.motor.gravity_scale = 2.0 * jump[0] / (jump[1] * max(seconds, SHORTEST) ** 2)
        set_fall_time(store, falling or seconds)


def set_fall_time(store: Any, seconds: float) -> None:
    if rising := rise_time(store):
        store.controller.motor.fall_gravity = (rising / max(seconds, SHORTEST)) ** 2
