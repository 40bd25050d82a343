"""Make Cycle for all of a rig's actions at once."""

from typing import NamedTuple

import bpy
from bpy.types import Action, Object, Scene, ViewLayer

from ...engine.errors import SurefootError
from ..actions.ownership import drafting
from ..actions.slots import held_actions
from ..character.setup import check_rig, fitting_actions
from .cycles import MadeCycle, cycle_name, write_cycle

WHOLE = (0.0, 0.0)


class MadeCycles(NamedTuple):
    cycles: list[MadeCycle]
    cautions: list[str]

    @property
    def summary(self) -> str:
        return f"Made {', '.join(cycle.action.name for cycle in self.cycles)}"


def add_cycles(
    rig: Object, scene: Scene, view_layer: ViewLayer, root_motion: bool, source_rate: float
) -> MadeCycles:
    """One for each action with a stride, unless it is a cycle or has one already. What plays stays."""
    view_layer.update()
    check_rig(rig)
    sources = [
        action
        for action in _own_actions(rig)
        if not action.use_cyclic and cycle_name(action) not in bpy.data.actions
    ]
    if not sources:
        raise SurefootError(
            f'"{rig.name}" has no action that lacks a cycle: add or retarget some clips first'
        )
    made = MadeCycles([], [])
    with drafting() as drafts:
        for source in sources:
            try:
                cycle = write_cycle(rig, source, scene, WHOLE, root_motion, cycle_name(source), source_rate)
            except SurefootError as error:
                made.cautions.append(f'"{source.name}": {error}')
            else:
                drafts.append(cycle.action)
                made.cycles.append(cycle)
                made.cautions.extend(f'"{source.name}": {caution}' for caution in cycle.cautions)
    if not made.cycles:
        raise SurefootError("\n".join(made.cautions))
    return made


def _own_actions(rig: Object) -> list[Action]:
    """Not those that only another armature holds, such as the source of a retarget with the same bones."""
    others = {action for found in bpy.data.objects if found != rig for action in held_actions(found)}
    return [action for action in fitting_actions(rig) if action not in others - held_actions(rig)]
