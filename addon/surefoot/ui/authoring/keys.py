"""The operators of the shot list."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.jobs import Job
from ...engine.model.orders import Order
from ...engine.model.take import Key, KeyKind
from ...scene.bake import cues, takes
from ...scene.data import properties
from ...scene.data.store import active_item
from ...scene.timeline import current_frame
from ..common.fields import form
from ..common.order_fields import draw_order
from ..operators.baking import JobOperator
from ..operators.takes import TakeOperator


class SUREFOOT_OT_add_cue(JobOperator):
    """Do this from the current frame on, and bake the take"""

    bl_idname = "surefoot.add_cue"
    bl_label = "Add to Take"
    __annotations__ = {
        "move": props.StringProperty(
            name="Move",
            description="The skill to play, in place of an order",
            options={"SKIP_SAVE", "HIDDEN"},
        ),
        "input": props.StringProperty(
            name="Input",
            description="The input to set",
            options={"SKIP_SAVE", "HIDDEN"},
        ),
        **properties.operator_properties(Order),
    }

    if TYPE_CHECKING:
        move: str
        input: str

    def work(self, context: Any) -> Job[list[str]]:
        order = Key(kind=KeyKind.ORDER, order=properties.read(self.properties, Order))
        with self.session(context) as session:
            keys = cues.move_keys(session, self.move) if self.move else (order,)
            keys = cues.input_keys(session, self.input) if self.input else keys
            return (yield from cues.cue(session, *keys)).messages

    def draw(self, context: Any) -> None:
        if not (self.move or self.input):
            draw_order(form(self.layout), self.properties, context.scene)


class SUREFOOT_OT_move_key(TakeOperator):
    """Move the selected key to the current frame"""

    bl_idname = "surefoot.move_key"
    bl_label = "Move to Playhead"

    def act(self, context: Any) -> None:
        rig, scene = self.rig(context), context.scene
        takes.apply_marker_moves(scene, rig)
        take = takes.require_record(rig).take
        if key := active_item(take, "keys"):
            cues.move_key(take, key, current_frame(scene), scene)


CLASSES = (SUREFOOT_OT_add_cue, SUREFOOT_OT_move_key)
