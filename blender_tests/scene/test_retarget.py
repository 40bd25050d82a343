"""Retargeting raw imports, read back through Blender's evaluation."""

import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from blender_tests.support import corpus, readback, rigs, shots
from blender_tests.support.retargets import (
    Motion,
    add_source,
    assert_good,
    pair_up,
    played_frames,
    retargeted,
    short_walk,
    standing_heights,
)
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.rig.anatomy import find_body

BIPEDS = [
    "sample",
    "quaternius",
    "knight",
    "sinbad",
    "robot",
    "robot-ik",
    "unreal",
    "cesium",
    "daz",
    "cmu-fbx",
    "ozz",
]
WALKS = [("cmu", ""), ("cmu-fbx", ""), ("ozz", "Hips|walk")]


def turn_between(first, second):
    """Degrees, between the rotations of two arrays of matrices."""
    a, b = (m[..., :3, :3] / np.linalg.norm(m[..., :3, :3], axis=-2, keepdims=True) for m in (first, second))
    return np.degrees(2.0 * np.arcsin(np.clip(np.linalg.norm(a - b, axis=(-2, -1)) / 8**0.5, 0.0, 1.0)))


def world_turns(rig, bones, frames):
    """Each bone's turn from its rest pose, which does not depend on its roll."""
    rest = np.array([rig.matrix_world @ rig.data.bones[name].matrix_local for name in bones])
    return readback.matrices(rig, bones, frames) @ np.linalg.inv(rest)


@pytest.mark.parametrize(("source", "clip"), WALKS)
@pytest.mark.parametrize("target", BIPEDS)
def test_every_walk_onto_every_biped(target, source, clip):
    rig, donor = pair_up(target, source, clip)
    before = readback.all_keys()
    result, theirs, ours = retargeted(rig, donor)
    assert_good(result)
    assert np.ptp(ours.centre[:, 2]) / ours.leg < np.ptp(theirs.centre[:, 2]) / theirs.leg + 0.05
    assert before.items() <= readback.all_keys().items()


def test_a_quick_lunge_is_a_step():
    result = retargeted(*pair_up("unreal", "quaternius", "Sword_Attack"))[0]
    assert result.slide < 0.001
    assert result.leg_error < 1.0


@pytest.mark.parametrize(
    ("target", "source", "clip", "low", "high"),
    [
        ("unreal", "quaternius", "Swim_Fwd_Loop", 1.05, 1.2),
        ("sample", "knight", "Lie_Idle", 0.15, 0.3),
        ("sample", "knight", "Lie_StandUp", 0.15, 0.3),
    ],
)
def test_a_body_off_its_feet_keeps_its_height(target, source, clip, low, high):
    rig, donor = pair_up(target, source, clip)
    ours = retargeted(rig, donor)[2]
    assert low < ours.centre[0, 2] / ours.leg < high
    assert ours.legs[..., 2].min() > -0.02 * ours.leg
    assert not json.loads(rig.surefoot.retarget_report)["true_rate"]


@pytest.mark.parametrize("change", ["another clip of that name", "renamed"])
def test_an_earlier_result_is_replaced_only_by_the_same_clip(change):
    rig, donor = pair_up("sample", "quaternius", "Walk_Loop")
    bpy.ops.surefoot.retarget(source=donor.name)
    first, name = rig.animation_data.action, donor.animation_data.action.name
    if change == "renamed":
        first.name = "Mine"
    else:
        bpy.data.actions.remove(donor.animation_data.action)
        assign(donor, next(action for action in bpy.data.actions if action.name.startswith("Jog_Fwd")))
        donor.animation_data.action.name = name
    kept, keys = first.name, readback.keys_of(first)
    bpy.ops.surefoot.retarget(source=donor.name)
    assert rig.animation_data.action.name != kept
    assert readback.keys_of(bpy.data.actions[kept]) == keys


def test_sparse_clips_do_not_inherit_the_pose_of_a_retarget():
    rig, donor = pair_up("robot", "cmu")
    standing = readback.heads(rig, ["Foot.L", "Foot.R"], [1])
    bpy.ops.surefoot.retarget(source=donor.name)
    readback.go_to(140)
    bpy.ops.surefoot.setup_character()
    shots.take([], 1.0, start={"frame": 1, "position": [0, 0, 0], "velocity": [0, 0, 0]})
    idle = readback.heads(rig, ["Foot.L", "Foot.R"], [24])
    assert np.diff(idle, axis=1) == pytest.approx(np.diff(standing, axis=1), abs=0.1)


def test_a_source_with_no_limbs_is_not_called_a_good_result(scene):
    donor, rig = rigs.snake(), rigs.biped()
    donor.pose.bones[2].keyframe_insert("rotation_quaternion", frame=1)
    bpy.ops.surefoot.retarget(source=donor.name)
    assert "No arm or leg" in rig.surefoot.retarget_report


def test_large_feet_do_not_flip_as_they_turn_over():
    rig, donor = pair_up("knight", "quaternius", "Roll")
    feet = [[leg.end for leg in find_body(one).legs] for one in (donor, rig)]
    bpy.ops.surefoot.retarget(source=donor.name)
    frames = played_frames(rig)
    theirs, ours = (
        readback.matrices(one, ends, frames) for one, ends in zip((donor, rig), feet, strict=True)
    )
    assert turn_between(ours[1:], ours[:-1]).max() < 1.5 * turn_between(theirs[1:], theirs[:-1]).max()


@pytest.mark.parametrize("target", ["quaternius", "sinbad", "unreal"])
def test_nothing_is_twisted(target):
    rig, donor = pair_up(target, "cmu")
    body = find_body(rig)
    retargeted(rig, donor)
    frames = np.arange(20, 340, 20)
    trunk = world_turns(rig, [body.hips, body.chest, body.head], frames)
    assert turn_between(trunk, world_turns(donor, ["Hips", "Spine1", "Head"], frames)).max() < 6.0
    for arm in body.arms:
        upper, lower, hand = np.moveaxis(world_turns(rig, [arm.upper, arm.lower, arm.end], frames), 1, 0)
        assert turn_between(lower, hand).max() < 45.0
        assert turn_between(upper, lower).max() < 75.0


@pytest.mark.parametrize("scrambled", [False, True])
@pytest.mark.parametrize("name", ["quaternius", "cmu", "fox", "sinbad"])
def test_a_copy_reproduces_the_clip(name, scrambled):
    rig, donor = pair_up(
        name, name, {"quaternius": "Sword_Attack", "fox": "Run", "sinbad": "Dance"}.get(name, "")
    )
    names = {bone.name: bone.name for bone in donor.data.bones}
    names = rigs.scramble(rig, 3) if scrambled else names
    bones = [bone.name for bone in donor.data.bones[find_body(donor).hips].children_recursive]
    bpy.context.view_layer.objects.active = rig
    bpy.ops.surefoot.retarget(source=donor.name, plant_feet=False)
    frames = played_frames(donor)[::7]
    ours = world_turns(rig, [names[name] for name in bones], frames)
    assert turn_between(ours, world_turns(donor, bones, frames)).max() < 0.1


@pytest.mark.parametrize(
    ("facing", "scale", "place"),
    [(math.pi, 0.01, "object"), (math.pi / 2, 100.0, "parent"), (0.0, 1.0, "lying")],
)
def test_any_facing_scale_and_parent_travels_forward(scene, facing, scale, place):
    rig = rigs.biped(facing=facing, scale=scale, rolls=True)
    if place == "parent":
        rig.parent = shots.empty("Holder", (30.0, 0.0, 5.0))
    if place == "lying":
        rig.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
        rig.rotation_euler = Euler((math.pi / 2, 0.0, 0.0))
    result, theirs, ours = retargeted(rig, add_source())
    assert result.slide < 0.001
    assert result.foot_height < 0.03
    heading = [np.arctan2(*(m.centre[-1] - m.centre[0])[1::-1]) for m in (theirs, ours)]
    assert math.remainder(heading[1] - heading[0] - facing, math.tau) == pytest.approx(0.0, abs=0.02)


def test_a_tilted_rest_pose_stands_up(scene):
    rig = rigs.biped()
    rig.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
    root = next(bone for bone in rig.pose.bones if not bone.parent)
    bpy.context.view_layer.update()
    root.matrix = Matrix.Rotation(math.pi / 2, 4, "X") @ root.matrix
    assert_good(retargeted(rig, add_source())[0])


def test_a_source_whose_rest_pose_has_every_limb_along_one_axis():
    rig, donor = pair_up("quaternius", "cmu")
    frames, names = np.arange(1, 200), [bone.name for bone in donor.pose.bones]
    wanted = readback.matrices(donor, names, frames)
    bpy.context.view_layer.objects.active = donor
    bpy.ops.object.mode_set(mode="EDIT")
    offsets = {b.name: (b.head - b.parent.head).length if b.parent else 0.0 for b in donor.data.edit_bones}
    for bone in donor.data.edit_bones:
        bone.use_connect = False
    for bone in sorted(donor.data.edit_bones, key=lambda bone: len(bone.parent_recursive)):
        bone.head = (0.0, 0.0, (bone.parent.head.z if bone.parent else 0.0) + offsets[bone.name])
        bone.tail, bone.roll = (0.0, 0.0, bone.head.z + 1.0), 0.0
    bpy.ops.object.mode_set(mode="OBJECT")
    assign(donor, None)
    for frame, matrices in zip(frames, wanted, strict=True):
        for bone, matrix in zip(donor.pose.bones, matrices, strict=True):
            parent = Matrix(matrices[names.index(bone.parent.name)].tolist()) if bone.parent else Matrix()
            rest = (
                bone.parent.bone.matrix_local.inverted() if bone.parent else Matrix()
            ) @ bone.bone.matrix_local
            bone.matrix_basis = (parent @ rest).inverted() @ Matrix(matrix.tolist())
            bone.keyframe_insert("location", frame=frame)
            bone.keyframe_insert("rotation_euler", frame=frame)
    readback.go_to(1)
    assert_good(retargeted(rig, donor)[0])


@pytest.mark.parametrize("where", ["ROOT_BONE", "OBJECT", "REMOVE"])
def test_travel_goes_where_it_is_asked_to(where):
    rig, donor = pair_up("quaternius", "cmu")
    on_hips = retargeted(rig, donor)[2].centre
    moved = retargeted(rig, donor, root_motion=where)[2].centre
    root, carrier = (np.ptp(readback.heads(rig, [name], [2, 340])[:, 0, 1]) for name in ("root", ""))
    assert moved[:, 2] == pytest.approx(on_hips[:, 2], abs=1e-4)
    if where == "REMOVE":
        assert np.ptp(moved[:, :2], axis=0).max() < 0.15
    else:
        assert moved == pytest.approx(on_hips, abs=1e-4)
        assert root > 3.0
        assert (carrier > 3.0) == (where == "OBJECT")


def test_hips_connected_to_their_parent_still_travel(scene):
    rig = shots.character("sample")
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones["root"].tail = rig.data.edit_bones["hips"].head
    rig.data.edit_bones["hips"].use_connect = True
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_good(retargeted(rig, add_source())[0])


def test_the_rate_mismatch_is_noticed_and_fixed_in_one_click():
    rig, donor = pair_up("sample", "cmu")
    bpy.ops.surefoot.retarget(source=donor.name)
    assert json.loads(rig.surefoot.retarget_report)["true_rate"] == 120
    bpy.ops.surefoot.retarget(source_rate=120)
    report = json.loads(rig.surefoot.retarget_report)
    assert len(played_frames(rig)) == pytest.approx(344 / 5, abs=2)
    assert not report["true_rate"]
    assert report["slide"] < 0.001
    assert sum(action.name.startswith("02_01 (") for action in bpy.data.actions) == 1


@pytest.mark.parametrize("clip", ["cmu/03_01.bvh", "cmu/02_04.bvh"])
def test_uneven_ground_and_jumps_keep_their_height(clip):
    rig, donor = pair_up("quaternius", clip)
    result, theirs, ours = retargeted(rig, donor)
    rises = [(m.legs[:, :, 3, 2].min(axis=1) - m.legs[0, :, 3, 2].min()) / m.leg for m in (theirs, ours)]
    assert np.ptp(rises[0]) > 0.15
    # A capture's floor is flattened where it is off by less than 8% of a leg.
    assert np.abs(rises[0] - rises[1]).max() < 0.12
    assert result.slide < 0.001


def test_a_somersault_onto_euler_bones_does_not_flip():
    rig, donor = pair_up("cmu", "quaternius", "Roll")
    bpy.ops.surefoot.retarget(source=donor.name)
    keys = readback.keys_of(rig.animation_data.action)
    hips = np.array([np.array(keys['pose.bones["Hips"].rotation_euler', axis])[:, 1] for axis in range(3)])
    assert np.ptp(hips, axis=1).max() > math.pi
    frames = played_frames(rig)
    whole, between = (readback.matrices(rig, ["Hips", "Head"], frames[:-1] + shift) for shift in (0.0, 0.5))
    assert turn_between(whole, between).max() < 40.0


def test_props_and_scale_are_carried_and_the_rest_left_unkeyed(scene):
    donor, rig = rigs.biped(), rigs.biped(scale=2.0)
    for made, extra in ((donor, ["prop"]), (rig, ["prop", "antenna"])):
        hand = find_body(made).arms[0].end
        bpy.context.view_layer.objects.active = made
        bpy.ops.object.mode_set(mode="EDIT")
        for name in extra:
            bone = made.data.edit_bones.new(name)
            bone.parent = made.data.edit_bones[
                hand if name == "prop" else made.data.edit_bones[hand].parent.name
            ]
            bone.head, bone.tail = bone.parent.tail, bone.parent.tail.copy() * 1.1
        bpy.ops.object.mode_set(mode="OBJECT")
    prop = donor.pose.bones["prop"]
    for frame, shift in ((1, 0.0), (10, 0.2)):
        prop.location.x, prop.scale.y = shift, 1.0 + shift
        prop.keyframe_insert("location", frame=frame)
        prop.keyframe_insert("scale", frame=frame)
    bpy.ops.surefoot.retarget(source=donor.name)
    theirs, ours = (np.diff(readback.heads(made, ["prop"], [1, 10])[:, 0], axis=0) for made in (donor, rig))
    assert ours == pytest.approx(2.0 * theirs, abs=1e-4)
    assert rig.pose.bones["prop"].scale[:] == pytest.approx((1.0, 1.2, 1.0), abs=1e-4)
    assert not any("antenna" in curve.data_path for curve in all_curves(rig.animation_data.action))
    assert "antenna" in json.loads(rig.surefoot.retarget_report)["unmapped"]


def test_a_second_clip_does_not_depend_on_the_first():
    results = []
    for first in ("quaternius", None):
        rig, donor = pair_up("unreal", "cmu")
        if first:
            other = next(found for found in corpus.load(first) if found.type == "ARMATURE")
            assign(other, next(action for action in bpy.data.actions if action.name.startswith("Roll_RM")))
            bpy.context.view_layer.objects.active = rig
            bpy.ops.surefoot.retarget(source=other.name, root_motion="OBJECT")
            readback.go_to(20)
        bpy.ops.surefoot.retarget(source=donor.name)
        results.append(readback.heads(rig, [bone.name for bone in rig.pose.bones], [5, 100]))
    assert results[0] == pytest.approx(results[1], abs=1e-4)


def test_rigify_follows_in_ik_and_in_fk_and_serves_as_a_source():
    rig = shots.character("rigify")
    source = short_walk()
    result, _, in_ik = retargeted(rig, source)
    assert_good(result)
    keyed = {curve.data_path.split('"')[1] for curve in all_curves(rig.animation_data.action)}
    assert not any(name.startswith(("DEF-", "ORG-", "MCH-")) for name in keyed)
    for bone in rig.pose.bones:
        if "IK_FK" in bone:
            bone["IK_FK"] = 1.0
    rig.update_tag()
    in_fk = Motion(rig, played_frames(rig)[1:])
    assert np.abs(in_fk.legs - in_ik.legs).max() < 0.04 * in_ik.leg
    assert np.abs(in_fk.arms - in_ik.arms).max() < 0.04 * in_ik.leg
    assert_good(retargeted(rigs.biped(), rig)[0])


def test_a_gallop_bends_no_knee_of_a_control_rig_backwards(scene):
    rig = rigs.rigify("horse")
    donor = next(found for found in corpus.load("fox") if found.type == "ARMATURE")
    assign(donor, next(action for action in bpy.data.actions if action.name.startswith("Run")))
    bpy.context.view_layer.objects.active, legs = rig, find_body(rig).legs[:2]
    bpy.ops.surefoot.retarget(source=donor.name)
    for leg in legs:
        joints = readback.heads(rig, [leg.upper, leg.lower, leg.end], played_frames(rig))
        assert np.cross(joints[:, 1] - joints[:, 0], joints[:, 2] - joints[:, 1])[:, 0].min() > 0.0


def test_a_linked_target_with_an_override(tmp_path):
    rig = shots.character("unreal")
    holder = bpy.data.collections.new("Hero")
    holder.objects.link(rig)
    holder.use_fake_user = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "hero.blend"), link=True) as (_, wanted):
        wanted.collections = ["Hero"]
    override = wanted.collections[0].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=True
    )
    assert_good(retargeted(override.all_objects[0], short_walk())[0])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "Choose the armature"),
        ("Mannequin", "another armature"),
        ("Bare", "no action"),
        ("Gone", "no object"),
    ],
)
def test_a_bad_source_gets_a_message(source, message):
    rig = shots.character("sample")
    rigs.biped().name = "Bare"
    bpy.context.view_layer.objects.active = rig
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.surefoot.retarget(source=source)


@pytest.mark.parametrize(
    ("source", "clip"),
    [("robot", "Walking"), ("sinbad", "RunBase"), ("knight", "Walking_A"), ("quaternius", "Walk_Loop")],
)
def test_a_walk_on_the_spot_keeps_its_limbs_and_its_floor(source, clip):
    rig, donor = pair_up("unreal", source, clip)
    standing = standing_heights(rig)
    result, _, ours = retargeted(rig, donor)
    assert result.arm_error < 3.0
    assert result.leg_error < 4.0
    assert abs((ours.legs[:, :, 2:, 2] - standing).min()) < 0.03 * ours.leg
