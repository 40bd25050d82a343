"""Auto Map, and the presets of bone maps."""

from typing import TYPE_CHECKING, Any

from bpy import props
from bpy.types import Object

from ...scene.data.store import readable_store
from ...scene.retarget import bone_maps
from ...scene.world.query import find_object
from .base import RigOperator


class SourceOperator(RigOperator):
    """An operator on the active armature and a source."""

    if TYPE_CHECKING:
        source: str

    def rigs(self, context: Any) -> tuple[Object, Object]:
        """The target and the source, which by default is the one in the panel."""
        target = self.rig(context)
        chosen = readable_store(target).retargeting.source
        source = find_object(self.source, context.scene) if self.source else chosen
        return target, bone_maps.check_source(target, source)


def source_property() -> Any:
    return props.StringProperty(
        name="Source", description="The armature to take the motion from", options={"SKIP_SAVE", "HIDDEN"}
    )


class SUREFOOT_OT_auto_map(SourceOperator):
    """Pair the bones from names and structure, replacing the map for this source"""

    bl_idname = "surefoot.auto_map"
    bl_label = "Auto Map"
    __annotations__ = {"source": source_property()}

    def act(self, context: Any) -> None:
        target, source = self.rigs(context)
        pairs = bone_maps.auto_map(target, source)
        readable_store(target).retargeting.source = source
        self.report({"INFO"}, f"Mapped {len(pairs)} bones; {sum(pair.doubtful for pair in pairs)} doubtful")


class SUREFOOT_OT_save_map(SourceOperator):
    """Save this bone map as a preset for other files. One of the same name is replaced"""

    bl_idname = "surefoot.save_map"
    bl_label = "Save Preset"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        preset: str
    else:
        source: source_property()
        preset: props.StringProperty(name="Name", description="The preset's name", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if source := readable_store(self.rig(context)).retargeting.source:
            self.preset = self.preset or f"{source.name} to {self.rig(context).name}"
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any) -> None:
        path = bone_maps.save_preset(*self.rigs(context), self.preset)
        self.report({"INFO"}, f'Saved "{path}"')


class SUREFOOT_OT_load_map(SourceOperator):
    """Replace the map for this source with a preset. Prefixes of bone names do not matter"""

    bl_idname = "surefoot.load_map"
    bl_label = "Load Preset"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        preset: str
    else:
        source: source_property()
        preset: props.StringProperty(name="Name", description="The preset's name", options={"SKIP_SAVE"})

    def act(self, context: Any) -> None:
        if missing := bone_maps.load_preset(*self.rigs(context), self.preset):
            self.warn([f"Could not find {', '.join(missing)}"])


CLASSES = (SUREFOOT_OT_auto_map, SUREFOOT_OT_save_map, SUREFOOT_OT_load_map)
