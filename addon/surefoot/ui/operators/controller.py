"""Operators that edit a controller."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.bake import takes
from ...scene.character.contacts import fill_in_contacts
from ...scene.character.copying import copy_controller
from ...scene.character.layer_weights import keys_following_layers
from ...scene.data.lists import edit_list
from ...scene.tools import editing
from ..common.preferences import keys_in_use
from ..translations import translated
from .base import RigOperator

MOST_USES = 12


class SUREFOOT_OT_edit_list(RigOperator):
    """Add, remove or move an item"""

    bl_idname = "surefoot.edit_list"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        owner: str
        field: str
        change: str
        index: int
    else:
        owner: props.StringProperty(options={"HIDDEN"})
        field: props.StringProperty(options={"HIDDEN"})
        change: props.EnumProperty(
            items=[(name, name, "") for name in ("ADD", "REMOVE", "UP", "DOWN")], options={"HIDDEN"}
        )
        index: props.IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        """Asks before removing what is in use."""
        item = editing.item_at(self.rig(context), self.owner, self.field, self.index)
        self._uses = editing.uses_of(item) if item and self.change == "REMOVE" else []
        if not self._uses:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(
            self, title=item.name, confirm_text=translated("Delete"), translate=False
        )

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        column.label(text="These go with it:" if self.field == "states" else "These use it:", icon="ERROR")
        for use in self._uses[:MOST_USES] + ["…"] * (len(self._uses) > MOST_USES):
            column.label(text=use, icon="DOT", translate=False)

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        takes.apply_marker_moves(context.scene, rig)
        with keys_following_layers(rig):
            if self.change == "ADD":
                editing.add_item(rig, self.owner, self.field, keys_in_use(context))
            elif self.change == "REMOVE":
                self.warn(editing.remove_item(rig, self.owner, self.field, self.index))
            else:
                edit_list(rig, self.owner, self.field, self.change, self.index)
        rig.update_tag()
        if self.field == "keys":
            takes.show_markers(context.scene, rig)


class SUREFOOT_OT_copy_controller(RigOperator):
    """Copy this controller to the other selected armatures, fitted to their size and bones"""

    bl_idname = "surefoot.copy_controller"
    bl_label = "Copy to Selected"

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        others = [found for found in context.selected_objects if found.type == "ARMATURE" and found != rig]
        self.warn(copy_controller(rig, others, context.scene, context.view_layer))


class SUREFOOT_OT_find_contacts(RigOperator):
    """List the foot contacts that are found in this clip, so that you can correct them"""

    bl_idname = "surefoot.find_contacts"
    bl_label = "Find Contacts"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.report({"INFO"}, f"Found {fill_in_contacts(session)} contacts")


CLASSES = (SUREFOOT_OT_find_contacts, SUREFOOT_OT_edit_list, SUREFOOT_OT_copy_controller)
