"""Layers, and Blend Actions."""

from typing import Any

from ..common.fields import draw_fields, form, paragraph
from .controller import ControllerSection
from .lists import draw_list


class SUREFOOT_PT_layers(ControllerSection):
    bl_label = "Layers"
    part = "layers"

    def draw_section(self, layout: Any, controller: Any, context: Any) -> None:
        layout.operator("surefoot.body_layers", icon="MOD_MASK")
        layer = draw_list(layout, controller, "layers", ordered=True)
        if layer is None:
            return
        if layer == controller.layers[0]:
            paragraph(layout, context, "The first layer shows wherever no other does.")
            return
        column = form(layout)
        keyable = column.column()
        keyable.use_property_decorate = True
        keyable.prop(layer, "weight")
        draw_fields(
            column, layer, "weight_input", "mode", *(("base_clip",) if layer.mode == "ADDITIVE" else ())
        )
        draw_fields(column, layer, "space", "soft_edge", "shape_keys", "whole_body")
        layout.label(text="Bones")
        if entry := draw_list(layout, layer, "bones"):
            draw_fields(form(layout), entry, "bone", "weight", "branch")
        buttons = layout.column(align=True)
        buttons.operator("surefoot.layer_add_selected", icon="BONE_DATA")
        buttons.operator("surefoot.layer_add_selected", text="Add Branch", icon="OUTLINER").branch = True
        buttons.operator("surefoot.layer_add_collection", icon="GROUP_BONE")
        layout.operator("surefoot.layer_select", icon="RESTRICT_SELECT_OFF")


CLASSES = (SUREFOOT_PT_layers,)
