"""Operators that read and write controller files."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy import props
from bpy.types import OperatorFileListElement

from ...scene.io.controller_files import Exchange
from .base import RELATIVE, FileOperator, RigOperator

FILE_TYPES = "*.json;*.xml"
PER_CALL: Any = {"options": {"HIDDEN", "SKIP_SAVE"}}


class ExchangeAction(RigOperator):
    def exchange(self, context: Any) -> Exchange:
        return Exchange(self.rig(context), context.scene, context.view_layer)


class SUREFOOT_OT_import_controller(ExchangeAction, FileOperator):
    """Read a controller from a JSON file, or add the skills of LuoYing XML files"""

    bl_idname = "surefoot.import_controller"
    bl_label = "Import Controller"

    if TYPE_CHECKING:
        files: Any
        directory: str
    else:
        files: props.CollectionProperty(type=OperatorFileListElement, **PER_CALL)
        directory: props.StringProperty(subtype="DIR_PATH", options=RELATIVE | PER_CALL["options"])
        filter_glob: props.StringProperty(default=FILE_TYPES, options={"HIDDEN"})

    def act(self, context: Any) -> None:
        folder = Path(bpy.path.abspath(self.directory)) if self.directory else None
        paths = [(folder or self.path.parent) / file.name for file in self.files if file.name]
        self.warn(self.exchange(context).import_files(paths or [self.path]))


class SUREFOOT_OT_export_controller(ExchangeAction, FileOperator):
    """Write the controller to a JSON file, or its skills and layers to a LuoYing XML file"""

    bl_idname = "surefoot.export_controller"
    bl_label = "Export Controller"
    suggested_name = "controller.json"

    if not TYPE_CHECKING:
        filter_glob: props.StringProperty(default=FILE_TYPES, options={"HIDDEN"})

    def act(self, context: Any) -> None:
        self.warn(self.exchange(context).export(self.path))


class SUREFOOT_OT_paste_xml(ExchangeAction):
    """Add the LuoYing skills and channels that are on the clipboard"""

    bl_idname = "surefoot.paste_xml"
    bl_label = "Paste XML"

    if TYPE_CHECKING:
        text: str
    else:
        text: props.StringProperty(**PER_CALL)

    def act(self, context: Any) -> None:
        self.warn(self.exchange(context).paste(self.text or context.window_manager.clipboard))


CLASSES = (SUREFOOT_OT_import_controller, SUREFOOT_OT_export_controller, SUREFOOT_OT_paste_xml)
