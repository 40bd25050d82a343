"""Reads what a simulation needs of the scene."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial

import bpy
import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...engine.collision.world import World
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, triple
from ...engine.maths.placement import FORWARD, yaw_of
from ...engine.model.navigation import NavigationSettings
from ...engine.model.pins import PinTarget
from ...engine.runtime.scene_query import Mark, SceneQuery
from ...engine.schema import Link
from ..data import properties
from ..data.properties import find, shortest
from ..data.store import store_of
from ..evaluation.frames import at_frame, sample_frames
from ..rig.aiming import aim_point
from ..rig.mount import mount_moves
from ..timeline import frame_rate
from .bystanders import read_bystanders
from .collider_choice import may_move
from .colliders import read_world
from .curves import read_curve
from .signs import read_signs


@contextmanager
def open_query(
    rig: Object,
    scene: Scene,
    view_layer: ViewLayer,
    colliders: str,
    start: float,
    targets: Iterable[str],
    frozen: bool = False,
) -> Iterator[SceneQuery]:
    """Time 0 is the frame `start`. With `frozen`, nothing moves and the current frame is never left."""
    objects = {name: find_object(name, scene) for name in targets}
    with read_world(scene, view_layer, colliders, start, objects.values(), frozen=frozen) as world:
        query = query_in(world, rig, scene, view_layer, start, objects, frozen)
        with nullcontext(query.bystanders) if frozen else read_bystanders(scene, view_layer, [rig]) as others:
            yield replace(query, bystanders=others)


def query_in(
    world: World,
    rig: Object,
    scene: Scene,
    view_layer: ViewLayer,
    start: float,
    targets: Iterable[str],
    frozen: bool = False,
) -> SceneQuery:
    """One character's query in a level that has been read already, with no bystanders."""
    objects = {name: find_object(name, scene) for name in targets}
    if rig in objects.values():
        raise SurefootError(f'"{rig.name}" cannot be its own target: choose another object')
    fps = frame_rate(scene)

    @cache
    def mark(name: str, time: float) -> Mark:
        found = find_object(name, scene)
        if frozen or not (found.animation_data or mount_moves(found)):
            return _mark_of(found)
        with at_frame(scene, start + time * fps):
            return _mark_of(found)

    def number(name: str, time: float) -> float:
        if not isinstance(rig.get(name), int | float):
            raise SurefootError(
                f'The jump takes its intensity from "{name}", which is no input and no number on "{rig.name}"'
            )
        if frozen or not rig.animation_data:
            return float(rig[name])
        with at_frame(scene, start + time * fps):
            return float(rig[name])

    def track(aim: str | PinTarget, times: Array) -> Array:
        target = PinTarget(aim) if isinstance(aim, str) else aim
        found = find_object(target.name, scene)
        if found == rig or found in rig.children_recursive:
            raise SurefootError(
                f'"{target.name}" moves with "{rig.name}", so a skill cannot pin to it: pin the bake instead'
            )
        point = aim_point(found, target)
        if frozen or not (found.animation_data or mount_moves(found)):
            return np.tile(point(found), (len(times), 1))
        return np.array(sample_frames(scene, start + times * fps, lambda: point(found)))

    def curve(name: str, time: float) -> Array:
        found = find_object(name, scene)
        if frozen or not may_move(found):
            return read_curve(found, scene, view_layer, frozen)
        with at_frame(scene, start + time * fps):
            return read_curve(found, scene, view_layer)

    settings = properties.read(store_of(rig).controller.navigation, NavigationSettings)
    signs, text = read_signs(settings, scene, view_layer, frozen), partial(distance_text, scene)
    world = world.view(without=signs.markers) if signs.markers else world
    curves = {name for name, found in objects.items() if found.type == "CURVE"}
    return SceneQuery(
        world, _gravity(scene), fps, start, mark, number, track, text, curve, curves, signs=signs
    )


def find_object(name: str, scene: Scene) -> Object:
    found = find(Link.OBJECT, name)
    if found is None or scene not in found.users_scene:
        raise SurefootError(f'There is no object called "{name}" in this scene: choose another target')
    return found


def distance_text(scene: Scene, distance: float) -> str:
    units = scene.unit_settings
    if units.system == "NONE":
        return f"{distance:.3g}"
    return bpy.utils.units.to_string(units.system, "LENGTH", distance * units.scale_length, precision=3)


def _mark_of(found: Object) -> Mark:
    matrix = np.array(found.matrix_world)
    return Mark(triple(matrix[:3, 3]), float(yaw_of(matrix[:3, :3] @ FORWARD)))


def _gravity(scene: Scene) -> float:
    x, y, z = scene.gravity[:]
    if scene.use_gravity and abs(x) + abs(y) > 0.01 * abs(z):
        raise SurefootError(
            "The scene's gravity pulls sideways: in the Scene properties, point it down along Z"
        )
    return -shortest(z) if scene.use_gravity else 0.0
