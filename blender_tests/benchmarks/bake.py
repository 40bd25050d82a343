"""A minute of running, jumping and attacking, against Blender's own baking of the result."""

import math
import tracemalloc

import bpy
import numpy as np

from surefoot.scene.actions.channels import read_pose
from surefoot.scene.actions.read import sample_action
from surefoot.scene.actions.slots import assign, slot_of
from surefoot.scene.actions.write import write_action
from surefoot.scene.rig.armature import read_skeleton

from ..support import shots
from .timing import Result, interleaved, timed


def busy_keys(seconds):
    """Every ten seconds: walk, run, attack, jump, attack in the air, turn and stop."""
    keys = []
    for start in range(0, seconds, 10):
        angle = start / 7.0
        keys += [
            (start, {"move": [math.sin(angle), math.cos(angle)], "run": False}),
            (start + 2, {"run": True}),
            (start + 3, {"attack": True}),
            (start + 5, {"attack": False, "jump": True}),
            (start + 5.3, {"attack": True, "jump": False}),
            (start + 7, {"attack": False, "move": [-math.cos(angle), math.sin(angle)]}),
            (start + 9, {"move": [0, 0]}),
        ]
    return keys


def prepared(name, seconds):
    rig = shots.ready(name, 30)
    shots.floor(size=2000.0, height=-5.046 if name == "sinbad" else 0.0)
    shots.take(busy_keys(seconds), seconds)
    return rig


def simulate():
    return timed(bpy.ops.surefoot.simulate)


def against_blender(name):
    rig = prepared(name, 60)
    rig.select_set(True)
    frames, skeleton = shots.baked_frames(rig), read_skeleton(rig)
    poses = sample_action(rig.animation_data.action, rig, skeleton, frames, read_pose(rig, skeleton))

    def blender_bakes():
        ours, slot = rig.animation_data.action, slot_of(rig.animation_data)
        options = {"only_selected": False, "visual_keying": True, "bake_types": {"POSE", "OBJECT"}}
        seconds = timed(lambda: bpy.ops.nla.bake(frame_start=1, frame_end=int(frames[-1]), **options))
        bpy.data.actions.remove(rig.animation_data.action)
        assign(rig, ours, slot)
        return seconds

    def keys_alone():
        made = []
        seconds = timed(lambda: made.append(write_action("Keys", rig, skeleton, poses, frames, True)))
        bpy.data.actions.remove(made[0])
        return seconds

    ours, blender, floor = interleaved(simulate, blender_bakes, keys_alone, repeats=3)
    yield Result(f"60 s take on {name}, against nla.bake of the result", ours, blender, goal=1 / 7)
    yield Result(f"60 s take on {name}, against writing its keys alone", ours, floor)


def growth():
    times, peaks = [], []
    for seconds in (60, 600):
        prepared("sample", seconds)
        times.append(min(simulate() for _ in range(3)))
        tracemalloc.start()
        simulate()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    yield Result("600 s take, against 60 s", times[1], times[0], goal=12.0)
    yield Result("The same, peak memory (read ms as MB)", *(np.array(peaks[::-1]) / 1e9), goal=12.0)


def run():
    for name in ("quaternius", "knight", "sinbad"):
        yield from against_blender(name)
    yield from growth()
