"""Add Move, and a take that is built from the add menu."""

import math

import bpy
import numpy as np
import pytest

from blender_tests.support import corpus, readback, shots
from blender_tests.test_old_formats import FIXTURES
from surefoot.engine.authoring.check import inputs_read
from surefoot.engine.authoring.shot_list import moves_of, other_inputs
from surefoot.scene.bake import cues
from surefoot.scene.bake.outputs import freshness
from surefoot.scene.bake.takes import retimed_take
from surefoot.scene.character.sessions import find_problems, last_obstructions
from surefoot.scene.data.store import current_record, read_controller

ops = bpy.ops.surefoot
GAITS = {"idle": {}, "walk": {"move": [0, 1]}, "run": {"move": [0, 1], "run": True}}


def problems(rig):
    return [problem.text for problem in find_problems(rig, bpy.context.scene, bpy.context.view_layer)]


def a_clip(rig):
    return rig.surefoot.controller.skills["attack"].clip.name


def playing(rig, time):
    return shots.report(rig).status(time).skills


@pytest.mark.parametrize("kind", ["WHOLE_BODY", "UPPER_BODY", "HELD"])
def test_a_move_plays_at_once_from_each_gait_and_gives_way(kind):
    rig = shots.ready("sample")
    before = problems(rig)
    ops.add_move(clip=a_clip(rig), name="wave", kind=kind)
    assert problems(rig) == before
    assert rig.surefoot.controller.inputs["wave"].key == "Q"
    for gait, keys in GAITS.items():
        shots.take(
            [(0.0, keys), (0.5, {"wave": True}), (1.0, {"wave": False}), (3.0, {"request": "wave"})], 5.0
        )
        assert shots.report(rig).messages == []
        runs = [run[:2] for run in shots.report(rig).runs if run[2] == "wave"]
        assert [start for start, _ in runs] == pytest.approx([0.5, 3.0])
        assert runs[1][1] > 3.3 and (kind != "HELD" or runs[0][1] == pytest.approx(1.0))
        assert playing(rig, 2.9) == playing(rig, 4.9) == [gait]


def test_a_clip_of_another_skeleton_is_retargeted_and_played_on_a_rig_that_was_never_set_up():
    rig = shots.character("sample")
    source = next(found for found in corpus.load("cesium") if found.type == "ARMATURE")
    clip = source.animation_data.action
    bpy.context.view_layer.objects.active = rig
    rig.surefoot.format = 0
    readback.go_to(10)
    ops.add_move(clip=clip.name, play=True)
    skill = rig.surefoot.controller.skills[clip.name]
    assert skill.clip != clip
    assert playing(rig, 0.1) == [skill.name]

    bpy.data.objects.remove(source)
    with pytest.raises(RuntimeError, match="fits no armature"):
        ops.add_move(clip=clip.name)


def test_the_menu_offers_each_move_once_by_its_clip():
    rig = shots.ready("quaternius")
    ops.add_move(clip="Dance_Loop", kind="HELD")
    controller = read_controller(rig)
    moves = moves_of(controller)
    labels = [move.label for move in moves]
    assert len(set(labels)) == len(labels) < 16
    assert {"Dance_Loop", rig.surefoot.controller.skills["attack"].clip.name} <= set(labels)
    assert not {"idle", "walk", "run", "jump", "fall"} & {move.skill for move in moves}
    assert not other_inputs(controller, inputs_read(controller)), "hit and die are there as moves"
    ops.add_cue(move="Dance_Loop")
    assert "Dance_Loop" in playing(rig, 1.9) and playing(rig, 2.1) == ["idle"]


def test_run_alone_moves_and_walk_goes_the_way_that_face_turned():
    rig = shots.ready("sample")
    for frame, order in (
        (1, {"kind": "RUN"}),
        (30, {"kind": "FACE", "angle": math.pi / 2}),
        (110, {"kind": "WALK"}),
    ):
        readback.go_to(frame)
        ops.add_cue(**order)
    motor = rig.surefoot.controller.motor
    places = readback.travel(rig, [28, 29, 148, 149])
    assert 24 * (places[1] - places[0]) == pytest.approx(
        [0.0, -motor.run_speed, 0.0], abs=0.1 * motor.run_speed
    )
    assert 24 * (places[3] - places[2]) == pytest.approx([motor.walk_speed, 0.0, 0.0], abs=0.05)
    assert shots.states(rig) == ["IDLE", "RUN", "IDLE", "MOVE"]


def test_the_height_in_view_is_that_of_the_jump_under_the_playhead():
    rig, scene = shots.ready("sample"), bpy.context.scene
    for frame, height in ((5, 0.5), (80, 0.9)):
        readback.go_to(frame)
        ops.simulate_jump(height=height)
    heights = []
    for frame in (4, 5, 15, 70, 90):
        readback.go_to(frame)
        key = cues.jump_here(rig, scene)
        heights.append(key and round(key.leap.height, 3))
    assert heights == [None, 0.5, 0.5, None, 0.9]


def is_stale(rig):
    scene, layer, record = bpy.context.scene, bpy.context.view_layer, current_record(rig)
    layer.update()
    now = freshness.digest(read_controller(rig), retimed_take(scene, rig, record), scene, layer)
    return freshness.is_stale(record, now)


def test_no_bake_is_out_of_date_after_a_set_up_in_a_crowd_or_after_an_upgrade():
    rig = shots.character("sample")
    bpy.ops.surefoot.simulate_jump()
    bpy.ops.surefoot.add_crowd(count=4, duration=0.5)
    members = [one for one in bpy.data.collections["Crowd"].objects if one.pose]
    assert [is_stale(one) for one in (rig, *members)] == [False] * 5
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_2.blend"), load_ui=False)
    assert not is_stale(bpy.context.object)


def test_a_bake_is_out_of_date_after_a_change_that_matters_and_no_other():
    rig, floor, ball = shots.ready("sample"), shots.floor(), shots.empty("Ball", (3.0, 0.0, 0.0))
    ops.add_cue(kind="FACE", target=ball.name)
    controller, take = rig.surefoot.controller, current_record(rig).take
    readback.go_to(20)
    controller.camera.distance, controller.inputs[0].key = 4.0, "K"
    shots.empty("Bystander", (1.0, 1.0, 0.0))
    assert not is_stale(rig)
    for owner, name, value in (
        (controller.motor, "walk_speed", 0.5),
        (take.keys[0], "frame", 6),
        (ball, "location", (0.0, 3.0, 0.0)),
        (floor, "location", (0.0, 0.0, -0.01)),
    ):
        setattr(owner, name, value)
        assert is_stale(rig), name
        ops.simulate()
        assert not is_stale(rig), name
    bpy.context.scene.timeline_markers[0].frame = 3
    assert is_stale(rig)


def test_a_refused_press_is_a_warning():
    rig = shots.ready("sample")
    presses = [(time, {"attack": pressed}) for time, pressed in ((0.5, True), (0.6, False), (0.7, True))]
    shots.take([(0.0, {"die": True}), *presses], 1.0)
    (message,) = shots.report(rig).messages
    assert '"attack" cannot start on frame 13: the character is dead' in message


def test_the_place_where_a_jump_is_blocked_is_known():
    rig = shots.ready("sample")
    shots.floor()
    shots.box("Wall", (-2.0, -1.6, 0.0), (2.0, -1.5, 5.0))
    with pytest.raises(RuntimeError, match="in the way"):
        ops.simulate_jump(target=shots.empty("Goal", (0.0, -3.0, 0.0)).name)
    (spot,) = last_obstructions[rig.session_uid]
    assert spot.soles[1] == pytest.approx(-1.5 + spot.radius, abs=0.05) and spot.soles[2] > 0.5
    ops.simulate_jump()
    assert last_obstructions[rig.session_uid] == []


@pytest.mark.parametrize("in_skill", [False, True])
def test_a_pin_aims_at_a_bone_and_by_default_at_the_head(in_skill):
    rig = shots.ready("sample")
    other = rig.copy()
    bpy.context.scene.collection.objects.link(other)
    other.location, other.rotation_euler[2] = (0.25, -0.4, 0.0), math.pi
    body = read_controller(rig).body
    hand = body.arms[0].end
    for bone, aimed in (("", body.head), (body.chest, body.chest)):
        if in_skill:
            pins = rig.surefoot.controller.skills["idle"].pins
            pin = pins[0] if pins else pins.add()
            pin.bone, pin.target, pin.target_bone, pin.spine = hand, other, bone, True
            readback.go_to(1)
            shots.take([], 0.5)
        else:
            ops.reach(bone=hand, target=other.name, target_bone=bone, start=1, end=20, spine=True)
        gap = readback.heads(rig, [hand], [10]) - readback.heads(other, [aimed], [10])
        assert np.linalg.norm(gap) < 0.01
