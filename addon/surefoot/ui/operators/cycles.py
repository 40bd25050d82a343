"""Make Cycle."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.tools.cycle_batch import add_cycles
from ...scene.tools.cycles import add_cycle
from ..common.fields import form
from .base import RigOperator

FRESH: Any = {"SKIP_SAVE"}


class SUREFOOT_OT_make_cycle(RigOperator):
    """Turn the best stride of the active action into a new action that loops, for a controller to use"""

    bl_idname = "surefoot.make_cycle"
    bl_label = "Make Cycle"

    if TYPE_CHECKING:
        start: float
        end: float
        root_motion: bool
        name: str
        source_rate: float
        all_actions: bool
    else:
        start: props.FloatProperty(
            name="Start Frame",
            description="The first frame to search; 0 is the action's",
            step=100,
            options=FRESH,
        )
        end: props.FloatProperty(
            name="End Frame",
            description="The last frame to search; 0 is the action's",
            step=100,
            options=FRESH,
        )
        root_motion: props.BoolProperty(
            name="Root Motion", description="Travel forward rather than stay in place", options=FRESH
        )
        name: props.StringProperty(
            name="Name", description="Of the new action; empty names it after its gait", options=FRESH
        )
        source_rate: props.FloatProperty(
            name="Source FPS",
            description="The frames per second that the action was recorded at; 0 keeps it frame for frame",
            min=0.0,
            max=1000.0,
            step=100,
            options=FRESH,
        )
        all_actions: props.BoolProperty(
            name="All Actions",
            description="Make a cycle of each of the rig's actions that has a stride, named after it",
            options=FRESH,
        )

    def draw(self, context: Any) -> None:
        column = form(self.layout)
        for name in ("all_actions", "root_motion", "source_rate"):
            column.prop(self, name)
        for name in () if self.all_actions else ("start", "end", "name"):
            column.prop(self, name)

    def act(self, context: Any) -> None:
        place = self.rig(context), context.scene, context.view_layer
        made = (
            add_cycles(*place, self.root_motion, self.source_rate)
            if self.all_actions
            else add_cycle(*place, (self.start, self.end), self.root_motion, self.name, self.source_rate)
        )
        self.report({"INFO"}, made.summary)
        self.warn(made.cautions)


CLASSES = (SUREFOOT_OT_make_cycle,)
