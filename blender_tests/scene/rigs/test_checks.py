"""What Surefoot says of its own result, and the corrections that mend it."""

import json

import bpy
import numpy as np
import pytest

from blender_tests.support import layering, readback, retargets, rigs, shots, skins
from surefoot.scene.character.corrections import read_space
from surefoot.scene.data.store import read_controller

ops = bpy.ops.surefoot


def clothed(bones=rigs.BIPED):
    rig = rigs.biped(bones=bones)
    skins.clothe(rig)
    ops.setup_character()
    return rig


def select_bones(rig, *names):
    for posed in rig.pose.bones:
        (posed if hasattr(posed, "select") else posed.bone).select = posed.name.startswith(names)


def findings(rig):
    readback.go_to(1)
    shots.take([(0.0, {"move": [0, 1]})], 2.0)
    messages = " ".join(shots.report(rig).messages)
    ops.remove_take()
    return messages


@pytest.mark.parametrize(("depth", "word"), [(-0.2, "sinks"), (0.2, "floats")])
def test_a_wrong_floor_is_named_and_one_click_mends_it(scene, depth, word):
    rig = clothed()
    assert not findings(rig)
    rig.surefoot.controller.stance.sole_depth += depth
    assert all(text in findings(rig) for text in (word, "frame", "Sole Depth"))
    select_bones(rig, "toe")
    ops.correct_body(part="FLOOR")
    assert not findings(rig)
    assert read_space(rig).space[2, 3] == pytest.approx(0.0, abs=0.005)


@pytest.mark.parametrize("part", ["TURN", "FRONT"])
def test_walking_backwards_is_named_and_one_click_mends_it(scene, part):
    rig = clothed()
    before = read_controller(rig).body
    ops.correct_body(part="TURN")
    assert "backwards" in findings(rig)
    select_bones(rig, "toe")
    ops.correct_body(part=part)
    assert read_controller(rig).body == before
    assert not findings(rig)


@pytest.mark.parametrize("bones", [("thigh",), ("thigh", "shin"), ("thigh", "shin", "foot", "toe")])
def test_gliding_is_named_and_legs_are_set_from_bones(scene, bones):
    rig = clothed()
    found = read_controller(rig).body
    rig.surefoot.controller.body.legs.clear()
    assert "Set Legs" in findings(rig)
    select_bones(rig, *bones)
    ops.correct_body(part="LEGS")
    legs = read_controller(rig).body.legs
    assert [(leg.side, leg.upper) for leg in legs] == [(leg.side, leg.upper) for leg in found.legs]
    assert (legs == found.legs) == (len(bones) == 4)
    assert "Set Legs" not in findings(rig)


def test_a_correction_with_no_bones_or_with_the_hips_is_refused(scene):
    rig = clothed()
    before = read_controller(rig)
    for bones, part, message in (((), "FLOOR", "No bone"), (("hips",), "ARMS", "is the hips")):
        select_bones(rig, *bones)
        with pytest.raises(RuntimeError, match=message):
            ops.correct_body(part=part)
    assert read_controller(rig) == before


def test_frozen_legs_are_named(scene):
    rig = rigs.biped()
    skins.clothe(rig)
    layering.action("Walk", rig, {'pose.bones["head"].location': [(0, 0, 0), (0, 0.01, 0)]})
    ops.setup_character()
    rig.surefoot.controller.output.plant_feet = False
    assert "does not step" in findings(rig)


def test_nothing_is_scored_that_was_not_measured(scene):
    rig = rigs.snake()
    ops.simulate_jump()
    assert shots.report(rig).slide is None
    source = retargets.short_walk()
    bpy.context.view_layer.objects.active = rig
    ops.retarget(source=source.name)
    report = json.loads(rig.surefoot.retarget_report)
    assert [report[name] for name in ("slide", "arm_error", "leg_error")] == [None] * 3


def test_loose_feet_and_a_sword_outside_the_hips_come_along_in_a_retarget(scene):
    legless = [row for row in rigs.BIPED[1:] if not row[0].startswith(("foot", "toe"))]
    extra = [
        ("root", None, (0, 0, 0), (0, 0.2, 0)),
        ("hips", "root", *rigs.BIPED[0][2:]),
        ("shin_end.L", "shin.L", (0.1, 0.01, 0.09), (0.1, 0.01, 0.0)),
        ("foot.L", "root", (0.1, 0.01, 0.09), (0.1, -0.16, 0.02)),
        ("sword", "root", (-0.8, 0, 1.43), (-0.8, -0.7, 1.43)),
    ]
    rig = rigs.biped(bones=[*extra, *legless])
    for side in "LR":
        rig.data.bones[f"shin_end.{side}"].use_deform = rig.data.bones["root"].use_deform = False
    skins.clothe(rig)
    source = retargets.short_walk()
    bpy.context.view_layer.objects.active = rig
    ops.retarget(source=source.name, source_rate=120.0)
    points = readback.heads(rig, ["foot.L", "shin_end.L", "sword", "hand.R"], retargets.played_frames(rig))
    assert np.linalg.norm(points[-1, 0] - points[0, 0]) > 0.8
    assert np.linalg.norm(points[:, 0] - points[:, 1], axis=1).max() < 0.02
    assert np.linalg.norm(points[:, 2] - points[:, 3], axis=1) == pytest.approx(0.08, abs=0.01)
    assert json.loads(rig.surefoot.retarget_report)["messages"] == []
