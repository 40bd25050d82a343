"""Retargeting a long capture, against Copy Rotation constraints baked by Blender."""

import bpy
import numpy as np

from surefoot.scene.actions.channels import read_pose
from surefoot.scene.actions.read import sample_action
from surefoot.scene.actions.slots import assign
from surefoot.scene.actions.write import write_action
from surefoot.scene.retarget.retargeting import ORIGIN
from surefoot.scene.rig.armature import read_skeleton

from ..support.retargets import pair_up, played_frames
from .timing import Result, interleaved, timed


def run():
    rig, source = pair_up("unreal", "cmu/01_01.bvh", fps=120)
    bpy.data.batch_remove([found for found in bpy.data.objects if found.type == "MESH"])

    # Without its fingers and leaf bones the target has just the 22 bones that both methods then pose.
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    for bone in [b for b in bones if "leaf" in b.name or any("hand" in p.name for p in b.parent_recursive)]:
        bones.remove(bone)
    bpy.ops.object.mode_set(mode="OBJECT")

    def ours():
        rig.surefoot.retargeting.maps.clear()
        bpy.data.batch_remove([action for action in bpy.data.actions if action.get(ORIGIN)])
        return timed(lambda: bpy.ops.surefoot.retarget(source=source.name))

    ours()
    frames = played_frames(source)
    pairs = [(pair.target, pair.source) for pair in rig.surefoot.retargeting.maps[0].pairs if pair.source]
    assert len(pairs) == 22

    def blenders():
        assign(rig, None)
        rig.select_set(True)
        bpy.ops.object.mode_set(mode="POSE")
        for bone in rig.pose.bones:
            (bone if hasattr(bone, "select") else bone.bone).select = bone.name in dict(pairs)
        for target, followed in pairs:
            constraint = rig.pose.bones[target].constraints.new("COPY_ROTATION")
            constraint.target, constraint.subtarget = source, followed
        options = {"visual_keying": True, "clear_constraints": True, "bake_types": {"POSE"}}
        seconds = timed(lambda: bpy.ops.nla.bake(frame_start=1, frame_end=int(frames[-1]), **options))
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.data.actions.remove(rig.animation_data.action)
        return seconds

    source.select_set(False)
    yield Result(
        "Retarget of CMU 01_01, against constraints and nla.bake",
        *interleaved(ours, blenders, repeats=3),
        goal=1 / 10,
    )

    skeleton = read_skeleton(source)
    poses = sample_action(
        source.animation_data.action, source, skeleton, frames[1:], read_pose(source, skeleton)
    )
    times = []
    for count in (3000, 30_000):
        there_and_back = np.abs((np.arange(count) + len(poses) - 1) % (2 * len(poses) - 2) - len(poses) + 1)
        assign(
            source, write_action("Long", source, skeleton, poses[there_and_back], np.arange(1.0, count + 1))
        )
        times.append(min(ours() for _ in range(2)))
    yield Result("Retarget of 30,000 frames, against 3,000", times[1], times[0], goal=12.0)
