"""The operators of ragdolls and springs."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.model.physics import RagdollRange, SpringPreset
from ...scene.data import properties
from ...scene.refine import physics
from ...scene.rig.armature import active_bone
from ...scene.timeline import current_frame, frame_range
from ..common.fields import form
from ..operators.base import RigOperator

TEXT: Any = {"translation_context": properties.TEXT_CONTEXT, "options": {"SKIP_SAVE"}}


class SUREFOOT_OT_ragdoll(RigOperator):
    """Let physics take the body over, from a frame on, over whatever plays"""

    bl_idname = "surefoot.ragdoll"
    bl_label = "Ragdoll"
    __annotations__ = properties.operator_properties(RagdollRange)

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(physics.add_ragdoll(session, self._range(context)))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        properties.write(self.properties, self._range(context))
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        for name in ("start", "end", "strength", "layer", "push"):
            column.prop(self, name)

    def _range(self, context: Any) -> RagdollRange:
        """From the current frame to the scene's last, unless it is told otherwise."""
        usual = RagdollRange(start=current_frame(context.scene), end=frame_range(context.scene).last)
        return replace(usual, **properties.given_settings(self.properties, RagdollRange))


class SUREFOOT_OT_add_spring(RigOperator):
    """Let a bone and those below it swing, over whatever plays"""

    bl_idname = "surefoot.add_spring"
    bl_label = "Add Spring"

    if TYPE_CHECKING:
        bone: str
        preset: str
    else:
        bone: props.StringProperty(name="Bone", description="This bone and those below it swing", **TEXT)
        preset: props.EnumProperty(
            name="Preset",
            description="How it swings. Left alone, the bone's name chooses",
            items=properties.menu_items(SpringPreset),
            **TEXT,
        )

    def act(self, context: Any) -> None:
        bone = self.bone or active_bone(self.rig(context))
        preset = SpringPreset[self.preset] if self.properties.is_property_set("preset") else None
        with self.session(context) as session:
            self.warn(physics.add_springs(session, [bone], preset))

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "bone", self.rig(context).data, "bones")
        column.prop(self, "preset")


class SUREFOOT_OT_find_springs(RigOperator):
    """Add a spring to each tail, lock of hair, cape and antenna that can be found"""

    bl_idname = "surefoot.find_springs"
    bl_label = "Find Springs"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(physics.add_found_springs(session))


class SUREFOOT_OT_update_physics(RigOperator):
    """Apply the ragdolls and springs again, after they, the level or the animation have changed"""

    bl_idname = "surefoot.update_physics"
    bl_label = "Update"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(physics.update_physics(session))


class PhysicsRemover(RigOperator):
    listed = ""

    if TYPE_CHECKING:
        index: int
    else:
        index: props.IntProperty(options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            self.warn(physics.remove_physics(session, self.listed, self.index))


class SUREFOOT_OT_remove_ragdoll(PhysicsRemover):
    """Remove this ragdoll, and what it did to the animation"""

    bl_idname = "surefoot.remove_ragdoll"
    bl_label = "Remove Ragdoll"
    listed = "ragdolls"


class SUREFOOT_OT_remove_spring(PhysicsRemover):
    """Remove this spring, and what it did to the animation"""

    bl_idname = "surefoot.remove_spring"
    bl_label = "Remove Spring"
    listed = "springs"


CLASSES = (
    SUREFOOT_OT_ragdoll,
    SUREFOOT_OT_add_spring,
    SUREFOOT_OT_find_springs,
    SUREFOOT_OT_update_physics,
    SUREFOOT_OT_remove_ragdoll,
    SUREFOOT_OT_remove_spring,
)
