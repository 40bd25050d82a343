"""A generated Rigify human, against Blender merely playing the result."""

import bpy

from surefoot.scene.actions.slots import frame_span
from surefoot.scene.retarget.retargeting import ORIGIN

from ..support import retargets, shots
from .bake import prepared, simulate
from .timing import Result, interleaved, timed


def playing(rig):
    first, last = map(round, frame_span(rig.animation_data.action))
    return timed(lambda: [bpy.context.scene.frame_set(frame) for frame in range(first, last + 1)])


def run():
    rig = prepared("rigify", 20)
    yield Result(
        "20 s take on Rigify, against playing it",
        *interleaved(simulate, lambda: playing(rig), repeats=2),
        goal=1.0,
    )

    rig = shots.character("rigify", 120)
    source = retargets.add_source()
    bpy.context.view_layer.objects.active = rig

    def retarget():
        bpy.data.batch_remove([action for action in bpy.data.actions if action.get(ORIGIN)])
        return timed(lambda: bpy.ops.surefoot.retarget(source=source.name))

    yield Result(
        "Retarget onto Rigify, against playing it",
        *interleaved(retarget, lambda: playing(rig), repeats=2),
        goal=1.5,
    )
