"""The actions that a bake leaves on the shape keys of the character's meshes."""

from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Action, Key, Object

from ...actions.partners import shaped_meshes
from ...actions.slots import CurveMaker
from ...actions.write import STILL, write_keys
from ...data.store import SurefootRecord
from . import companions
from .output import SimulatedTake


@dataclass(frozen=True, eq=False)
class ShapeKeysOutput:
    rig: Object
    actions: dict[Key, Action]
    warnings: list[str]

    def commit(self, record: SurefootRecord) -> list[str]:
        with companions.replacing(self.rig, record.name, shaped_meshes(self.rig).values()) as messages:
            for keys, action in self.actions.items():
                messages += companions.install(keys, action, record)
        return self.warnings + messages


def prepare(simulated: SimulatedTake, drafts: list[Action]) -> ShapeKeysOutput:
    rig, extras = simulated.session.rig, simulated.session.bound.skeleton.extras
    actions, warnings = {}, []
    for mesh, keys in shaped_meshes(rig).items():
        columns = [number for number, extra in enumerate(extras) if extra.owner == mesh]
        if not columns:
            continue
        if holder := companions.other_holder(rig, keys):
            if np.ptp(simulated.posed.poses.extras[:, columns], axis=0).max() > STILL:
                warnings.append(
                    f'"{mesh}" shares its shape keys with "{holder.name}", so they are left as they are: '
                    "make its mesh single-user"
                )
            continue
        actions[keys] = bpy.data.actions.new("Surefoot Shapes")
        drafts.append(actions[keys])
        maker = CurveMaker(actions[keys], keys)
        for column in columns:
            extra = extras[column]
            curve = maker.new(extra.path, extra.component, "")
            write_keys(curve, simulated.frames, simulated.posed.poses.extras[:, column], extra.stepped)
    return ShapeKeysOutput(rig, actions, warnings)
