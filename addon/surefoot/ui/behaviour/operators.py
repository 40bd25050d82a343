"""The operators of behaviours."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.authoring.behaviour.presets import BehaviourPreset
from ...engine.errors import SurefootError
from ...engine.schema import Link
from ...scene.behaviour import decisions, editor, presets, trees
from ...scene.data.properties import TEXT_CONTEXT, find, menu_items
from ...scene.data.store import store_of
from ..common.fields import form
from ..operators.base import RigOperator, SurefootOperator
from ..translations import translated
from .opening import show_tree


class SUREFOOT_OT_add_behaviour(RigOperator):
    """Let the character decide for itself, in place of any behaviour that it has. Simulate Scene bakes it"""

    bl_idname = "surefoot.add_behaviour"
    bl_label = "Add Behaviour"

    if TYPE_CHECKING:
        preset: str
        target: str
    else:
        preset: props.EnumProperty(
            name="Preset",
            description="How the character behaves",
            items=menu_items(BehaviourPreset),
            translation_context=TEXT_CONTEXT,
        )
        target: props.StringProperty(
            name="Target",
            description="Whom it looks out for, or the route of a patrol",
            translation_context=TEXT_CONTEXT,
            options={"SKIP_SAVE"},
        )

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(
                presets.add_behaviour(
                    session, BehaviourPreset[self.preset], self.target, context.selected_objects
                )
            )
        editor.sync_all()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.target = self.target or presets.default_target(self.rig(context), context.selected_objects)
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop(self, "preset")
        column.prop_search(self, "target", context.scene, "objects")


class SUREFOOT_OT_remove_behaviour(RigOperator):
    """Remove the character's behaviour. Its last bake stays"""

    bl_idname = "surefoot.remove_behaviour"
    bl_label = "Remove Behaviour"

    def act(self, context: Any) -> None:
        trees.remove_behaviour(self.rig(context))


class SUREFOOT_OT_edit_behaviour(RigOperator):
    """Open the behaviour's selected tree in a node editor. A character with none gets an empty one"""

    bl_idname = "surefoot.edit_behaviour"
    bl_label = "Edit Nodes"

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        behaviour = store_of(rig).controller.behaviour
        if not behaviour.trees:
            with self.session(context) as session:
                session.keep_set_up()
            trees.add_tree(rig)
        show_tree(context, rig, min(behaviour.trees_index, len(behaviour.trees) - 1))


class SUREFOOT_OT_make_subtree(SurefootOperator):
    """Move the active node and all below it into a tree of their own, which other nodes can run too"""

    bl_idname = "surefoot.make_subtree"
    bl_label = "Make Subtree"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set(translated("Select a node of a behaviour first"))
        return hasattr(getattr(context, "active_node", None), "node_type")

    def act(self, context: Any) -> None:
        trees.make_subtree(context.active_node)


class SUREFOOT_OT_edit_behaviour_list(SurefootOperator):
    """Add an item, or remove this one"""

    bl_idname = "surefoot.edit_behaviour_list"
    bl_label = "Add or Remove"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        rig: str
        path: str
        index: int
    else:
        rig: props.StringProperty(options={"HIDDEN"})
        path: props.StringProperty(options={"HIDDEN"})
        index: props.IntProperty(default=-1, options={"HIDDEN"})

    def act(self, context: Any) -> None:
        if (rig := find(Link.OBJECT, self.rig)) is None:
            raise SurefootError(f'There is no character called "{self.rig}"')
        trees.edit_list(rig, self.path, self.index)


class SUREFOOT_OT_step_decision(RigOperator):
    """Go to the frame on which the behaviour next changed its mind, or last did"""

    bl_idname = "surefoot.step_decision"
    bl_label = "Next Decision"
    bl_options = {"REGISTER"}

    if TYPE_CHECKING:
        forward: bool
    else:
        forward: props.BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        decisions.step_to_decision(self.rig(context), context.scene, self.forward)


class SUREFOOT_OT_convert_to_take(RigOperator):
    """Keep what the behaviour did as keys of the take, which you can edit, and switch the behaviour off"""

    bl_idname = "surefoot.convert_to_take"
    bl_label = "Convert to Take"

    def act(self, context: Any) -> None:
        self.warn(decisions.convert_to_take(self.rig(context), context.scene))


CLASSES = (
    SUREFOOT_OT_add_behaviour,
    SUREFOOT_OT_remove_behaviour,
    SUREFOOT_OT_edit_behaviour,
    SUREFOOT_OT_make_subtree,
    SUREFOOT_OT_edit_behaviour_list,
    SUREFOOT_OT_step_decision,
    SUREFOOT_OT_convert_to_take,
)
