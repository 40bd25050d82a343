"""Stamps a bake with a digest of what it was made from, which tells when it is out of date."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Scene, ViewLayer

from ....engine.model.camera import CameraSettings
from ....engine.model.controller import FORMAT, Controller
from ....engine.model.navigation import OF_NEXT_ORDER, NavigationSettings
from ....engine.model.take import Take
from ....engine.schema import Link, linked
from ...actions.slots import all_curves
from ...character.sessions import Session
from ...data import properties
from ...data.store import SurefootRecord
from ...timeline import frame_rate
from ...world.collider_cache import revision
from ...world.collider_choice import chosen_objects, is_characters, may_move
from .output import SimulatedTake

MADE_FROM = f"surefoot_made_from_{FORMAT}"
"""A new format has new settings, and so another digest for the same character."""


@dataclass(frozen=True, eq=False)
class Stamp:
    session: Session

    def commit(self, record: SurefootRecord) -> list[str]:
        session, take = self.session, properties.read(record.take, Take)
        assert record.bake
        record.bake[MADE_FROM] = digest(
            session.bound.character.controller, take, session.scene, session.view_layer
        )
        return []


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> Stamp:
    return Stamp(simulated.session)


def is_stale(record: SurefootRecord, now: str) -> bool:
    """A bake of an earlier format has no such stamp, and is left in peace."""
    return record.bake is None or record.bake.get(MADE_FROM, now) != now


def digest(controller: Controller, take: Take, scene: Scene, view_layer: ViewLayer) -> str:
    """Of the take, the controller, the level and the targets. Not of clips' keys or other characters."""
    settings, named = _described(controller)
    names = [*linked(take, Link.OBJECT), *named]
    targets = [_look(found) for name in names if (found := properties.find(Link.OBJECT, name))]
    level = _level(revision(), scene.name_full, view_layer.name, controller.motor.colliders)
    world = frame_rate(scene), scene.use_gravity, scene.gravity[:], level
    return _hashed(repr((settings, replace(take, name=""), targets, world)).encode())


@lru_cache(maxsize=8)
def _described(controller: Controller) -> tuple[str, list[str]]:
    """Its digest and the objects that it names, worked out once for a whole crowd."""
    controller = _as_it_bakes(controller)
    return _hashed(repr(controller).encode()), list(linked(controller, Link.OBJECT))


def _as_it_bakes(controller: Controller) -> Controller:
    """Without the settings that no bake of the character depends on."""
    machines = tuple(
        replace(machine, states=tuple(replace(state, column=0, row=0) for state in machine.states))
        for machine in controller.machines
    )
    inputs = tuple(replace(entry, key="") for entry in controller.inputs)
    unset = {name: getattr(NavigationSettings(), name) for name in OF_NEXT_ORDER}
    routes = replace(controller.navigation, **unset)
    return replace(controller, camera=CameraSettings(), machines=machines, inputs=inputs, navigation=routes)


@lru_cache(maxsize=1)
def _level(_revision: int, scene: str, view_layer: str, colliders: str) -> str:
    """Read once for a whole crowd."""
    layer = next(found for found in bpy.data.scenes if found.name_full == scene).view_layers[view_layer]
    return _hashed(repr(sorted(map(_look, chosen_objects(layer, colliders, ())))).encode())


def _look(found: Any) -> str:
    """Where an object is and what shape it has, whichever frame is showing."""
    if is_characters(found):
        return ""
    action = found.animation_data and found.animation_data.action
    parts = [_points(curve.keyframe_points, 2) for curve in (all_curves(action) if action else ())]
    if not may_move(found):
        parts.append(np.array(found.matrix_world, np.float32).tobytes())
    if found.type == "MESH":
        parts.append(_points(found.data.vertices, 3))
    for spline in found.data.splines if found.type == "CURVE" else ():
        parts += [_points(spline.points, 4)]
        parts += [_points(spline.bezier_points, 3, name) for name in ("co", "handle_left", "handle_right")]
    return _hashed(b"".join(parts))


def _points(items: Any, size: int, name: str = "co") -> bytes:
    values = np.empty(len(items) * size, np.float32)
    items.foreach_get(name, values)
    return values.tobytes()


def _hashed(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
