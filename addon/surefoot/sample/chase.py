"""A sample shot: the mannequin is chased across a square full of people."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector

from ..engine.maths.arrays import triple
from ..engine.model.orders import Order, OrderKind
from ..engine.model.take import Key, KeyKind, Start, Take
from ..scene.crowds.copies import blank_copy, parts_of
from ..scene.data import properties
from ..scene.data.store import add_record
from ..scene.render.studio import open_studio
from ..scene.timeline import go_to
from . import palette

SQUARE = (6.0, 4.0)
"""Half its length along X, and half its width."""
START, GOAL, HEAD_START = (-9.5, 0.5, 0.0), (9.0, -0.5, 0.0), 2.5
VIEW, PICTURE_SIZE = (0.35, -1.0, 0.36), (1000, 420)
PEOPLE, SECONDS, SEED = 14, 6.0, 3


def add_chase() -> Object:
    """Into an empty scene. All are baked, and a camera frames the hero and the pursuer. Returns the hero."""
    context: Any = bpy.context
    operators: Any = bpy.ops
    operators.surefoot.add_sample()
    hero, scene = context.object, context.scene
    bpy.data.batch_remove([one for one in scene.objects if hero not in (one, one.parent)])
    scene.frame_end = round(SECONDS * scene.render.fps)
    _add_square()
    hero.location = START
    context.view_layer.objects.active = hero
    operators.surefoot.add_crowd(
        count=PEOPLE, area="Square", seed=SEED, group_size=2, size_variety=0.0, preview=True
    )
    crowd: Any = bpy.data.collections["Crowd"]
    for body in (one for one in crowd.objects if one.type == "MESH"):
        palette.dress(body, "Extra")

    pursuer, body = blank_copy(parts_of(hero))
    pursuer.name, pursuer.location = "Pursuer", (START[0] - HEAD_START, *START[1:])
    for part in (pursuer, body):
        scene.collection.objects.link(part)
    palette.dress(body, "Target")
    run = hero.surefoot.controller.motor.run_speed
    _order(hero, Order(OrderKind.GO_TO, "Exit", speed=0.85 * run, jumps=False))
    _order(pursuer, Order(OrderKind.FOLLOW, hero.name, jumps=False))
    operators.surefoot.simulate_scene()
    hero.surefoot.controller.camera.partner = pursuer
    operators.surefoot.bake_camera()
    return hero


def render_chase(hero: Object, path: Path, percent: int = 100) -> None:
    """The moment at which the hero is half way across."""
    with open_studio(VIEW, samples=12) as studio:
        for frame in range(1, studio.scene.frame_end, 3):
            go_to(studio.scene, frame)
            if (place := studio.evaluated(hero).matrix_world.translation).x > 1.0:
                break
        studio.aim(Vector((place.x - 1.0, 0.0, 0.9)), 12.0)
        render = studio.scene.render
        render.resolution_x, render.resolution_y, render.dither_intensity = *PICTURE_SIZE, 0.0
        render.image_settings.color_mode, render.image_settings.compression = "RGB", 100
        render.resolution_percentage = percent
        studio.render(path)


def _order(rig: Any, order: Order) -> None:
    """A take for the whole shot."""
    start = Start(position=triple(np.array(rig.location)), facing=0.5 * math.pi)
    take = Take("Chase", start, SECONDS, keys=(Key(kind=KeyKind.ORDER, order=order),))
    properties.write(add_record(rig).take, take)


def _add_square() -> None:
    context: Any = bpy.context
    for name, scale, depth in (("Square", SQUARE, 0.0), ("Street", (40.0, 40.0), 0.002)):
        bpy.ops.mesh.primitive_plane_add(location=(0.0, 0.0, -depth))
        context.object.name, context.object.scale.xy = name, scale
        context.object.data.materials.append(palette.material("Floor"))
    bpy.ops.object.empty_add(location=GOAL)
    context.object.name = "Exit"
