"""Fix Arc, and showing arcs."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.model.arcs import ArcFix
from ...scene.data import properties
from ...scene.refine.arcs import Arcs
from ...scene.refine.flights import ArcView
from ...scene.timeline import frame_range
from ..operators.base import RigOperator
from . import overlay


class ArcOperator(RigOperator):
    def fix(self, context: Any) -> ArcFix:
        """From the properties that are set. Adjust Last Operation then shows what was used."""
        fix = replace(
            ArcFix(*frame_range(context.scene)), **properties.given_settings(self.properties, ArcFix)
        )
        for name in self.__annotations__:
            setattr(self, name, getattr(fix, name))
        return fix

    def show(self, context: Any, work: Callable[[Arcs], list[ArcView]]) -> list[ArcView]:
        arcs = Arcs(self.rig(context), context.scene, context.view_layer, [])
        flights = work(arcs)
        overlay.show(context, arcs.rig, flights)
        self.warn(arcs.messages)
        return flights


class SUREFOOT_OT_fix_arc(ArcOperator):
    """Make the flight of whatever plays in these frames ballistic, in a layer above it"""

    bl_idname = "surefoot.fix_arc"
    bl_label = "Fix Arc"
    __annotations__ = properties.operator_properties(ArcFix, "start", "end", "angular_momentum")

    def act(self, context: Any) -> None:
        flights = self.show(context, lambda arcs: arcs.add(self.fix(context)))
        self.report({"INFO"}, f"Fixed the arc in frames {', '.join(flight.label for flight in flights)}")


class SUREFOOT_OT_update_arcs(ArcOperator):
    """Fix the arcs again, after their frames or the animation have changed"""

    bl_idname = "surefoot.update_arcs"
    bl_label = "Update Arcs"

    def act(self, context: Any) -> None:
        self.show(context, Arcs.update)


class SUREFOOT_OT_remove_arc(ArcOperator):
    """Remove this fix, and what it did to the animation"""

    bl_idname = "surefoot.remove_arc"
    bl_label = "Remove Arc"

    if TYPE_CHECKING:
        index: int
    else:
        index: props.IntProperty(options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        self.show(context, lambda arcs: arcs.remove(self.index))


class SUREFOOT_OT_show_arc(ArcOperator):
    """Show the path of the centre of mass in orange, beside the true arc in green. It changes nothing"""

    bl_idname = "surefoot.show_arc"
    bl_label = "Show Arc"
    bl_options = {"REGISTER"}
    __annotations__ = properties.operator_properties(ArcFix, "start", "end")

    def act(self, context: Any) -> None:
        self.show(context, lambda arcs: arcs.survey(self.fix(context)))


class SUREFOOT_OT_hide_arc(RigOperator):
    """Hide the path of the centre of mass"""

    bl_idname = "surefoot.hide_arc"
    bl_label = "Hide Arc"
    bl_options = set()

    def act(self, context: Any) -> None:
        overlay.show(context, self.rig(context), [])


CLASSES = (
    SUREFOOT_OT_fix_arc,
    SUREFOOT_OT_update_arcs,
    SUREFOOT_OT_remove_arc,
    SUREFOOT_OT_show_arc,
    SUREFOOT_OT_hide_arc,
)
