"""The sidebar's top-level panels that only hold others."""

from typing import Any

from ..common.fields import RigTool, Sidebar


class SUREFOOT_PT_animate(RigTool):
    bl_label = "Animate"

    def draw(self, context: Any) -> None:
        pass


class SUREFOOT_PT_scene(Sidebar):
    bl_label = "Scene"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        pass


class SUREFOOT_PT_tools(RigTool):
    bl_label = "Tools"

    def draw(self, context: Any) -> None:
        pass


CLASSES = (SUREFOOT_PT_animate, SUREFOOT_PT_scene, SUREFOOT_PT_tools)
