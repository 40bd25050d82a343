"""Layers, read back through Blender's evaluation."""

import bpy
import numpy as np
import pytest

from blender_tests.support import layering, readback, shots
from blender_tests.support.layering import degrees_apart, run, turns
from surefoot.engine.maths import rotations
from surefoot.scene.actions.channels import bone_path
from surefoot.scene.data.store import current_record, read_controller

FRAMES = np.arange(1, 74)
DURING = [31, 33, 35]


def upper_layer(rig):
    return rig.surefoot.controller.layers[1]


def parent_of(rig, bone):
    return rig.pose.bones[bone].parent.name


def selected(rig):
    return {bone.name for bone in bpy.context.selected_pose_bones}


@pytest.mark.parametrize("space", ["BONE", "CHARACTER"])
@pytest.mark.parametrize("name", ["sample", "quaternius", "knight", "sinbad", "robot"])
def test_an_attack_leaves_the_legs_alone_and_the_arms_come_back_in_phase(name, space):
    rig = shots.ready(name)
    upper_layer(rig).space = space
    body = read_controller(rig).body
    legs = [bone for leg in body.legs for bone in (leg.upper, leg.lower, leg.end, leg.tip) if bone]
    arms = [arm.end or arm.lower for arm in body.arms]
    results = []
    for attack in (False, True):
        run(attack, duration=4.0)
        results.append(readback.heads(rig, [*legs, *arms], np.arange(1, 98)))
    change = np.linalg.norm(results[1] - results[0], axis=-1) / shots.leg_length(rig)
    assert change[:, : len(legs)].max() < 0.002
    assert change[25:45, len(legs) :].max() > 0.2
    assert change[-12:].max() < 0.002


@pytest.mark.parametrize("space", ["BONE", "CHARACTER"])
def test_an_additive_layer_adds_the_difference_from_its_base_pose(space):
    rig = shots.ready("quaternius")
    head = read_controller(rig).body.head
    nods = [rotations.about(np.eye(3)[0], np.radians(angle)) for angle in (10, 50)]
    base, nod = (
        layering.action("Nod", rig, {f"{bone_path(head)}.rotation_quaternion": [turn, turn]}) for turn in nods
    )
    layer = layering.layer(rig, "Nod", mode="ADDITIVE", base_clip=base, space=space, weight=0.5)
    layer.bones.add().bone = head
    layering.attack_with(rig, nod, "Nod")
    run(attack=False)
    plain = turns(rig, head, DURING)
    run()
    assert degrees_apart(plain, turns(rig, head, DURING)) == pytest.approx(20.0, abs=0.1)


def test_in_character_space_the_chest_keeps_aiming_while_the_hips_swing():
    rig = shots.ready("quaternius")
    body = read_controller(rig).body
    layering.attack_with(rig, layering.imported(rig, "Pistol_Aim_Neutral"), "Upper Body").repeat = "HOLD"
    swings = {}
    for space in ("BONE", "CHARACTER"):
        upper_layer(rig).space = space
        run()
        chest = turns(rig, body.chest, FRAMES[40:])
        swings[space] = degrees_apart(chest[:1], chest).max()
    assert swings["BONE"] > 5.0
    assert swings["CHARACTER"] < 0.5


def test_the_soft_edge_ramps_up_the_spine():
    rig = shots.ready("quaternius")
    body = read_controller(rig).body
    spine = [body.spine, parent_of(rig, body.chest), body.chest]

    def bends(attack, edge):
        upper_layer(rig).soft_edge = edge
        run(attack)
        return np.array([turns(rig, bone, DURING, parent_of(rig, bone)) for bone in spine])

    plain = bends(False, 2)
    soft, hard = (degrees_apart(plain, bends(True, edge)).mean(axis=1) for edge in (2, 0))
    assert hard[1] > 3.0
    assert soft == pytest.approx(hard * [1 / 3, 2 / 3, 1.0], abs=0.2)


@pytest.mark.parametrize("keyed_in", ["own action", "bake", "polish layer"])
def test_a_keyed_weight_is_baked_and_survives(keyed_in):
    rig = shots.ready("sample")
    arm = read_controller(rig).body.arms[1].upper
    layering.attack_with(rig, rig.surefoot.controller.skills["attack"].clip, "Upper Body").repeat = "HOLD"

    def key_weight():
        for frame, weight in ((-5, 1.0), (40, 1.0), (50, 0.0)):
            readback.go_to(frame)
            upper_layer(rig).weight = weight
            upper_layer(rig).keyframe_insert("weight", frame=frame)

    def arm_turns():
        return turns(rig, arm, [38, 45, 60], parent_of(rig, arm))

    run(attack=False)
    plain = arm_turns()
    run()
    full = degrees_apart(plain, arm_turns())
    if keyed_in == "own action":
        bpy.ops.surefoot.remove_take()
    elif keyed_in == "polish layer":
        bpy.ops.surefoot.add_polish_layer()
    key_weight()
    for bake in (run, bpy.ops.surefoot.simulate, bpy.ops.surefoot.simulate):
        bake()
        assert degrees_apart(plain, arm_turns()) / full == pytest.approx([1.0, 0.5, 0.0], abs=0.03)
        assert not shots.report(rig).messages
        assert current_record(rig).bake.frame_range[0] == 1.0


def test_weight_keys_stay_with_their_layer_when_it_moves():
    rig = shots.ready("sample")
    upper_layer(rig).weight = 0.25
    upper_layer(rig).keyframe_insert("weight", frame=1)
    layering.layer(rig, "Other")
    bpy.ops.surefoot.edit_list(owner="surefoot.controller", field="layers", change="UP")
    readback.go_to(2)
    weights = {layer.name: layer.weight for layer in rig.surefoot.controller.layers}
    assert weights == {"Lower Body": 1.0, "Other": 1.0, "Upper Body": 0.25}


def test_custom_properties_follow_the_mask():
    rig = shots.ready("sample")
    body = read_controller(rig).body
    holders = {f"{bone_path(bone)}": rig.pose.bones[bone] for bone in (body.head, body.hips)} | {"": rig}
    for holder in holders.values():
        holder["glow"] = 0.0
    clip = layering.action("Glow", rig, {f'{path}["glow"]': [1.0, 1.0] for path in holders})
    layering.attack_with(rig, clip, "Upper Body")
    for covers, expected in ((False, [1.0, 0.0, 0.0]), (True, [1.0, 0.0, 1.0])):
        upper_layer(rig).shape_keys = covers
        run()
        readback.go_to(35)
        assert [holder["glow"] for holder in holders.values()] == pytest.approx(expected)


def test_masks_from_selected_bones_a_branch_and_a_collection():
    rig = shots.ready("sample")
    arm, leg = read_controller(rig).body.arms[0], read_controller(rig).body.legs[0]
    layer = layering.layer(rig, "Arm")
    bpy.ops.object.mode_set(mode="POSE")
    layer.bones.add().bone = arm.upper
    layer.bones[0].branch = False
    bpy.ops.surefoot.layer_select()
    assert selected(rig) == {arm.upper}

    bpy.ops.surefoot.layer_add_selected(branch=True)
    rig.data.collections.new("Shin").assign(rig.data.bones[leg.lower])
    bpy.ops.surefoot.layer_add_collection(collection="Shin")
    bpy.ops.surefoot.layer_select()
    below = {bone.name for bone in rig.pose.bones[arm.upper].children_recursive}
    assert selected(rig) == {arm.upper, leg.lower, *below}

    layer.bones.clear()
    bpy.ops.surefoot.layer_add_selected(branch=True)
    assert {entry.bone for entry in layer.bones} == {arm.upper, leg.lower}
    bpy.ops.pose.select_all(action="DESELECT")
    with pytest.raises(RuntimeError, match="No bones are selected"):
        bpy.ops.surefoot.layer_add_selected()
    with pytest.raises(RuntimeError, match="no bone collection"):
        bpy.ops.surefoot.layer_add_collection(collection="Tail")


def test_one_click_brings_the_body_layers_back():
    rig = shots.ready("sample")
    original = read_controller(rig).layers
    rig.surefoot.controller.layers.clear()
    layering.layer(rig, "Face")
    bpy.ops.surefoot.body_layers()
    assert read_controller(rig).layers[:2] == original
    assert read_controller(rig).layers[2].name == "Face"
