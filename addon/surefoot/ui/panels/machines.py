"""State machines: their lists in the sidebar, and the settings of what was clicked in the picture."""

from typing import Any

from bpy.types import Panel

from ...scene.data.properties import TEXT_CONTEXT
from ...scene.data.store import active_item, store_of
from ..common.context import active_rig
from ..common.fields import draw_fields, form
from .controller import ControllerSection, draw_conditions
from .lists import draw_list


def _draw_state(layout: Any, state: Any) -> None:
    draw_fields(form(layout), state, "skill", "groups")


def _draw_transition(layout: Any, transition: Any) -> None:
    draw_fields(form(layout), transition, "source", "target")
    draw_conditions(layout, transition)
    draw_fields(form(layout), transition, "fade", "fade_curve", "exit_time")


class SUREFOOT_PT_machines(ControllerSection):
    bl_label = "State Machines"
    part = "machines"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        machine = draw_list(layout, controller, "machines", rows=2)
        if machine is None:
            return
        layout.prop(context.window_manager, "surefoot_machine_picture", toggle=True, icon="NODETREE")
        layout.row().prop(context.window_manager, "surefoot_machine_part", expand=True)
        field = context.window_manager.surefoot_machine_part
        if item := draw_list(layout, machine, field, ordered=True):
            (_draw_state if field == "states" else _draw_transition)(layout, item)


class SUREFOOT_PT_picked(Panel):
    """Opens beside the pointer, so it is in view whatever the sidebar shows."""

    bl_label = "State Machines"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_translation_context = TEXT_CONTEXT
    bl_ui_units_x = 13

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        rig, field = active_rig(context), context.window_manager.surefoot_machine_part
        machine = rig and active_item(store_of(rig).controller, "machines")
        item = machine and active_item(machine, field)
        if not item:
            return
        if field == "states":
            form(layout).prop(item, "title")
        (_draw_state if field == "states" else _draw_transition)(layout, item)


CLASSES = (SUREFOOT_PT_machines, SUREFOOT_PT_picked)
