"""Follow Path, and its marks."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.jobs import Job
from ...scene.bake import paths
from ..common.fields import form
from .baking import JobOperator
from .base import RigOperator


class SUREFOOT_OT_follow_path(JobOperator):
    """Walk or run along a curve or from mark to mark. Edit them and press again to update the take"""

    bl_idname = "surefoot.follow_path"
    bl_label = "Follow Path"

    if TYPE_CHECKING:
        path: str
        speed: float
    else:
        path: props.StringProperty(
            name="Curve", description="The curve to follow; empty keeps the take's", options={"SKIP_SAVE"}
        )
        speed: props.FloatProperty(
            name="Speed",
            description="How fast to go; the character's walk speed if left out",
            unit="VELOCITY",
            soft_min=0.1,
            options={"SKIP_SAVE"},
        )

    def work(self, context: Any) -> Job[list[str]]:
        speed = self.speed if self.properties.is_property_set("speed") else None
        with self.session(context) as session:
            return (yield from paths.follow_path(session, self.path, speed)).messages

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        column.prop_search(self, "path", context.scene, "objects")
        column.prop(self, "speed")


class SUREFOOT_OT_add_marks(RigOperator):
    """Add the selected objects to the path as marks, the nearest first"""

    bl_idname = "surefoot.add_marks"
    bl_label = "Add Selected as Marks"

    def act(self, context: Any) -> None:
        with self.session(context) as session:
            paths.add_marks(session, list(context.view_layer.objects.selected))


CLASSES = (SUREFOOT_OT_follow_path, SUREFOOT_OT_add_marks)
