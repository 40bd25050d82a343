"""Shows the selected state machine and blend space in the viewport."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from bpy.types import Object

from ...engine.diagrams.blend_space import chart_of
from ...engine.diagrams.machine import diagram_of
from ...engine.errors import SurefootError
from ...engine.model.machines import Machine
from ...engine.model.motions import Motion, Point
from ...engine.runtime.blend_player import playing_point
from ...scene.bake.takes import current_report
from ...scene.data import properties
from ...scene.data.store import active_item, is_set_up, store_of
from ...scene.handlers import Handlers
from ...scene.timeline import time_in
from ..common.context import active_rig
from ..common.drawing import Canvas
from . import live
from .overlay import redraw
from .pictures_paint import HEADER, Drag, MachinePicture, MotionPicture, paint_card

CELL = 10.0
"""Pixels, at a UI scale of one and with room enough."""
GAP = 1.0
TOGGLES = {
    "surefoot_machine_picture": "Draw the selected machine in the viewport. Click a part to edit it",
    "surefoot_motion_picture": "Draw the selected blend space in the viewport. Click a sample to edit it",
}

dragged: list[Drag] = []
"""What the mouse is dragging in the machine's picture, if anything."""
_handlers = Handlers()
register, unregister = _handlers.register, _handlers.unregister
for name, tip in TOGGLES.items():
    _handlers.setting(
        name,
        bpy.props.BoolProperty(
            name="Show Picture", description=tip, update=lambda _, context: redraw(context)
        ),
    )


class Card(NamedTuple):
    group: Any
    """The stored machine or motion."""
    picture: MachinePicture | MotionPicture
    canvas: Canvas


def cards(context: Any) -> list[Card]:
    """Stacked in the bottom right corner of the viewport, and shrunk if they would not fit."""
    shown = list(_pictures(context))
    if not shown:
        return []
    left, right, top = _free_room(context)
    width = max(picture.size[0] for _, picture in shown) + 2 * GAP
    height = sum(picture.size[1] + HEADER + GAP for _, picture in shown) + GAP
    unit = max(min(CELL * context.preferences.system.ui_scale, (right - left) / width, top / height), 1.0)
    stacked, level = [], 0.0
    for group, picture in shown:
        level += GAP + picture.size[1]
        canvas = Canvas(round(right - (picture.size[0] + GAP) * unit), round(level * unit), unit)
        stacked.append(Card(group, picture, canvas))
        level += HEADER
    return stacked


def _free_room(context: Any) -> tuple[float, float, float]:
    """The left, right and top of what the toolbar, the sidebar and the headers leave of the region."""
    region = context.region
    left, right, top = 0, region.width, region.height
    for other in context.area.regions:
        x, y = other.x - region.x, other.y - region.y
        if other.width <= 1 or not (0 <= x < region.width and -other.height < y < region.height):
            continue
        if other.type in ("TOOLS", "UI") and other.alignment == "LEFT":
            left = max(left, x + other.width)
        elif other.type in ("TOOLS", "UI"):
            right = min(right, x)
        elif other.type in ("HEADER", "TOOL_HEADER") and other.alignment == "TOP":
            top = min(top, y)
    return left, right, top


def is_on(context: Any) -> bool:
    return any(getattr(context.window_manager, name) for name in TOGGLES)


def _pictures(context: Any) -> Iterator[tuple[Any, MachinePicture | MotionPicture]]:
    rig = active_rig(context) if is_on(context) else None
    if rig is None or not is_set_up(rig):
        return
    manager, controller = context.window_manager, store_of(rig).controller
    if manager.surefoot_machine_picture and (stored := active_item(controller, "machines")):
        machine = properties.read(stored, Machine)
        inputs = {skill.name: skill.input for skill in controller.skills}
        state = _current_state(rig, context.scene, stored)
        selected = _selected(stored, "states"), _selected(stored, "transitions")
        yield stored, MachinePicture(machine, diagram_of(machine), inputs, state, *selected, *dragged)
    if manager.surefoot_motion_picture and (stored := active_item(controller, "motions")):
        motion = properties.read(stored, Motion)
        point = _current_point(rig, context.scene, motion.name)
        yield stored, MotionPicture(motion, chart_of(motion), point, _selected(stored, "samples"))


def _selected(group: Any, name: str) -> int:
    return min(getattr(group, f"{name}_index"), len(getattr(group, name)) - 1)


def _take_time(rig: Object, scene: Any) -> float:
    return time_in(active_item(store_of(rig), "takes").take, scene)


def _current_state(rig: Object, scene: Any, stored: Any) -> str | None:
    if now := live.playing():
        machines = (machine for machine in store_of(rig).controller.machines if machine.states)
        places = zip(machines, now.machines, strict=False)
        return next((place.state for machine, place in places if machine == stored), None)
    report = current_report(rig)
    return report.status(_take_time(rig, scene)).states.get(stored.name) if report else None


def _current_point(rig: Object, scene: Any, motion: str) -> Point | None:
    if now := live.playing():
        return playing_point(now, motion)
    report = current_report(rig)
    return report.point(motion, _take_time(rig, scene)) if report else None


@_handlers.draws("POST_PIXEL")
def _draw() -> None:
    context: Any = bpy.context
    try:
        for card in cards(context):
            card.picture.paint(card.canvas)
    except SurefootError as error:
        unit = CELL * context.preferences.system.ui_scale
        paint_card(
            Canvas(_free_room(context)[1] - 51 * unit, 2 * unit, unit), (50, 1), "Surefoot", str(error)
        )
