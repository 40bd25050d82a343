"""Our sampling, kinematics and keys against Blender's own evaluation."""

import random
from contextlib import closing

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, shots
from surefoot.engine.maths import rotations
from surefoot.engine.pose.kinematics import FEW_FRAMES, forward
from surefoot.scene.actions.channels import read_pose
from surefoot.scene.actions.read import key_values, sample_action
from surefoot.scene.actions.slots import CurveMaker, all_curves, assign
from surefoot.scene.actions.write import fingerprint, write_action, write_keys
from surefoot.scene.rig.anatomy import find_body
from surefoot.scene.rig.armature import read_skeleton
from surefoot.scene.rig.kinematics import RigKinematics

MODES = ["QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
SCALE_MODES = ["FULL", "FIX_SHEAR", "ALIGNED", "AVERAGE", "NONE", "NONE_LEGACY"]


def our_matrices(rig, action, frames):
    skeleton = read_skeleton(rig)
    poses = sample_action(action, rig, skeleton, frames, read_pose(rig, skeleton))
    joints = forward(skeleton, poses, range(len(skeleton)))
    mount = np.array(rig.parent.matrix_world @ rig.matrix_parent_inverse) if rig.parent else np.eye(4)
    return [bone.name for bone in skeleton.bones], mount @ np.stack(list(joints.values()), axis=1)


def assert_same(ours, theirs):
    height = np.ptp(theirs[0, :, :3, 3], axis=0).max()
    assert np.abs(ours - theirs)[..., :3, 3].max() < 1e-4 * height
    assert np.abs(ours - theirs)[..., :3, :3].max() < 1e-3 * np.abs(theirs[..., :3, :3]).max()


@pytest.mark.parametrize("name", sorted(set(corpus.CHARACTERS) - {"robot-ik", "unreal"}))
def test_imported_clips_match_blender(name):
    rig = corpus.character(name)
    action = rig.animation_data.action
    frames = np.linspace(*action.frame_range, 17)
    names, ours = our_matrices(rig, action, frames)
    assert_same(ours, readback.matrices(rig, names, frames))


@pytest.mark.parametrize(
    "frames", [np.arange(-3.0, 9.0), np.arange(0.5, 9.0), np.array([1.0, 2.0, 4.0]), np.arange(2e6, 2e6 + 5)]
)
@pytest.mark.parametrize("stepped", [False, True])
def test_keys_are_written_on_their_frames(scene, frames, stepped):
    curve = CurveMaker(bpy.data.actions.new("Keys"), scene).new("gravity", 0, "")
    write_keys(curve, frames, np.cos(frames), stepped)
    assert key_values(curve) == pytest.approx(np.column_stack([frames, np.cos(frames)]), abs=1e-6)
    assert {key.interpolation for key in curve.keyframe_points} == {"CONSTANT" if stepped else "LINEAR"}
    assert all(abs(key.handle_left.x - key.co.x) < 1.0 for key in curve.keyframe_points)
    assert not curve.sampled_points


def test_many_frames_match_blender_as_few_do(scene):
    rig = hand_keyed_rig(scene, 1)
    frames = np.linspace(1.0, 20.0, 2 * FEW_FRAMES)
    names, ours = our_matrices(rig, rig.animation_data.action, frames)
    assert_same(ours, readback.matrices(rig, names, frames))


def hand_keyed_rig(scene, seed):
    """A chain with every rotation mode, kind of inheritance and kind of curve."""
    chance = random.Random(seed)
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for number in range(13):
        bone = rig.data.edit_bones.new(f'骨 "{number}"\\')
        bone.head = parent.tail if parent else (0, 0, 0.3)
        bone.tail = [part + chance.uniform(0.1, 0.4) for part in bone.head]
        bone.roll, bone.parent = chance.uniform(-3, 3), parent
        bone.use_connect, bone.use_local_location = number % 5 == 4, number % 3 > 0
        bone.inherit_scale, bone.use_inherit_rotation = SCALE_MODES[number % 6], number < 7
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    for number, holder in enumerate([rig, *rig.pose.bones]):
        holder.rotation_mode = MODES[(number + seed) % len(MODES)]
        for frame in (1, 7, 12.5, 20):
            for name in ("location", "scale", "rotation_euler", "rotation_quaternion", "rotation_axis_angle"):
                low = 0.7 if name == "scale" else -1.3
                setattr(holder, name, [chance.uniform(low, 1.3) for _ in getattr(holder, name)])
                holder.keyframe_insert(name, frame=frame)
    for curve in all_curves(rig.animation_data.action):
        quirk = chance.randrange(12)
        if quirk < 3:
            for key in curve.keyframe_points:
                key.interpolation = ["CONSTANT", "LINEAR", "BOUNCE"][quirk]
        elif quirk < 5:
            curve.modifiers.new(["CYCLES", "NOISE"][quirk - 3])
        elif quirk == 5 and "rotation" not in curve.data_path:
            curve.mute = True
        elif quirk == 6 and "location" in curve.data_path:
            curve.data_path = f'pose.bones["gone {chance.random()}"].location'
    return rig


@pytest.mark.parametrize("seed", range(3))
def test_hand_keyed_actions_match_blender(scene, seed):
    rig = hand_keyed_rig(scene, seed)
    frames = np.arange(0.0, 26.0, 1.25)
    names, ours = our_matrices(rig, rig.animation_data.action, frames)
    assert_same(ours, readback.matrices(rig, names, frames))


def test_written_keys_play_the_same_poses(scene):
    rig = hand_keyed_rig(scene, 4)
    frames = np.arange(1.0, 21.0)
    skeleton = read_skeleton(rig)
    names = [bone.name for bone in skeleton.bones]
    poses = sample_action(rig.animation_data.action, rig, skeleton, frames, read_pose(rig, skeleton))
    before = readback.matrices(rig, names, frames)
    assign(rig, write_action("Copy", rig, skeleton, poses, frames, with_object=True))
    assert_same(readback.matrices(rig, names, frames), before)


def test_a_fingerprint_notices_a_moved_key(scene):
    action = hand_keyed_rig(scene, 0).animation_data.action
    before = fingerprint(action)
    assert fingerprint(action) == before
    all_curves(action)[5].keyframe_points[1].co.y += 0.01
    assert fingerprint(action) != before


@pytest.mark.parametrize("name", ["rigify", "robot-ik"])
def test_a_trimmed_copy_finds_the_joints_that_the_whole_rig_does(name, monkeypatch):
    rig = shots.character(name)
    skeleton, body = read_skeleton(rig), find_body(rig)
    poses = read_pose(rig, skeleton).repeated(15)
    poses.rotation[:] = rotations.normalized(
        poses.rotation + np.random.default_rng(0).normal(0, 0.05, poses.rotation.shape)
    )
    joints = (body.legs[0].end, body.legs[1].lower, body.arms[0].end, body.head)
    found = []
    for worth_trimming in (0, np.inf):
        monkeypatch.setattr("surefoot.scene.rig.kinematics.WORTH_TRIMMING", worth_trimming)
        with closing(RigKinematics(rig, skeleton)) as kinematics:
            found.append(
                np.array([kinematics(poses, [bone])[bone] for bone in map(skeleton.index.get, joints)])
            )
    assert found[0] == pytest.approx(found[1], abs=1e-4)
    assert not any("Evaluation" in scene.name for scene in bpy.data.scenes)
