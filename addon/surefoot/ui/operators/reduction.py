"""Key reduction."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.refine.reduction import FINEST_MM, reduce_active
from .base import RigOperator


class SUREFOOT_OT_reduce_keys(RigOperator):
    bl_idname = "surefoot.reduce_keys"
    bl_label = "Reduce Keys"
    bl_description = "Play a copy of the active action that has few, smooth keys. The original is kept"

    if TYPE_CHECKING:
        tolerance: float
        quantise: bool
    else:
        tolerance: props.FloatProperty(
            name="Tolerance (mm)",
            description="How far a point 3 cm from any joint may stray, in millimetres",
            default=1.0,
            min=FINEST_MM,
            soft_max=20.0,
        )
        quantise: props.BoolProperty(
            name="Quantise to 16 Bits",
            description="Round each curve's keys to 65,536 levels, within the same tolerance",
        )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return set(context.window_manager.invoke_props_dialog(self))

    def act(self, context: Any) -> None:
        (_, before, after, error), messages = reduce_active(
            self.rig(context),
            context.scene,
            context.view_layer,
            max(self.tolerance, FINEST_MM),
            self.quantise,
        )
        self.warn(messages)
        self.report({"INFO"}, f"Reduced {before:,} keys to {after:,}; the worst error is {error:.2f} mm")


CLASSES = (SUREFOOT_OT_reduce_keys,)
