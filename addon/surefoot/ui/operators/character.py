"""Operators that get a character ready."""

from typing import Any

from ...sample import add_sample
from ...scene.character.findings import set_up_findings
from ...scene.character.setup import set_up, summary
from ...scene.refine.physics import spring_offer
from ...scene.rig.parts import rig_parts, top_of_parts
from .base import RigOperator, SurefootOperator


class SUREFOOT_OT_setup_character(RigOperator):
    """Find the body and the clips, and build a working controller. Your own changes are kept"""

    bl_idname = "surefoot.setup_character"
    bl_label = "Set Up Character"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(
            context.mode == "OBJECT" and top_of_parts(context.view_layer.objects.active)
        ) or super().poll(context)

    def act(self, context: Any) -> None:
        if top := top_of_parts(context.view_layer.objects.active):
            self.report({"INFO"}, rig_parts(top, context.view_layer).message)
        rig = self.rig(context)
        controller = set_up(rig, context.scene, context.view_layer)
        self.report({"INFO"}, ". ".join(filter(None, (summary(controller), spring_offer(rig, controller)))))
        self.warn(set_up_findings(rig))


class SUREFOOT_OT_add_sample(SurefootOperator):
    """Add a mannequin with its own clips, and a small course to try things on"""

    bl_idname = "surefoot.add_sample"
    bl_label = "Add Sample"

    def act(self, context: Any) -> None:
        set_up(add_sample(context), context.scene, context.view_layer)


CLASSES = (SUREFOOT_OT_setup_character, SUREFOOT_OT_add_sample)
