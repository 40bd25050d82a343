"""A ragdoll against Blender's own stepping of its bodies, and a bake with springs against one without."""

import time

import bpy

from surefoot.scene.evaluation import rigid_bodies

from ..support import readback, shots
from .timing import Result, interleaved, timed

BAKES, CHAINS, BONES = 20, 10, 5


def run():
    for name in ("sample", "quaternius"):
        yield ragdoll(name)
    yield springs()


def ragdoll(name):
    shots.ready(name, 30)
    shots.floor(200.0, -2.0)
    for step in range(10):
        shots.box(f"Step {step}", (-4, -3.5 - 0.3 * step, -2), (4, 5, -0.2 * step))
    shots.take([(0, {"move": [0, 1], "run": True})], 7.0)
    bpy.context.scene.frame_end = 211
    step_through, stepping, wholes, keys = rigid_bodies._run, [], [], []

    def timed_steps(*arguments):
        began, matrices = time.perf_counter(), step_through(*arguments)
        stepping.append(time.perf_counter() - began)
        return matrices

    rigid_bodies._run = timed_steps
    try:
        for _ in range(BAKES):
            wholes.append(timed(lambda: bpy.ops.surefoot.ragdoll(start=30)))
            keys.append(readback.all_keys())
    finally:
        rigid_bodies._run = step_through
    assert all(one == keys[0] for one in keys), "The bakes differ"
    return Result(f"A ragdoll of {name} down stairs, against its simulation", min(wholes), min(stepping), 1.5)


def springs():
    rig = shots.ready("quaternius", 30)
    body = rig.surefoot.controller.body
    bpy.ops.object.mode_set(mode="EDIT")
    for chain in range(CHAINS):
        parent = rig.data.edit_bones[body.head if chain % 2 else body.chest]
        x, (_, y, z) = 0.03 * (chain - CHAINS / 2), parent.head
        for number in range(BONES):
            bone = rig.data.edit_bones.new(f"hair.{chain}.{number}")
            bone.head, bone.tail = (x, y + 0.16, z - 0.08 * number), (x, y + 0.16, z - 0.08 * (number + 1))
            bone.parent, parent = parent, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    shots.floor(400.0)
    moves = [(3.0 * number, {"move": [number % 3 - 1, 1], "run": number % 2 == 0}) for number in range(20)]
    shots.take(moves, 60.0)
    stored = rig.surefoot.controller.physics.springs

    def bake(chains):
        stored.clear()
        for chain in range(chains):
            stored.add().bone = f"hair.{chain}.0"
        return timed(bpy.ops.surefoot.simulate)

    figures = interleaved(lambda: bake(CHAINS), lambda: bake(0), repeats=5)
    return Result(f"A 60 s take with {CHAINS * BONES} spring bones, against none", *figures, 1.5)
