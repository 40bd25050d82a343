"""Add Crowd on the Quaternius character, from nothing to keys, against Blender's own baking of one member."""

import resource

import bpy

from surefoot.scene.actions.slots import assign

from ..support import shots
from .timing import Result, interleaved, timed

SECONDS, SHORT = 20, 2
"""A thousand members for the whole time would need more memory than a test machine has."""
SQUARE_METRES_EACH = 16.0


def add_crowd(count, seconds):
    shots.ready("quaternius", 30)
    shots.floor(0.5 * (SQUARE_METRES_EACH * count) ** 0.5)
    return timed(lambda: bpy.ops.surefoot.add_crowd(count=count, area="Floor", duration=seconds, seed=1))


def blender_bakes_one():
    """The best of several, since the first also pays for clearing the crowd away."""
    rig = bpy.data.objects["Crowd 001"]
    bpy.data.batch_remove([one for one in bpy.data.objects if rig not in (one, one.parent)])
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    options = {"only_selected": False, "visual_keying": True, "bake_types": {"POSE", "OBJECT"}}
    ours = rig.animation_data.action

    def bake():
        assign(rig, ours)
        return timed(lambda: bpy.ops.nla.bake(frame_start=1, frame_end=1 + 30 * SECONDS, **options))

    return interleaved(bake, repeats=5)[0]


def hundred():
    ours = add_crowd(100, SECONDS)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    goal = 1 / 8 if bpy.app.version >= (5, 2) else None
    yield Result(
        f"100 for {SECONDS} s, against 100 times nla.bake of one", ours, 100 * blender_bakes_one(), goal
    )
    yield Result("The same, peak memory of the process (read ms as MB)", gigabytes, 2.0, goal=1.0)


def run():
    yield from hundred()
    yield Result(
        f"1,000 for {SHORT} s, against 100", add_crowd(1000, SHORT), add_crowd(100, SHORT), goal=12.0
    )
