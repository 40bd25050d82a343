"""The top-level panel of what concerns many characters. It only holds others."""

from typing import Any

from ..common.fields import Sidebar


class SUREFOOT_PT_scene(Sidebar):
    bl_label = "Scene"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 2

    def draw(self, context: Any) -> None:
        pass


CLASSES = (SUREFOOT_PT_scene,)
