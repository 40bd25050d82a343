"""Check, and selecting what it has found."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...engine.authoring.check import Problem
from ...engine.errors import SurefootError
from ...scene.character.sessions import find_problems
from ...scene.tools import editing
from ..behaviour.opening import show_tree
from ..operators.base import RigOperator
from ..viewport.overlay import redraw

findings: dict[int, list[Problem]] = {}
"""By the rig's `session_uid`. The sidebar lists them until they are put right."""


def check(context: Any, rig: Any) -> list[Problem]:
    found = findings[rig.session_uid] = find_problems(rig, context.scene, context.view_layer)
    return found


class SUREFOOT_OT_check(RigOperator):
    """Look for dead ends, skills that can never start, inputs that do nothing, and missing clips and names"""

    bl_idname = "surefoot.check"
    bl_label = "Check"
    bl_options = {"REGISTER"}

    def act(self, context: Any) -> None:
        found = check(context, self.rig(context))
        self.warn(problem.text for problem in found)
        if not found:
            self.report({"INFO"}, "Nothing is wrong")


class SUREFOOT_OT_show_problem(RigOperator):
    """Select what this is about"""

    bl_idname = "surefoot.show_problem"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    if TYPE_CHECKING:
        index: int
    else:
        index: props.IntProperty(min=0, options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        rig, manager = self.rig(context), context.window_manager
        found = findings.get(rig.session_uid, [])
        if self.index >= len(found) or not (culprit := found[self.index].culprit):
            raise SurefootError("There is nothing to select: press Check again")
        editing.select(rig, culprit)
        field, *inner = (field for field, _ in culprit)
        if field == "trees":
            show_tree(context, rig, *(index for _, index in culprit))
        elif field != "keys":
            manager.surefoot_part = field
            if inner:
                manager.surefoot_machine_part = inner[0]
        redraw(context)


CLASSES = (SUREFOOT_OT_check, SUREFOOT_OT_show_problem)
