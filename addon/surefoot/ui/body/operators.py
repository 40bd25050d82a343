"""The operator that corrects what Set Up Character found."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.character.corrections import Correction, correct_body
from ...scene.character.findings import set_up_findings
from ...scene.character.setup import summary
from ...scene.data.properties import menu_items
from ..operators.base import RigOperator
from ..translations import translated


class SUREFOOT_OT_correct_body(RigOperator):
    bl_idname = "surefoot.correct_body"
    bl_label = "Correct Body"
    bl_description = "Correct the front, the floor or the limbs from the selected bones"

    if TYPE_CHECKING:
        part: str
    else:
        part: props.EnumProperty(
            name="Part",
            description="What to correct",
            items=menu_items(Correction),
        )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return translated(Correction[properties.part].tip)

    def act(self, context: Any) -> None:
        rig = self.rig(context)
        controller = correct_body(rig, context.scene, context.view_layer, Correction[self.part])
        self.report({"INFO"}, summary(controller))
        self.warn(set_up_findings(rig))
