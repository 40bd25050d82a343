"""The operators that bake many characters."""

from typing import Any

import bpy

from ...engine.jobs import Job
from ...engine.model.crowds import Crowd
from ...engine.schema import settings_of
from ...scene.bake.live import Live
from ...scene.crowds import previews
from ...scene.crowds.adding import add_crowd
from ...scene.crowds.together import simulate_scene
from ...scene.data import properties
from ...scene.world.collider_choice import is_characters
from ..common.fields import form
from ..operators.baking import JobOperator
from ..operators.base import RigOperator
from ..viewport.overlay import redraw


class SceneOperator(JobOperator):
    """Needs no active armature."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        if Live.is_running:
            cls.poll_message_set(
                bpy.app.translations.pgettext_tip("It is playing already: press Esc to stop")
            )
        return not Live.is_running


class SUREFOOT_OT_simulate_scene(SceneOperator):
    bl_idname = "surefoot.simulate_scene"
    bl_label = "Simulate Scene"
    bl_description = "Bake the current takes of all unlocked characters together"

    def work(self, context: Any) -> Job[list[str]]:
        previews.shown.clear()
        return simulate_scene(context.scene, context.view_layer)


class SUREFOOT_OT_preview_scene(SceneOperator):
    bl_idname = "surefoot.preview_scene"
    bl_label = "Preview Paths"
    bl_description = "Show where everybody would go as capsules, and pose nobody. Again hides them"
    bl_options = {"REGISTER"}

    def work(self, context: Any) -> Job[list[str]]:
        is_shown = previews.shown.pop(context.scene.session_uid, None)
        warnings = [] if is_shown else (yield from previews.preview_scene(context.scene, context.view_layer))
        redraw(context)
        return warnings


class SUREFOOT_OT_add_crowd(JobOperator):
    bl_idname = "surefoot.add_crowd"
    bl_label = "Add Crowd"
    bl_description = "Fill an area with characters like this one, and bake them together"
    __annotations__ = properties.operator_properties(Crowd)

    def work(self, context: Any) -> Job[list[str]]:
        previews.shown.clear()
        crowd = properties.read(self, Crowd)
        return (yield from add_crowd(self.rig(context), context.scene, context.view_layer, crowd))

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        for entry in settings_of(Crowd):
            if entry.spec.link:
                column.prop_search(self, entry.name, context.scene, "objects", results_are_suggestions=True)
            else:
                column.prop(self, entry.name)


class SUREFOOT_OT_ask_crowd(RigOperator):
    """Asks first, since a crowd takes too long to be made again for each setting that is changed."""

    bl_idname = "surefoot.ask_crowd"
    bl_label = SUREFOOT_OT_add_crowd.bl_label
    bl_description = SUREFOOT_OT_add_crowd.bl_description
    bl_options = {"INTERNAL"}
    __annotations__ = properties.operator_properties(Crowd, remembered=True)
    draw = SUREFOOT_OT_add_crowd.draw

    def invoke(self, context: Any, event: Any) -> set[Any]:
        others = [one for one in context.selected_objects if not is_characters(one)]
        if len(others) == 1:
            self.area = others[0].name
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any) -> None:
        operators: Any = bpy.ops
        operators.surefoot.add_crowd("INVOKE_DEFAULT", True, **self.as_keywords())


CLASSES = (
    SUREFOOT_OT_simulate_scene,
    SUREFOOT_OT_preview_scene,
    SUREFOOT_OT_add_crowd,
    SUREFOOT_OT_ask_crowd,
)
