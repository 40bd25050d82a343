"""Operators that get a character ready."""

from typing import Any

from ...sample import add_sample
from ...scene.character.setup import set_up, summary
from .base import RigOperator, SurefootOperator


class SUREFOOT_OT_setup_character(RigOperator):
    """Find the body and the clips, and build a working controller. Your own changes are kept"""

    bl_idname = "surefoot.setup_character"
    bl_label = "Set Up Character"

    def act(self, context: Any) -> None:
        self.report({"INFO"}, summary(set_up(self.rig(context), context.scene, context.view_layer)))


class SUREFOOT_OT_add_sample(SurefootOperator):
    """Add a mannequin with its own clips, and a small course to try things on"""

    bl_idname = "surefoot.add_sample"
    bl_label = "Add Sample"

    def act(self, context: Any) -> None:
        set_up(add_sample(context), context.scene, context.view_layer)


CLASSES = (SUREFOOT_OT_setup_character, SUREFOOT_OT_add_sample)
