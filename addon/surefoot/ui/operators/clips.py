"""Add Clips."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy import props
from bpy.types import OperatorFileListElement

from ...scene.io.clip_import import add_clips
from ...scene.io.importing import IMPORTERS
from .base import RELATIVE, RigOperator

UNSEEN: Any = {"HIDDEN", "SKIP_SAVE"}


class SUREFOOT_OT_add_clips(RigOperator):
    """Add the animation in FBX, glTF, BVH or .blend files for this skeleton, and set the character up"""

    bl_idname = "surefoot.add_clips"
    bl_label = "Add Clips"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        directory: str
        files: Any
        filepath: str
    else:
        directory: props.StringProperty(subtype="DIR_PATH", options=UNSEEN | RELATIVE)
        files: props.CollectionProperty(type=OperatorFileListElement, options=UNSEEN)
        filepath: props.StringProperty(subtype="FILE_PATH", options=UNSEEN | RELATIVE)
        filter_glob: props.StringProperty(default=";".join(f"*{end}" for end in IMPORTERS), options=UNSEEN)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        folder = Path(bpy.path.abspath(self.directory))
        paths = [folder / file.name for file in self.files if file.name]
        if not paths and self.filepath:
            paths = [Path(bpy.path.abspath(self.filepath))]
        added = add_clips(self.rig(context), paths, context.scene, context.view_layer)
        self.report({"INFO"}, added.summary)
        self.warn(added.problems)


CLASSES = (SUREFOOT_OT_add_clips,)
