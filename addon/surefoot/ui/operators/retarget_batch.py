"""Retargets all of a source's actions, a folder of files, or a whole controller."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy import props

from ...engine.errors import SurefootError
from ...engine.jobs import Job
from ...scene.retarget.batch import CLIP_FILES, Batch, clip_files, retarget_actions, retarget_files
from ...scene.retarget.controller import retarget_controller
from .baking import JobOperator
from .base import RELATIVE
from .bone_maps import SourceOperator, source_property
from .clips import UNSEEN


class BatchOperator(JobOperator):
    bl_options = {"UNDO"}

    def batch(self, context: Any) -> Job[Batch]:
        raise NotImplementedError

    def work(self, context: Any) -> Job[list[str]]:
        batch = yield from self.batch(context)
        for line in (*batch.lines, batch.summary):
            self.report({"INFO"}, line)
        return batch.problems


class SUREFOOT_OT_retarget_all(BatchOperator, SourceOperator):
    """Make an action for this rig from each of the source's"""

    bl_idname = "surefoot.retarget_all"
    bl_label = "Retarget All Actions"
    __annotations__ = {"source": source_property()}

    def batch(self, context: Any) -> Job[Batch]:
        return retarget_actions(*self.rigs(context), context.scene, context.view_layer)


class SUREFOOT_OT_retarget_controller(BatchOperator, SourceOperator):
    """Replace this rig's controller with the source's, and retarget all the clips that it plays"""

    bl_idname = "surefoot.retarget_controller"
    bl_label = "Retarget Controller"
    __annotations__ = {
        "source": source_property(),
        "all_actions": props.BoolProperty(
            name="All Actions",
            description="Also retarget the source's actions that its controller does not play",
            options={"SKIP_SAVE"},
        ),
    }

    def batch(self, context: Any) -> Job[Batch]:
        options: Any = self.properties
        return retarget_controller(
            *self.rigs(context), context.scene, context.view_layer, options.all_actions
        )


class SUREFOOT_OT_retarget_files(BatchOperator):
    """Make an action for this rig from each clip in a folder of BVH, FBX and glTF files"""

    bl_idname = "surefoot.retarget_files"
    bl_label = "Retarget Folder"

    if TYPE_CHECKING:
        directory: str
    else:
        directory: props.StringProperty(subtype="DIR_PATH", options=UNSEEN | RELATIVE)
        filter_glob: props.StringProperty(default=";".join(f"*{end}" for end in CLIP_FILES), options=UNSEEN)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.directory:
            return JobOperator.invoke(self, context, event)
        self._browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[Any]:
        if not getattr(self, "_browsing", False) or not self.directory:
            return JobOperator.execute(self, context)
        # The file browser ends with this call, so a run that Esc can cancel has to be a new one.
        operators: Any = bpy.ops
        operators.surefoot.retarget_files("INVOKE_DEFAULT", True, directory=self.directory)
        return {"CANCELLED"}

    def cancel(self, context: Any) -> None:
        if not getattr(self, "_browsing", False):
            JobOperator.cancel(self, context)

    def batch(self, context: Any) -> Job[Batch]:
        if not self.directory:
            raise SurefootError("Choose a folder first")
        paths = clip_files(Path(bpy.path.abspath(self.directory)))
        return retarget_files(self.rig(context), paths, context.scene, context.view_layer)


CLASSES = (SUREFOOT_OT_retarget_all, SUREFOOT_OT_retarget_controller, SUREFOOT_OT_retarget_files)
