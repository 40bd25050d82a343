import random

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, rigs
from surefoot.engine.anatomy.masks import upper_body_branches
from surefoot.scene.rig.anatomy import find_body
from surefoot.scene.rig.armature import read_skeleton


def branches(rig):
    return upper_body_branches(read_skeleton(rig), find_body(rig))


def masked(rig):
    tops = [rig.pose.bones[name] for name in branches(rig)]
    return {bone.name for top in tops for bone in (top, *top.children_recursive)}


def shake(rig, names):
    chance = random.Random(1)
    for name in sorted(names):
        bone = rig.pose.bones[name]
        bone.rotation_mode = "XYZ"
        bone.rotation_euler = [chance.uniform(-0.3, 0.3) for _ in range(3)]
        bone.location = [chance.uniform(-0.03, 0.03) for _ in range(3)]


def matrices(rig, names):
    bpy.context.view_layer.update()
    return np.array([rig.pose.bones[name].matrix for name in names])


def switched(metarig, fk):
    rig = rigs.rigify(metarig)
    for bone in rig.pose.bones:
        if "IK_FK" in bone:
            bone["IK_FK"], bone["pole_vector"] = fk, True
    rig.update_tag()
    return rig


@pytest.mark.parametrize("name", ["sinbad", "robot", "robot-ik", "fox", "ozz"])
def test_a_plain_rig_needs_only_its_spine(name):
    rig = corpus.character(name)
    assert branches(rig) == (find_body(rig).spine,)


def test_loose_arm_helpers_belong_to_the_upper_body_named_or_not():
    rig = corpus.character("knight")
    expected = {"spine", "handIK.l", "handIK.r", "elbowIK.l", "elbowIK.r"}
    assert set(branches(rig)) == expected
    names = rigs.scramble(rig, seed=1)
    assert set(branches(rig)) == {names[name] for name in expected}


def test_a_body_with_no_spine_has_no_upper_body(scene):
    assert branches(rigs.armature("Ball", [("ball", None, (0, 0, 0), (0, 0, 1))])) == ()


@pytest.mark.parametrize("fk", [0.0, 1.0])
@pytest.mark.parametrize("metarig", ["human", "basic_quadruped"])
def test_rigify_upper_body_moves_no_hips_or_hind_leg(scene, metarig, fk):
    rig = switched(metarig, fk)
    body = find_body(rig)
    lower = [body.hips, *(name for leg in body.legs[:2] for name in (leg.upper, leg.lower, leg.end, leg.tip))]
    before, head = matrices(rig, lower), matrices(rig, [body.head])
    shake(rig, masked(rig))
    assert np.abs(matrices(rig, lower) - before).max() < 1e-4
    assert np.abs(matrices(rig, [body.head]) - head).max() > 0.05


@pytest.mark.parametrize("fk", [0.0, 1.0])
@pytest.mark.parametrize("metarig", ["human", "basic_quadruped"])
def test_nothing_else_poses_rigify_upper_body(scene, metarig, fk):
    rig = switched(metarig, fk)
    body, mask = find_body(rig), masked(rig)
    upper = [name for name in sorted(mask) if name.startswith("DEF-") and not name.startswith("DEF-spine")]
    upper += [body.chest, body.head]
    carriers = {body.root, body.hips_control, "MCH-torso.parent"}
    before = matrices(rig, upper)
    shake(rig, {bone.name for bone in rig.pose.bones} - mask - carriers - lower_spine(rig, body))
    assert np.abs(matrices(rig, upper) - before).max() < 1e-4
    assert {
        "shoulder.L",
        "neck",
        *(
            bone.name
            for bone in rig.pose.bones
            if "IK_FK" in bone and bone.parent.name.startswith("ORG-shoulder")
        ),
    } <= mask


def lower_spine(rig, body):
    """Rigify blends the middle of the back between the hips and the chest, so these bend it a little."""
    return {"hips", *(bone.name for bone in rig.pose.bones[body.legs[0].upper].parent_recursive)}
