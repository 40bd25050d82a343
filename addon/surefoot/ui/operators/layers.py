"""Operators that edit layers, and Blend Actions."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ...engine.model.pairing import Pairing
from ...engine.schema import Link, settings_of
from ...scene.character import layers
from ...scene.data import properties
from ...scene.tools.blend_actions import blend_actions
from ..common.fields import form
from .base import RigOperator


class SUREFOOT_OT_body_layers(RigOperator):
    """Split the body at the waist into a lower and an upper layer. Other layers stay"""

    bl_idname = "surefoot.body_layers"
    bl_label = "Upper and Lower Body"

    def act(self, context: Any) -> None:
        layers.set_up_body_layers(self.rig(context))


class SUREFOOT_OT_layer_add_selected(RigOperator):
    """Add the selected bones to this layer"""

    bl_idname = "surefoot.layer_add_selected"
    bl_label = "Add Selected Bones"

    if TYPE_CHECKING:
        branch: bool
    else:
        branch: props.BoolProperty(
            name="Branch", description="Also every bone below them", options={"SKIP_SAVE"}
        )

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        layers.add_bones(rig, layers.selected_bones(rig), self.branch)


class SUREFOOT_OT_layer_add_collection(RigOperator):
    """Add the bones of a bone collection to this layer"""

    bl_idname = "surefoot.layer_add_collection"
    bl_label = "Add Bone Collection"

    if TYPE_CHECKING:
        collection: str
    else:
        collection: props.StringProperty(name="Collection", description="The bone collection to add")

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        layers.add_bones(rig, layers.collection_bones(rig, self.collection), branch=False)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        form(self.layout).prop_search(self, "collection", self.rig(context).data, "collections_all")


class SUREFOOT_OT_layer_select(RigOperator):
    """Select the bones that this layer moves"""

    bl_idname = "surefoot.layer_select"
    bl_label = "Select Bones"

    def act(self, context: Any) -> None:
        layers.select_bones(self.rig(context))


class SUREFOOT_OT_blend_actions(RigOperator):
    """Play one action on the lower body and another on the upper. It needs no controller"""

    bl_idname = "surefoot.blend_actions"
    bl_label = "Blend Actions"
    __annotations__ = properties.operator_properties(Pairing, remembered=True)

    def act(self, context: Any) -> None:
        pairing = properties.read(self.properties, Pairing)
        name, messages = blend_actions(self.rig(context), context.scene, context.view_layer, pairing)
        self.warn(messages)
        self.report({"INFO"}, f'Made "{name}"')

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        for entry in settings_of(Pairing):
            if entry.spec.link is Link.ACTION:
                column.prop_search(self, entry.name, bpy.data, "actions")
            else:
                column.prop(self, entry.name)


CLASSES = (
    SUREFOOT_OT_body_layers,
    SUREFOOT_OT_layer_add_selected,
    SUREFOOT_OT_layer_add_collection,
    SUREFOOT_OT_layer_select,
    SUREFOOT_OT_blend_actions,
)
