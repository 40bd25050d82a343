"""The keys of the current take, as a list of what the character does."""

from math import degrees
from typing import Any

from bpy.types import Menu

from ...engine.authoring.check import inputs_read
from ...engine.authoring.shot_list import moves_of, other_inputs
from ...engine.errors import SurefootError
from ...engine.model.controller import MOVE, TURN
from ...engine.model.orders import OrderKind
from ...scene.data.store import current_record, read_controller, store_of
from ..authoring.updating import watch
from ..common.context import active_rig
from ..common.fields import RigTool, draw_fields, form, paragraph
from ..common.order_fields import ORDERS, draw_order, look_of
from ..translations import marked, translated
from .lists import Rows, draw_list

FIRST_TURN = 1.5708
"""Radians: what a new Face turns by, so that it shows."""
COLUMN = 14
"""Entries; a longer menu gets more columns."""
DIRECTIONS = {
    (0, 1): marked("Forward"),
    (0, -1): marked("Back"),
    (-1, 0): marked("Left"),
    (1, 0): marked("Right"),
    (0, 0): marked("Stop"),
}


def _described(key: Any) -> tuple[str, str]:
    """Its words and its icon."""
    controller = store_of(key.id_data).controller
    if key.kind == "ORDER":
        order, kind, look = key.order, OrderKind[key.order.kind], look_of(key.order.kind)
        turn = f"{degrees(order.angle):+.0f}°" if order.angle and "angle" in look.fields else ""
        return f"{translated(kind.label)} {order.target.name if order.target else turn}", look.icon
    if key.kind == "CLIP":
        return key.clip.name if key.clip else "–", "ACTION"
    if key.kind == "SKILL" and key.name == controller.jump:
        return f"{translated('Jump')} {key.leap.target.name if key.leap.target else ''}", "SPHERECURVE"
    if key.kind == "SKILL":
        skill = controller.skills.get(key.name)
        return skill.clip.name if skill and skill.clip else key.name, "ARMATURE_DATA"
    if key.name == MOVE:
        direction = DIRECTIONS.get((key.right, key.forward))
        return translated(direction) if direction else f"{key.right:.1f}, {key.forward:.1f}", "VIEW_PAN"
    entry = controller.inputs.get(key.name)
    if key.name == TURN or (entry and entry.kind == "NUMBER"):
        return f"{key.name} = {key.value:g}", "DRIVER"
    return key.name, "RADIOBUT_ON" if key.value else "RADIOBUT_OFF"


class SUREFOOT_UL_keys(Rows):
    def draw_row(self, layout: Any, item: Any, owner: Any, context: Any) -> None:
        split = layout.split(factor=0.27, align=True)
        split.prop(item, "frame", text="", emboss=False)
        text, icon = _described(item)
        split.label(text=text, icon=icon, translate=False)

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        """In order of time, however they were retimed."""
        keys, wanted = getattr(data, property), self.filter_name.casefold()
        shown = [
            self.bitflag_filter_item * (wanted in _described(key)[0].casefold()) for key in keys if wanted
        ]
        by_time = sorted(range(len(keys)), key=[key.time for key in keys].__getitem__)
        return shown, sorted(range(len(keys)), key=by_time.__getitem__)


class SUREFOOT_MT_add_key(Menu):
    """Choose what the character does from this frame on"""

    bl_label = "Add to Take"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig: Any = active_rig(context)
        layout.operator_context = "INVOKE_DEFAULT"
        row = layout.row()
        column = row.column()
        for kind, look in ORDERS.items():
            if look.operator:
                button = column.operator(
                    look.operator, text=translated(kind.label), icon=look.icon, translate=False
                )
            if look.operator == "surefoot.add_cue":
                button.kind, button.angle = kind.name, FIRST_TURN * (kind is OrderKind.FACE)
        column.operator(
            "surefoot.simulate_jump", text=translated("Jump"), icon="SPHERECURVE", translate=False
        )
        column.separator()
        column.operator("surefoot.play_clip", text="Any Clip…", icon="ACTION")
        try:
            controller = read_controller(rig)
            moves, inputs = moves_of(controller), other_inputs(controller, inputs_read(controller))
        except SurefootError as error:
            column.label(text=str(error), icon="ERROR", translate=False)
            return
        for name in inputs:
            column.operator("surefoot.add_cue", text=name, icon="RADIOBUT_ON", translate=False).input = name
        for number, move in enumerate(moves):
            column = column if number % COLUMN else row.column()
            button = column.operator(
                "surefoot.add_cue", text=move.label, icon="ARMATURE_DATA", translate=False
            )
            button.move = move.skill


class SUREFOOT_PT_animate(RigTool):
    bl_label = "Animate"
    bl_order = 1

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator("surefoot.add_move", text="Add Move…", icon="ARMATURE_DATA").play = True
        layout.menu("SUREFOOT_MT_add_key", icon="ADD")
        rig: Any = active_rig(context)
        record = current_record(rig)
        if record is None:
            return
        if key := draw_list(
            layout, record.take, "keys", menu="SUREFOOT_MT_add_key", kind="SUREFOOT_UL_keys", rows=4
        ):
            _draw_key(layout, key, context)
        _draw_simulate(layout, context)


def _draw_key(layout: Any, key: Any, context: Any) -> None:
    layout.operator("surefoot.move_key", icon="TIME")
    column = form(layout)
    if key.kind == "ORDER":
        draw_order(column, key.order, context.scene)
    elif key.kind == "INPUT":
        draw_fields(column, key, "name", *(("right", "forward") if key.name == MOVE else ("value",)))
    elif key.kind == "CLIP":
        draw_fields(column, key, "clip", "trim_start", "trim_end", "layer", "on_landing")
    else:
        draw_fields(column, key, "name", "on_landing")
    if key.kind == "SKILL" and key.own:
        paragraph(layout, context, "With the playhead on a jump, its height shows under Character.", "INFO")


def _draw_simulate(layout: Any, context: Any) -> None:
    if watch.stale:
        paragraph(layout, context, watch.problem or "The bake is out of date.", "ERROR")
    row = layout.row(align=True)
    row.scale_y = 1.5
    row.operator("surefoot.simulate", icon="PLAY", depress=watch.stale)
    row.prop(context.window_manager, "surefoot_auto_update", text="", icon="FILE_REFRESH")


CLASSES = (SUREFOOT_UL_keys, SUREFOOT_MT_add_key, SUREFOOT_PT_animate)
