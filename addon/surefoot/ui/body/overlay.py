"""Draws the floor as a ring, the front as an arrow on it, and each limb in the colour of its kind."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...engine.anatomy.body import Body, Limb
from ...engine.anatomy.stance import Stance
from ...engine.errors import SurefootError
from ...engine.maths.arrays import Array, transform
from ...scene.character.corrections import CharacterSpace, read_space
from ...scene.data import properties
from ...scene.data.store import is_set_up, store_of
from ...scene.handlers import REPLACED, Handlers
from ..common import drawing
from ..common.context import active_rig
from ..viewport.overlay import DELAY, redraw

FLOOR, LEG, ARM = (1.0, 0.85, 0.2, 0.95), (0.3, 1.0, 0.55, 0.95), (0.4, 0.7, 1.0, 0.95)
RING = 0.6
ARROW = np.array([(0, 0), (0, -1.2), (-0.2, -0.9), (0, -1.2), (0.2, -0.9), (0, -1.2)]) @ np.eye(2, 3)
"""In legs, as pairs of ends."""

_handlers = Handlers()
_handlers.setting(
    "surefoot_body_overlay",
    bpy.props.BoolProperty(
        name="Show Body",
        description="Show the floor and the front in yellow, the legs in green and the arms in blue",
        update=lambda _, context: redraw(context),
    ),
)
_spaces: dict[object, CharacterSpace | None] = {}
"""The last that was read, under all that it depends on. Drawing may not read one itself."""


def _shown_rig(context: Any) -> Object | None:
    rig = active_rig(context) if context.window_manager.surefoot_body_overlay else None
    return rig if rig and rig.mode != "EDIT" and is_set_up(rig) else None


def _identity(rig: Object) -> tuple[Body, Stance, int, str]:
    store = store_of(rig)
    body, stance = (
        properties.read(store.controller.body, Body),
        properties.read(store.controller.stance, Stance),
    )
    return body, stance, rig.session_uid, store.pose


def _joints(rig: Any, limb: Limb) -> Array:
    """As it is posed now, in the armature's space."""
    named = (rig.pose.bones.get(name) for name in (limb.upper, limb.lower, limb.end, limb.tip))
    bones = [bone for bone in named if bone]
    points = [np.array(bone.head) for bone in bones]
    if bones and not limb.end:
        moved = np.array(bones[-1].matrix @ bones[-1].bone.matrix_local.inverted())
        points.append(transform(moved, np.array(limb.far_end)))
    return np.reshape(points, (-1, 3))


@_handlers.draws("POST_VIEW")
def _draw() -> None:
    context: Any = bpy.context
    rig = _shown_rig(context)
    if not rig or not context.space_data.overlay.show_overlays:
        return
    identity, world = _identity(rig), np.array(rig.matrix_world)
    for limbs, colour in ((identity[0].legs, LEG), (identity[0].arms, ARM)):
        for limb in limbs:
            drawing.draw_lines(transform(world, drawing.segments(_joints(rig, limb))), colour, 5.0)
    if identity not in _spaces:
        _handlers.call_later(_refresh, DELAY)
    elif found := _spaces[identity]:
        marks = found.leg * np.concatenate([drawing.ring(np.zeros(3), RING), ARROW])
        drawing.draw_lines(transform(world @ found.space, marks), FLOOR, 3.0)


def _refresh() -> None:
    if rig := _shown_rig(bpy.context):
        _spaces.clear()
        try:
            _spaces[_identity(rig)] = read_space(rig)
        except SurefootError:
            _spaces[_identity(rig)] = None  # Check and every bake say what is wrong.
        redraw(bpy.context)


@_handlers.on(*REPLACED)
def _forget(*_: Any) -> None:
    _spaces.clear()


def register() -> None:
    _handlers.register()


def unregister() -> None:
    _handlers.unregister()
    _forget()
