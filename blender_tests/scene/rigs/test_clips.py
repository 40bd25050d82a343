"""What a clip does outranks its name, and what is missing is made."""

import bpy
import numpy as np
import pytest

from blender_tests.support import layering, readback, rigs, shots, skins
from surefoot.engine.model.jump import AirLoop
from surefoot.scene.actions.slots import all_curves, assign
from surefoot.scene.data.store import read_controller
from surefoot.scene.rig.anatomy import find_body


def sample_without(*words):
    """The sample before its set-up, less the clips that have any of these words in their names."""
    rig = shots.character("sample")
    assign(rig, None)
    bpy.data.batch_remove([a for a in bpy.data.actions if any(word in a.name.lower() for word in words)])
    rig.property_unset("surefoot")
    return rig


def arm_swing(rig, name, angles):
    bone = rig.pose.bones[find_body(rig).arms[0].upper]
    turns = [(np.cos(angle / 2), np.sin(angle / 2), 0.0, 0.0) for angle in angles]
    frames = 1 + 3 * np.arange(len(angles))
    return layering.action(name, rig, {bone.path_from_id("rotation_quaternion"): turns}, frames.tolist())


def skill(rig, name):
    return next(one for one in read_controller(rig).skills if one.name == name)


def gaits(rig):
    return {(np.sign(s.x), np.sign(s.y), s.clip) for s in read_controller(rig).motions[0].samples}


@pytest.mark.parametrize("angles", [(1.0, 1.0), (0.0, 0.7, 1.4)])
def test_a_jump_that_never_leaves_the_ground_is_the_air_pose_and_does_not_jerk(angles):
    rig = sample_without("jump", "fall")
    arm_swing(rig, "Jump", angles)
    bpy.ops.surefoot.simulate_jump(height=2.0)
    jump = skill(rig, "jump").jump
    assert (jump.air, jump.whole) == ("Jump", "")
    assert (jump.air_loop is AirLoop.HOLD) == (len(angles) > 2)
    launch, landing = (round(shots.event_frames(rig, name)[0]) for name in ("launch", "landing"))
    turns = layering.turns(
        rig, find_body(rig).arms[0].upper, range(launch + 12, landing - 8), find_body(rig).chest
    )
    assert layering.degrees_apart(turns[1:], turns[:-1]).max() < 10.0


@pytest.mark.parametrize("name", ["walk-left", "2_move", "Take 001"])
def test_a_forward_walk_is_one_whatever_it_is_called(name):
    rig = sample_without("strafe", "back", "left", "right")
    bpy.data.actions["Walk"].name = name
    bpy.ops.surefoot.setup_character()
    assert min(read_controller(rig).motions[0].samples, key=lambda s: s.x).clip == name
    assert all(ahead == 0 for _, ahead, _ in gaits(rig))


def test_a_tilted_run_is_no_strafe_and_the_way_back_to_idle_is_no_air_loop():
    rig = sample_without("strafe", "back", "left", "right", "loop", "air", "fall")
    bpy.data.actions["Run"].copy().name = "RunTiltL"
    next(action for action in bpy.data.actions if "Land" in action.name).name = "Jump_ToIdle"
    bpy.ops.surefoot.setup_character()
    assert {clip for _, _, clip in gaits(rig)} == {"Walk", "Run"}
    assert (skill(rig, "jump").jump.air, skill(rig, "jump").jump.landing) == ("", "Jump_ToIdle")


@pytest.mark.parametrize("name", ["unreal", "soldier"])
def test_with_no_idle_or_from_a_t_pose_it_stands_at_ease_from_the_first_frame(name):
    rig = skins.set_up(name)
    shots.take([], 4.0)
    points = skins.vertices(rig, [1, 25, 49])
    rig.data.pose_position = "REST"
    spread = np.ptp(skins.vertices(rig, [1])[0, :, 0])
    assert np.ptp(points[0, :, 0]) < 0.92 * spread
    assert 0.001 < np.abs(points[1:] - points[0]).max() / np.ptp(points[0, :, 2]) < 0.1


@pytest.mark.parametrize(("name", "frame"), [("horse", 1), ("horse", 30), ("godot", 5), ("bird", 1)])
def test_a_death_or_a_fall_that_the_importer_left_does_not_move_the_floor(name, frame):
    rig = skins.imported(name)
    readback.go_to(frame)
    bpy.ops.surefoot.simulate_jump(height=0.3)
    last = skins.vertices(rig, shots.baked_frames(rig)[-1:])[0, :, 2]
    assert abs(last.min()) < 0.03 * np.ptp(last)


def test_cycles_are_named_after_their_sources():
    rig = shots.character("sample")
    for source, name in (("Walk", "walk-left"), ("Run", "dash")):
        action = bpy.data.actions[source].copy()
        action.name, action.use_frame_range = name, True
        action.frame_end = 4 * action.curve_frame_range[1]
        for curve in all_curves(action):
            curve.modifiers.new("CYCLES")
        assign(rig, action)
        bpy.ops.surefoot.make_cycle()
        assert f"{name} Cycle" in bpy.data.actions


@pytest.mark.parametrize("move", [(1, 0), (-0.7, 0.7), (0, -1)])
def test_a_strafe_with_no_clip_does_not_skate(move):
    rig = sample_without("strafe", "back", "left", "right")
    bpy.ops.surefoot.setup_character()
    rig.surefoot.controller.motor.strafe = True
    shots.take([(0.0, {"move": list(move)})], 4.0)
    frames = range(37, 97)
    feet = [bone for leg in find_body(rig).legs for bone in (leg.end, leg.tip)]
    steps = np.linalg.norm(np.diff(readback.heads(rig, feet, frames)[..., :2], axis=0), axis=-1)
    travel = np.linalg.norm(np.diff(readback.travel(rig, frames), axis=0), axis=-1).sum()
    assert steps.min(axis=1).sum() < 0.05 * travel


def test_a_low_tail_and_belly_stay_above_the_floor_in_a_made_crouch(scene):
    tail = rigs.chain("tail{}", "hips", [(0, 0.1, 0.9), (0, 0.5, 0.45), (0, 0.9, 0.06)])
    rig = rigs.biped(bones=[*rigs.BIPED, *tail, ("belly", "hips", (0, 0, 0.9), (0, -0.05, 0.16))])
    skins.clothe(rig)
    lows = []
    for clears in (False, True):
        bpy.ops.surefoot.setup_character()
        rig.surefoot.controller.stance.clears_floor = clears
        readback.go_to(1)
        bpy.ops.surefoot.simulate_jump(height=1.0)
        lows.append(skins.vertices(rig, shots.baked_frames(rig))[..., 2].min() / 1.75)
        assert any("sinks" in message for message in shots.report(rig).messages) != clears
    assert lows[0] < -0.08 < -0.035 < lows[1]
