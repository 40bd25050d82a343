"""The top-level panels that only hold others. With Character, Controller, Tools and Export they make six."""

from typing import Any

from ..common.fields import RigTool, Sidebar


class SUREFOOT_PT_animate(RigTool):
    bl_label = "Animate"
    bl_order = 1

    def draw(self, context: Any) -> None:
        pass


class SUREFOOT_PT_scene(Sidebar):
    bl_label = "Scene"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 2

    def draw(self, context: Any) -> None:
        pass


CLASSES = (SUREFOOT_PT_animate, SUREFOOT_PT_scene)
