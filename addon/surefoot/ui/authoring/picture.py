"""The mouse and the keyboard in the pictures: select, move, connect, add and delete."""

import math
from typing import Any

import bpy
from bpy.types import Gizmo, GizmoGroup

from ...engine.errors import SurefootError
from ...engine.model.motions import Point
from ...scene.tools import editing
from ..common.preferences import keys_in_use
from ..operators.base import RigOperator
from ..viewport import pictures
from ..viewport.overlay import redraw
from ..viewport.pictures_paint import Drag, MachinePicture

DRAG_CELLS = 1.0
"""A press that moves less than this is a click."""


def _card_at(context: Any, pixel: Point) -> pictures.Card | None:
    """The picture that has something to press there. Its empty parts leave the mouse to the viewport."""
    try:
        shown = pictures.cards(context)
    except SurefootError:
        return None  # The message is drawn in place of the pictures.
    return next((card for card in shown if card.picture.takes(card.canvas.place_of(pixel))), None)


def _pixel(event: Any) -> Point:
    return event.mouse_region_x, event.mouse_region_y


def _show_settings(context: Any, field: str) -> None:
    manager = context.window_manager
    manager.surefoot_part, manager.surefoot_machine_part = "machines", field
    bpy.ops.wm.call_panel(name="SUREFOOT_PT_picked")


class SUREFOOT_OT_pick(RigOperator):
    bl_idname = "surefoot.pick"
    bl_label = "Select"
    bl_description = (
        "Click to edit. Drag a state onto another for a transition, or elsewhere to move it. X deletes"
    )
    bl_options = {"INTERNAL", "UNDO"}

    def act(self, context: Any) -> None:
        raise SurefootError("This needs a click in a picture in the viewport")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        card = _card_at(context, _pixel(event))
        if card is None:
            return {"PASS_THROUGH"}
        self._card, place = card, card.canvas.place_of(_pixel(event))
        if isinstance(card.picture, MachinePicture):
            self._drag = Drag(card.picture.layout.source_at(place), place, place)
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        if pick := card.picture.layout.pick(place):
            card.group.samples_index, context.window_manager.surefoot_part = pick.number, "motions"
        redraw(context)
        return {"FINISHED"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        drag = self._drag._replace(end=self._card.canvas.place_of(_pixel(event)))
        has_moved = drag.source is not None and math.dist(drag.start, drag.end) > DRAG_CELLS
        is_over = event.type == "ESC" or (event.type == "LEFTMOUSE" and event.value == "RELEASE")
        pictures.dragged[:] = [drag] if has_moved and not is_over else []
        redraw(context)
        if not is_over:
            return {"RUNNING_MODAL"}
        if event.type == "ESC":
            return {"CANCELLED"}
        try:
            (self._drop if has_moved else self._click)(context, self._card.picture, drag)
        except SurefootError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._card.group.id_data.update_tag()
        return {"FINISHED"}

    def cancel(self, context: Any) -> None:
        pictures.dragged.clear()

    def _click(self, context: Any, picture: Any, drag: Drag) -> None:
        if picture.is_on_button(drag.start):
            editing.add_state(self._card.group)
            _show_settings(context, "states")
        elif pick := picture.pick(drag.start):
            setattr(self._card.group, f"{pick.field}_index", pick.number)
            _show_settings(context, pick.field)

    def _drop(self, context: Any, picture: Any, drag: Drag) -> None:
        machine, held = self._card.group, picture.layout.pick(drag.start)
        if target := picture.target_of(drag):
            editing.add_transition(machine, drag.source or "", target, keys_in_use(context))
            _show_settings(context, "transitions")
        elif held and held.field == "states":
            editing.move_state(machine, held.number, drag.cells)
            machine.states_index = held.number


class SUREFOOT_OT_delete_picked(RigOperator):
    bl_idname = "surefoot.delete_picked"
    bl_label = "Delete"
    bl_description = "Delete the state or the transition under the pointer"
    bl_options = {"INTERNAL", "UNDO"}

    def act(self, context: Any) -> None:
        raise SurefootError("This needs the pointer on a picture in the viewport")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        card = _card_at(context, _pixel(event))
        if card is None or not isinstance(card.picture, MachinePicture):
            return {"CANCELLED"}
        if pick := card.picture.pick(card.canvas.place_of(_pixel(event))):
            owner = card.group.path_from_id()
            operators: Any = bpy.ops
            operators.surefoot.edit_list(
                "INVOKE_DEFAULT", True, owner=owner, field=pick.field, change="REMOVE", index=pick.number
            )
        return {"CANCELLED"}


class SUREFOOT_GT_picture(Gizmo):
    """A gizmo gets a click before the active tool does, and only where it asks for it."""

    def draw(self, context: Any) -> None:
        """Blender requires this. The pictures are drawn apart, so that they stay when gizmos are hidden."""

    def test_select(self, context: Any, location: Any) -> int:
        return 0 if _card_at(context, location) else -1


class SUREFOOT_GGT_pictures(GizmoGroup):
    bl_label = "Surefoot"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT", "SCALE"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return pictures.is_on(context)

    @classmethod
    def setup_keymap(cls, keyconfig: Any) -> Any:
        keymap = keyconfig.keymaps.new(name="Surefoot Picture", space_type="VIEW_3D")
        if not keymap.keymap_items:
            keymap.keymap_items.new(SUREFOOT_OT_pick.bl_idname, "LEFTMOUSE", "PRESS")
            for key in ("X", "DEL"):
                keymap.keymap_items.new(SUREFOOT_OT_delete_picked.bl_idname, key, "PRESS")
        return keymap

    def setup(self, context: Any) -> None:
        self.gizmos.new(SUREFOOT_GT_picture.__name__).target_set_operator(SUREFOOT_OT_pick.bl_idname)


CLASSES = (SUREFOOT_OT_pick, SUREFOOT_OT_delete_picked, SUREFOOT_GT_picture, SUREFOOT_GGT_pictures)
