"""Operators that edit and check a controller."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.bake import takes
from ...scene.character.contacts import fill_in_contacts
from ...scene.character.copying import copy_controller
from ...scene.character.layer_weights import keys_following_layers
from ...scene.character.sessions import find_problems
from ...scene.data.lists import edit_list
from .base import RigOperator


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

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        takes.apply_marker_moves(context.scene, rig)
        with keys_following_layers(rig):
            edit_list(rig, self.owner, self.field, self.change, self.index)
        if self.field == "keys":
            takes.show_markers(context.scene, rig)


class SUREFOOT_OT_check(RigOperator):
    """List unreachable states, missing clips and unknown inputs"""

    bl_idname = "surefoot.check"
    bl_label = "Check"
    bl_options = {"REGISTER"}

    def act(self, context: Any) -> None:
        found = find_problems(self.rig(context), context.scene, context.view_layer)
        self.warn(problem.text for problem in found)
        if not found:
            self.report({"INFO"}, "Nothing is wrong")
        elif context.window and not self.options.is_repeat and self.options.is_invoke:

            def draw(menu: Any, _: Any) -> None:
                for problem in found[:30]:
                    menu.layout.label(
                        text=problem.text, icon="ERROR" if problem.fatal else "INFO", translate=False
                    )

            context.window_manager.popup_menu(draw, title=self.bl_label)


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


CLASSES = (SUREFOOT_OT_find_contacts, SUREFOOT_OT_edit_list, SUREFOOT_OT_check, SUREFOOT_OT_copy_controller)
